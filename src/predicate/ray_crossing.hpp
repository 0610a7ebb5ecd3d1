#pragma once

#include <array>
#include <span>

#include "abut/geometry.hpp"

namespace abut::detail {

struct RationalPoint;

/// The point p0 + ε (p1 - p0) + ε² (p2 - p0) + ... for an infinitesimal ε, and a ray from it along
/// an axis. Along that axis `points` are seen to have area, so the ray meets no edge of any mesh.
struct FacePoint {
  std::array<Vec3, 3> points;
  int axis;
  /// The ray heads for the axis' positive end if this is 1, and for the other if it is -1.
  int way = 1;
  /// Terms that come before `points`.
  std::span<const RationalPoint* const> leading;

  /// p0, rounded.
  [[nodiscard]] const Vec3& origin() const;
  [[nodiscard]] Vec3 direction() const;

  /// The sign of `turn_about` the axis. Zero only for an edge that is seen end on.
  [[nodiscard]] int turn(const Vec3& from, const Vec3& to) const;

  /// The vertex less the point. Its part across the axis is not zero and points the true way,
  /// however short it is.
  [[nodiscard]] Vec3 offset_to(const Vec3& vertex) const;
};

/// One that is infinitely near `point`.
FacePoint beside(const Vec3& point, int axis = 0, int way = 1);

/// What a triangle adds to the winding numbers just ahead of a point and just behind it.
struct WindingSteps {
  int ahead = 0;
  int behind = 0;
};

/// Counted along the point's ray. Exact.
WindingSteps winding_beside(const FacePoint& point, const Triangle& triangle);

/// Whether the point is on the closed triangle. Exact. For a rational point it must have an area.
bool holds(const Triangle& triangle, const Vec3& point);
bool holds(const Triangle& triangle, const RationalPoint& point);

}  // namespace abut::detail
