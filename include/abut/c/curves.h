#ifndef ABUT_C_CURVES_H
#define ABUT_C_CURVES_H

// Curves in the plane.

#include "abut/c/common.h"

#ifdef __cplusplus
extern "C" {
#endif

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

#ifdef __cplusplus
}
#endif

#endif
