#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "convex/query.hpp"

// A slide works in doubles, along the world's axes, from an origin where the shape starts. So a
// place of the shape is its offset from there. docs/sweep-method.md has the method.
namespace abut::detail::sliding {

/// A convex piece of the ground: a shape at a pose, or a facet.
struct Obstacle {
  /// Null for a facet, whose pose is the identity.
  const Shape* shape = nullptr;
  Pose pose;
  Triangle corners;
  /// Its id in a scene.
  std::size_t body = 0;
  /// Its numbers are off by less than 2^-48 of this, or else of their own size.
  double scale = 0;

  /// It refers to this and to `room`.
  [[nodiscard]] BodyView view(std::optional<TriangleCore>& room) const {
    return shape ? BodyView(*shape, pose) : BodyView(room.emplace(corners), pose);
  }
};

/// All that differs between doubles and Q32.32.
class Ground {
 public:
  /// Every piece that meets the box, the same on every machine. The functions below know only the
  /// pieces and bodies of the last call.
  virtual void gather(const Bounds& box, std::vector<Obstacle>& obstacles) = 0;

  /// The spacing of the positions that can be returned, near the start.
  [[nodiscard]] virtual double resolution() const = 0;
  /// In doubles, the place of the nearest position on a binary grid of about this spacing.
  [[nodiscard]] virtual Vec3 on_grid(const Vec3& place, double spacing) const = 0;
  /// The place of the nearest position to return. The next two are about that position.
  [[nodiscard]] virtual Vec3 rounded(const Vec3& place) const = 0;
  /// Exact.
  [[nodiscard]] virtual bool overlaps(std::size_t obstacle, const Vec3& place) const = 0;
  /// For a shape that enters no facet: the radius of a mesh that it is inside, or zero.
  [[nodiscard]] virtual double enclosure(const Vec3& place) const = 0;

  [[nodiscard]] virtual bool is_in_range(const Vec3& place) const = 0;

 protected:
  ~Ground() = default;
};

}  // namespace abut::detail::sliding
