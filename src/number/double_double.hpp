#pragma once

#include <cmath>

#include "number/vector.hpp"

namespace abut::detail {

/// The unevaluated sum high + low, about 104 bits, where `high` is the sum rounded.
/// Products need factors below 2^996, and lose their last bits to underflow below 2^-969.
struct DoubleDouble {
  double high = 0;
  double low = 0;
};

using WideVec = Vector<DoubleDouble>;

constexpr DoubleDouble exact_sum(double a, double b) {
  const double sum = a + b;
  const double from_b = sum - a;
  return {sum, (a - (sum - from_b)) + (b - from_b)};
}

/// By Dekker's splitting, since not every processor has a fused multiply-add.
constexpr DoubleDouble exact_product(double a, double b) {
  const auto upper_half = [](double x) {
    const double spread = (0x1p27 + 1) * x;
    return spread - (spread - x);
  };
  const double a1 = upper_half(a);
  const double b1 = upper_half(b);
  const double a2 = a - a1;
  const double b2 = b - b1;
  const double product = a * b;
  return {product, ((a1 * b1 - product) + a1 * b2 + a2 * b1) + a2 * b2};
}

constexpr DoubleDouble operator-(const DoubleDouble& a) { return {-a.high, -a.low}; }

/// The error is relative to |a| + |b|, not to the sum.
constexpr DoubleDouble operator+(const DoubleDouble& a, const DoubleDouble& b) {
  const DoubleDouble sum = exact_sum(a.high, b.high);
  return exact_sum(sum.high, sum.low + (a.low + b.low));
}
constexpr DoubleDouble operator-(const DoubleDouble& a, const DoubleDouble& b) { return a + -b; }

/// With one renormalisation fewer than two sums take.
constexpr DoubleDouble sum_of(const DoubleDouble& x, const DoubleDouble& y, const DoubleDouble& z) {
  const DoubleDouble two = exact_sum(x.high, y.high);
  const DoubleDouble three = exact_sum(two.high, z.high);
  return exact_sum(three.high, (x.low + y.low + z.low) + (two.low + three.low));
}

/// `high` may be two ulps off the rounded product; the next sum mends that.
constexpr DoubleDouble operator*(const DoubleDouble& a, const DoubleDouble& b) {
  const DoubleDouble product = exact_product(a.high, b.high);
  return {product.high, product.low + (a.high * b.low + a.low * b.high)};
}

constexpr DoubleDouble operator/(const DoubleDouble& a, const DoubleDouble& b) {
  const double first = a.high / b.high;
  const DoubleDouble back = exact_product(first, b.high);
  return exact_sum(first, (((a.high - back.high) - back.low) + (a.low - first * b.low)) / b.high);
}

/// The square root of a positive number, rounded once.
inline double rounded_root(const DoubleDouble& a) {
  const double first = std::sqrt(a.high);
  const DoubleDouble back = exact_product(first, first);
  return first + (((a.high - back.high) - back.low) + a.low) / (2 * first);
}

}  // namespace abut::detail
