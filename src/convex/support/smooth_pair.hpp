#pragma once

#include <optional>

#include "convex/filter/estimate.hpp"
#include "shape/shape_data.hpp"

// Pairs with a smooth core, which the exact stage does not take. docs/support-functions.md has the
// method.
namespace abut::detail {

/// The answer with its `error_bound`. Its relation holds only if `bounds` exclude zero. Given a
/// limit, it stops as soon as they exclude that, and then the answer means nothing.
Proximity bound_smooth_pair(const floating::Placed& a, const floating::Placed& b,
                            floating::DistanceBounds& bounds, std::optional<double> limit = {});

/// The exact sign of the signed distance less `limit`, where it has a cheap proof. `normal` is the
/// bounded answer's.
std::optional<int> smooth_sign(const ShapeData& a, const Pose& pose_a, const ShapeData& b,
                               const Pose& pose_b, const Vec3& normal, double limit);

}  // namespace abut::detail
