#include "number/surd.hpp"

#include <algorithm>
#include <cassert>

namespace abut::detail {
namespace {

constexpr BigFloat::Limb one = 1;

/// Drops upper halves that are zero.
Surd shortest(Surd a) {
  const auto is_zero = [](const BigFloat& entry) { return entry.sign() == 0; };
  while (a.size() > 1 && std::ranges::all_of(a.last(a.size() / 2), is_zero)) {
    a = a.first(a.size() / 2);
  }
  return a;
}

}  // namespace

SurdRing::SurdRing() { squares_[0] = {&one, 1, 0}; }

std::size_t SurdRing::adjoin(const BigFloat& radicand, Arena& arena) {
  assert(dimension_ < max_dimension);
  const std::size_t entry = dimension_;
  for (std::size_t i = 0; i < entry; ++i) {
    squares_[entry + i] = detail::multiply(squares_[i], radicand, arena);
  }
  dimension_ *= 2;
  return entry;
}

Surd SurdRing::add(Surd a, int sign, Surd b, Arena& arena) {
  const std::span<BigFloat> sum = arena.filled(std::max(a.size(), b.size()), BigFloat{});
  std::ranges::copy(a, sum.begin());
  for (std::size_t i = 0; i < b.size(); ++i) {
    sum[i] = detail::add(sum[i], sign > 0 ? b[i] : -b[i], arena);
  }
  return shortest(sum);
}

Surd SurdRing::multiply(Surd a, Surd b, Arena& arena, Arena& scratch) const {
  if (a.size() < b.size()) std::swap(a, b);
  const std::span<BigFloat> product = arena.filled(a.size(), BigFloat{});
  for (std::size_t entry = 0; entry < a.size(); ++entry) {
    if (b.size() == 1) {
      product[entry] = detail::multiply(a[entry], b[0], arena);
      continue;
    }
    const Arena::Mark mark = scratch.mark();
    BigFloat sum;
    for (std::size_t j = 0; j < b.size(); ++j) {
      const std::size_t i = entry ^ j;
      BigFloat term = detail::multiply(a[i], b[j], scratch);
      if ((i & j) != 0) term = detail::multiply(term, squares_[i & j], scratch);
      sum = detail::add(sum, term, scratch);
    }
    product[entry] = sum.copy(arena);
    scratch.release(mark);
  }
  return shortest(product);
}

Surd SurdRing::divide_exactly(Surd a, Surd b, Arena& arena, Arena& scratch) const {
  const Arena::Mark start = arena.mark();
  while (b.size() > 1) {
    const std::span<BigFloat> conjugate = arena.filled(b.size(), BigFloat{});
    for (std::size_t i = 0; i < b.size(); ++i) conjugate[i] = i < b.size() / 2 ? b[i] : -b[i];
    a = multiply(a, conjugate, arena, scratch);
    b = multiply(b, conjugate, arena, scratch);
  }
  // The products above are several times the quotient's size, so they make way for it.
  const Arena::Mark mark = scratch.mark();
  std::array<BigFloat, max_dimension> entries;
  for (std::size_t i = 0; i < a.size(); ++i) {
    entries[i] = detail::divide_exactly(a[i], b[0], scratch);
  }
  arena.release(start);
  const std::span<BigFloat> quotient = arena.filled(a.size(), BigFloat{});
  for (std::size_t i = 0; i < a.size(); ++i) quotient[i] = entries[i].copy(arena);
  scratch.release(mark);
  return quotient;
}

}  // namespace abut::detail
