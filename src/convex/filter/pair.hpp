#pragma once

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "abut/proximity.hpp"
#include "math/bounds.hpp"
#include "math/vec.hpp"
#include "shape/core.hpp"

// The floating-point stage works in the frame of one core, the base, with the other mirrored
// through the origin. Their sum M has the support function h, and the signed distance of the cores
// is minus the least h over unit directions. docs/convex-method.md derives all that follows.
namespace abut::detail::floating {

// Fractions of a pair's scale.

/// Bounds all rounding in one value of h, or in one point of M, against the exact shapes.
inline constexpr double noise_ratio = 0x1p-45;
/// A search ignores directions that cannot gain this much. It is above the rounding of a
/// comparison, so that ties end a search instead of feeding it.
inline constexpr double slack_ratio = 0x1p-47;
/// Points this near a contact plane belong to the feature on it.
inline constexpr double contact_ratio = 0x1p-43;
/// The widest bracket on the distance that is accepted: 4.5e-13.
inline constexpr double accuracy_ratio = 0x1p-41;
/// The largest accepted error in point_a - point_b = distance * normal: 5.8e-11.
inline constexpr double witness_ratio = 0x1p-34;

/// Between these scales no product that matters overflows or underflows.
inline constexpr double least_scale = 0x1p-60;
inline constexpr double greatest_scale = 0x1p60;

inline bool is_in_range(double scale) { return scale >= least_scale && scale <= greatest_scale; }

/// Room for values that are written before they are read. Clearing it would cost a query's time.
template <class Value, int size>
union Room {
  Room() {}
  Value at[size];
};

/// A core in the world. It owns nothing.
struct Placed {
  const Core& core;
  const Pose& pose;
};

/// Whether a query works in the frame of `a` rather than `b`.
inline bool is_base(const Core& a, const Core& b) {
  return a.kind != b.kind ? a.kind > b.kind : a.arcs.size() > b.arcs.size();
}

/// A round core, moved to `centre` and with its directions mapped by `turn`.
template <class Turn>
Round placed_round(const Core& core, const Vec3& centre, const Turn& turn) {
  Round round = core.round;
  round.centre = centre;
  round.axis = turn(round.axis);
  if (round.is_slab) round.along = turn(round.along);
  return round;
}

struct Pair {
  Pair(const Placed& base_body, const Placed& other_body)
      : base(base_body.core),
        other(other_body.core),
        axes(transposed(other_body.pose.rotation.matrix()) * base_body.pose.rotation.matrix()) {
    const Vec3 between = base_body.pose.position.vec() - other_body.pose.position.vec();
    axes = {-axes[0], -axes[1], -axes[2]};
    shift = transposed_times(base_body.pose.rotation.matrix(), between);
    scale = base.reach + other.reach + norm(between);
  }

  [[nodiscard]] double slack() const { return slack_ratio * scale; }

  // From the other core's frame to the mirror image, and back.
  [[nodiscard]] Vec3 mirror_vector(const Vec3& v) const { return transposed_times(axes, v); }
  [[nodiscard]] Vec3 mirror_point(const Vec3& p) const { return mirror_vector(p) + shift; }
  [[nodiscard]] Vec3 other_vector(const Vec3& v) const { return axes * v; }

  [[nodiscard]] Round mirror_round() const {
    return placed_round(other, shift, [&](const Vec3& v) { return mirror_vector(v); });
  }

  /// A point of M, well inside it.
  [[nodiscard]] Vec3 centre() const { return base.centre + mirror_point(other.centre); }

  const Core& base;
  const Core& other;
  /// The images of the other core's axes and origin.
  Matrix3 axes;
  Vec3 shift;
  double scale;
};

/// The best direction so far in a search for the least h.
struct BestDirection {
  explicit BestDirection(const Pair& pair) : slack(pair.slack()) {}

  /// `support` is h at the unit `direction`. The first of equal offers stays.
  void offer(const Vec3& direction, double support) {
    if (support < value) {
      value = support;
      normal = direction;
    }
  }

