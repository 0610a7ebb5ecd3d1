#include "number/real.hpp"

#include <bit>
#include <cassert>
#include <cmath>
#include <limits>

namespace abut::detail {
namespace {

using Kind = Node::Kind;

constexpr double infinity = std::numeric_limits<double>::infinity();

/// Covers the rounding of a result, and makes up for the few roundings in the bound itself.
double widened(double radius, double middle) {
  return (radius + std::abs(middle) * 0x1p-53) * (1 + 0x1p-49) + 0x1p-1000;
}

/// Whether the rounded product of two doubles is surely the exact one.
bool is_exact_product(double a, double b, double product) {
  const auto spare_bits = [](double x) {
    return std::countr_zero(std::bit_cast<std::uint64_t>(x) | std::uint64_t{1} << 52);
  };
  const int spare_a = spare_bits(a);
  const int spare_b = spare_bits(b);
  return (spare_a + spare_b >= 53 || spare_a == 52 || spare_b == 52) &&
         std::abs(product) > 0x1p-1000 && std::abs(product) < 0x1p1000;
}

[[gnu::always_inline]] inline Real sum_or_difference(Kind kind, Real a, Real b, double term) {
  const double middle = a.node->middle + term;
  const double radius = a.node->radius + b.node->radius;
  if (a.node->is_double() && b.node->is_double() && middle - a.node->middle == term &&
      middle - term == a.node->middle) {
    return a.owner().number(middle);
  }
  return a.owner().combine(kind, middle, widened(radius, middle), a, b);
}

Real divided(Kind kind, Real a, Real b) {
  const Node& x = *a.node;
  const Node& y = *b.node;
  const double least = std::abs(y.middle) - y.radius;
  if (!(least > 0)) return a.owner().combine(kind, 0, infinity, a, b);
  const double middle = x.middle / y.middle;
  const double spread = widened(x.radius + widened(std::abs(middle), 0) * y.radius, 0);
  return a.owner().combine(kind, middle, widened(spread / least, middle), a, b);
}

constexpr BigFloat::Limb unit_limb = 1;

/// So many sixteenths of the memory, from the given one on.
std::span<std::byte> share(std::span<std::byte> memory, std::size_t first, std::size_t count) {
  const std::size_t unit = memory.size() / 128 * 8;
  return memory.subspan(first * unit, count * unit);
}

}  // namespace

Real operator+(Real a, Real b) {
  if (a.is(0)) return b;
  return b.is(0) ? a : sum_or_difference(Kind::sum, a, b, b.node->middle);
}

Real operator-(Real a, Real b) {
  if (a.node == b.node) return a.owner().zero();
  return b.is(0) ? a : sum_or_difference(Kind::difference, a, b, -b.node->middle);
}

Real operator*(Real a, Real b) {
  const Node& x = *a.node;
  const Node& y = *b.node;
  const double middle = x.middle * y.middle;
  if (x.is_double() || y.is_double()) {
    if (a.is(0) || b.is(1)) return a;
    if (b.is(0) || a.is(1)) return b;
    if (x.is_double() && y.is_double() && is_exact_product(x.middle, y.middle, middle)) {
      return a.owner().number(middle);
    }
  }
  const double radius = std::abs(x.middle) * y.radius + x.radius * (std::abs(y.middle) + y.radius);
  return a.owner().combine(Kind::product, middle, widened(radius, middle), a, b);
}

Real quotient(Real a, Real b) { return a.is(0) || b.is(1) ? a : divided(Kind::quotient, a, b); }

Real exact_quotient(Real a, Real b, const Extent& extent) {
  if (a.is(0) || b.is(1)) return a;
  const Real result = divided(Kind::exact_quotient, a, b);
  result.node->division = new (a.owner().memory().allocate<Division>(1)) Division{b.node, extent};
  return result;
}

Reals::Reals(std::span<std::byte> memory)
    : nodes_(share(memory, 0, 9)),
      evaluation_memory_(share(memory, 9, 6)),
      evaluations_(evaluation_memory_),
      scratch_(share(memory, 15, 1)),
      evaluation_limit_(evaluation_memory_.size() / 16 * 15),
      zero_(number(0)) {
  squares_[0] = {&unit_limb, 1, 0};
}

Real Reals::number(const BigFloat& value) {
  const auto [middle, is_exact] = value.to_double();
  if (is_exact) return number(middle);
  const Real result = make(Kind::constant, middle, widened(0, 2 * middle));
  result.node->constant = new (nodes_.allocate<BigFloat>(1)) BigFloat(value.copy(nodes_));
  return result;
}

Real Reals::integer(Int128 value) {
  constexpr Int128 limit = Int128{1} << 53;
  if (-limit <= value && value <= limit) {
    return number(static_cast<double>(static_cast<std::int64_t>(value)));
  }
  return number(BigFloat::from_integer(value, nodes_));
}

Real Reals::power_of_two(std::int64_t power) {
  return number(BigFloat::power_of_two(power, nodes_));
}

Real Reals::square_root_node(Kind kind, Real radicand) {
  const Node& x = *radicand.node;
  if (radicand.is(0)) return radicand;
  if (radicand.evident_sign() <= 0) {
    return make(kind, 0, widened(std::sqrt(std::abs(x.middle) + x.radius), 0));
  }
  const double middle = std::sqrt(x.middle);
  if (radicand.is(middle * middle) && is_exact_product(middle, middle, x.middle)) {
    return number(middle);
  }
  return make(kind, middle, widened(x.radius / middle, middle));
}

Generator& Reals::add_generator(Real value) {
  const auto id = static_cast<std::uint16_t>(newest_ != nullptr ? newest_->id + 1 : 1);
  assert(id != Node::many_roots);
  auto* const generator = new (nodes_.allocate<Generator>(1)) Generator{newest_, id, value};
  newest_ = value.node->generator = generator;
  return *generator;
}

Real Reals::radical(Real radicand) {
  const Real result = square_root_node(Kind::radical, radicand);
  if (result.node->is_double()) return result;
  add_generator(result).radicand = radicand;
  result.node->radical = newest_->id;
  result.node->root = radicand.node->root;
  return result;
}

Real Reals::polynomial_root(const RootBracket& bracket, double middle, double radius) {
  const Real result = make(Kind::polynomial_root, middle, widened(radius, middle));
  add_generator(result).bracket = bracket;
  result.node->root = newest_->id;
  return result;
}

Reals::ScaledRoot Reals::adjoin_sqrt(Real radicand) {
  const Real root = square_root_node(Kind::ring_root, radicand);
  if (root.node->is_double()) return {root, number(1)};

  Ball exact = approximate(radicand, 8);
  for (int limbs = 16; !exact.is_exact(); limbs *= 2) exact = approximate(radicand, limbs);
  const BigFloat& value = exact.middle;
  for (std::size_t entry = 0; entry < ring_size_; ++entry) {
    const Arena::Mark mark = scratch_.mark();
    const auto rational = exact_sqrt(multiply(value, squares_[entry], scratch_), scratch_);
    Real multiple = rational ? number(*rational) : Real{};
    scratch_.release(mark);
    if (!rational) continue;
    for (std::size_t i = 0; i < ring_roots_.size(); ++i) {
      if ((entry >> i & 1) != 0) multiple = multiple * ring_roots_[i];
    }
    return {multiple, number(squares_[entry])};
  }
  assert(ring_size_ < ring_entries);
  for (std::size_t i = 0; i < ring_size_; ++i) {
    squares_[ring_size_ + i] = multiply(squares_[i], value, nodes_);
  }
  root.node->ring_entry = ring_size_;
  ring_roots_[std::countr_zero(ring_size_)] = root;
  ring_size_ *= 2;
  keep();
  return {root, number(1)};
}

}  // namespace abut::detail
