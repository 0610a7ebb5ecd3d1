// Exact signs of Reals. A number that approximation leaves open is rewritten without its newest
// generator, until it is in the ring. docs/exact-stage.md has the argument.

#include <algorithm>
#include <cmath>
#include <optional>

#include "number/polynomial.hpp"
#include "number/real.hpp"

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
    const bool is_zero = node.root != 0 ? vanishes_at_root(x, generator(node.root)) : vanishes(x);
    return is_zero ? 0 : reals_.approximate_relatively(x, 2).middle.sign();
  }

 private:
  static constexpr int first_limbs = 4;
  /// Approximations grow to these lengths, for each limb of input, where the exact test would cost
  /// far more.
  static constexpr int limbs_before_gcd = 16;
  static constexpr int most_limbs = 32;

  std::optional<int> approximate_sign(Real x, int max_limbs) {
    for (int limbs = first_limbs; limbs <= max_limbs; limbs *= 2) {
      const Ball ball = reals_.approximate(x, limbs);
      if (ball.has_one_sign()) return ball.middle.sign();
    }
    return std::nullopt;
  }

  [[nodiscard]] const Generator& generator(std::uint32_t id) const {
    const Generator* found = reals_.newest_;
    while (found->id != id) found = found->previous;
    return *found;
  }

  Surd exact_value(Real x) {
    reals_.make_room();
    return reals_.surd_of(*x.node);
  }

  bool vanishes(Real x) {
    const Surd value = exact_value(x);
    return value.size() == 1 && value[0].sign() == 0;
  }

  /// x as a polynomial in the generator. Powers of a square root are reduced.
  Polynomial expand(Real x, const Generator& variable) {
    reals_.make_room();
    expansion_id_ = ++reals_.last_id_;
    identity_ = Polynomial::of({reals_.number(0), reals_.number(1)});
    return expand(*x.node, variable);
  }

  Polynomial expand(Node& node, const Generator& variable) {
    if (node.radical != variable.id && node.root != variable.id) return Polynomial::of({{&node}});
    if (&node == variable.value.node) return identity_;
    Evaluation& known = reals_.evaluation_of(node);
    if (known.expansion_id == expansion_id_) return {known.expansion};

    const Polynomial left = expand(*node.left, variable);
    const Polynomial right = expand(*node.right, variable);
    Polynomial result;
    if (node.kind == Node::Kind::product) {
      result = left * right;
      if (const auto terms = result.terms; variable.radicand.node != nullptr && terms.size() == 3) {
        result = Polynomial::of({terms[0] + terms[2] * variable.radicand, terms[1]});
      }
    } else {
      result = node.kind == Node::Kind::sum ? left + right : left - right;
    }
    known.expansion_id = expansion_id_;
    known.expansion = result.terms;
    return result;
  }

  /// A binary fraction or an older radical with the same value, which saves a squaring.
  std::optional<Real> simpler_form(const Generator& radical) {
    const Node& radicand = *radical.radicand.node;
    if (radicand.radical == 0 && radicand.root == 0) {
      const Surd value = exact_value(radical.radicand);
      if (const auto root =
              value.size() == 1 ? exact_sqrt(value[0], reals_.nodes_) : std::nullopt) {
        return reals_.number(*root);
      }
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
    const std::span<const Real> terms = expand(x, radical).terms;
    const int plain = sign(terms[0]);
    const int rooted = terms.size() > 1 ? sign(terms[1]) : 0;
    if (rooted == 0 || sign(radical.radicand) == 0) return plain;
    if (plain != -rooted) return rooted;
    if (const auto simpler = simpler_form(radical)) return sign(terms[0] + terms[1] * *simpler);
    return plain * sign(square(terms[0]) - square(terms[1]) * radical.radicand);
  }

  // A divisor of the root's polynomial can have no other root in the bracket, nor this one twice.
  bool vanishes_at_root(Real x, const Generator& root) {
    const RootBracket& bracket = root.bracket;
    const Polynomial common = common_divisor({bracket.coefficients}, expand(x, root));
    const Real half_width = reals_.power_of_two(-bracket.depth);
    return sign(common(bracket.centre - half_width)) != sign(common(bracket.centre + half_width));
  }

  Reals& reals_;
  std::uint32_t expansion_id_ = 0;
  Polynomial identity_;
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
