#pragma once

#include <vector>

#include "overlap/depth_field.hpp"

namespace abut::detail {

/// A convex part of a body, in the world frame: a whole shape, or the hull of points and a ball.
struct InnerPiece {
  const Shape* shape = nullptr;
  Pose pose;
  std::vector<Vec3> points;
  Vec3 centre;
  double radius = 0;

  /// A farthest point along a unit direction.
  [[nodiscard]] Vec3 support(const Vec3& direction) const;
  /// At `pose`, and without the ball.
  [[nodiscard]] Shape as_shape() const { return shape ? *shape : Shape(Hull{points}); }
};

inline InnerPiece piece_of(const Wall& facet) {
  return {.points = {facet.corners.begin(), facet.corners.end()}};
}

/// The body as a shape, if it is one or is a convex mesh.
const Shape* convex_form(const DepthField& body);

/// A large piece that holds the point, and need not reach farther from it than `reach`. Nothing if
/// the point is more than `slack` outside the body, which the piece may stick out of by as much.
std::optional<InnerPiece> piece_at(const DepthField& body, const Vec3& point, double reach,
                                   double slack);

}  // namespace abut::detail
