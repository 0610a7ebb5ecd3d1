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

template <std::size_t N>
constexpr Bounds bounds_of(const std::array<Vec3, N>& points) {
  Bounds box = {points[0], points[0]};
  for (std::size_t i = 1; i < N; ++i) box = merged(box, points[i]);
  return box;
}
constexpr Bounds bounds_of(const Triangle& triangle) { return bounds_of(triangle.points); }

/// The largest magnitude of any coordinate in the box.
inline double max_abs(const Bounds& a) { return std::max(max_abs(a.min), max_abs(a.max)); }

constexpr Vec3 centre(const Bounds& a) { return 0.5 * (a.min + a.max); }

constexpr int longest_axis(const Bounds& a) {
  const Vec3 size = a.max - a.min;
  if (size.x >= std::max(size.y, size.z)) return 0;
  return size.y >= size.z ? 1 : 2;
}

constexpr Vec3 with_coordinate(const Vec3& point, int axis, double value) {
  return {axis == 0 ? value : point.x, axis == 1 ? value : point.y, axis == 2 ? value : point.z};
}

constexpr Bounds grown(const Bounds& a, double margin) {
  return {a.min - Vec3{margin, margin, margin}, a.max + Vec3{margin, margin, margin}};
}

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
