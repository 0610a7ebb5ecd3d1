#ifndef ABUT_C_SHAPES_H
#define ABUT_C_SHAPES_H

// Convex shapes.

#include "abut/c/meshes.h"

#ifdef __cplusplus
extern "C" {
#endif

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

#ifdef __cplusplus
}
#endif

#endif
