#include "number/dyadic.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

namespace abut::detail {

Dyadic::Dyadic(double value) {
  if (value == 0) return;
  const auto whole = static_cast<std::int64_t>(std::frexp(value, &exponent_) * 0x1p53);
  const int zeros = std::countr_zero(static_cast<std::uint64_t>(whole));
  mantissa_ = whole >> zeros;
  exponent_ += zeros - 53;
}

Dyadic operator-(Dyadic a) {
  a.mantissa_.backend().negate();
  return a;
}

Dyadic operator+(const Dyadic& a, const Dyadic& b) {
  if (a.sign() == 0) return b;
  if (b.sign() == 0) return a;
  const Dyadic& fine = a.exponent_ < b.exponent_ ? a : b;
  const Dyadic& coarse = a.exponent_ < b.exponent_ ? b : a;
  return {fine.mantissa_ + (coarse.mantissa_ << (coarse.exponent_ - fine.exponent_)),
          fine.exponent_};
}

Dyadic operator-(const Dyadic& a, const Dyadic& b) { return a + -b; }

Dyadic operator*(const Dyadic& a, const Dyadic& b) {
  return {a.mantissa_ * b.mantissa_, a.exponent_ + b.exponent_};
}

double rounded_quotient(const Dyadic& numerator, const Dyadic& denominator) {
  if (numerator.sign() == 0) return 0;
  Dyadic::Integer top = abs(numerator.mantissa_);
  Dyadic::Integer bottom = abs(denominator.mantissa_);
  const int exponent = numerator.exponent_ - denominator.exponent_;

  // The quotient of the mantissas lies in [2^lead, 2^(lead + 1)).
  int lead = static_cast<int>(msb(top)) - static_cast<int>(msb(bottom));
  if (top << std::max(-lead, 0) < bottom << std::max(lead, 0)) --lead;

  const int last_place = std::max(exponent + lead - 52, -1074);
  top <<= std::max(exponent - last_place, 0);
  bottom <<= std::max(last_place - exponent, 0);
  Dyadic::Integer quotient;
  Dyadic::Integer remainder;
  divide_qr(top, bottom, quotient, remainder);

  auto units = quotient.convert_to<std::int64_t>();
  const int beyond_half = (remainder << 1).compare(bottom);
  if (beyond_half > 0 || (beyond_half == 0 && units % 2 == 1)) ++units;
  return std::ldexp(static_cast<double>(units * numerator.sign() * denominator.sign()), last_place);
}

}  // namespace abut::detail
