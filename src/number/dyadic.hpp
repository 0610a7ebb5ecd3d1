#pragma once

#include <boost/multiprecision/cpp_int.hpp>

namespace abut::detail {

/// An integer times a power of two. It holds any finite double, and their sums and products,
/// exactly.
class Dyadic {
 public:
  Dyadic() = default;
  explicit Dyadic(double value);

  [[nodiscard]] int sign() const { return mantissa_.sign(); }

  friend Dyadic operator-(Dyadic a);
  friend Dyadic operator+(const Dyadic& a, const Dyadic& b);
  friend Dyadic operator-(const Dyadic& a, const Dyadic& b);
  friend Dyadic operator*(const Dyadic& a, const Dyadic& b);

  /// The double nearest to the quotient, ties to even, or infinity.
  friend double rounded_quotient(const Dyadic& numerator, const Dyadic& denominator);

 private:
  // Up to 256 bits stay off the heap, which covers an orientation of points of like size.
  using Integer = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<256>,
                                                boost::multiprecision::et_off>;

  Dyadic(Integer mantissa, int exponent) : mantissa_(std::move(mantissa)), exponent_(exponent) {}

  Integer mantissa_;
  int exponent_ = 0;
};

}  // namespace abut::detail
