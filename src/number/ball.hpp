#pragma once

#include <algorithm>
#include <cstdint>

#include "number/big_float.hpp"

namespace abut::detail {

/// The numbers within 2^error of `middle`.
///
/// Each operation keeps about `limbs` limbs, and its result holds every exact result.
struct Ball {
  static constexpr std::int64_t no_error = BigFloat::log_of_zero;
  /// The error of a ball that says nothing.
  static constexpr std::int64_t unbounded = std::int64_t{1} << 36;

  BigFloat middle;
  std::int64_t error = no_error;

  [[nodiscard]] bool is_exact() const { return error == no_error; }
  /// If this is two or more, every number in the ball is within a factor of two of the middle.
  [[nodiscard]] std::int64_t good_bits() const { return middle.magnitude() - error; }
  [[nodiscard]] bool has_one_sign() const { return is_exact() || good_bits() > 1; }
  /// Every number in the ball is below 2^bound in magnitude.
  [[nodiscard]] std::int64_t bound() const { return std::max(middle.magnitude(), error) + 1; }

  Ball operator-() const { return {-middle, error}; }
};

Ball add(const Ball& a, const Ball& b, int limbs, Arena& arena);
Ball multiply(const Ball& a, const Ball& b, int limbs, Arena& arena);
Ball divide(const Ball& a, const Ball& b, int limbs, Arena& arena);
/// For a number that is not negative.
Ball sqrt(const Ball& a, int limbs, Arena& arena);

}  // namespace abut::detail
