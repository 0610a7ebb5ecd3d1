#ifndef ABUT_C_BODIES_H
#define ABUT_C_BODIES_H

// Queries on any body.

#include "abut/c/shapes.h"

#ifdef __cplusplus
extern "C" {
#endif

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

/// For bodies that start in contact: whether those motions, as they begin, take them into each
/// other.
ABUT_C_API abut_status abut_body_moves_into(const abut_body* a, const abut_pose* from_a,
                                            const abut_pose* to_a, const abut_body* b,
                                            const abut_pose* from_b, const abut_pose* to_b,
                                            abut_bool* result);

#ifdef __cplusplus
}
#endif

#endif
