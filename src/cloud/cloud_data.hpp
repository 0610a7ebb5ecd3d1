#pragma once

#include "abut/point_cloud.hpp"
#include "tree/bounds_tree.hpp"

namespace abut::detail {

struct CloudData {
  std::vector<Vec3> points;
  double radius;
  Shape ball;
  /// Of the points that have a ball.
  BoundsTree tree;

  static const CloudData& of(const PointCloud& cloud) { return *cloud.data_; }
};

}  // namespace abut::detail
