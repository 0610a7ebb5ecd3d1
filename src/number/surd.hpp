#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "number/big_float.hpp"

namespace abut::detail {

/// A sum of binary fractions times products of square roots. Entry i multiplies the product of the
/// ring's roots whose bits are set in i. The length is a power of two.
using Surd = std::span<const BigFloat>;

/// Exact arithmetic on surds. No product of the ring's square roots is rational, so a surd is zero
/// only if all its entries are. Results are put in `arena`; `scratch` is left as it was found.
class SurdRing {
 public:
  static constexpr std::size_t max_roots = 3;

  SurdRing();

  /// Takes in the root of a positive number, which must outlive the ring, and returns its entry.
  std::size_t adjoin(const BigFloat& radicand, Arena& arena);

  /// The length of the longest surd.
  [[nodiscard]] std::size_t dimension() const { return dimension_; }
  /// The square of the product of roots that belongs to an entry.
  [[nodiscard]] const BigFloat& square(std::size_t entry) const { return squares_[entry]; }

  /// a + sign * b
  static Surd add(Surd a, int sign, Surd b, Arena& arena);
  Surd multiply(Surd a, Surd b, Arena& arena, Arena& scratch) const;
  /// a / b, where that is known to be in the ring.
  Surd divide_exactly(Surd a, Surd b, Arena& arena, Arena& scratch) const;

 private:
  static constexpr std::size_t max_dimension = std::size_t{1} << max_roots;

  std::array<BigFloat, max_dimension> squares_;
  std::size_t dimension_ = 1;
};

}  // namespace abut::detail
