#include "predicate/rational_point.hpp"

#include <utility>

#include "predicate/orientation.hpp"

namespace abut::detail {
namespace {

// More than a difference from the rounded point is off, with a few later roundings.
double slack(const Vec3& from, const RationalPoint& point) {
  return 16 * epsilon * (max_abs(from) + max_abs(point.rounded)) + underflow_loss;
}

DyadicVec scaled_offset(const Vec3& from, const RationalPoint& point) {
  return point.scaled - point.weight * exactly(from);
}

}  // namespace

RationalPoint::RationalPoint(DyadicVec numerator, Dyadic denominator)
    : scaled(std::move(numerator)),
      weight(std::move(denominator)),
      rounded{rounded_quotient(scaled[0], weight), rounded_quotient(scaled[1], weight),
              rounded_quotient(scaled[2], weight)} {}

RationalPoint exactly_turned(const Rotation& rotation, const DyadicVec& point, const Vec3& shift) {
  const auto [w, x, y, z] = rotation.quaternion();
  const Dyadic real(w);
  const DyadicVec axis = exactly(Vec3{x, y, z});
  const Dyadic weight = real * real + dot(axis, axis);
  const DyadicVec swing = Dyadic(2.0) * cross(axis, point);
  return {weight * (point + exactly(shift)) + real * swing + cross(axis, swing), weight};
}

DyadicVec direction_between(const RationalPoint& from, const RationalPoint& to) {
  return from.weight * to.scaled - to.weight * from.scaled;
}

RationalPoint midpoint(const RationalPoint& a, const RationalPoint& b) {
  return zero_between(a, a.weight, b, -b.weight);
}

RationalPoint zero_between(const RationalPoint& a, const Dyadic& at_a, const RationalPoint& b,
                           const Dyadic& at_b) {
  const Dyadic weight = at_a * b.weight - at_b * a.weight;
  const DyadicVec scaled = at_a * b.scaled - at_b * a.scaled;
  return weight.sign() > 0 ? RationalPoint(scaled, weight) : RationalPoint(-scaled, -weight);
}

int turn_about(int axis, const Vec3& a, const Vec3& b, const RationalPoint& c) {
  const double area = coordinate(cross(b - a, c.rounded - a), axis);
  if (std::abs(area) > max_abs(b - a) * slack(a, c) + underflow_loss) return area > 0 ? 1 : -1;
  return cross(exactly(b) - exactly(a), scaled_offset(a, c))[axis].sign();
}

int side(const Vec3& a, const Vec3& b, const Vec3& c, const RationalPoint& point) {
  const double volume = dot(cross(b - a, c - a), point.rounded - a);
  const double error = 4 * (max_abs(b - a) * max_abs(c - a) + underflow_loss) * slack(a, point);
  if (std::abs(volume) > error + underflow_loss && std::isfinite(volume))
    return volume > 0 ? 1 : -1;
  const DyadicVec origin = exactly(a);
  return dot(cross(exactly(b) - origin, exactly(c) - origin), scaled_offset(a, point)).sign();
}

}  // namespace abut::detail
