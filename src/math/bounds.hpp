#pragma once

#include <limits>

#include "math/vec.hpp"

namespace abut::detail {

inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// Holds nothing, so that merging with it changes nothing.
inline constexpr Bounds empty_bounds = {{infinity, infinity, infinity},
                                        {-infinity, -infinity, -infinity}};

constexpr Bounds merged(const Bounds& a, const Bounds& b) {
  return {min(a.min, b.min), max(a.max, b.max)};
}
constexpr Bounds merged(const Bounds& a, const Vec3& point) { return merged(a, {point, point}); }

constexpr Bounds bounds_of(const Triangle& triangle) {
  const auto& [a, b, c] = triangle.points;
  return {min(min(a, b), c), max(max(a, b), c)};
}

constexpr Vec3 centre(const Bounds& a) { return 0.5 * (a.min + a.max); }

/// Whether the closed boxes share a point.
constexpr bool overlap(const Bounds& a, const Bounds& b) {
  return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y &&
         a.min.z <= b.max.z && b.min.z <= a.max.z;
}

constexpr bool contains(const Bounds& outer, const Bounds& inner) {
  return merged(outer, inner) == outer;
}

/// The gap between the boxes along each axis, or zero.
constexpr Vec3 gaps(const Bounds& a, const Bounds& b) {
  return max(max(a.min - b.max, b.min - a.max), Vec3{});
}

}  // namespace abut::detail
