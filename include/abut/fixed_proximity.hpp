#pragma once

#include <cstddef>

#include "abut/export.hpp"
#include "abut/fixed_contact.hpp"

namespace abut::fixed {

/// How far apart two shapes are, or how deeply they overlap. For `degenerate`, only `relation` is
/// set. In contact it holds what `contact` gives, with the distance minus the depth.
struct Proximity {
  Relation relation = Relation::separated;
  /// Negative in overlap. Rounded once, so it can be zero for shapes that do not touch.
  Fixed64 distance;
  /// The exact distance or depth is above `Fixed64::max()`, which then stands for it.
  bool distance_is_clamped = false;
  /// The unit direction from `b` toward `a`, each component rounded once.
  Vec3 normal;
  /// The nearest or deepest points, matched before rounding, each rounded once in its own shape's
  /// pose.
  Anchor anchor_a;
  Anchor anchor_b;
  /// The facets that hold the anchors, the first of equals. Zero for a shape.
  std::size_t facet_a = 0;
  std::size_t facet_b = 0;

  friend bool operator==(const Proximity&, const Proximity&) = default;
};

/// The same bits on every machine. Where a gap need not be measured, `contact` is quicker.
[[nodiscard]] ABUT_API Proximity proximity(const Shape& a, const Pose& pose_a, const Shape& b,
                                           const Pose& pose_b);

}  // namespace abut::fixed
