#ifndef ABUT_ABUT_H
#define ABUT_ABUT_H

// The C interface, in the library abut_c. It is C99, and gives the same bits as the C++ functions
// that it calls. docs/c.md has the rules in full:
//
// - A function that can fail returns a status. It then leaves its outputs as they were, except
//   that it sets a new handle to NULL, and abut_last_error() says why.
// - A pose may be NULL, for the identity. Any other NULL is refused, unless it is allowed below.
// - Arrays are copied. Handles keep what they need of each other, and may be freed in any order.
// - `threads` is the most threads that a call may use, or 0 for all. No answer depends on it.
// - Structs, signatures and the values of constants never change.

#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__)
#define ABUT_C_API __attribute__((visibility("default")))
#else
#define ABUT_C_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

// Status

/// Later releases may add codes: take any but ABUT_OK as a failure.
typedef int32_t abut_status;
enum {
  ABUT_OK = 0,
  ABUT_INVALID_INPUT = 1,
  /// A file could not be read, or its content was refused.
  ABUT_FILE_ERROR = 2,
  ABUT_OUT_OF_MEMORY = 3,
  /// The library was built without this function.
  ABUT_UNSUPPORTED = 4,
  ABUT_INTERNAL_ERROR = 5
};

/// 0 or 1.
typedef int32_t abut_bool;

/// The cause of this thread's latest failure, or "" if it has had none. The text stays until the
/// thread fails again or ends.
ABUT_C_API const char* abut_last_error(void);

/// The linked library's version, as "major.minor.patch".
ABUT_C_API const char* abut_version(void);

/// Frees an array that a function has made.
ABUT_C_API void abut_free(void* array);

// Poses

/// Rotate, then translate. Any non-zero quaternion stands for its exact rotation.
typedef struct abut_pose {
  double position[3];
  double quat_wxyz[4];
} abut_pose;

/// In the plane: rotate anticlockwise, then translate.
typedef struct abut_pose2 {
  double position[2];
  double radians;
} abut_pose2;

/// A right-handed turn about any non-zero axis, with a sine and cosine that are the same
/// everywhere.
ABUT_C_API abut_status abut_pose_from_axis_angle(const double position[3], const double axis[3],
                                                 double radians, abut_pose* pose);

/// From a rigid 4x4 matrix, row after row, whose last column is the translation.
ABUT_C_API abut_status abut_pose_from_matrix(const double rows[16], abut_pose* pose);

/// `world` may be `point`.
ABUT_C_API abut_status abut_pose_to_world(const abut_pose* pose, const double point[3],
                                          double world[3]);

// Meshes

/// A set of triangles with its tree. It may be open or self-crossing. Immutable.
typedef struct abut_mesh abut_mesh;

/// Of equally close pairs, the one with the smallest (facet_a, facet_b).
typedef struct abut_closest_facets {
  /// Between the surfaces. Zero if and only if they intersect.
  double distance;
  /// In the world frame, like every point of every result.
  double point_a[3];
  double point_b[3];
  /// Counted from 0.
  size_t facet_a;
  size_t facet_b;
  abut_bool intersecting;
} abut_closest_facets;

/// Three coordinates for each vertex, and three indices from 0 for each facet.
ABUT_C_API abut_status abut_mesh_create(const double* vertices, size_t vertex_count,
                                        const uint32_t* facets, size_t facet_count,
                                        uint32_t threads, abut_mesh** mesh);

/// Nine coordinates for each facet. Equal corners become one vertex.
ABUT_C_API abut_status abut_mesh_from_triangles(const double* corners, size_t facet_count,
                                                uint32_t threads, abut_mesh** mesh);

/// Reads any format of docs/file-formats.md. `scale` multiplies each axis, and may be NULL.
ABUT_C_API abut_status abut_mesh_read(const char* path, const double scale[3], uint32_t threads,
                                      abut_mesh** mesh);

/// What a mesh encloses: see docs/solids.md.
typedef int32_t abut_inside;
enum { ABUT_INFERRED = 0, ABUT_SHEET = 1, ABUT_SOLID = 2 };

