#include "number/dyadic.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace abut::detail {
namespace {

struct DyadicScratch {
  alignas(8) std::array<std::byte, 512> memory;
  Arena arena{memory};
};

}  // namespace

Dyadic::Dyadic(const BigFloat& value) : signed_size_(value.signed_size), exponent_(value.exponent) {
  if (value.size() > std::ssize(few_)) many_.resize(value.size());
  std::copy_n(value.limbs, value.size(), many_.empty() ? few_.data() : many_.data());
}

Dyadic::Dyadic(double value) {
  DyadicScratch scratch;
  *this = Dyadic(BigFloat::from_double(value, scratch.arena));
}

Dyadic Dyadic::of(Operation& operation, const BigFloat& a, const BigFloat& b) {
  DyadicScratch scratch;
  return Dyadic(operation(a, b, scratch.arena));
}

double rounded_quotient(const Dyadic& numerator, const Dyadic& denominator) {
  if (numerator.sign() == 0) return 0;
  DyadicScratch scratch;
  Arena& arena = scratch.arena;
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
