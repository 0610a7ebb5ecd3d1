#pragma once

#include <array>
#include <cstdint>

#include "math/bounds.hpp"
#include "tree/box_tree.hpp"

namespace abut::detail {

/// A tree whose facets are where `rotation * vertex + position` rounds them.
struct PlacedTree {
  PlacedTree(const BoxTree& placed, const Matrix3& turn, const Vec3& position)
      : tree(placed),
        rotation(turn),
        centre(turn * placed.centre + position),
        rounding(0x1p-46 * (placed.outreach + max_abs(position)) + 0x1p-1020) {}

  const BoxTree& tree;
  const Matrix3& rotation;
  /// Of the tree's ball, in the world.
  Vec3 centre;
  /// More than any vertex is off its true place, with every other error of double precision.
  double rounding;
};

/// A box that holds every placed vertex.
inline Bounds world_bounds(const PlacedTree& placed) {
  const auto& [x, y, z] = placed.rotation;
  const double radius = placed.tree.radius;
  const Vec3 half =
      min(Matrix3{abs(x), abs(y), abs(z)} * (placed.tree.bounds.max - placed.tree.centre),
          {radius, radius, radius});
  return grown({placed.centre - half, placed.centre + half}, placed.rounding);
}

/// False only if the trees' balls prove every pair of facets farther apart than `reach`.
inline bool may_reach(const PlacedTree& a, const PlacedTree& b, double reach) {
  const double most = a.tree.radius + b.tree.radius + a.rounding + b.rounding + reach;
  return squared_norm(b.centre - a.centre) <= most * most + 0x1p-1020;
}

/// False only if the trees' bounds show a gap along the line between their centres.
inline bool bounds_may_meet(const PlacedTree& a, const PlacedTree& b) {
  const Vec3 between = b.centre - a.centre;
  const double square = squared_norm(between);
  const double length = std::sqrt(square);
  const auto reach = [&](const PlacedTree& placed) {
    const BoxTree& tree = placed.tree;
    const Vec3 direction = abs(transposed_times(placed.rotation, between));
    return std::min(dot(direction, tree.bounds.max - tree.centre), length * tree.radius) +
           length * placed.rounding;
  };
  return square <= reach(a) + reach(b) + 0x1p-1000;
}

/// Takes a box of one tree into the axes of the other, in the pair's common unit.
struct Transfer {
  /// The images of the one tree's axes.
  std::array<std::array<float, 3>, 3> axes;
  /// From the other tree's centre to the one's. For a far pair it is a unit vector.
  std::array<float, 3> offset;
  /// Each tree's unit in the common one.
  float one_unit;
  float other_unit;
  /// Whether the one tree is an Envelope, and its radii.
  bool is_envelope;
  float disc;
  float ball;
};

/// Two placed trees in single precision. The error budget is in docs/mesh-method.md.
class PairFrame {
 public:
  PairFrame(const PlacedTree& a, const PlacedTree& b);

  /// Entry 0 takes a box of `b` to `a`, and entry 1 a box of `a` to `b`.
  std::array<Transfer, 2> into;

  /// Single precision cannot resolve a body's shape from afar, so a far pair's gaps are measured
  /// from a baseline, `lead` short of the distance between the centres.
  bool is_far;
  float lead = 0;
  float inverse_distance = 0;
  /// Only chooses directions, so it is capped.
  float rough_distance = 0;

  /// The largest gap that boxes can show when they hold facets within `reach` of each other.
  [[nodiscard]] float largest_gap(double reach) const {
    const double gap = (reach - baseline_) * scale_ * (1 + 0x1p-18) + padding_;
    return static_cast<float>(std::clamp(gap, -1.0, 1e30));
  }

  /// What `largest_gap` allows for rounding at any reach.
  [[nodiscard]] float padding() const { return static_cast<float>(padding_); }

 private:
  double scale_;
  double baseline_;
  double padding_;
};

}  // namespace abut::detail
