#pragma once

#include <array>
#include <cstdint>
#include <limits>

#include "abut/body.hpp"
#include "math/bounds.hpp"
#include "shape/core.hpp"

// Bodies only translate, so all that matters of a pair is `between`: the position of a less that of
// b. docs/simulator-method.md has the argument that rests on these planes.
namespace abut::detail::dynamics {

inline constexpr Index no_facet = std::numeric_limits<Index>::max();

/// A proof, good at any positions, that two bodies are at least so far apart.
struct Plane {
  /// Unit, from b toward a.
  Vec3 normal = {0, 1, 0};
  /// At least how far the two bodies reach toward each other along it.
  double offset = infinity;

  /// More than the errors in `between`, in its product with the normal, and in a half-space's
  /// normal.
  [[nodiscard]] static double rounding(const Vec3& between) {
    return 0x1p-47 * (std::abs(between.x) + std::abs(between.y) + std::abs(between.z));
  }

  /// If this is positive, the exact shapes are separated.
  [[nodiscard]] double gap(const Vec3& between) const {
    return dot(normal, between) - offset - rounding(between);
  }
};

/// The pairs of vertices that spanned the nearest points when they were last found.
struct Features {
  std::array<std::array<Index, 2>, 3> vertices{};
  std::uint8_t count = 0;
};

/// A convex shape or one facet of a mesh, turned into the world's axes, with its position at the
/// origin. It refers to the body and the rotation.
class Piece {
 public:
  Piece(const Body& body, const Core* core, const Rotation& rotation, const Vec3& position,
        Index facet);

  [[nodiscard]] bool is_half_space() const { return core_ && core_->is_half_space(); }
  [[nodiscard]] bool is_point() const { return core_ && core_->is_point(); }
  [[nodiscard]] bool has_vertices() const { return !core_ || core_->has_vertices(); }
  [[nodiscard]] double ball() const { return core_ ? core_->ball : 0; }
  [[nodiscard]] double reach() const { return reach_; }
  /// Of a half-space.
  [[nodiscard]] Vec3 outward() const { return rotation_.matrix() * core_->round.axis; }

  [[nodiscard]] Vec3 vertex(Index i) const {
    return core_ ? rotation_.matrix() * core_->vertices[i] : corners_[i];
  }
  [[nodiscard]] Index farthest_vertex(const Vec3& direction) const;

  /// At least the support function along a unit direction. For a half-space, that must be outward.
  [[nodiscard]] double height(const Vec3& direction) const;

  /// For the exact queries. A facet is where its mesh is, wherever it is asked to be.
  [[nodiscard]] std::pair<Shape, Pose> placed_at(const Vec3& position) const;
  /// The same, near the origin and up to rounding.
  [[nodiscard]] std::pair<Shape, Pose> moved_by(const Vec3& shift) const;

 private:
  const Body& body_;
  const Core* core_;
  const Rotation& rotation_;
  Index facet_;
  std::array<Vec3, 3> corners_;
  double reach_ = 0;
};

/// At most one of them is a half-space or a facet.
struct Pieces {
  Piece a;
  Piece b;

  /// The plane with this unit normal; but a half-space allows only its own.
  [[nodiscard]] Plane plane_along(const Vec3& normal) const;

  /// The plane with the largest gap at `between`. `known` is any valid plane, and is never better.
  [[nodiscard]] Plane best_plane(const Vec3& between, const Plane& known, Features& features) const;

  /// Whether they come within `least` on the straight path from `from` to `to`. The gap of `plane`
  /// at `from` must be at least that, and stays so. If they do not, that is proven. If they do,
  /// `plane` is where they meet.
  [[nodiscard]] bool meet_on_path(const Vec3& from, const Vec3& to, double least, Plane& plane,
                                  Features& features) const;

  /// Exact.
  [[nodiscard]] bool overlap_at(const Vec3& position_a, const Vec3& position_b) const;
};

}  // namespace abut::detail::dynamics
