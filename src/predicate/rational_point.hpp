#pragma once

#include "abut/pose.hpp"
#include "number/dyadic.hpp"

namespace abut::detail {

/// The exact point `scaled / weight`, whose weight is positive.
struct RationalPoint {
  explicit RationalPoint(const Vec3& point) : scaled(exactly(point)), weight(1.0), rounded(point) {}
  RationalPoint(DyadicVec numerator, Dyadic denominator);

  DyadicVec scaled;
  Dyadic weight;
  /// Each coordinate's nearest double.
  Vec3 rounded;
};

/// The point turned by the rotation of the quaternion, and then shifted.
RationalPoint exactly_turned(const Rotation& rotation, const DyadicVec& point,
                             const Vec3& shift = {});

/// A positive multiple of `to - from`.
DyadicVec direction_between(const RationalPoint& from, const RationalPoint& to);

RationalPoint midpoint(const RationalPoint& a, const RationalPoint& b);

/// Where an affine function is zero on a line, given its values, times the weights, at two points.
/// It must not be constant there.
RationalPoint zero_between(const RationalPoint& a, const Dyadic& at_a, const RationalPoint& b,
                           const Dyadic& at_b);

/// The exact signs of `turn_about` and `side`.
int turn_about(int axis, const Vec3& a, const Vec3& b, const RationalPoint& c);
int side(const Vec3& a, const Vec3& b, const Vec3& c, const RationalPoint& point);

}  // namespace abut::detail
