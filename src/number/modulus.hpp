#pragma once

#include <cstdint>

#include "number/big_float.hpp"

namespace abut::detail {

/// Arithmetic modulo an odd number between 2^61 and 2^62. A residue is kept times 2^64, which is
/// Montgomery's way to multiply without dividing.
class Modulus {
 public:
  using Word = std::uint64_t;

  /// The moduli are 2^62 + 1 less a positive multiple of 2^32, below 2^29 times.
  explicit Modulus(std::uint32_t multiple)
      : value_((Word{1} << 62) + 1 - (Word{multiple} << 32)),
        one_(-value_ % value_),
        radix_(static_cast<Word>(Wide{one_} * one_ % value_)) {}

  [[nodiscard]] Word one() const { return one_; }

  [[nodiscard]] Word of(const BigFloat& x) const {
    Word residue = 0;
    for (int i = 0; i < x.size(); ++i) residue = reduce(Wide{residue} + x.limbs[i]);
    for (int i = x.top(); i >= 0; --i) residue = multiply(residue, radix_);
    for (int i = x.top(); i < -1; ++i) residue = reduce(residue);
    return x.sign() < 0 ? subtract(0, residue) : residue;
  }

  [[nodiscard]] Word add(Word a, Word b) const { return subtract(a, value_ - b); }
  [[nodiscard]] Word subtract(Word a, Word b) const {
    return a - b + (value_ & -static_cast<Word>(a < b));
  }
  [[nodiscard]] Word multiply(Word a, Word b) const { return reduce(Wide{a} * b); }

  /// True only of primes, and of about half of them: Proth's theorem, with the witness 3.
  [[nodiscard]] bool is_proven_prime() const {
    if (value_ % 3 != 2 || value_ % 5 == 0 || value_ % 7 == 0 || value_ % 11 == 0) return false;
    return add(power(add(one_, add(one_, one_)), value_ / 2), one_) == 0;
  }

  /// For a prime modulus, and a residue other than zero.
  [[nodiscard]] Word inverse(Word a) const { return power(a, value_ - 2); }

 private:
  __extension__ using Wide = unsigned __int128;

  /// x / 2^64. The modulus times (2 - the modulus) is 1 modulo 2^64.
  [[nodiscard]] Word reduce(Wide x) const {
    const Word multiple = static_cast<Word>(x) * (2 - value_);
    return subtract(static_cast<Word>(x >> 64), static_cast<Word>(Wide{multiple} * value_ >> 64));
  }

  [[nodiscard]] Word power(Word base, Word exponent) const {
    Word result = one_;
    for (; exponent != 0; exponent /= 2, base = multiply(base, base)) {
      if (exponent % 2 != 0) result = multiply(result, base);
    }
    return result;
  }

  Word value_;
  Word one_;
  /// 2^64, as a residue.
  Word radix_;
};

}  // namespace abut::detail
