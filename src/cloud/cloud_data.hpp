#pragma once

#include "abut/point_cloud.hpp"
#include "abut/shape.hpp"
#include "tree/bounds_tree.hpp"

namespace abut::detail {

struct CloudData {
  std::vector<Vec3> points;
  double radius;
  Shape ball;
  /// Of the points that have a ball.
  BoundsTree tree;

  static const CloudData& of(const PointCloud& cloud) { return *cloud.data_; }

  /// Of the balls' centres. The origin alone if there is no ball.
  [[nodiscard]] Bounds box() const { return tree.nodes().empty() ? Bounds{} : tree.nodes()[0].box; }
};

}  // namespace abut::detail