/// A copy that is a sheet, with no inside, or a solid, however open it is.
ABUT_C_API abut_status abut_mesh_declare(const abut_mesh* mesh, abut_inside inside,
                                         uint32_t threads, abut_mesh** declared);

/// Like every function that frees, it accepts NULL.
ABUT_C_API void abut_mesh_free(abut_mesh* mesh);

/// The mesh's own arrays, laid out as `abut_mesh_create` takes them. They last as long as the
/// handle.
ABUT_C_API abut_status abut_mesh_vertices(const abut_mesh* mesh, const double** vertices,
                                          size_t* count);
ABUT_C_API abut_status abut_mesh_facets(const abut_mesh* mesh, const uint32_t** facets,
                                        size_t* count);

ABUT_C_API abut_status abut_mesh_distance(const abut_mesh* a, const abut_pose* pose_a,
                                          const abut_mesh* b, const abut_pose* pose_b,
                                          abut_closest_facets* result);

/// What one query on two meshes leaves for the next. One thread at a time may use it.
typedef struct abut_warm_start abut_warm_start;

ABUT_C_API abut_status abut_warm_start_create(abut_warm_start** warm);
ABUT_C_API void abut_warm_start_free(abut_warm_start* warm);

/// The same bits as `abut_mesh_distance`, and faster if the poses are near those of the last call.
ABUT_C_API abut_status abut_mesh_distance_warm(const abut_mesh* a, const abut_pose* pose_a,
                                               const abut_mesh* b, const abut_pose* pose_b,
                                               abut_warm_start* warm, abut_closest_facets* result);

/// Writes the result only if its distance is less than `cutoff`. Faster the smaller the cutoff.
ABUT_C_API abut_status abut_mesh_distance_below(const abut_mesh* a, const abut_pose* pose_a,
                                                const abut_mesh* b, const abut_pose* pose_b,
                                                double cutoff, abut_bool* found,
                                                abut_closest_facets* result);

/// Whether the surfaces share a point. Exact. A body wholly inside another shares none.
ABUT_C_API abut_status abut_mesh_intersects(const abut_mesh* a, const abut_pose* pose_a,
                                            const abut_mesh* b, const abut_pose* pose_b,
                                            abut_bool* result);

/// One result for each pair of poses. The counts are equal, or one of them is 1 and that pose
/// serves every query. A NULL list holds identities, so a body that stays put is `NULL, 1`.
ABUT_C_API abut_status abut_mesh_distance_batch(const abut_mesh* a, const abut_pose* poses_a,
                                                size_t count_a, const abut_mesh* b,
                                                const abut_pose* poses_b, size_t count_b,
                                                uint32_t threads, abut_closest_facets* results);

// Curves

/// A set of polylines in the plane. Immutable.
typedef struct abut_curve abut_curve;

/// As `abut_closest_facets`. Segments are counted from 0, loop after loop.
typedef struct abut_closest_segments {
  double distance;
  double point_a[2];
  double point_b[2];
  size_t segment_a;
  size_t segment_b;
  abut_bool intersecting;
} abut_closest_segments;

/// Two coordinates for each point, loop after loop, and for each loop how many points it has and
/// whether it is closed. If `closed` is NULL, all are.
ABUT_C_API abut_status abut_curve_create(const double* points, const size_t* loop_sizes,
                                         const abut_bool* closed, size_t loop_count,
                                         abut_curve** curve);
ABUT_C_API abut_status abut_curve_read(const char* path, abut_curve** curve);
ABUT_C_API void abut_curve_free(abut_curve* curve);

ABUT_C_API abut_status abut_curve_distance(const abut_curve* a, const abut_pose2* pose_a,
                                           const abut_curve* b, const abut_pose2* pose_b,
                                           abut_closest_segments* result);
ABUT_C_API abut_status abut_curve_intersects(const abut_curve* a, const abut_pose2* pose_a,
                                             const abut_curve* b, const abut_pose2* pose_b,
                                             abut_bool* result);

// Convex shapes

/// One of the shapes of docs/shapes.md. Immutable.
typedef struct abut_shape abut_shape;

