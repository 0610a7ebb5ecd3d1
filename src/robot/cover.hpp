#pragma once

// Convex sets that hold bodies, and quick lower bounds on the distance between them. They only ever
// prove a pair apart: what they cannot, the bodies themselves decide.

#include <memory>
#include <optional>

#include "abut/body.hpp"
#include "body/hole_cells.hpp"
#include "math/bounds.hpp"
#include "shape/core.hpp"

namespace abut::detail {

/// A rigid motion that is within rounding of a Pose.
struct Frame {
  Matrix3 rotation = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  Vec3 position;

  static Frame of(const Pose& pose) { return {pose.rotation.matrix(), pose.position.vec()}; }

  [[nodiscard]] Vec3 to_world(const Vec3& point) const { return rotation * point + position; }
  [[nodiscard]] Vec3 to_local(const Vec3& point) const {
    return transposed_times(rotation, point - position);
  }
  [[nodiscard]] Frame operator*(const Frame& inner) const {
    return {rotation * inner.rotation, to_world(inner.position)};
  }
};

/// More than bounds are off by, as a fraction of the largest coordinate involved.
inline constexpr double cover_rounding = 0x1p-30;

/// In the body's frame: a core, or else a box, grown by `pad`. `half` includes that.
struct Cover {
  const Core* core = nullptr;
  double pad = 0;
  /// Of a box and a ball that hold it all.
  Vec3 centre;
  Vec3 half;
  double radius = 0;
  /// Owns the core.
  std::optional<Shape> shape;

  /// Of a mesh with holes.
  std::shared_ptr<const HoleCells> holes;

  [[nodiscard]] bool is_half_space() const { return core && core->is_half_space(); }
};

/// A shape is its own cover. That of any other body is its hull if `is_tight`, and otherwise its
/// box.
Cover cover_of(const Body& body, bool is_tight);
Cover cover_of(const Bounds& box, double pad);

/// Along the unit `normal`, all of one set lies at least `width` beyond all of another.
struct Gap {
  double width = -infinity;
  Vec3 normal;
};

/// Between a ball and a cover's box, or its half-space, in the cover's frame.
inline Gap gap_of_ball(const Vec3& centre, double radius, const Cover& cover) {
  if (cover.is_half_space())
    return {dot(centre, cover.core->round.axis) - radius, cover.core->round.axis};
  const Vec3 offset = centre - cover.centre;
  const Vec3 beyond = offset - min(max(offset, -cover.half), cover.half);
  const double length = norm(beyond);
  if (length < 0x1p-400) return {};
  return {length - radius, (1 / length) * beyond};
}

/// Between `a`, at `frame` in the frame of `b`, and `b`. The search ends once the width is above
/// `enough`, or is within a tenth of the distance and that is above `useless`. It also ends once
/// the distance is known to be at most `useless`.
Gap gap_between(const Cover& a, const Frame& frame, const Cover& b, double useless, double enough);

}  // namespace abut::detail
