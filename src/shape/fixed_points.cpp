#include "shape/fixed_points.hpp"

#include <tuple>

#include "math/vec.hpp"

namespace abut::detail {

Index FixedPoints::size() const { return static_cast<Index>(points_.size()); }

Vec3 FixedPoints::approximate(Index point) const { return raw_doubles(points_[point]); }

bool FixedPoints::precedes(Index a, Index b) const {
  const fixed::Vec3& p = points_[a];
  const fixed::Vec3& q = points_[b];
  return std::tie(p.x, p.y, p.z) < std::tie(q.x, q.y, q.z);
}

RealVec FixedPoints::span(Index from, Index to) const {
  const auto part = [&](Fixed64 fixed::Vec3::*axis) {
    return numbers_.reals.integer(Int128{(points_[to].*axis).raw} - (points_[from].*axis).raw);
  };
  return {part(&fixed::Vec3::x), part(&fixed::Vec3::y), part(&fixed::Vec3::z)};
}

int FixedPoints::turn(Index a, Index b, Index c, int axis) const {
  const Reals::Scope scope(numbers_.reals);
  const auto [x, y, z] = cross(span(a, b), span(a, c));
  return sign(std::array{x, y, z}[axis]);
}

int FixedPoints::side(Index a, Index b, Index c, Index d) const {
  const Reals::Scope scope(numbers_.reals);
  return sign(dot(cross(span(a, b), span(a, c)), span(a, d)));
}

Vec3 FixedPoints::unit_normal(Index a, Index b, Index c) const {
  const Reals::Scope scope(numbers_.reals);
  const auto [x, y, z] = cross(span(a, b), span(a, c));
  const Real one = numbers_.reals.number(1);
  return normalized({nearest_double({x, one}), nearest_double({y, one}), nearest_double({z, one})});
}

}  // namespace abut::detail
