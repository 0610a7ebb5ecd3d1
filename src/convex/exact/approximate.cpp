#include "convex/exact/approximate.hpp"

#include <cmath>
#include <limits>
#include <optional>

#include "math/bounds.hpp"
#include "math/vec.hpp"

namespace abut::detail {

namespace {

// The middles, if the doubles that come with the numbers are good enough.
std::optional<Vec3> evident(const RealVec& a) {
  const Vec3 middle = {a.x.node->middle, a.y.node->middle, a.z.node->middle};
  const double error = a.x.node->radius + a.y.node->radius + a.z.node->radius;
  const double size = max_abs(middle);
  if (error <= 0x1p-41 * size && size < infinity) return without_negative_zero(middle);
  return std::nullopt;
}

}  // namespace

double approximate(const Fraction& x) {
  const Node& value = *quotient(x.numerator, x.denominator).node;
  const double size = std::abs(value.middle);
  if (value.radius <= 0x1p-41 * size && size < infinity) return value.middle + 0.0;
  constexpr double largest = std::numeric_limits<double>::max() / 2;
  if (sign(abs(x.numerator) - largest * x.denominator) > 0) return sign(x.numerator) * infinity;
  return nearest_double(x);
}

Vec3 approximate(const FractionVec& a) {
  const auto& [v, per] = a;
  if (const auto found = evident({quotient(v.x, per), quotient(v.y, per), quotient(v.z, per)})) {
    return *found;
  }
  return {approximate(Fraction{v.x, per}), approximate(Fraction{v.y, per}),
          approximate(Fraction{v.z, per})};
}

Vec3 approximate_direction(const RealVec& a) {
  if (const auto found = evident(a)) return normalized(*found);
  return normalized(approximate(FractionVec{a, abs(a.x) + abs(a.y) + abs(a.z)}));
}

}  // namespace abut::detail
