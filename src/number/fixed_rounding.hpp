#pragma once

#include <algorithm>

#include "abut/fixed64.hpp"
#include "number/big_float.hpp"

namespace abut::detail {

__extension__ using Unsigned128 = unsigned __int128;

inline Fixed64 saturated(Int128 raw) {
  return {
      static_cast<std::int64_t>(std::clamp<Int128>(raw, Fixed64::min().raw, Fixed64::max().raw))};
}

/// value / 2^bits to nearest-even, for 1 <= bits <= 126.
inline Int128 shift_to_nearest(Int128 value, int bits) {
  const Int128 half = Int128{1} << (bits - 1);
  const Int128 floor = value >> bits;
  const Int128 rest = value & (2 * half - 1);
  return rest > half || (rest == half && (floor & 1) != 0) ? floor + 1 : floor;
}

/// The quotient to nearest-even. Both are below 2^126 in magnitude, and the divisor is not zero.
Int128 divide_to_nearest(Int128 dividend, Int128 divisor);

/// The nearest integer to the root. There are no ties.
Int128 nearest_sqrt(Unsigned128 value);

}  // namespace abut::detail
