// Exact signs of Reals. A number that approximation leaves open is rewritten without its newest
// generator, until it is in the ring. docs/exact-stage.md has the argument.

#include <algorithm>
#include <cmath>
#include <optional>

#include "number/node_list.hpp"
#include "number/polynomial.hpp"
#include "number/real.hpp"
#include "number/residues.hpp"

namespace abut::detail {

class SignFinder {
 public:
  explicit SignFinder(Reals& reals) : reals_(reals) {}

  int sign_of(Real x) {
    const Node& node = *x.node;
    const int width = reals_.input_limbs();
    if (node.root == Node::many_roots) {
      return approximate_sign(x, Reals::two_root_limbs * width).value_or(0);
    }
    const int effort = node.root == 0 ? std::min(node.degree / 8, most_limbs) : limbs_before_gcd;
    const int limbs = std::max(effort * width, first_limbs);
    if (const auto found = approximate_sign(x, limbs)) return *found;

    const Reals::Scope scope(reals_);
    if (node.radical != 0) return sign_without_radical(x, generator(node.radical));
    const bool is_zero =
        node.root != 0 ? vanishes_at_root(x, generator(node.root)) : vanishes_in_ring(x);
    return is_zero ? 0 : reals_.approximate_relatively(x, 2).middle.sign();
  }

 private:
  static constexpr int first_limbs = 4;
  /// Approximations grow to these lengths, for each limb of input, where the exact test would cost
  /// more.
  static constexpr int limbs_before_gcd = 16;
  static constexpr int most_limbs = 8;
  static constexpr int longest_fraction = 32;

  std::optional<int> approximate_sign(Real x, int max_limbs) {
    for (int limbs = first_limbs; limbs <= max_limbs; limbs *= 2) {
      const Ball ball = reals_.approximate(x, limbs);
      if (ball.has_one_sign()) return ball.middle.sign();
    }
    return std::nullopt;
  }

  [[nodiscard]] const Generator& generator(std::uint16_t id) const {
    const Generator* found = reals_.newest_;
    while (found->id != id) found = found->previous;
    return *found;
  }

  /// x in other terms, with `of_leaf` for the generator and for what does not depend on it.
  template <class Value, class OfLeaf, class Combine>
  Value rewrite(Real x, const Generator& variable, const OfLeaf& of_leaf, const Combine& combine) {
    const auto is_leaf = [&](const Node& node) {
      return &node == variable.value.node ||
             (node.radical != variable.id && node.root != variable.id);
    };
    NodeList list(reals_);
    list.add(*x.node, is_leaf);
    const std::span<Value> values = list.memory().filled(list.nodes().size(), Value{});
    for (Node* const node : list.nodes()) {
      values[node->place] = is_leaf(*node) ? of_leaf(Real{node})
                                           : combine(node->kind, values[node->left->place],
                                                     values[node->right->place]);
    }
    return values.back();
  }

  Polynomial in_powers_of(const Generator& root, Real x) {
    const auto of_leaf = [&](Real leaf) {
      if (leaf.node != root.value.node) return Polynomial::of({leaf});
      return Polynomial::of({reals_.zero(), reals_.number(1)});
    };
    return rewrite<Polynomial>(x, root, of_leaf,
                               [](Node::Kind kind, const Polynomial& p, const Polynomial& q) {
                                 if (kind == Node::Kind::product) return p * q;
                                 return kind == Node::Kind::sum ? p + q : p - q;
                               });
  }

  /// plain + rooted √c
  struct Binomial {
    Real plain;
    Real rooted;
  };

  Binomial split_by(const Generator& radical, Real x) {
    const auto of_leaf = [&](Real leaf) {
      if (leaf.node != radical.value.node) return Binomial{leaf, reals_.zero()};
      return Binomial{reals_.zero(), reals_.number(1)};
    };
    return rewrite<Binomial>(
        x, radical, of_leaf,
        [&](Node::Kind kind, const Binomial& a, const Binomial& b) -> Binomial {
          if (kind == Node::Kind::sum) return {a.plain + b.plain, a.rooted + b.rooted};
          if (kind == Node::Kind::difference) return {a.plain - b.plain, a.rooted - b.rooted};
          const Real mixed = a.plain * b.rooted;
          return {a.plain * b.plain + a.rooted * b.rooted * radical.radicand,
                  mixed + (&a == &b ? mixed : a.rooted * b.plain)};
        });
  }

  /// The root of a number in the ring, if it is a binary fraction and not too long to look for.
  std::optional<Real> as_fraction(const Generator& radical) {
    const auto [low, high] = extent_of({&radical.radicand, 1});
    const auto lowest = static_cast<int>(low >> 7);
    const auto limbs = static_cast<int>(high >> 7) - lowest + 4;
    if (limbs > longest_fraction * reals_.input_limbs()) return std::nullopt;
    const std::int64_t last_bit = std::int64_t{lowest} * BigFloat::limb_bits;
    const Real half = reals_.power_of_two(last_bit - 1);
    const Real guess =
        reals_.number(reals_.approximate(radical.value + half, limbs).middle.cut_below(lowest));
    const Real miss = square(guess) - radical.radicand;
    return vanishes_in_ring(miss) ? std::optional(guess) : std::nullopt;
  }

  /// A binary fraction or an older radical with the same value, which saves a squaring.
  std::optional<Real> simpler_form(const Generator& radical) {
    const Node& radicand = *radical.radicand.node;
    if (radicand.radical == 0 && radicand.root == 0) {
      if (const auto fraction = as_fraction(radical)) return fraction;
    }
    for (const Generator* older = radical.previous; older != nullptr; older = older->previous) {
      const Node* const other = older->radicand.node;
      if (other == nullptr || other->root != radicand.root) continue;
      if (!(std::abs(other->middle - radicand.middle) <= other->radius + radicand.radius)) continue;
      if (sign(older->radicand - radical.radicand) == 0) return older->value;
    }
    return std::nullopt;
  }

  int sign_without_radical(Real x, const Generator& radical) {
    const auto [a, b] = split_by(radical, x);
    const int plain = sign(a);
    const int rooted = sign(b);
    if (rooted == 0 || sign(radical.radicand) == 0) return plain;
    if (plain != -rooted) return rooted;
    if (const auto simpler = simpler_form(radical)) return sign(a + b * *simpler);
    return plain * sign(square(a) - square(b) * radical.radicand);
  }

  // A divisor of the root's polynomial can have no other root in the bracket, nor this one twice.
  bool vanishes_at_root(Real x, const Generator& root) {
    const RootBracket& bracket = root.bracket;
    const Polynomial common = common_divisor({bracket.coefficients}, in_powers_of(root, x));
    const Real half_width = reals_.power_of_two(-bracket.depth);
    return sign(common(bracket.centre - half_width)) != sign(common(bracket.centre + half_width));
  }

  Reals& reals_;
};

int Reals::slow_sign(Real x) {
  const int found = SignFinder(*this).sign_of(x);
  if (found == 0) {
    x.node->middle = x.node->radius = 0;
    x.node->radical = x.node->root = 0;
  }
  return found;
}

}  // namespace abut::detail
