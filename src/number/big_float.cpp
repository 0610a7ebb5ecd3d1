#include "number/big_float.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

namespace abut::detail {
namespace {

using Limb = BigFloat::Limb;
__extension__ using Wide = unsigned __int128;
constexpr int limb_bits = BigFloat::limb_bits;

Limb low(Wide x) { return static_cast<Limb>(x); }
Limb high(Wide x) { return static_cast<Limb>(x >> limb_bits); }

BigFloat from_limbs(const Limb* limbs, int size, int exponent, bool negative) {
  while (size > 0 && limbs[size - 1] == 0) --size;
  if (size == 0) return {};
  for (; limbs[0] == 0; ++limbs, ++exponent) --size;
  return {limbs, negative ? -size : size, exponent};
}

BigFloat from_wide(Wide value, int exponent, bool negative, Arena& arena) {
  Limb* const limbs = arena.allocate<Limb>(2);
  limbs[0] = low(value);
  limbs[1] = high(value);
  return from_limbs(limbs, 2, exponent, negative);
}

BigFloat from_bits(Limb mantissa, std::int64_t power, bool negative, Arena& arena) {
  return from_wide(Wide{mantissa} << (power & 63), static_cast<int>(power >> 6), negative, arena);
}

Limb limb_at(const BigFloat& a, int exponent) {
  return exponent >= a.exponent && exponent < a.top() ? a.limbs[exponent - a.exponent] : 0;
}

int compare_magnitudes(const BigFloat& a, const BigFloat& b) {
  if (a.top() != b.top()) return a.top() > b.top() ? 1 : -1;
  for (int i = a.size() - 1, j = b.size() - 1; i >= 0 && j >= 0; --i, --j) {
    if (a.limbs[i] != b.limbs[j]) return a.limbs[i] > b.limbs[j] ? 1 : -1;
  }
  return (a.size() > b.size()) - (a.size() < b.size());
}

/// Adds `size` limbs and carries on as far as it takes; the sum has room.
void add_into(Limb* sum, const Limb* term, int size) {
  Limb carry = 0;
  for (int i = 0; i < size; ++i) {
    const Wide total = Wide{sum[i]} + term[i] + carry;
    sum[i] = low(total);
    carry = high(total);
  }
  for (int i = size; carry != 0; ++i) carry = ++sum[i] == 0 ? 1 : 0;
}

/// The difference is not negative.
void subtract_from(Limb* difference, const Limb* term, int size) {
  Limb borrow = 0;
  for (int i = 0; i < size; ++i) {
    const Wide total = Wide{difference[i]} - term[i] - borrow;
    difference[i] = low(total);
    borrow = high(total) & 1;
  }
  for (int i = size; borrow != 0; ++i) borrow = difference[i]-- == 0 ? 1 : 0;
}

/// The limbs of |a| * 2^shift, from the given exponent up.
Limb* shifted_limbs(const BigFloat& a, int shift, int from, int count, Arena& arena) {
  Limb* const limbs = arena.allocate<Limb>(count);
  for (int i = 0; i < count; ++i) {
    limbs[i] = high((Wide{limb_at(a, from + i)} << limb_bits | limb_at(a, from + i - 1)) << shift);
  }
  return limbs;
}

/// One step of long division (Knuth's algorithm D): `rest` has one limb more than the divisor,
/// whose top bit is set, and is left holding the remainder.
Limb divide_step(Limb* rest, const Limb* divisor, int size) {
  const Limb lead = divisor[size - 1];
  Limb digit =
      rest[size] >= lead ? ~Limb{0} : low((Wide{rest[size]} << limb_bits | rest[size - 1]) / lead);
  Limb borrow = 0;
  for (int i = 0; i < size; ++i) {
    const Wide product = Wide{digit} * divisor[i] + borrow;
    borrow = high(product) + (rest[i] < low(product) ? 1 : 0);
    rest[i] -= low(product);
  }
  rest[size] -= borrow;
  // The guess is at most two too large, and the top limb is zero once the remainder is not
  // negative.
  for (; rest[size] != 0; --digit) {
    Limb carry = 0;
    for (int i = 0; i < size; ++i) {
      const Wide total = Wide{rest[i]} + divisor[i] + carry;
      rest[i] = low(total);
      carry = high(total);
    }
    rest[size] += carry;
  }
  return digit;
}

/// The 64 bits from the highest set one down.
Limb leading_bits(const BigFloat& a) {
  const Limb first = a.limbs[a.size() - 1];
  return high((Wide{first} << limb_bits | limb_at(a, a.top() - 2)) << std::countl_zero(first));
}

}  // namespace

BigFloat BigFloat::from_double(double value, Arena& arena) {
  const auto bits = std::bit_cast<std::uint64_t>(value);
  const auto biased = static_cast<std::int64_t>((bits >> 52) & 0x7ff);
  const Limb mantissa = (bits & ((Limb{1} << 52) - 1)) | (biased != 0 ? Limb{1} << 52 : 0);
  return from_bits(mantissa, std::max<std::int64_t>(biased, 1) - 1075, (bits >> 63) != 0, arena);
}

BigFloat BigFloat::from_integer(Int128 value, Arena& arena) {
  const auto bits = static_cast<Wide>(value);
  return from_wide(value < 0 ? -bits : bits, 0, value < 0, arena);
}

BigFloat BigFloat::power_of_two(std::int64_t power, Arena& arena) {
  return from_bits(1, power, false, arena);
}

std::int64_t BigFloat::magnitude() const {
  if (signed_size == 0) return log_of_zero;
  return std::int64_t{top()} * limb_bits - std::countl_zero(limbs[size() - 1]);
}

BigFloat BigFloat::cut_below(int lowest) const {
  if (lowest <= exponent) return *this;
  if (lowest >= top()) return {};
  return from_limbs(limbs + (lowest - exponent), top() - lowest, lowest, signed_size < 0);
}

BigFloat BigFloat::copy(Arena& arena) const {
  Limb* const copied = arena.allocate<Limb>(size());
  std::copy_n(limbs, size(), copied);
  return {copied, signed_size, exponent};
}

BigFloat::Truncated BigFloat::to_double() const {
  if (signed_size == 0) return {0, true};
  const std::int64_t end = magnitude();
  if (end > 1024) return {sign() * std::numeric_limits<double>::infinity(), false};
  const std::int64_t kept = std::min<std::int64_t>(53, end + 1074);
  if (kept <= 0) return {0, false};
  // The hidden bit of a normal number adds the last unit to its exponent field.
  const auto field = static_cast<Limb>(std::max<std::int64_t>(end + 1021, 0)) << 52;
  const auto value = std::bit_cast<double>(field + (leading_bits(*this) >> (limb_bits - kept)));
  const std::int64_t start = std::int64_t{exponent} * limb_bits + std::countr_zero(limbs[0]);
  return {sign() * value, end - start <= kept};
}

Int128 BigFloat::floor() const {
  const auto whole = static_cast<Int128>(Wide{limb_at(*this, 1)} << limb_bits | limb_at(*this, 0));
  return signed_size >= 0 ? whole : -whole - (exponent < 0 ? 1 : 0);
}

int compare(const BigFloat& a, const BigFloat& b) {
  if (a.sign() != b.sign()) return a.sign() > b.sign() ? 1 : -1;
  return a.sign() == 0 ? 0 : a.sign() * compare_magnitudes(a, b);
}

BigFloat add(const BigFloat& a, const BigFloat& b, Arena& arena) {
  if (a.signed_size == 0) return b;
  if (b.signed_size == 0) return a;
  const bool same_sign = a.sign() == b.sign();
  const bool a_first = same_sign || compare_magnitudes(a, b) >= 0;
  const BigFloat& first = a_first ? a : b;
  const BigFloat& second = a_first ? b : a;

  const int exponent = std::min(a.exponent, b.exponent);
  const int size = std::max(a.top(), b.top()) - exponent + 1;
  Limb* const limbs = arena.allocate<Limb>(size);
  const int below = first.exponent - exponent;
  for (int i = 0; i < size; ++i) {
    limbs[i] = static_cast<unsigned>(i - below) < static_cast<unsigned>(first.size())
                   ? first.limbs[i - below]
                   : 0;
  }
  (same_sign ? add_into : subtract_from)(limbs + (second.exponent - exponent), second.limbs,
                                         second.size());
  return from_limbs(limbs, size, exponent, first.signed_size < 0);
}

BigFloat multiply(const BigFloat& a, const BigFloat& b, Arena& arena) {
  if (a.signed_size == 0 || b.signed_size == 0) return {};
  const int rows = a.size();
  const int columns = b.size();
  Limb* const limbs = arena.allocate<Limb>(rows + columns);
  for (int i = 0; i < rows; ++i) {
    const Limb factor = a.limbs[i];
    Limb carry = 0;
    for (int j = 0; j < columns; ++j) {
      const Wide total = Wide{factor} * b.limbs[j] + (i == 0 ? 0 : limbs[i + j]) + carry;
      limbs[i + j] = low(total);
      carry = high(total);
    }
    limbs[i + columns] = carry;
  }
  return from_limbs(limbs, rows + columns, a.exponent + b.exponent, a.sign() != b.sign());
}

BigFloat divide(const BigFloat& a, const BigFloat& b, int lowest, Arena& arena) {
  const int digits = a.top() - b.top() + 1 - lowest;
  if (a.signed_size == 0 || digits <= 0) return {};
  Limb* const quotient = arena.allocate<Limb>(digits);

  const Arena::Mark mark = arena.mark();
  const int size = b.size();
  const int shift = std::countl_zero(b.limbs[size - 1]);
  const Limb* const divisor = shifted_limbs(b, shift, b.exponent, size, arena);
  Limb* const rest = shifted_limbs(a, shift, b.exponent + lowest, digits + size, arena);
  for (int i = digits - 1; i >= 0; --i) quotient[i] = divide_step(rest + i, divisor, size);
  arena.release(mark);
  return from_limbs(quotient, digits, lowest, a.sign() != b.sign());
}

BigFloat approximate_sqrt(const BigFloat& a, int limbs, Arena& arena) {
  const std::int64_t half_power = a.magnitude() >> 1;
  const double scaled = static_cast<double>(leading_bits(a)) * ((a.magnitude() & 1) != 0 ? 2 : 1);
  BigFloat root =
      from_bits(static_cast<Limb>(std::sqrt(scaled) * 0x1p24), half_power - 56, false, arena);
  const BigFloat half = BigFloat::power_of_two(-1, arena);
  for (int good_bits = 50; good_bits < limbs * limb_bits; good_bits *= 2) {
    const int lowest = root.top() - std::min(2 * good_bits / limb_bits + 2, limbs + 1);
    root = multiply(half, add(root, divide(a, root, lowest, arena), arena), arena);
  }
  return root;
}

std::optional<BigFloat> exact_sqrt(const BigFloat& a, Arena& arena) {
  // A square is an even power of two times an odd number that is 1 modulo 8.
  const int zeros = std::countr_zero(a.limbs[0]);
  const Wide odd = (Wide{limb_at(a, a.exponent + 1)} << limb_bits | a.limbs[0]) >> zeros;
  if (zeros % 2 != 0 || odd % 8 != 1) return std::nullopt;

  const int lowest = a.exponent >> 1;
  const BigFloat half_unit = BigFloat::power_of_two(std::int64_t{lowest} * limb_bits - 1, arena);
  const BigFloat root =
      add(approximate_sqrt(a, a.size() / 2 + 3, arena), half_unit, arena).cut_below(lowest);
  if (compare(multiply(root, root, arena), a) != 0) return std::nullopt;
  return root;
}

}  // namespace abut::detail
