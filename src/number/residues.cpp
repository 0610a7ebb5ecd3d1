// A number in the ring is a sum of up to eight binary fractions, its *entries*, each times a
// product of the ring's roots. It is zero only if they all are, and an entry is zero if it is so
// modulo numbers whose least common multiple exceeds its extent. docs/exact-stage.md has the
// argument.

#include "number/residues.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <optional>

#include "number/modulus.hpp"
#include "number/node_list.hpp"

namespace abut::detail {
namespace {

/// So many moduli go through a computation together, which shares the cost of each step.
constexpr std::size_t lane_count = 4;
using Lanes = std::array<Modulus::Word, lane_count>;
/// Only the entries that a mask names are meaningful.
using Entries = std::array<Lanes, Reals::ring_entries>;

/// A bit for each entry that may be other than zero.
using EntryMask = std::uint8_t;

template <class Visit>
void for_each_entry(unsigned mask, const Visit& visit) {
  for (; mask != 0; mask &= mask - 1) visit(std::countr_zero(mask));
}

EntryMask product_mask(EntryMask a, EntryMask b) {
  unsigned mask = 0;
  for_each_entry(a, [&](int i) { for_each_entry(b, [&](int j) { mask |= 1U << (i ^ j); }); });
  return static_cast<EntryMask>(mask);
}

/// The entries of the least subring that has these, and so their inverses.
EntryMask closure(EntryMask mask) {
  const EntryMask pairs = product_mask(mask | 1U, mask | 1U);
  return product_mask(pairs, pairs);
}

Extent extent_of_fraction(const BigFloat& x) {
  if (x.sign() == 0) return {-BigFloat::log_of_zero, BigFloat::log_of_zero};
  return {std::int64_t{x.exponent} * BigFloat::limb_bits + std::countr_zero(x.limbs[0]),
          x.magnitude()};
}

/// The ring, modulo one number in each lane.
class ResidueRing {
 public:
  ResidueRing(const Reals& reals, const std::array<Modulus, lane_count>& moduli) : moduli_(moduli) {
    for (std::size_t i = 1; i < reals.ring_size(); ++i) squares_[i] = of(reals.ring_square(i));
  }

  [[nodiscard]] Lanes one() const { return each<&Modulus::one>(); }
  [[nodiscard]] Lanes of(const BigFloat& x) const {
    Lanes result;
    for (std::size_t k = 0; k < lane_count; ++k) result[k] = moduli_[k].of(x);
    return result;
  }

  /// Adds or subtracts.
  template <auto operation>
  void sum(const Entries& a, EntryMask in_a, const Entries& b, EntryMask in_b,
           Entries& result) const {
    for_each_entry(in_a & in_b, [&](int i) { result[i] = each<operation>(a[i], b[i]); });
    for_each_entry(in_a & ~in_b, [&](int i) { result[i] = a[i]; });
    for_each_entry(in_b & ~in_a, [&](int i) { result[i] = each<operation>(Lanes{}, b[i]); });
  }

  /// `product` is neither of the factors.
  void multiply(const Entries& a, EntryMask in_a, const Entries& b, EntryMask in_b,
                Entries& product) const {
    unsigned begun = 0;
    for_each_entry(in_a, [&](int i) {
      for_each_entry(in_b, [&](int j) {
        Lanes term = each<&Modulus::multiply>(a[i], b[j]);
        if ((i & j) != 0) term = each<&Modulus::multiply>(term, squares_[i & j]);
        if ((begun >> (i ^ j) & 1) != 0) term = each<&Modulus::add>(term, product[i ^ j]);
        product[i ^ j] = term;
        begun |= 1U << (i ^ j);
      });
    });
  }

