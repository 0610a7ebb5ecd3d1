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

/// The nearest double to x (1 + 2^-120), or zero if |x| <= 2^negligible. Symmetry often makes x
/// zero or a tie, which is dear to prove; this rule needs no such proof.
double close_double(const Fraction& x, std::int64_t negligible);

/// The nearest integer, ties to even, for a value below 2^120 in magnitude.
Int128 nearest_integer(const Fraction& x);

}  // namespace abut::detail
