#pragma once

#include <array>
#include <cstdint>
#include <limits>

#include "convex/piece.hpp"
#include "math/bounds.hpp"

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
struct SimplexCache {
  std::array<std::array<Index, 2>, 3> vertices{};
  std::uint8_t count = 0;
};

/// A piece turned into the world's axes, with its body's position at the origin. A facet is turned
/// once, as its mesh rounds it. It refers to its arguments.
class TurnedPiece : public ConvexPiece {
 public:
  TurnedPiece(const Shape& shape, const Core& core, const Rotation& rotation)
      : ConvexPiece(core),
        shape_(&shape),
        rotation_(&rotation),
        reach_(is_half_space() ? 0 : core.reach) {}
  TurnedPiece(const Triangle& posed_facet, const Vec3& position);

  [[nodiscard]] double reach() const { return reach_; }
  /// Of a half-space.
  [[nodiscard]] Vec3 outward() const { return rotation_->matrix() * core()->round.axis; }
  [[nodiscard]] Vec3 vertex(Index i) const {
    return rotation_ ? rotation_->matrix() * vertices()[i] : vertices()[i];
  }
  [[nodiscard]] Vec3 to_own_frame(const Vec3& direction) const {
    return rotation_ ? transposed_times(rotation_->matrix(), direction) : direction;
  }

  /// At least the support function along a unit direction. For a half-space, that must be outward.
  [[nodiscard]] double height(const Vec3& direction) const;
  /// For the exact queries, near the origin and up to rounding.
  [[nodiscard]] std::pair<Shape, Pose> moved_by(const Vec3& shift) const;

 private:
  const Shape* shape_ = nullptr;
  const Rotation* rotation_ = nullptr;
  double reach_ = 0;
};

/// At most one of them is a half-space or a facet.
struct PiecePair {
  TurnedPiece a;
  TurnedPiece b;

  /// The plane with this unit normal; but a half-space allows only its own.
  [[nodiscard]] Plane plane_along(const Vec3& normal) const;

  /// The plane with the largest gap at `between`. `known` is any valid plane, and is never better.
  [[nodiscard]] Plane best_plane(const Vec3& between, const Plane& known,
                                 SimplexCache& features) const;

  /// Whether they come within `least` on the straight path from `from` to `to`. The gap of `plane`
  /// at `from` must be at least that, and stays so. If they do not, that is proven. If they do,
  /// `plane` is where they meet.
  [[nodiscard]] bool meet_on_path(const Vec3& from, const Vec3& to, double least, Plane& plane,
                                  SimplexCache& features) const;
};

}  // namespace abut::detail::dynamics
