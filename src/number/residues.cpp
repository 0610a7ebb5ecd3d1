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

using Word = Modulus::Word;
using Entries = std::array<Word, Reals::ring_entries>;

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

/// The ring, modulo one number.
class ResidueRing {
 public:
  ResidueRing(const Reals& reals, const Modulus& numbers) : modulus(numbers) {
    for (std::size_t i = 1; i < reals.ring_size(); ++i) {
      squares_[i] = modulus.of(reals.ring_square(i));
    }
  }

  /// `product` is neither of the factors.
  void multiply(const Entries& a, EntryMask in_a, const Entries& b, EntryMask in_b,
                Entries& product) const {
    product = {};
    for_each_entry(in_a, [&](int i) {
      for_each_entry(in_b, [&](int j) {
        Word term = modulus.multiply(a[i], b[j]);
        if ((i & j) != 0) term = modulus.multiply(term, squares_[i & j]);
        product[i ^ j] = modulus.add(product[i ^ j], term);
      });
    });
  }

  /// For a prime modulus. Each conjugate takes one root out of what is left to invert.
  [[nodiscard]] std::optional<Entries> inverse(Entries rest, EntryMask subring) const {
    Entries result = {modulus.one()};
    for (const int root : {1, 2, 4}) {
      Entries conjugate = rest;
      for_each_entry(subring, [&](int i) {
        if ((i & root) != 0) conjugate[i] = modulus.subtract(0, rest[i]);
      });
      if (conjugate == rest) continue;
      multiply(Entries(result), subring, conjugate, subring, result);
      multiply(Entries(rest), subring, conjugate, subring, rest);
    }
    if (rest[0] == 0) return std::nullopt;
    multiply(Entries(result), subring, {modulus.inverse(rest[0])}, 1, result);
    return result;
  }

  Modulus modulus;

 private:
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
    const std::span<Entries> values = list_.memory().filled(registers_, Entries{});
    std::int64_t missing_bits = extent_.high - extent_.low + 1;
    for (std::uint32_t multiple = 1, count = 0; missing_bits > 0; ++multiple) {
      const Modulus modulus(multiple);
      if (divides_ && !modulus.is_proven_prime()) continue;
      if (!run({reals_, modulus}, values)) continue;
      if (values[steps_.back().result] != Entries{}) return false;
      missing_bits -= 61 - static_cast<int>(std::bit_width(count++));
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
        step.in_right = closure(in_b);
        size = {node.division->extent, product_mask(in_a, step.in_right)};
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
  [[nodiscard]] bool run(const ResidueRing& ring, std::span<Entries> values) const {
    const Modulus modulus = ring.modulus;
    const Node* divisor = nullptr;
    std::optional<Entries> inverse;
    for (std::size_t i = 0; i < steps_.size(); ++i) {
      const Step& step = steps_[i];
      const Entries& a = values[step.left];
      const Entries& b = values[step.right];
      Entries& result = values[step.result];
      const Node& node = *list_.nodes()[i];
      result = {};
      if (step.kind == Kind::product) {
        ring.multiply(a, step.in_left, b, step.in_right, result);
      } else if (step.kind == Kind::sum) {
        for_each_entry(step.in_result, [&](int k) { result[k] = modulus.add(a[k], b[k]); });
      } else if (step.kind == Kind::difference) {
        for_each_entry(step.in_result, [&](int k) { result[k] = modulus.subtract(a[k], b[k]); });
      } else if (step.kind == Kind::constant) {
        result[0] = with_fraction(node, [&](const BigFloat& x) { return modulus.of(x); });
      } else if (step.kind == Kind::ring_root) {
        result[node.ring_entry] = modulus.one();
      } else {
        if (divisor != node.division->divisor) inverse = ring.inverse(b, step.in_right);
        if (!inverse) return false;
        divisor = node.division->divisor;
        ring.multiply(a, step.in_left, *inverse, step.in_right, result);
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