  /// Directions with h at or above this need no visit.
  [[nodiscard]] double bar() const { return value - slack; }

  /// Whether the cores are known not to overlap by more than rounding.
  [[nodiscard]] bool is_outside() const { return value <= 2 * slack; }

  /// Records that every direction was visited, or shown to be no better than `bar` or `doubt`.
  void complete() {
    const double bound = std::min(bar(), doubt);
    if (bound > 0) floor = bound;
  }

  double slack;
  double value = infinity;
  Vec3 normal;
  /// A lower bound on h over the directions that could not be settled.
  double doubt = infinity;
  /// A lower bound on the least h.
  double floor = -infinity;
};

/// A point of the base and one of the mirrored core.
struct Witnesses {
  Vec3 on_base;
  Vec3 on_mirror;
};

/// The least h, with its proof.
struct CoreContact {
  Vec3 normal;
  /// The least h lies in [floor, value], up to noise. `value` is h at `normal`.
  double value = 0;
  double floor = 0;
  /// They sum to value * normal.
  Witnesses points;
  Feature base_feature;
  Feature other_feature;
};

/// Calls `visit(i)` for each i below `count` that passes `test`, until it returns false. The tests
/// run in blocks ahead of the visits, so that their outcomes cost no mispredicted branches.
template <class Test, class Visit>
bool visit_where(std::size_t count, const Test& test, const Visit& visit) {
  for (std::size_t start = 0; start < count; start += 64) {
    std::uint64_t passed = 0;
    for (std::size_t i = std::min(count, start + 64); i-- > start;) {
      passed = 2 * passed + static_cast<std::uint64_t>(test(i));
    }
    for (; passed != 0; passed &= passed - 1) {
      if (!visit(start + std::countr_zero(passed))) return false;
    }
  }
  return true;
}

/// The place and value of the first least of some values, found without branches.
struct Least {
  void take(std::size_t i, double candidate) {
    place ^= (place ^ i) & -static_cast<std::size_t>(candidate < value);
    value = std::min(value, candidate);
  }

  std::size_t place = 0;
  double value = infinity;
};

/// A quotient, clamped to [0, 1]. The denominator is a square, and may be zero.
inline double clamped_share(double numerator, double denominator) {
  // Clamping before the division compiles without branches.
  const double whole = denominator + least_square;
  return std::min(0.5 * (numerator + std::abs(numerator)), whole) / whole;
}

/// `v` as a unit vector, or +Y if it is too short to have a direction.
inline Vec3 unit_or_up(const Vec3& v) {
  const double square = squared_norm(v);
  return square > least_square ? (1 / std::sqrt(square)) * v : Vec3{0, 1, 0};
}

/// The support function of a point or polytope, as `walked_vertex` finds it.
inline double polytope_support(const Core& core, const Vec3& n) {
  if (core.is_box) return dot(abs(n), core.vertices[7]);
  if (core.neighbours) return dot(n, core.vertices[walked_vertex(core, n)]);
  double top = -infinity;
  for (const Vec3& vertex : core.vertices) top = std::max(top, dot(n, vertex));
  return top;
}

/// The direction between `from` and `to` at which `p` and `q`, which support them, tie; not unit.
/// As a blend of the ends it stays on their arc, however nearly p - q is parallel to its edge.
inline Vec3 tie_between(const Vec3& from, const Vec3& p, const Vec3& to, const Vec3& q) {
  return std::abs(dot(to, q - p)) * from + std::abs(dot(from, p - q)) * to;
}

/// Whether h >= bar on a whole arc, by one point of the partner, in the arc's frame.
/// `bar` must not be negative.
inline bool clears(const Core& core, const GaussArc& arc, const Vec3& probe, double bar) {
  const Corner& from = core.corners[arc.corners[0]];
  const Corner& to = core.corners[arc.corners[1]];
  return std::min(from.offset + dot(from.normal, probe), to.offset + dot(to.normal, probe)) >= bar;
}

}  // namespace abut::detail::floating
