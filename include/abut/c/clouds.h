#ifndef ABUT_C_CLOUDS_H
#define ABUT_C_CLOUDS_H

// Point clouds and voxel grids, as bodies: see docs/point-clouds.md.

#include "abut/c/bodies.h"

#ifdef __cplusplus
extern "C" {
#endif

/// A ball of one radius about each point, which is three numbers. A point with a NaN or an infinity
/// keeps its number and has no ball.
ABUT_C_API abut_status abut_body_from_points(const double* points, size_t count, double radius,
                                             abut_body** body);

/// The cells that are not zero. Cell (i, j, k) is at (i * counts[1] + j) * counts[2] + k, and is
/// the box of size `spacing` whose centre is origin + (i, j, k) * spacing.
ABUT_C_API abut_status abut_body_from_voxels(const uint8_t* cells, const size_t counts[3],
                                             const double origin[3], const double spacing[3],
                                             uint32_t threads, abut_body** body);

#ifdef __cplusplus
}
#endif

#endif