typedef int32_t abut_relation;
enum {
  ABUT_SEPARATED = 0,
  ABUT_TOUCHING = 1,
  ABUT_OVERLAPPING = 2,
  /// Only of bodies, one nested in the other.
  ABUT_A_INSIDE_B = 3,
  ABUT_B_INSIDE_A = 4,
  /// Only in Q32.32: one of the shapes is a triangle without area.
  ABUT_DEGENERATE = 5
};

typedef struct abut_proximity {
  /// The gap, or minus the length of the shortest translation that ends the overlap. It is rounded,
  /// so branch on `relation`, which is exact.
  double distance;
  /// Unit, from `b` toward `a`: point_a - point_b = distance * normal.
  double normal[3];
  double point_a[3];
  double point_b[3];
  /// Moving `a` by `half_axis` and `b` by its opposite makes them touch at `midpoint`.
  double midpoint[3];
  double half_axis[3];
  abut_relation relation;
} abut_proximity;

/// One to four pairs of points that span the area where two shapes meet, a deepest one first.
typedef struct abut_manifold {
  abut_proximity proximity;
  size_t count;
  double points_a[4][3];
  double points_b[4][3];
  double distances[4];
} abut_manifold;

// Lengths and heights are whole. An `axis` or `normal` gives only a direction. If NULL it is +Y,
// but +X for a capsule slab. A footprint has x and z for each point.

ABUT_C_API abut_status abut_shape_point(abut_shape** shape);
ABUT_C_API abut_status abut_shape_segment(const double points[6], abut_shape** shape);
ABUT_C_API abut_status abut_shape_triangle(const double points[9], abut_shape** shape);
ABUT_C_API abut_status abut_shape_hull(const double* points, size_t count, abut_shape** shape);
ABUT_C_API abut_status abut_shape_sphere(double radius, abut_shape** shape);
ABUT_C_API abut_status abut_shape_box(const double half_extents[3], abut_shape** shape);
ABUT_C_API abut_status abut_shape_capsule(double radius, double length, const double axis[3],
                                          abut_shape** shape);
ABUT_C_API abut_status abut_shape_cylinder(double radius, double height, const double axis[3],
                                           abut_shape** shape);
ABUT_C_API abut_status abut_shape_cone(double radius, double height, const double axis[3],
                                       abut_shape** shape);
ABUT_C_API abut_status abut_shape_circle_slab(double radius, double half_thickness,
                                              abut_shape** shape);
ABUT_C_API abut_status abut_shape_capsule_slab(double radius, double length, double half_thickness,
                                               const double axis[3], abut_shape** shape);
ABUT_C_API abut_status abut_shape_prism(const double* footprint, size_t count,
                                        double half_thickness, abut_shape** shape);
ABUT_C_API abut_status abut_shape_half_space(const double normal[3], abut_shape** shape);
ABUT_C_API abut_status abut_shape_ellipsoid(const double radii[3], abut_shape** shape);
ABUT_C_API abut_status abut_shape_hull_of_mesh(const abut_mesh* mesh, abut_shape** shape);
ABUT_C_API void abut_shape_free(abut_shape* shape);

ABUT_C_API abut_status abut_shape_proximity(const abut_shape* a, const abut_pose* pose_a,
                                            const abut_shape* b, const abut_pose* pose_b,
                                            abut_proximity* result);

/// Whether the shapes share a point: touching counts. Exact.
ABUT_C_API abut_status abut_shape_intersects(const abut_shape* a, const abut_pose* pose_a,
                                             const abut_shape* b, const abut_pose* pose_b,
                                             abut_bool* result);

/// Whether the signed distance is strictly below `limit`. Exact.
ABUT_C_API abut_status abut_shape_closer_than(const abut_shape* a, const abut_pose* pose_a,
                                              const abut_shape* b, const abut_pose* pose_b,
                                              double limit, abut_bool* result);

/// A pair of points counts if its distance is at most `margin` above zero, or above the gap of
/// shapes that are apart.
ABUT_C_API abut_status abut_shape_manifold(const abut_shape* a, const abut_pose* pose_a,
                                           const abut_shape* b, const abut_pose* pose_b,
                                           double margin, abut_manifold* result);

/// The lists are those of `abut_mesh_distance_batch`.
ABUT_C_API abut_status abut_shape_proximity_batch(const abut_shape* a, const abut_pose* poses_a,
                                                  size_t count_a, const abut_shape* b,
                                                  const abut_pose* poses_b, size_t count_b,
                                                  uint32_t threads, abut_proximity* results);

