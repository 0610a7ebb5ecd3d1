#ifndef ABUT_C_FIELDS_H
#define ABUT_C_FIELDS_H

// Fields on grids, and mass properties. A grid's arrays are the caller's, with one entry for each
// node, and are written in place: running out of memory may leave them partly filled.

#include "abut/c/bodies.h"
#include "abut/c/common.h"
#include "abut/c/scenes.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Whether the last index of (i, j, k) runs fastest in memory, or the first.
typedef int32_t abut_grid_order;
enum { ABUT_C_ORDER = 0, ABUT_FORTRAN_ORDER = 1 };

/// In place of a body's number.
enum { ABUT_NO_BODY = -1 };

/// Node (i, j, k), counted from 0, has x = origin[0] + (first[0] + i) * spacing[0], and likewise y
/// and z. So a block of a grid differs from the whole in `first` and `shape`, and gets its bits.
typedef struct abut_grid {
  double origin[3];
  double spacing[3];
  size_t shape[3];
  int64_t first[3];
  /// NULL, or for a stretched axis, the ascending coordinates of its `shape` nodes.
  const double* xs;
  const double* ys;
  const double* zs;
  abut_grid_order order;
} abut_grid;

/// The signed distance of `abut_body_surface_points` at each node, clipped to a band on either
/// side of the surface. The band is positive, and may be infinite.
ABUT_C_API abut_status abut_body_signed_distance_grid(const abut_body* body, const abut_pose* pose,
                                                      const abut_grid* grid, double band,
                                                      uint32_t threads, double* values);

/// 1 where `abut_body_locate` says inside, and otherwise 0: also on the surface.
ABUT_C_API abut_status abut_body_inside_grid(const abut_body* body, const abut_pose* pose,
                                             const abut_grid* grid, uint32_t threads,
                                             uint8_t* mask);

/// The least of the bodies' values. `ids` may be NULL, or gets the first body with that value, or
/// ABUT_NO_BODY where all are beyond the band.
ABUT_C_API abut_status abut_scene_signed_distance_grid(const abut_scene* scene,
                                                       const abut_grid* grid, double band,
                                                       uint32_t threads, double* values,
                                                       int32_t* ids);

/// 1 inside any body. `ids` may be NULL, or gets the first such body, or ABUT_NO_BODY.
ABUT_C_API abut_status abut_scene_inside_grid(const abut_scene* scene, const abut_grid* grid,
                                              uint32_t threads, uint8_t* mask, int32_t* ids);

/// Of a solid whose density is 1, in the world frame.
typedef struct abut_mass_properties {
  double volume;
  double centroid[3];
  /// The symmetric tensor about the centroid.
  double inertia[3][3];
  /// The body is an open mesh, whose holes were covered.
  abut_bool inside_estimated;
} abut_mass_properties;

/// A mesh is the union of its shells. A half-space or a cloud is refused.
ABUT_C_API abut_status abut_body_mass_properties(const abut_body* body, const abut_pose* pose,
                                                 abut_mass_properties* result);

#ifdef __cplusplus
}
#endif

#endif
