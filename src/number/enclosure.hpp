#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

#include "number/double_double.hpp"

namespace abut::detail {

inline double high(double x) { return x; }
inline double high(const DoubleDouble& x) { return x.high + x.low; }

inline double inverse_root(double x) { return 1 / std::sqrt(x); }
inline DoubleDouble inverse_root(const DoubleDouble& x) {
  const double first = inverse_root(x.high);
  return exact_sum(first, 0.5 * first * high(DoubleDouble{1} - x * exact_product(first, first)));
}

/// A double or double-double with a bound on its error, which every operation carries on. Unlike
/// a Real it cannot be refined, and so costs only a few operations more than its middle.
///
/// The radius stays zero through sums that lose nothing, and so it can prove a tie. In doubles it
/// does too through products with zero or a power of two, and the caller must keep clear of
/// underflow. In double-doubles it does through nearly all products and quotients that lose
/// nothing.
template <class Number>
struct Enclosure {
  static constexpr bool is_wide = sizeof(Number) > sizeof(double);
  /// Bounds the relative error of an operation.
  static constexpr double rounding = is_wide ? 0x1p-98 : 0x1p-53;

  Enclosure() = default;
  Enclosure(double exact) : middle{exact} {}
  Enclosure(const Number& value, double error) : middle(value), radius(error) {}

  [[nodiscard]] double rough() const { return high(middle); }
  [[nodiscard]] double size() const { return std::abs(rough()); }
  [[nodiscard]] bool is_zero() const { return size() + radius == 0; }
  /// The radius, with room for its own rounding. Infinite or NaN if nothing is known.
  [[nodiscard]] double error() const { return (1 + 0x1p-30) * radius; }
  /// The sign, if it is sure to be -1 or 1; else zero.
  [[nodiscard]] int evident_sign() const { return (rough() > error()) - (-rough() > error()); }

  friend Enclosure operator-(const Enclosure& a) { return {-a.middle, a.radius}; }
  [[gnu::always_inline]] friend Enclosure operator-(const Enclosure& a, const Enclosure& b) {
    return a + -b;
  }

  /// What the factors' errors make of a product's.
  friend double carried_error(const Enclosure& a, const Enclosure& b) {
    return a.size() * b.radius + (b.size() + b.radius) * a.radius;
  }

  // In doubles a call would cost more than the work.
  [[gnu::always_inline]] friend Enclosure operator+(const Enclosure& a, const Enclosure& b) {
    if constexpr (is_wide) {
      return wide_sum(a, b);
    } else {
      const DoubleDouble sum = exact_sum(a.middle, b.middle);
      return {sum.high, std::abs(sum.low) + (a.radius + b.radius)};
    }
  }

  [[gnu::always_inline]] friend Enclosure operator*(const Enclosure& a, const Enclosure& b) {
    if constexpr (is_wide) {
      return wide_product(a, b);
    } else {
      const double product = a.middle * b.middle;
      const bool is_exact = std::min(fraction_bits(a.middle), fraction_bits(b.middle)) == 0;
      return {product, carried_error(a, b) + (is_exact ? 0 : rounding) * std::abs(product)};
    }
  }

  friend Enclosure operator/(const Enclosure& a, const Enclosure& b) {
    const Number quotient = a.middle / b.middle;
    const double size = std::abs(high(quotient));
    if (!(b.size() > 2 * b.radius)) return {quotient, std::numeric_limits<double>::infinity()};
    if constexpr (is_wide) {
      if (a.radius + b.radius == 0 && (quotient.high * b - a).is_zero()) return quotient.high;
    }
    const double lost = !is_wide && fraction_bits(b.rough()) == 0 ? 0 : rounding;
    return {quotient, (a.radius + size * b.radius) / (b.size() - b.radius) + lost * size +
                          (a.is_zero() ? 0 : underflow(size))};
  }

  Number middle{};
  double radius = 0;

 private:
  /// None for zero or a power of two.
  static std::uint64_t fraction_bits(double x) { return std::bit_cast<std::uint64_t>(x) << 12; }

  [[gnu::noinline]] static Enclosure wide_sum(const Enclosure& a, const Enclosure& b) {
    if (a.is_zero()) return b;
    if (b.is_zero()) return a;
    const DoubleDouble highs = exact_sum(a.middle.high, b.middle.high);
    const DoubleDouble lows = exact_sum(a.middle.low, b.middle.low);
    const DoubleDouble rest = exact_sum(highs.low, lows.high);
    return {exact_sum(highs.high, rest.high),
            std::abs(lows.low) + std::abs(rest.low) + (a.radius + b.radius)};
  }

  [[gnu::noinline]] static Enclosure wide_product(const Enclosure& a, const Enclosure& b) {
    if (a.is_zero() || b.is_zero()) return {};
    const DoubleDouble& x = a.middle;
    const DoubleDouble& y = b.middle;
    const DoubleDouble product = x * y;
    const double size = std::abs(product.high);
    if (a.radius + b.radius != 0 || (x.low != 0 && y.low != 0) || underflow(size) != 0) {
      return {product, carried_error(a, b) + rounding * size + underflow(size)};
    }
    const DoubleDouble& longer = y.low == 0 ? x : y;
    const double factor = y.low == 0 ? y.high : x.high;
    const double rest = std::abs(longer.low * factor);
    return wide_sum({exact_product(longer.high, factor), 0},
                    {exact_product(longer.low, factor), longer.low == 0 ? 0 : underflow(rest)});
  }

  /// For a result of this size that is not exactly zero.
  static double underflow(double size) { return is_wide && size < 0x1p-400 ? 0x1p-400 : 0; }
};

/// Gives the signs of enclosures, and remembers whether one was in doubt. What follows a doubt
/// means nothing, but must come to an end.
class Signs {
 public:
  template <class Number>
  int operator()(const Enclosure<Number>& x) {
    const int sign = x.evident_sign();
    if (sign == 0 && !x.is_zero()) doubt();
    return sign;
  }

  void doubt() { are_sure_ = false; }
  [[nodiscard]] bool are_sure() const { return are_sure_; }

 private:
  bool are_sure_ = true;
};

}  // namespace abut::detail
