#pragma once

#include <array>
#include <optional>

#include "abut/geometry.hpp"

namespace abut::detail {

/// What the triangle adds to the winding number of `origin`, counted along the ray toward +X:
/// 1, -1 or 0, or nothing if the point is on it. Exact. The ray is moved aside by an infinitesimal,
/// the same for every triangle, so it meets no edge.
std::optional<int> winding_along_x(const Vec3& origin, const Triangle& triangle);

/// The point p0 + ε (p1 - p0) + ε² (p2 - p0) for an infinitesimal ε. Along `axis` the three
/// are seen to have area, so it is on no edge of any mesh.
struct FacePoint {
  std::array<Vec3, 3> points;
  int axis;
};

/// What a triangle adds to the winding numbers just ahead of a point and just behind it.
struct WindingSteps {
  int ahead = 0;
  int behind = 0;
};

/// Counted along the ray toward the positive end of the point's axis. Exact.
WindingSteps winding_beside(const FacePoint& point, const Triangle& triangle);

}  // namespace abut::detail
