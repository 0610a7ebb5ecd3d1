#pragma once

#include <array>
#include <cstddef>

#include "convex/exact/body.hpp"
#include "math/vec.hpp"
#include "number/rounding.hpp"

namespace abut::detail::exact {

/// B - A, as the sum of two bodies and an offset. With h its support function, the signed distance
/// is minus the least h(n) over unit n.
struct Pair {
  Pair(Reals& numbers, const Solid& a, const Solid& b)
      : reals(numbers),
        unit(unit_scale(a.size() + b.size() + max_abs(rough_offset(a, b)))),
        bodies{Body(numbers, a, true, unit), Body(numbers, b, false, unit)},
        weight(bodies[0].weight * bodies[1].weight),
        offset(weight * (unit * (b.position.real(numbers, 1) - a.position.real(numbers, 1)))) {
    bodies[0].clear_denominator(bodies[1].weight);
    bodies[1].clear_denominator(bodies[0].weight);
  }

  /// The signed distance, in the input's units, that a value of h without the balls stands for.
  [[nodiscard]] Fraction distance(const Fraction& core_height) const {
    const auto& [height, per] = core_height;
    return {-(height + (bodies[0].ball + bodies[1].ball) * per), unit * weight * per};
  }

  Reals& reals;
  /// The power of two that brings the pair's size near 1.
  double unit;
  /// A mirrored, and B.
  std::array<Body, 2> bodies;
  /// The product of the bodies' weights. Lengths here are the input's times `unit` and this.
  Real weight;
  RealVec offset;
};

/// A direction, and h there without the balls.
struct Candidate {
  RealVec direction;
  /// |direction|
  Real length;
  Fraction height;
  /// What supports it on each body.
  std::array<Site, 2> sites;
};

}  // namespace abut::detail::exact
