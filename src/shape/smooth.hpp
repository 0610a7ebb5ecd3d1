#pragma once

#include "math/vec.hpp"

// The unit ball, stretched along X, Y and Z by `radii`. Any of them may be zero.
namespace abut::detail {

inline double smooth_height(const Vec3& radii, const Vec3& n) {
  return safe_norm(stretched(radii, n));
}

inline Vec3 smooth_support(const Vec3& radii, const Vec3& n) {
  const Vec3 on_ball = stretched(unit_scale(max_abs(radii)) * radii, n);
  return on_ball == Vec3{} ? Vec3{} : stretched(radii, normalized(on_ball));
}

/// The outward unit normal at the boundary's nearest point, from inside or outside. It is exact for
/// radii and a point that are within a few ulps of the largest of these.
Vec3 smooth_normal(const Vec3& radii, const Vec3& point);

}  // namespace abut::detail
