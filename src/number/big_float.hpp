#pragma once

#include <cstdint>
#include <cstdlib>
#include <optional>

#include "number/arena.hpp"

namespace abut::detail {

__extension__ using Int128 = __int128;

/// A binary fraction of any length: ± the sum of limbs[i] * 2^(64 (exponent + i)).
///
/// It is a view of an arena's memory, and never changes. Its first and last limbs are not zero.
/// Every operation is exact unless it says otherwise; a result may share its operands' limbs.
struct BigFloat {
  using Limb = std::uint64_t;
  static constexpr int limb_bits = 64;
  /// Stands for the logarithm of zero. Sums of a few of them do not overflow.
  static constexpr std::int64_t log_of_zero = -(std::int64_t{1} << 50);

  const Limb* limbs = nullptr;
  /// The number of limbs, with the number's sign.
  int signed_size = 0;
  int exponent = 0;

  /// Of a finite number.
  static BigFloat from_double(double value, Arena& arena);
  static BigFloat from_integer(Int128 value, Arena& arena);
  static BigFloat power_of_two(std::int64_t power, Arena& arena);

  [[nodiscard]] int sign() const { return (signed_size > 0) - (signed_size < 0); }
  [[nodiscard]] int size() const { return std::abs(signed_size); }
  /// The exponent of the limb after the last.
  [[nodiscard]] int top() const { return exponent + size(); }
  /// The least m with |x| < 2^m.
  [[nodiscard]] std::int64_t magnitude() const;

  BigFloat operator-() const { return {limbs, -signed_size, exponent}; }
  /// Without the limbs below the given exponent: rounded toward zero.
  [[nodiscard]] BigFloat cut_below(int lowest) const;
  [[nodiscard]] BigFloat copy(Arena& arena) const;

  struct Truncated {
    double value;
    bool is_exact;
  };
  /// Rounded toward zero; infinite beyond the range of doubles.
  [[nodiscard]] Truncated to_double() const;
  /// Rounded down, for magnitudes below 2^126.
  [[nodiscard]] Int128 floor() const;
};

/// The sign of a - b.
int compare(const BigFloat& a, const BigFloat& b);

BigFloat add(const BigFloat& a, const BigFloat& b, Arena& arena);
BigFloat multiply(const BigFloat& a, const BigFloat& b, Arena& arena);

/// a / b without the limbs below the exponent `lowest`: rounded toward zero.
BigFloat divide(const BigFloat& a, const BigFloat& b, int lowest, Arena& arena);

/// The square root of a positive number, with a relative error of about 2^(-64 limbs).
BigFloat approximate_sqrt(const BigFloat& a, int limbs, Arena& arena);

/// The square root of a positive number, if it is a binary fraction.
std::optional<BigFloat> exact_sqrt(const BigFloat& a, Arena& arena);

}  // namespace abut::detail