// Bodies

/// A mesh or a convex shape, taken as a solid: see docs/solids.md. Immutable.
typedef struct abut_body abut_body;

typedef struct abut_separation {
  /// `distance` if the bodies are separated, and otherwise zero.
  double clearance;
  /// Between the surfaces, at the two points.
  double distance;
  double point_a[3];
  double point_b[3];
  /// Zero for a shape.
  size_t facet_a;
  size_t facet_b;
  abut_relation relation;
  /// One body lies in a mesh that is so open that it may be meant as a sheet.
  abut_bool inside_unknown;
} abut_separation;

typedef int32_t abut_location;
enum {
  ABUT_OUTSIDE = 0,
  ABUT_ON_SURFACE = 1,
  ABUT_INSIDE = 2,
  /// Just where the inside of an open mesh ends.
  ABUT_LOCATION_UNKNOWN = 3
};

typedef struct abut_surface_point {
  /// To the surface; negative inside.
  double signed_distance;
  double closest[3];
  size_t facet;
  abut_location location;
} abut_surface_point;

typedef int32_t abut_sweep_outcome;
enum {
  ABUT_SWEEP_CLEAR = 0,
  ABUT_SWEEP_CONTACT = 1,
  ABUT_SWEEP_CONTACT_AT_START = 2,
  /// The bodies do not touch before `time`, and nothing is known of the rest.
  ABUT_SWEEP_UNDECIDED = 3
};

typedef struct abut_first_contact {
  /// From 0 to 1, and never later than the first contact. It is 1 if there is none.
  double time;
  /// From `b` toward `a`. This and the points are zero if the outcome is clear.
  double normal[3];
  double point_a[3];
  double point_b[3];
  /// The one that was used.
  double tolerance;
  size_t facet_a;
  size_t facet_b;
  abut_sweep_outcome outcome;
} abut_first_contact;

/// `abut_proximity`, with what any two bodies add to it.
typedef struct abut_body_answer {
  abut_proximity proximity;
  /// How far the true signed distance may be from the one given. Zero if that is only rounded.
  double error_bound;
  /// Zero for a shape.
  size_t facet_a;
  size_t facet_b;
  /// That of `proximity`, unless one body is inside the other.
  abut_relation relation;
  /// 0 if the exit from a mesh is not known to be the shortest, or was not looked for.
  abut_bool is_proven;
} abut_body_answer;

/// A body at velocities v and w changes the distance at the rate linear . v + angular . w.
typedef struct abut_gradient {
  double distance;
  double linear_a[3];
  double angular_a[3];
  double linear_b[3];
  double angular_b[3];
} abut_gradient;

/// The rest is zero unless `found` is set.
typedef struct abut_ray_hit {
  /// The hit is at origin + t * direction.
  double t;
  double point[3];
  /// Unit, and facing the ray.
  double normal[3];
  size_t facet;
  abut_bool found;
} abut_ray_hit;

ABUT_C_API abut_status abut_body_from_mesh(const abut_mesh* mesh, abut_body** body);
ABUT_C_API abut_status abut_body_from_shape(const abut_shape* shape, abut_body** body);
ABUT_C_API void abut_body_free(abut_body* body);

// Each query on two bodies has a batch form, whose lists are those of `abut_mesh_distance_batch`.

/// How far apart any two bodies are, or how deeply they overlap.
ABUT_C_API abut_status abut_body_proximity(const abut_body* a, const abut_pose* pose_a,
                                           const abut_body* b, const abut_pose* pose_b,
                                           abut_body_answer* result);
ABUT_C_API abut_status abut_body_proximity_batch(const abut_body* a, const abut_pose* poses_a,
                                                 size_t count_a, const abut_body* b,
                                                 const abut_pose* poses_b, size_t count_b,
                                                 uint32_t threads, abut_body_answer* results);

/// The same without a depth, and with the distance between the surfaces of nested bodies.
ABUT_C_API abut_status abut_body_separation(const abut_body* a, const abut_pose* pose_a,
                                            const abut_body* b, const abut_pose* pose_b,
                                            abut_separation* result);
