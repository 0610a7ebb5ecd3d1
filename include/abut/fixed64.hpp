#pragma once

#include <compare>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>

#include "abut/export.hpp"

namespace abut {

/// A Q32.32 number: raw / 2^32. Every raw value is valid.
///
/// Each operation takes the exact result, rounds it once to nearest with ties to even, and
/// saturates at `min()` and `max()`. None depends on the host's floating-point modes.
struct ABUT_API Fixed64 {
  std::int64_t raw = 0;

  [[nodiscard]] static constexpr Fixed64 min() {
    return {std::numeric_limits<std::int64_t>::min()};
  }
  [[nodiscard]] static constexpr Fixed64 max() {
    return {std::numeric_limits<std::int64_t>::max()};
  }
  [[nodiscard]] static constexpr Fixed64 one() { return {0x1'0000'0000}; }
  [[nodiscard]] static constexpr Fixed64 pi() { return {13'493'037'705}; }

  [[nodiscard]] static Fixed64 from_integer(std::int64_t value);

  /// Throws InvalidInput for NaN.
  [[nodiscard]] static Fixed64 from_double(double value);

  /// From a decimal of any length, such as "-12.5" or "3e-4". Throws InvalidInput if it is none.
  [[nodiscard]] static Fixed64 from_text(std::string_view text);

  /// The nearest double.
  [[nodiscard]] double to_double() const;

  /// The exact decimal, with up to 32 places and no trailing zeros.
  [[nodiscard]] std::string to_text() const;

  // NOLINTNEXTLINE(modernize-use-nullptr): it mistakes the zero in the generated comparison.
  friend constexpr auto operator<=>(const Fixed64&, const Fixed64&) = default;
};

[[nodiscard]] ABUT_API Fixed64 operator+(Fixed64 a, Fixed64 b);
[[nodiscard]] ABUT_API Fixed64 operator-(Fixed64 a, Fixed64 b);
[[nodiscard]] ABUT_API Fixed64 operator-(Fixed64 a);
[[nodiscard]] ABUT_API Fixed64 operator*(Fixed64 a, Fixed64 b);
/// Division by zero saturates with the sign of `a`, and 0 / 0 is 0.
[[nodiscard]] ABUT_API Fixed64 operator/(Fixed64 a, Fixed64 b);
[[nodiscard]] ABUT_API Fixed64 abs(Fixed64 a);
/// Zero for a negative number.
[[nodiscard]] ABUT_API Fixed64 sqrt(Fixed64 a);

inline Fixed64& operator+=(Fixed64& a, Fixed64 b) { return a = a + b; }
inline Fixed64& operator-=(Fixed64& a, Fixed64 b) { return a = a - b; }
inline Fixed64& operator*=(Fixed64& a, Fixed64 b) { return a = a * b; }
inline Fixed64& operator/=(Fixed64& a, Fixed64 b) { return a = a / b; }

}  // namespace abut
