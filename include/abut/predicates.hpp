#pragma once

#include <vector>

#include "abut/export.hpp"
#include "abut/geometry.hpp"

// Every answer here is exact for all finite doubles, subnormals included. A coordinate that is not
// finite throws InvalidInput.

namespace abut {

/// The sign of (b - a) × (c - a): 1 if a, b, c turn anticlockwise, -1 if clockwise, 0 on a line.
[[nodiscard]] ABUT_API int orient2d(const Vec2& a, const Vec2& b, const Vec2& c);

/// The sign of ((b - a) × (c - a)) · (d - a): 1 if d is on the side from which a, b, c turn
/// anticlockwise, -1 if on the other, 0 if the four lie in a plane.
[[nodiscard]] ABUT_API int orient3d(const Vec3& a, const Vec3& b, const Vec3& c, const Vec3& d);

enum class TriangleRelation {
  /// No common point.
  disjoint,
  /// Common points, but none inside both. A triangle without area has no inside.
  touching,
  /// In different planes, each passing through the inside of the other.
  crossing,
  /// In one plane, with a common area.
  coplanar_overlap,
};

[[nodiscard]] ABUT_API TriangleRelation classify(const Triangle& a, const Triangle& b);

/// The corners of the triangles' common part, each coordinate rounded to nearest: none, a point,
/// the two ends of a segment, or up to six corners of a polygon in the winding of `a`.
[[nodiscard]] ABUT_API std::vector<Vec3> intersection(const Triangle& a, const Triangle& b);

}  // namespace abut