ABUT_C_API abut_status abut_body_separation_batch(const abut_body* a, const abut_pose* poses_a,
                                                  size_t count_a, const abut_body* b,
                                                  const abut_pose* poses_b, size_t count_b,
                                                  uint32_t threads, abut_separation* results);

/// Whether the bodies touch, overlap or are nested.
ABUT_C_API abut_status abut_body_collides(const abut_body* a, const abut_pose* pose_a,
                                          const abut_body* b, const abut_pose* pose_b,
                                          abut_bool* result);
ABUT_C_API abut_status abut_body_collides_batch(const abut_body* a, const abut_pose* poses_a,
                                                size_t count_a, const abut_body* b,
                                                const abut_pose* poses_b, size_t count_b,
                                                uint32_t threads, abut_bool* results);

/// Whether the signed distance is strictly below `limit`.
ABUT_C_API abut_status abut_body_closer_than(const abut_body* a, const abut_pose* pose_a,
                                             const abut_body* b, const abut_pose* pose_b,
                                             double limit, abut_bool* result);
ABUT_C_API abut_status abut_body_closer_than_batch(const abut_body* a, const abut_pose* poses_a,
                                                   size_t count_a, const abut_body* b,
                                                   const abut_pose* poses_b, size_t count_b,
                                                   double limit, uint32_t threads,
                                                   abut_bool* results);

/// All is zero unless the insides meet.
typedef struct abut_overlap {
  /// The greatest distance from a common point to either surface lies between these two.
  double intrusion;
  double intrusion_bound;
  /// A common point, as deep as `intrusion`.
  double at[3];
  /// Of the common region.
  double volume;
  double centroid[3];
  abut_bool overlaps;
} abut_overlap;

/// The two bounds differ by at most the share `precision`, for which 1e-4 is usual.
ABUT_C_API abut_status abut_body_overlap(const abut_body* a, const abut_pose* pose_a,
                                         const abut_body* b, const abut_pose* pose_b,
                                         double precision, abut_overlap* result);
ABUT_C_API abut_status abut_body_overlap_batch(const abut_body* a, const abut_pose* poses_a,
                                               size_t count_a, const abut_body* b,
                                               const abut_pose* poses_b, size_t count_b,
                                               double precision, uint32_t threads,
                                               abut_overlap* results);

/// `abut_body_proximity`, which allows 400 steps for the exit from a mesh, with another number.
ABUT_C_API abut_status abut_body_shortest_exit(const abut_body* a, const abut_pose* pose_a,
                                               const abut_body* b, const abut_pose* pose_b,
                                               size_t most_steps, abut_body_answer* result);
ABUT_C_API abut_status abut_body_shortest_exit_batch(const abut_body* a, const abut_pose* poses_a,
                                                     size_t count_a, const abut_body* b,
                                                     const abut_pose* poses_b, size_t count_b,
                                                     size_t most_steps, uint32_t threads,
                                                     abut_body_answer* results);

/// Whether the surfaces come within `tolerance`, the intrusion is at most that, and the bodies have
/// the middle of no wall in common.
ABUT_C_API abut_status abut_body_only_grazes(const abut_body* a, const abut_pose* pose_a,
                                             const abut_body* b, const abut_pose* pose_b,
                                             double tolerance, abut_bool* result);
ABUT_C_API abut_status abut_body_only_grazes_batch(const abut_body* a, const abut_pose* poses_a,
                                                   size_t count_a, const abut_body* b,
                                                   const abut_pose* poses_b, size_t count_b,
                                                   double tolerance, uint32_t threads,
                                                   abut_bool* results);

/// The signed distance, and how it changes as the bodies move.
ABUT_C_API abut_status abut_body_distance_gradient(const abut_body* a, const abut_pose* pose_a,
                                                   const abut_body* b, const abut_pose* pose_b,
                                                   abut_gradient* result);
ABUT_C_API abut_status abut_body_distance_gradient_batch(const abut_body* a,
                                                         const abut_pose* poses_a, size_t count_a,
                                                         const abut_body* b,
                                                         const abut_pose* poses_b, size_t count_b,
                                                         uint32_t threads, abut_gradient* results);

