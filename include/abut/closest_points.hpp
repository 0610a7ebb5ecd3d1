#pragma once

#include "abut/export.hpp"
#include "abut/geometry.hpp"

namespace abut {

struct ClosestPoints {
  /// Zero if and only if the two sets share a point. Otherwise within half an ulp plus 2^-96 of
  /// the pair's size of the true distance, however thin or nearly parallel they are.
  double distance = 0;
  /// When the sets meet, both are one common point.
  Vec3 point_a;
  Vec3 point_b;

  friend bool operator==(const ClosestPoints&, const ClosestPoints&) = default;
};

// Degenerate segments and triangles are valid. A coordinate that is not finite, or is beyond
// `max_coordinate`, throws InvalidInput.

[[nodiscard]] ABUT_API ClosestPoints closest_points(const Vec3& a, const Segment& b);
[[nodiscard]] ABUT_API ClosestPoints closest_points(const Vec3& a, const Triangle& b);
[[nodiscard]] ABUT_API ClosestPoints closest_points(const Segment& a, const Segment& b);
[[nodiscard]] ABUT_API ClosestPoints closest_points(const Segment& a, const Triangle& b);
[[nodiscard]] ABUT_API ClosestPoints closest_points(const Triangle& a, const Triangle& b);

}  // namespace abut
