#pragma once

#include "shape/shape_data.hpp"

namespace abut::detail {

/// A convex part of a body, in its own frame: a whole shape, which it refers to, or one facet.
class ConvexPiece {
 public:
  ConvexPiece() = default;
  explicit ConvexPiece(const Core& core) : core_(&core) {}
  explicit ConvexPiece(const Triangle& facet) : triangle_(facet) {}

  /// Null for a facet.
  [[nodiscard]] const Core* core() const { return core_; }
  [[nodiscard]] const Triangle& triangle() const { return triangle_; }

  [[nodiscard]] bool is_half_space() const { return core_ && core_->is_half_space(); }
  [[nodiscard]] double ball() const { return core_ ? core_->ball : 0; }
  /// Empty if it is curved, but for its ball, or unbounded.
  [[nodiscard]] std::span<const Vec3> vertices() const {
    return core_ ? core_->vertices : triangle_.points;
  }
  [[nodiscard]] Index farthest_vertex(const Vec3& direction) const {
    return core_ ? support_vertex(*core_, direction) : scan_vertices(triangle_.points, direction);
  }

  /// A farthest point along a direction of about unit length, without the ball. A half-space gives
  /// its origin, which is right only along its normal.
  [[nodiscard]] Vec3 support(const Vec3& direction) const {
    if (!core_) return triangle_.points[farthest_vertex(direction)];
    return is_half_space() ? Vec3{} : core_support(*core_, direction);
  }

 private:
  const Core* core_ = nullptr;
  Triangle triangle_;
};

}  // namespace abut::detail