/// One of the contacts of two bodies: see docs/contacts.md.
typedef struct abut_contact {
  double distance;
  /// Unit, from `b` toward `a`: point_a - point_b = distance * normal.
  double normal[3];
  double point_a[3];
  double point_b[3];
  /// One that holds the mesh's point.
  size_t facet;
  abut_relation relation;
} abut_contact;

/// Where the surfaces come within `margin`. Give the new array to `abut_free`.
ABUT_C_API abut_status abut_body_contacts(const abut_body* a, const abut_pose* pose_a,
                                          const abut_body* b, const abut_pose* pose_b,
                                          double margin, abut_contact** contacts, size_t* count);

/// A box that holds the body: its least corner, and then its greatest.
ABUT_C_API abut_status abut_body_bounds(const abut_body* body, const abut_pose* pose,
                                        double box[6]);

/// One result for each ray, up to `max_t`, which may be INFINITY. A ray is an origin and then a
/// direction, in the world frame.
ABUT_C_API abut_status abut_body_cast_rays(const abut_body* body, const abut_pose* pose,
                                           const double* rays, size_t count, double max_t,
                                           uint32_t threads, abut_ray_hit* results);

/// The `location` of `abut_body_surface_points` alone, which is quicker.
ABUT_C_API abut_status abut_body_locate(const abut_body* body, const abut_pose* pose,
                                        const double* points, size_t count, uint32_t threads,
                                        abut_location* results);

/// One result for each point, which has three coordinates in the world frame.
ABUT_C_API abut_status abut_body_surface_points(const abut_body* body, const abut_pose* pose,
                                                const double* points, size_t count,
                                                uint32_t threads, abut_surface_point* results);

/// When two bodies first touch, each moving from one pose to another at constant linear and angular
/// speed. `tolerance` may be NULL, for the default of docs/sweeps.md.
ABUT_C_API abut_status abut_body_first_contact(const abut_body* a, const abut_pose* from_a,
                                               const abut_pose* to_a, const abut_body* b,
                                               const abut_pose* from_b, const abut_pose* to_b,
                                               const double* tolerance, abut_first_contact* result);

// Scenes

/// Named bodies at poses, numbered 0, 1, 2 as they are added. A number is never used again.
/// Any number of threads may query a scene that none is changing.
typedef struct abut_scene abut_scene;

typedef struct abut_scene_pair {
  /// `a` < `b`.
  size_t a;
  size_t b;
  abut_separation separation;
} abut_scene_pair;

ABUT_C_API abut_status abut_scene_create(abut_scene** scene);
/// Reads a file of docs/scene-files.md. The bodies are numbered in its order.
ABUT_C_API abut_status abut_scene_read(const char* path, uint32_t threads, abut_scene** scene);
ABUT_C_API void abut_scene_free(abut_scene* scene);

/// The name must be new. `group` is any label, or NULL for none. `id` may be NULL.
ABUT_C_API abut_status abut_scene_add(abut_scene* scene, const char* name, const abut_body* body,
                                      const abut_pose* pose, const char* group, size_t* id);
ABUT_C_API abut_status abut_scene_move(abut_scene* scene, size_t id, const abut_pose* pose);
ABUT_C_API abut_status abut_scene_pose(const abut_scene* scene, size_t id, abut_pose* pose);
ABUT_C_API abut_status abut_scene_remove(abut_scene* scene, size_t id);

/// No query will consider this pair.
ABUT_C_API abut_status abut_scene_exclude(abut_scene* scene, size_t a, size_t b);
/// The same for each pair with one body in each group, now or later.
ABUT_C_API abut_status abut_scene_exclude_groups(abut_scene* scene, const char* group_a,
                                                 const char* group_b);

ABUT_C_API abut_status abut_scene_body_count(const abut_scene* scene, size_t* count);

/// Writes `id` only if a body has this name.
ABUT_C_API abut_status abut_scene_find(const abut_scene* scene, const char* name, abut_bool* found,
                                       size_t* id);

/// Like snprintf, it writes as much of the name as fits with a final zero, and sets `length` to the
/// whole name's. `buffer` may be NULL if `capacity` is 0, and `length` may be NULL.
ABUT_C_API abut_status abut_scene_name(const abut_scene* scene, size_t id, char* buffer,
                                       size_t capacity, size_t* length);

