#pragma once

#include "number/real.hpp"

namespace abut::detail {

/// An exact quotient. The denominator is positive.
struct Fraction {
  Real numerator;
  Real denominator;
};

/// The nearest double, ties to even, for a value within their range. Zero has no sign.
double nearest_double(const Fraction& x);

/// The double nearest to an approximation that has 100 good bits, or that is within 2^negligible;
/// zero if that cannot tell x from zero. It never needs an exact test, so it is much cheaper.
double close_double(const Fraction& x, std::int64_t negligible);

/// The nearest integer, ties to even, for a value below 2^120 in magnitude.
Int128 nearest_integer(const Fraction& x);

}  // namespace abut::detail
