#include "c/values.hpp"

using namespace abut;
using namespace abut::detail::c;

extern "C" {

abut_status abut_body_from_points(const double* points, size_t count, double radius,
                                  abut_body** body) {
  return create(body, "body",
                [&] { return Body(PointCloud(vec3_list(points, count, "points"), radius)); });
}

abut_status abut_body_from_voxels(const uint8_t* cells, const size_t counts[3],
                                  const double origin[3], const double spacing[3], uint32_t threads,
                                  abut_body** body) {
  return create(body, "body", [&] {
    required(counts, "counts");
    const VoxelGrid grid = {{counts[0], counts[1], counts[2]},
                            {required(cells, "cells"), counts[0] * counts[1] * counts[2]},
                            vec3(required(origin, "origin")),
                            vec3(required(spacing, "spacing"))};
    return Body(voxel_mesh(grid, {threads}));
  });
}

}  // extern "C"
