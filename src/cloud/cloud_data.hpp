#pragma once

#include <functional>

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

/// A cloud, as one body is to be tested against it. Its queries are exported for abut::robot.
struct FilteredCloud {
  const CloudData& data;
  /// Optional, for a caller that has a quicker bound on the body. False only if no point of a box
  /// in the cloud's frame is within `reach` of it, which is not negative.
  std::function<bool(const Bounds& box, double reach)> may_reach;
};

ABUT_API bool collides(BodyRef a, const Pose& pose_a, const FilteredCloud& b, const Pose& pose_b);
ABUT_API std::optional<Proximity> nearest_ball(BodyRef a, const Pose& pose_a,
                                               const FilteredCloud& b, const Pose& pose_b,
                                               double limit);

}  // namespace abut::detail
