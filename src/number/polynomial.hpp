#pragma once

#include <cstddef>
#include <initializer_list>
#include <span>

#include "number/real.hpp"

namespace abut::detail {

/// A view of coefficients, from the constant term up, that lives as a Real does.
/// One with no coefficients is zero.
struct Polynomial {
  std::span<const Real> terms;

  static Polynomial of(std::initializer_list<Real> terms);

  [[nodiscard]] std::size_t size() const { return terms.size(); }
  /// The value at x.
  Real operator()(Real x) const;
};

Polynomial operator+(const Polynomial& p, const Polynomial& q);
Polynomial operator-(const Polynomial& p, const Polynomial& q);
Polynomial operator*(const Polynomial& p, const Polynomial& q);
Polynomial operator*(Real factor, const Polynomial& p);
inline Polynomial square(const Polynomial& p) { return p * p; }

/// Without leading coefficients that are zero.
Polynomial trimmed(Polynomial p);

/// A greatest common divisor of two polynomials over the ring, up to a constant factor.
Polynomial common_divisor(Polynomial p, Polynomial q);

/// p / divisor, times the divisor's leading coefficient to the power of the quotient's size.
/// The divisor is trimmed, and divides p.
Polynomial pseudo_quotient(const Polynomial& p, const Polynomial& divisor);

/// A polynomial with the roots of p, each once. p is trimmed, over the ring, and not zero.
Polynomial square_free(const Polynomial& p);

}  // namespace abut::detail
