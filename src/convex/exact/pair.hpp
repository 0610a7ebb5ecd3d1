#pragma once

#include <array>
#include <cstddef>

#include "convex/exact/body.hpp"
#include "number/rounding.hpp"

namespace abut::detail::exact {

/// B - A, as the sum of two bodies and an offset. With h its support function, the signed distance
/// is minus the least h(n) over unit n.
struct Pair {
  Pair(Reals& numbers, const Solid& a, const Solid& b);

  /// The signed distance, in the input's units, that a value of h without the balls stands for.
  [[nodiscard]] Fraction distance(const Fraction& core_height) const;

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
