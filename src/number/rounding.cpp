#include "number/rounding.hpp"

#include <bit>
#include <cmath>
#include <cstdint>

namespace abut::detail {
namespace {

/// Whether x rounds to `high` rather than to its neighbour `low`. If x is just outside the two, the
/// answer is still the nearer one; so an approximation may pick them.
bool rounds_up(const Fraction& x, Real low, Real high, bool low_is_odd) {
  const int side = sign(2.0 * x.numerator - (low + high) * x.denominator);
  return side > 0 || (side == 0 && low_is_odd);
}

bool is_ratio_of_doubles(const Fraction& x) {
  return x.numerator.node->is_double() && x.denominator.node->is_double();
}

Int128 approximate_floor(Real x) {
  if (x.node->radius < 0.25) return static_cast<Int128>(std::floor(x.node->middle));
  for (int limbs = 4;; limbs *= 2) {
    const Ball ball = x.owner().approximate(x, limbs);
    if (ball.error < -2) return ball.middle.floor();
  }
}

}  // namespace

double nearest_double(const Fraction& x) {
  const int side = sign(x.numerator);
  if (side == 0) return 0;
  if (is_ratio_of_doubles(x)) {
    return x.numerator.node->middle / x.denominator.node->middle + 0.0;
  }
  Reals& reals = x.numerator.owner();
  const Reals::Scope scope(reals);
  const Fraction size = {abs(x.numerator), x.denominator};
  const Ball close = reals.approximate_relatively(quotient(size.numerator, size.denominator), 60);
  const double low = close.middle.to_double().value;
  const auto bits = std::bit_cast<std::uint64_t>(low);
  const auto high = std::bit_cast<double>(bits + 1);
  const bool up = rounds_up(size, reals.number(low), reals.number(high), bits % 2 != 0);
  return side * (up ? high : low) + 0.0;
}

double close_double(const Fraction& x, std::int64_t negligible) {
  Reals& reals = x.numerator.owner();
  const Reals::Scope scope(reals);
  const Real least = reals.power_of_two(negligible) * x.denominator;
  if (sign(x.numerator - least) <= 0 && sign(x.numerator + least) >= 0) return 0;
  // No normal ratio of doubles is so near a tie that the nudge would change its rounding.
  if (is_ratio_of_doubles(x) && std::isnormal(nearest_double(x) / 2)) return nearest_double(x);
  return nearest_double({x.numerator + 0x1p-120 * x.numerator, x.denominator});
}

Int128 nearest_integer(const Fraction& x) {
  Reals& reals = x.numerator.owner();
  const Reals::Scope scope(reals);
  const Int128 low = approximate_floor(quotient(x.numerator, x.denominator));
  return rounds_up(x, reals.integer(low), reals.integer(low + 1), low % 2 != 0) ? low + 1 : low;
}

}  // namespace abut::detail