  /// For prime moduli. Each conjugate takes one root out of what is left to invert.
  [[nodiscard]] std::optional<Entries> inverse(const Entries& x, EntryMask in_x) const {
    const EntryMask subring = closure(in_x);
    Entries rest{};
    for_each_entry(in_x, [&](int i) { rest[i] = x[i]; });
    Entries result = {one()};
    for (const int root : {1, 2, 4}) {
      Entries conjugate = rest;
      for_each_entry(subring, [&](int i) {
        if ((i & root) != 0) conjugate[i] = each<&Modulus::subtract>(Lanes{}, rest[i]);
      });
      if (conjugate == rest) continue;
      multiply(Entries(result), subring, conjugate, subring, result);
      multiply(Entries(rest), subring, conjugate, subring, rest);
    }
    if (std::ranges::count(rest[0], 0) > 0) return std::nullopt;
    multiply(Entries(result), subring, {each<&Modulus::inverse>(rest[0])}, 1, result);
    return result;
  }

 private:
  template <auto operation, class... Operands>
  [[nodiscard, gnu::always_inline]] Lanes each(const Operands&... operands) const {
    Lanes result;
#pragma GCC unroll 4
    for (std::size_t k = 0; k < lane_count; ++k)
      result[k] = (moduli_[k].*operation)(operands[k]...);
    return result;
  }

  std::array<Modulus, lane_count> moduli_;
  Entries squares_{};
};

/// The computation of one number, as steps on a few registers that are used over and over.
class RingProgram {
 public:
  explicit RingProgram(Real x) : reals_(x.owner()), list_(reals_) {
    list_.add(*x.node, [&](const Node& node) { return is_fraction(node); });
    steps_ = list_.memory().filled(list_.nodes().size(), Step{});
    assign_registers();
    measure();
  }

  [[nodiscard]] Extent extent() const { return extent_; }

  // Of n moduli in arithmetic progression, the product divides their least common multiple times
  // (n - 1)!. So modulus number i adds more than 61 - log i bits to that multiple.
  bool vanishes() {
    const std::span<Entries> values(list_.memory().allocate<Entries>(registers_), registers_);
    std::uint32_t multiple = 0;
    const auto next = [&] {
      Modulus modulus(++multiple);
      while (divides_ && !modulus.is_proven_prime()) modulus = Modulus(++multiple);
      return modulus;
    };
    std::int64_t missing_bits = extent_.high - extent_.low + 1;
    for (std::size_t count = 0; missing_bits > 0;) {
      if (!run({reals_, {next(), next(), next(), next()}}, values)) continue;
      bool is_zero = true;
      const Entries& last = values[steps_.back().result];
      for_each_entry(steps_.back().in_result, [&](int i) { is_zero &= last[i] == Lanes{}; });
      if (!is_zero) return false;
      count += lane_count;
      missing_bits -= std::ssize(last[0]) * (61 - static_cast<int>(std::bit_width(count)));
    }
    return true;
  }

 private:
  using Kind = Node::Kind;
  static constexpr std::uint32_t unassigned = ~std::uint32_t{0};

  struct Step {
    std::uint32_t result = unassigned;
    std::uint32_t left = 0;
    std::uint32_t right = 0;
    Kind kind = Kind::constant;
    EntryMask in_result = 0;
    EntryMask in_left = 0;
    EntryMask in_right = 0;
  };

  [[nodiscard]] bool is_fraction(const Node& node) const {
    return node.is_double() || reals_.known_fraction(node) != nullptr;
  }

  template <class Use>
  auto with_fraction(const Node& node, const Use& use) const {
    if (!node.is_double()) return use(*reals_.known_fraction(node));
    alignas(8) std::array<std::byte, 16> limbs;
    Arena arena(limbs);
    return use(BigFloat::from_double(node.middle, arena));
  }

  static const Node& second_operand(const Node& node) {
    return node.kind == Kind::exact_quotient ? *node.division->divisor : *node.right;
  }

  // Going backward, a value takes a register at its last use and leaves it where it is made.
  void assign_registers() {
    const Arena::Mark mark = list_.memory().mark();
    auto* const idle = list_.memory().allocate<std::uint32_t>(steps_.size());
    std::size_t idle_count = 0;
    const auto register_of = [&](const Node& node) {
      std::uint32_t& place = steps_[node.place].result;
      if (place == unassigned) place = idle_count > 0 ? idle[--idle_count] : registers_++;
      return place;
    };
    for (std::size_t i = steps_.size(); i-- > 0;) {
      const Node& node = *list_.nodes()[i];
      Step& step = steps_[i];
      register_of(node);
      if (!is_fraction(node)) step.kind = node.kind;
      if (step.kind != Kind::constant && step.kind != Kind::ring_root) {
        step.left = register_of(*node.left);
        step.right = register_of(second_operand(node));
      }
      idle[idle_count++] = step.result;
    }
    list_.memory().release(mark);
  }

