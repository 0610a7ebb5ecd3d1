#include "abut/fixed64.hpp"

#include <algorithm>
#include <bit>
#include <optional>

#include "abut/error.hpp"
#include "number/fixed_rounding.hpp"

namespace abut {

namespace detail {

Int128 divide_to_nearest(Int128 dividend, Int128 divisor) {
  const Int128 top = dividend < 0 ? -dividend : dividend;
  const Int128 bottom = divisor < 0 ? -divisor : divisor;
  Int128 size = top / bottom;
  const Int128 twice_rest = 2 * (top - size * bottom);
  if (twice_rest > bottom || (twice_rest == bottom && (size & 1) != 0)) ++size;
  return (dividend < 0) == (divisor < 0) ? size : -size;
}

Int128 nearest_sqrt(Unsigned128 value) {
  if (value == 0) return 0;
  const auto high = static_cast<std::uint64_t>(value >> 64);
  const int width = high != 0 ? 128 - std::countl_zero(high)
                              : 64 - std::countl_zero(static_cast<std::uint64_t>(value));
  // From above, Newton's steps fall to the floor of the root, and then stop falling.
  Unsigned128 root = Unsigned128{1} << ((width + 1) / 2);
  for (Unsigned128 next = 0; (next = (root + value / root) / 2) < root;) root = next;
  return static_cast<Int128>(value - root * root > root ? root + 1 : root);
}

}  // namespace detail

using namespace detail;

namespace {

constexpr Int128 unit = Fixed64::one().raw;

// The digits, with the decimal point after so many of them.
struct Decimal {
  bool is_negative = false;
  std::string digits;
  std::int64_t point = 0;
};

bool take(std::string_view& text, std::string_view choices) {
  if (text.empty() || choices.find(text[0]) == std::string_view::npos) return false;
  text.remove_prefix(1);
  return true;
}

bool take_minus(std::string_view& text) { return !take(text, "+") && take(text, "-"); }

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits;
}

std::optional<Decimal> parse_decimal(std::string_view text) {
  Decimal number = {take_minus(text), std::string(take_digits(text))};
  number.point = static_cast<std::int64_t>(number.digits.size());
  if (take(text, ".")) number.digits += take_digits(text);
  if (number.digits.empty()) return std::nullopt;
  if (take(text, "eE")) {
    const bool is_negative = take_minus(text);
    const std::string_view digits = take_digits(text);
    if (digits.empty()) return std::nullopt;
    // No text has so many digits that a larger exponent would matter.
    constexpr std::int64_t largest = std::int64_t{1} << 56;
    std::int64_t exponent = 0;
    for (const char digit : digits) exponent = std::min(10 * exponent + (digit - '0'), largest);
    number.point += is_negative ? -exponent : exponent;
  }
  if (!text.empty()) return std::nullopt;
  const std::size_t zeros = std::min(number.digits.find_first_not_of('0'), number.digits.size());
  number.digits.erase(0, zeros);
  number.point -= static_cast<std::int64_t>(zeros);
  return number;
}

}  // namespace

Fixed64 Fixed64::from_integer(std::int64_t value) { return saturated(value * unit); }

Fixed64 Fixed64::from_double(double value) {
  const auto bits = std::bit_cast<std::uint64_t>(value);
  const auto exponent = static_cast<int>(bits >> 52 & 0x7ff);
  const std::uint64_t fraction = bits & 0xf'ffff'ffff'ffff;
  if (exponent == 0x7ff && fraction != 0) throw InvalidInput("value", "NaN is not a number");
  // Past either end of the clamp the result is the same: saturated, or zero.
  const int shift = std::clamp(1075 - exponent, 1, 126);
  const Int128 size = shift_to_nearest((fraction | std::uint64_t{1} << 52) * unit, shift);
  return saturated(bits >> 63 != 0 ? -size : size);
}

Fixed64 Fixed64::from_text(std::string_view text) {
  const std::optional<Decimal> number = parse_decimal(text);
  if (!number) {
    throw InvalidInput("text",
                       '"' + std::string(text.substr(0, 40)) + "\" is not a decimal number");
  }
  const auto& [is_negative, digits, point] = *number;
  // The range is within 10^-11 to 10^10.
  if (digits.empty() || point < -11) return {};
  if (point > 10) return is_negative ? min() : max();
  const auto count = static_cast<std::int64_t>(digits.size());
  const auto digit = [&text = number->digits, count](std::int64_t i) {
    return i >= 0 && i < count ? text[i] - '0' : 0;
  };
  // Long multiplication of the fraction by 2^33, from its last digit.
  std::int64_t halves = 0;
  bool has_rest = false;
  for (std::int64_t i = count - 1; i >= point; --i) {
    halves += std::int64_t{digit(i)} << 33;
    has_rest = has_rest || halves % 10 != 0;
    halves /= 10;
  }
  Int128 whole = 0;
  for (std::int64_t i = 0; i < point; ++i) whole = 10 * whole + digit(i);
  const Int128 size = shift_to_nearest(4 * unit * whole + 2 * halves + (has_rest ? 1 : 0), 2);
  return saturated(is_negative ? -size : size);
}

double Fixed64::to_double() const {
  // Rounded as an integer, so that what is left for the processor is exact in any mode.
  const auto size = static_cast<std::uint64_t>(raw < 0 ? -Int128{raw} : raw);
  const int excess = std::max(0, 11 - std::countl_zero(size));
  const auto kept = excess == 0 ? raw : static_cast<std::int64_t>(shift_to_nearest(raw, excess));
  return static_cast<double>(kept) * (1 << excess) * 0x1p-32;
}

std::string Fixed64::to_text() const {
  constexpr std::uint64_t fraction_bits = 0xffff'ffff;
  const auto size = static_cast<std::uint64_t>(raw < 0 ? -Int128{raw} : raw);
  std::string text = raw < 0 ? "-" : "";
  text += std::to_string(size >> 32);
  if ((size & fraction_bits) != 0) text += '.';
  for (std::uint64_t rest = size & fraction_bits; rest != 0; rest &= fraction_bits) {
    rest *= 10;
    text += static_cast<char>('0' + (rest >> 32));
  }
  return text;
}

Fixed64 operator+(Fixed64 a, Fixed64 b) { return saturated(Int128{a.raw} + b.raw); }
Fixed64 operator-(Fixed64 a, Fixed64 b) { return saturated(Int128{a.raw} - b.raw); }
Fixed64 operator-(Fixed64 a) { return saturated(-Int128{a.raw}); }

Fixed64 operator*(Fixed64 a, Fixed64 b) {
  return saturated(shift_to_nearest(Int128{a.raw} * b.raw, 32));
}

Fixed64 operator/(Fixed64 a, Fixed64 b) {
  if (b.raw != 0) return saturated(divide_to_nearest(a.raw * unit, b.raw));
  if (a.raw == 0) return a;
  return a.raw < 0 ? Fixed64::min() : Fixed64::max();
}

Fixed64 abs(Fixed64 a) { return a.raw < 0 ? -a : a; }

Fixed64 sqrt(Fixed64 a) { return saturated(a.raw < 0 ? 0 : nearest_sqrt(a.raw * unit)); }

}  // namespace abut
