#ifndef ABUT_C_CURVES_H
#define ABUT_C_CURVES_H

// Curves in the plane.

#include "abut/c/fields.h"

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

// A curve as a body: docs/meshes.md says what is inside it.

/// Whether the curves intersect, or a loop of one is inside the other.
ABUT_C_API abut_status abut_curve_collides(const abut_curve* a, const abut_pose2* pose_a,
                                           const abut_curve* b, const abut_pose2* pose_b,
                                           abut_bool* result);

typedef struct abut_curve_point {
  /// To the boundary; negative inside.
  double signed_distance;
  double closest[2];
  size_t segment;
  abut_location location;
} abut_curve_point;

/// One result for each point, which has two coordinates in the world frame.
ABUT_C_API abut_status abut_curve_surface_points(const abut_curve* curve, const abut_pose2* pose,
                                                 const double* points, size_t count,
                                                 uint32_t threads, abut_curve_point* results);
/// The `location` alone, which is quicker.
ABUT_C_API abut_status abut_curve_locate(const abut_curve* curve, const abut_pose2* pose,
                                         const double* points, size_t count, uint32_t threads,
                                         abut_location* results);

/// As `abut_first_contact`.
typedef struct abut_curve_contact {
  double time;
  double normal[2];
  double point_a[2];
  double point_b[2];
  double tolerance;
  size_t segment_a;
  size_t segment_b;
  abut_sweep_outcome outcome;
} abut_curve_contact;

/// As `abut_body_first_contact`. A curve turns the shorter way, whatever the angles.
ABUT_C_API abut_status abut_curve_first_contact(const abut_curve* a, const abut_pose2* from_a,
                                                const abut_pose2* to_a, const abut_curve* b,
                                                const abut_pose2* from_b, const abut_pose2* to_b,
                                                const double* tolerance,
                                                abut_curve_contact* result);

// Many curves, each with a pose. If `poses` is NULL, all are the identity.

typedef struct abut_curve_pair {
  /// `a` < `b`.
  size_t a;
  size_t b;
  abut_closest_segments closest;
} abut_curve_pair;

/// The pairs whose lines are closer than `cutoff`, in order. Give the new array to `abut_free`.
ABUT_C_API abut_status abut_curves_close_pairs(const abut_curve* const* curves,
                                               const abut_pose2* poses, size_t curve_count,
                                               double cutoff, uint32_t threads,
                                               abut_curve_pair** pairs, size_t* count);

/// As the grids of a scene. Nothing of the grid's third axis is read.
ABUT_C_API abut_status abut_curves_signed_distance_grid(const abut_curve* const* curves,
                                                        const abut_pose2* poses, size_t curve_count,
                                                        const abut_grid* grid, double band,
                                                        uint32_t threads, double* values,
                                                        int32_t* ids);
ABUT_C_API abut_status abut_curves_inside_grid(const abut_curve* const* curves,
                                               const abut_pose2* poses, size_t curve_count,
                                               const abut_grid* grid, uint32_t threads,
                                               uint8_t* mask, int32_t* ids);

#ifdef __cplusplus
}
#endif

#endif
