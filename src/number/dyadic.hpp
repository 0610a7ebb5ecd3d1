#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "abut/geometry.hpp"
#include "number/big_float.hpp"
#include "number/vector.hpp"

namespace abut::detail {

/// A BigFloat that owns its limbs, and so needs no arena. It holds any finite double, and their
/// sums and products, exactly.
class Dyadic {
 public:
  Dyadic() = default;
  explicit Dyadic(double value);

  [[nodiscard]] int sign() const { return value().sign(); }

  friend Dyadic operator-(Dyadic a) {
    a.signed_size_ = -a.signed_size_;
    return a;
  }
  friend Dyadic operator+(const Dyadic& a, const Dyadic& b) { return {add, a.value(), b.value()}; }
  friend Dyadic operator-(const Dyadic& a, const Dyadic& b) { return {add, a.value(), -b.value()}; }
  friend Dyadic operator*(const Dyadic& a, const Dyadic& b) {
    return {multiply, a.value(), b.value()};
  }

  /// The double nearest to the quotient, ties to even, or infinity.
  friend double rounded_quotient(const Dyadic& numerator, const Dyadic& denominator);

 private:
  using Operation = BigFloat(const BigFloat&, const BigFloat&, Arena&);

  Dyadic(Operation& operation, const BigFloat& a, const BigFloat& b);
  template <class Make>
  void become(const Make& make);

  [[nodiscard]] BigFloat value() const {
    return {many_.empty() ? few_.data() + first_ : many_.data(), signed_size_, exponent_};
  }

  /// Enough for an orientation of points of like size, which so stays off the heap.
  std::array<BigFloat::Limb, 10> few_{};
  std::ptrdiff_t first_ = 0;
  std::vector<BigFloat::Limb> many_;
  int signed_size_ = 0;
  int exponent_ = 0;
};

using DyadicVec = Vector<Dyadic>;

inline DyadicVec exactly(const Vec3& a) { return {Dyadic(a.x), Dyadic(a.y), Dyadic(a.z)}; }

/// A vector that is not zero, over the sum of its parts' magnitudes.
Vec3 rounded_direction(const DyadicVec& a);

}  // namespace abut::detail
