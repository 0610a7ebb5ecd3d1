#pragma once

#include <optional>

#include "convex/exact/exact.hpp"

namespace abut::detail::exact {

/// The cheap exact route for boxes, half-spaces and grown segments that stand or lie
/// squarely on each other, at or near contact. It is empty for all else.
///
/// The answer's `sign` is that of the distance less the threshold.
std::optional<Answer> solve_resting(const ShapeData& a, const Pose& pose_a, const ShapeData& b,
                                    const Pose& pose_b, const Vec3& hint, double threshold);

}  // namespace abut::detail::exact
