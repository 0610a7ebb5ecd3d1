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

/// The same for a normal along a world axis, and only where the general search would put the
/// witnesses too: at the centre of one shape's sole, surely within the other's.
std::optional<Answer> solve_centred(const Anatomy& a, const Pose& pose_a, const Anatomy& b,
                                    const Pose& pose_b, const Vec3& unit_hint);

}  // namespace abut::detail::exact