  /// Finds the extent, and which entries each step has.
  void measure() {
    struct Size {
      Extent extent;
      EntryMask mask;
    };
    const Arena::Mark mark = list_.memory().mark();
    const std::span<Size> sizes = list_.memory().filled(registers_, Size{});
    for (std::size_t i = 0; i < steps_.size(); ++i) {
      const Node& node = *list_.nodes()[i];
      Step& step = steps_[i];
      const auto [a, in_a] = sizes[step.left];
      const auto [b, in_b] = sizes[step.right];
      Size& size = sizes[step.result];
      step.in_left = in_a;
      step.in_right = in_b;
      if (step.kind == Kind::constant) {
        size = {with_fraction(node, extent_of_fraction), 1};
      } else if (step.kind == Kind::ring_root) {
        const auto [low, high] = extent_of_fraction(reals_.ring_square(node.ring_entry));
        size = {{low >> 1, (high + 1) >> 1}, static_cast<EntryMask>(1U << node.ring_entry)};
      } else if (step.kind == Kind::product) {
        size = {{a.low + b.low, a.high + b.high}, product_mask(in_a, in_b)};
      } else if (step.kind == Kind::exact_quotient) {
        divides_ = true;
        size = {node.division->extent, product_mask(in_a, closure(in_b))};
      } else {
        size = {{std::min(a.low, b.low), std::max(a.high, b.high) + 1},
                static_cast<EntryMask>(in_a | in_b)};
      }
      if (size.extent.high < size.extent.low) size = {extent_of_fraction({}), 0};
      step.in_result = size.mask;
    }
    extent_ = sizes[steps_.back().result].extent;
    list_.memory().release(mark);
  }

  /// False if a divisor has no inverse.
  [[nodiscard, gnu::flatten]] bool run(const ResidueRing& ring, std::span<Entries> values) const {
    const Node* divisor = nullptr;
    std::optional<Entries> inverse;
    for (std::size_t i = 0; i < steps_.size(); ++i) {
      const Step& step = steps_[i];
      const Entries& a = values[step.left];
      const Entries& b = values[step.right];
      Entries& result = values[step.result];
      const Node& node = *list_.nodes()[i];
      if (step.kind == Kind::product) {
        ring.multiply(a, step.in_left, b, step.in_right, result);
      } else if (step.kind == Kind::sum) {
        ring.sum<&Modulus::add>(a, step.in_left, b, step.in_right, result);
      } else if (step.kind == Kind::difference) {
        ring.sum<&Modulus::subtract>(a, step.in_left, b, step.in_right, result);
      } else if (step.kind == Kind::constant) {
        result[0] = with_fraction(node, [&](const BigFloat& x) { return ring.of(x); });
      } else if (step.kind == Kind::ring_root) {
        result[node.ring_entry] = ring.one();
      } else {
        if (divisor != node.division->divisor) inverse = ring.inverse(b, step.in_right);
        if (!inverse) return false;
        divisor = node.division->divisor;
        ring.multiply(a, step.in_left, *inverse, closure(step.in_right), result);
      }
    }
    return true;
  }

  Reals& reals_;
  NodeList list_;
  std::span<Step> steps_;
  std::uint32_t registers_ = 0;
  Extent extent_;
  bool divides_ = false;
};

}  // namespace

Extent extent_of(std::span<const Real> numbers) {
  Extent all = extent_of_fraction({});
  for (const Real x : numbers) {
    const Extent one = RingProgram(x).extent();
    all = {std::min(all.low, one.low), std::max(all.high, one.high)};
  }
  return all;
}

bool vanishes_in_ring(Real x) { return RingProgram(x).vanishes(); }

}  // namespace abut::detail
