#pragma once

#include <cstdint>

#include "abut/export.hpp"
#include "abut/fixed_geometry.hpp"
#include "abut/fixed_shape.hpp"

namespace abut::fixed {

/// Exact: a gap below one raw unit is `separated`.
enum class Relation : std::uint8_t {
  separated,
  touching,
  overlapping,
  /// One of the shapes is a triangle whose area is exactly zero.
  degenerate,
};

/// The shortest exit of one shape from another. Unless they touch or overlap, only `relation` is
/// set.
struct Contact {
  Relation relation = Relation::separated;
  /// Rounded once, so a slight overlap may have zero depth.
  Fixed64 depth;
  /// The exact depth is above `Fixed64::max()`.
  bool depth_is_clamped = false;
  /// The unit direction of the exit, from `b` toward `a`, each component rounded once.
  Vec3 normal;
  /// The witnesses, matched before rounding, each rounded once in its own shape's pose.
  Anchor anchor_a;
  Anchor anchor_b;

  [[nodiscard]] bool in_contact() const {
    return relation == Relation::touching || relation == Relation::overlapping;
  }

  friend bool operator==(const Contact&, const Contact&) = default;
};

/// The same bits on every machine. docs/fixed-point.md has the tie rules. It allocates only a
/// lasting block for each concurrent caller beyond two: see docs/exact-stage.md.
[[nodiscard]] ABUT_API Contact contact(const Shape& a, const Pose& pose_a, const Shape& b,
                                       const Pose& pose_b);

}  // namespace abut::fixed