/// The pairs whose clearance is at most `limit`, and so all nested ones, ordered by (a, b).
/// Give the new array to `abut_scene_pairs_free`.
ABUT_C_API abut_status abut_scene_pairs_within(const abut_scene* scene, double limit,
                                               uint32_t threads, abut_scene_pair** pairs,
                                               size_t* count);
ABUT_C_API void abut_scene_pairs_free(abut_scene_pair* pairs);

typedef struct abut_scene_overlap {
  size_t a;
  size_t b;
  abut_overlap overlap;
  abut_body_answer answer;
} abut_scene_overlap;

/// The pairs whose insides meet, the largest volume first. An answer has the exit from a mesh only
/// `with_exits`. Give the new array to `abut_free`.
ABUT_C_API abut_status abut_scene_overlaps(const abut_scene* scene, abut_bool with_exits,
                                           uint32_t threads, abut_scene_overlap** pairs,
                                           size_t* count);

typedef struct abut_scene_answer {
  size_t a;
  size_t b;
  abut_body_answer answer;
} abut_scene_answer;

/// The same pairs, each with the answer of `abut_body_proximity`. Give the new array to
/// `abut_free`.
ABUT_C_API abut_status abut_scene_proximities_within(const abut_scene* scene, double limit,
                                                     uint32_t threads, abut_scene_answer** pairs,
                                                     size_t* count);

typedef struct abut_index_pair {
  uint32_t a;
  uint32_t b;
} abut_index_pair;

/// The candidate pairs among boxes, laid out as `abut_body_bounds` gives them: those that share a
/// point, with `a` < `b`, in order. Give the new array to `abut_free`.
ABUT_C_API abut_status abut_overlapping_pairs(const double* boxes, size_t box_count,
                                              abut_index_pair** pairs, size_t* count);

/// Writes the first pair with the least clearance, unless there is no pair to consider.
ABUT_C_API abut_status abut_scene_nearest_pair(const abut_scene* scene, uint32_t threads,
                                               abut_bool* found, abut_scene_pair* pair);

/// Whether any pair is not separated.
ABUT_C_API abut_status abut_scene_any_collision(const abut_scene* scene, uint32_t threads,
                                                abut_bool* result);

// Q32.32: see docs/fixed-point.md.

/// The number raw / 2^32.
typedef int64_t abut_fixed;
#define ABUT_FIXED_ONE INT64_C(0x100000000)

/// Immutable.
typedef struct abut_fixed_shape abut_fixed_shape;

typedef struct abut_fixed_pose {
  abut_fixed position[3];
  abut_fixed quat_wxyz[4];
} abut_fixed_pose;

/// A point that is kept in a frame, so that it survives where its world coordinates would overflow.
typedef struct abut_fixed_anchor {
  abut_fixed_pose frame;
  /// Their exact sum is the point in the frame.
  abut_fixed terms[2][3];
} abut_fixed_anchor;

/// Unless the shapes touch or overlap, only `relation` has a meaning.
typedef struct abut_fixed_contact {
  /// The shortest exit, and its direction from `b` toward `a`. Each number is rounded once.
  abut_fixed depth;
  abut_fixed normal[3];
  abut_fixed_anchor anchor_a;
  abut_fixed_anchor anchor_b;
  abut_relation relation;
  /// The exact depth is above the largest value.
  abut_bool depth_is_clamped;
} abut_fixed_contact;

/// With one to four pairs of points where a box's face meets a round cap squarely, and else none.
typedef struct abut_fixed_manifold {
  abut_fixed_contact primary;
  size_t count;
  abut_fixed_anchor anchors_a[4];
  abut_fixed_anchor anchors_b[4];
} abut_fixed_manifold;

// These round to nearest, ties to even, and saturate.

