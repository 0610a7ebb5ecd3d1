#pragma once

#include <algorithm>
#include <cmath>

#include "math/bounds.hpp"
#include "math/vec.hpp"
#include "number/enclosure.hpp"

// Vectors in a plane, of enclosures. What is along an axis, or exactly parallel, stays exact.
namespace abut::detail::upright {

template <class Number>
struct Planar {
  using Scalar = Enclosure<Number>;

  static Planar of(const Vec2& exact) { return {exact.x, exact.y}; }
  [[nodiscard]] Vec2 rough() const { return {x.rough(), y.rough()}; }
  [[nodiscard]] bool is_zero() const { return x.is_zero() && y.is_zero(); }
  [[nodiscard]] bool is_exact() const { return x.radius + y.radius == 0; }

  [[gnu::always_inline]] friend Planar operator+(const Planar& a, const Planar& b) {
    return {a.x + b.x, a.y + b.y};
  }
  [[gnu::always_inline]] friend Planar operator-(const Planar& a, const Planar& b) {
    return {a.x - b.x, a.y - b.y};
  }
  [[gnu::always_inline]] friend Planar operator-(const Planar& a) { return {-a.x, -a.y}; }
  [[gnu::always_inline]] friend Planar operator*(const Scalar& s, const Planar& a) {
    return {s * a.x, s * a.y};
  }

  Scalar x;
  Scalar y;
};

/// A quarter turn anticlockwise.
template <class Number>
Planar<Number> left_of(const Planar<Number>& a) {
  return {-a.y, a.x};
}

inline bool is_same_product(const Vec2& p, const Vec2& q) {
  const DoubleDouble first = exact_product(p.x, p.y);
  const DoubleDouble second = exact_product(q.x, q.y);
  return first.high == second.high && first.low == second.low;
}

/// In doubles it is exact only where it is zero. `measured_along` keeps more.
template <class Number>
Enclosure<Number> dot(const Planar<Number>& a, const Planar<Number>& b) {
  if constexpr (Enclosure<Number>::is_wide) {
    return a.x * b.x + a.y * b.y;
  } else {
    const double first = a.x.middle * b.x.middle;
    const double second = a.y.middle * b.y.middle;
    const double carried = carried_error(a.x, b.x) + carried_error(a.y, b.y);
    if (first == -second && carried == 0 &&
        (first == 0 || is_same_product({a.x.middle, b.x.middle}, {-a.y.middle, b.y.middle}))) {
      return {};
    }
    return {first + second, carried + epsilon * (std::abs(first) + std::abs(second))};
  }
}

template <class Number>
Enclosure<Number> cross(const Planar<Number>& a, const Planar<Number>& b) {
  return dot(left_of(a), b);
}

/// `turn` is a cosine and a sine. It can be exact only for whole quarters.
template <class Number>
Planar<Number> turned(const Planar<Number>& turn, const Planar<Number>& a) {
  if (turn.is_exact()) {
    const Planar<Number> along = turn.y.is_zero() ? a : left_of(a);
    return turn.x.rough() + turn.y.rough() > 0 ? along : -along;
  }
  if constexpr (Enclosure<Number>::is_wide) {
    return {turn.x * a.x - turn.y * a.y, turn.y * a.x + turn.x * a.y};
  } else {
    const double carried = a.x.radius + a.y.radius;
    const double error = carried + (a.x.size() + a.y.size() + carried) *
                                       (std::max(turn.x.radius, turn.y.radius) + epsilon);
    return {{turn.x.middle * a.x.middle - turn.y.middle * a.y.middle, error},
            {turn.y.middle * a.x.middle + turn.x.middle * a.y.middle, error}};
  }
}

template <class Number>
Planar<Number> reversed(const Planar<Number>& turn) {
  return {turn.x, -turn.y};
}

/// How far a vector reaches along a unit direction, and to its left.
template <class Number>
Planar<Number> measured_along(const Planar<Number>& direction, const Planar<Number>& a) {
  return turned(reversed(direction), a);
}

/// A vector that is not zero, as a length and a unit direction.
template <class Number>
struct Polar {
  explicit Polar(const Planar<Number>& a) {
    const bool is_along_x = a.y.is_zero();
    const Enclosure<Number>& part = is_along_x ? a.x : a.y;
    if ((is_along_x || a.x.is_zero()) && part.size() > part.error()) {
      const double side = std::copysign(1.0, part.rough());
      length = side * part;
      direction = {is_along_x ? side : 0, is_along_x ? 0 : side};
    } else {
      const Number square = a.x.middle * a.x.middle + a.y.middle * a.y.middle;
      const Number per = inverse_root(square);
      const double carried = high(square) > 0x1p-400 ? a.x.radius + a.y.radius : infinity;
      const double rounding = 6 * Enclosure<Number>::rounding;
      length = {square * per, carried + rounding * high(square * per)};
      const double error = 2 * carried * high(per) + rounding;
      direction = {{per * a.x.middle, error}, {per * a.y.middle, error}};
    }
  }

  Enclosure<Number> length;
  Planar<Number> direction;
};

/// For a number below 2^50.
inline double nearest_half(double x) { return (x + 0x1.8p51) - 0x1.8p51; }

/// value * part / whole. Equal or simple ratios often put it exactly halfway between two results,
/// so it is exact if the three are, and it is a whole number of halves.
template <class Number>
Enclosure<Number> share_of(const Enclosure<Number>& value, const Enclosure<Number>& part,
                           const Enclosure<Number>& whole) {
  if (part.is_zero()) return 0.0;
  const Enclosure<Number> share = value * part / whole;
  if constexpr (!Enclosure<Number>::is_wide) {
    const double halves = nearest_half(share.middle);
    if (value.radius + part.radius + whole.radius == 0 &&
        is_same_product({halves, whole.middle}, {value.middle, part.middle})) {
      return halves;
    }
  }
  return share;
}

}  // namespace abut::detail::upright
