#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "abut/body.hpp"

namespace abut::detail {

/// False only if no point of a box in the cloud's frame is within `reach` of the body, which is not
/// negative.
using BallFilter = std::function<bool(const Bounds& box, double reach)>;

/// The number of the ball that `nearest_members` chooses, for a caller that has a quicker bound on
/// the body. It is exported for abut::robot.
ABUT_API std::optional<std::uint32_t> nearest_ball(BodyRef body, const Pose& pose,
                                                   const PointCloud& cloud, const Pose& cloud_pose,
                                                   double limit, const BallFilter& may_reach);

}  // namespace abut::detail