/// From a decimal of any length, such as "-12.5" or "3e-4".
ABUT_C_API abut_status abut_fixed_from_text(const char* text, abut_fixed* result);
ABUT_C_API abut_status abut_fixed_from_double(double value, abut_fixed* result);
ABUT_C_API double abut_fixed_to_double(abut_fixed value);
ABUT_C_API abut_fixed abut_fixed_multiply(abut_fixed a, abut_fixed b);
/// Division by zero saturates with the sign of `a`, and 0 / 0 is 0.
ABUT_C_API abut_fixed abut_fixed_divide(abut_fixed a, abut_fixed b);

/// A turn about Y. A yaw of pi/2 takes +X to +Z.
ABUT_C_API abut_status abut_fixed_pose_from_yaw(const abut_fixed position[3], abut_fixed radians,
                                                abut_fixed_pose* pose);

// The arguments are those of the shapes in doubles.

ABUT_C_API abut_status abut_fixed_shape_point(abut_fixed_shape** shape);
ABUT_C_API abut_status abut_fixed_shape_segment(const abut_fixed points[6],
                                                abut_fixed_shape** shape);
ABUT_C_API abut_status abut_fixed_shape_triangle(const abut_fixed points[9],
                                                 abut_fixed_shape** shape);
ABUT_C_API abut_status abut_fixed_shape_hull(const abut_fixed* points, size_t count,
                                             abut_fixed_shape** shape);
ABUT_C_API abut_status abut_fixed_shape_sphere(abut_fixed radius, abut_fixed_shape** shape);
ABUT_C_API abut_status abut_fixed_shape_box(const abut_fixed half_extents[3],
                                            abut_fixed_shape** shape);
ABUT_C_API abut_status abut_fixed_shape_capsule(abut_fixed radius, abut_fixed length,
                                                const abut_fixed axis[3], abut_fixed_shape** shape);
ABUT_C_API abut_status abut_fixed_shape_cylinder(abut_fixed radius, abut_fixed height,
                                                 const abut_fixed axis[3],
                                                 abut_fixed_shape** shape);
ABUT_C_API abut_status abut_fixed_shape_cone(abut_fixed radius, abut_fixed height,
                                             const abut_fixed axis[3], abut_fixed_shape** shape);
ABUT_C_API abut_status abut_fixed_shape_circle_slab(abut_fixed radius, abut_fixed half_thickness,
                                                    abut_fixed_shape** shape);
ABUT_C_API abut_status abut_fixed_shape_capsule_slab(abut_fixed radius, abut_fixed length,
                                                     abut_fixed half_thickness,
                                                     const abut_fixed axis[3],
                                                     abut_fixed_shape** shape);
ABUT_C_API abut_status abut_fixed_shape_prism(const abut_fixed* footprint, size_t count,
                                              abut_fixed half_thickness, abut_fixed_shape** shape);
ABUT_C_API void abut_fixed_shape_free(abut_fixed_shape* shape);

ABUT_C_API abut_status abut_fixed_shape_contact(const abut_fixed_shape* a,
                                                const abut_fixed_pose* pose_a,
                                                const abut_fixed_shape* b,
                                                const abut_fixed_pose* pose_b,
                                                abut_fixed_contact* result);
ABUT_C_API abut_status abut_fixed_shape_manifold(const abut_fixed_shape* a,
                                                 const abut_fixed_pose* pose_a,
                                                 const abut_fixed_shape* b,
                                                 const abut_fixed_pose* pose_b,
                                                 abut_fixed_manifold* result);

// Each of these rounds once, and writes its result only if it `fits`.

/// The anchor's coordinates in a frame: in the world's, if that is NULL.
ABUT_C_API abut_status abut_fixed_anchor_point(const abut_fixed_anchor* anchor,
                                               const abut_fixed_pose* frame, abut_bool* fits,
                                               abut_fixed point[3]);
/// a - b, along the world's axes.
ABUT_C_API abut_status abut_fixed_anchor_offset(const abut_fixed_anchor* a,
                                                const abut_fixed_anchor* b, abut_bool* fits,
                                                abut_fixed offset[3]);
/// The dot product of a - b with `direction`, which is used as it is given.
ABUT_C_API abut_status abut_fixed_anchor_offset_along(const abut_fixed_anchor* a,
                                                      const abut_fixed_anchor* b,
                                                      const abut_fixed direction[3],
                                                      abut_bool* fits, abut_fixed* offset);

#ifdef __cplusplus
}
#endif

#endif
