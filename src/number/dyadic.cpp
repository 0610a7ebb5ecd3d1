#include "number/dyadic.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <span>

namespace abut::detail {

// A result that fits is made where it stays.
template <class Make>
void Dyadic::become(const Make& make) {
  Arena arena(std::as_writable_bytes(std::span(few_)));
  const BigFloat result = make(arena);
  signed_size_ = result.signed_size;
  exponent_ = result.exponent;
  if (result.signed_size == 0) return;
  if (!std::less{}(result.limbs, few_.data()) &&
      std::less{}(result.limbs, few_.data() + few_.size())) {
    first_ = result.limbs - few_.data();
  } else if (result.size() <= std::ssize(few_)) {
    std::copy_n(result.limbs, result.size(), few_.data());
  } else {
    many_.assign(result.limbs, result.limbs + result.size());
  }
}

Dyadic::Dyadic(double value) {
  if (value != 0) become([&](Arena& arena) { return BigFloat::from_double(value, arena); });
}

Dyadic::Dyadic(Operation& operation, const BigFloat& a, const BigFloat& b) {
  become([&](Arena& arena) { return operation(a, b, arena); });
}

double rounded_quotient(const Dyadic& numerator, const Dyadic& denominator) {
  if (numerator.sign() == 0) return 0;
  alignas(8) std::array<std::byte, 512> memory;
  Arena arena(memory);
  const BigFloat top = numerator.sign() < 0 ? -numerator.value() : numerator.value();
  const BigFloat bottom = denominator.sign() < 0 ? -denominator.value() : denominator.value();
  const BigFloat quotient = divide(top, bottom, top.top() - bottom.top() - 2, arena);
  double size = quotient.to_double().value;
  if (std::isfinite(size)) {
    const std::int64_t last_place = std::max<std::int64_t>(quotient.magnitude() - 53, -1074);
    const BigFloat tie = add(BigFloat::from_double(size, arena),
                             BigFloat::power_of_two(last_place - 1, arena), arena);
    const int beyond = compare(top, multiply(tie, bottom, arena));
    const auto bits = std::bit_cast<std::uint64_t>(size);
    if (beyond > 0 || (beyond == 0 && bits % 2 == 1)) size = std::bit_cast<double>(bits + 1);
  }
  return size == 0 ? 0 : numerator.sign() * denominator.sign() * size;
}

Vec3 rounded_direction(const DyadicVec& a) {
  const auto size = [](const Dyadic& x) { return x.sign() < 0 ? -x : x; };
  const Dyadic sum = size(a.x) + size(a.y) + size(a.z);
  return {rounded_quotient(a.x, sum), rounded_quotient(a.y, sum), rounded_quotient(a.z, sum)};
}

}  // namespace abut::detail
