#pragma once

#include <optional>

#include "convex/exact/exact.hpp"

// What the general search would give for two upright shapes in doubles, bit for bit. Each is empty
// for other poses, and where double-doubles cannot prove it.
namespace abut::detail::exact {

std::optional<Answer> solve_upright(const ShapeData& a, const Pose& pose_a, const ShapeData& b,
                                    const Pose& pose_b);

/// The sign of the signed distance less the threshold.
std::optional<int> compare_upright(const ShapeData& a, const Pose& pose_a, const ShapeData& b,
                                   const Pose& pose_b, double threshold);

}  // namespace abut::detail::exact
