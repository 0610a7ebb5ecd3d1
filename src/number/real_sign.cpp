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
    if (node.root == Node::many_roots)
      return approximate_sign(x, reals_.two_root_limbs).value_or(0);
    const int limbs =
        node.root == 0 ? std::clamp(node.degree / 8, first_limbs, most_limbs) : limbs_before_gcd;
    if (const auto found = approximate_sign(x, limbs)) return *found;

    const Reals::Scope scope(reals_);
    if (node.radical != 0) return sign_without_radical(x, generator(node.radical));
    const bool is_zero = node.root != 0 ? vanishes_at_root(x, generator(node.root)) : vanishes(x);
    return is_zero ? 0 : reals_.approximate_relatively(x, 2).middle.sign();
  }

 private:
  static constexpr int first_limbs = 4;
  /// Approximations grow to these lengths where the exact test would cost far more.
  static constexpr int limbs_before_gcd = 16;
  static constexpr int most_limbs = 64;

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

  /// x as a polynomial in the generator, given the generator itself as one. Powers of a square root
  /// are reduced.
  Polynomial expand(Real x, const Generator& variable, const Polynomial& meaning) {
    reals_.make_room();
    expansion_id_ = ++reals_.last_id_;
    return expand(*x.node, variable, meaning);
  }

  Polynomial expand(Node& node, const Generator& variable, const Polynomial& meaning) {
    if (node.radical != variable.id && node.root != variable.id) return Polynomial::of({{&node}});
    if (&node == variable.value.node) return meaning;
    Evaluation& known = reals_.evaluation_of(node);
    if (known.expansion_id == expansion_id_) return {known.expansion};

    const Polynomial left = expand(*node.left, variable, meaning);
    const Polynomial right = expand(*node.right, variable, meaning);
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
    const std::optional<Real> simpler =
        sign(radical.radicand) == 0 ? reals_.number(0) : simpler_form(radical);
    const Polynomial meaning =
        simpler ? Polynomial::of({*simpler}) : Polynomial::of({reals_.number(0), reals_.number(1)});
    const std::span<const Real> terms = expand(x, radical, meaning).terms;
    const int plain = sign(terms[0]);
    const int rooted = terms.size() > 1 ? sign(terms[1]) : 0;
    if (plain * rooted >= 0) return plain != 0 ? plain : rooted;
    return plain * sign(square(terms[0]) - square(terms[1]) * radical.radicand);
  }

  // A divisor of the root's polynomial can have no other root in the bracket, nor this one twice.
  bool vanishes_at_root(Real x, const Generator& root) {
    const RootBracket& bracket = root.bracket;
    const Polynomial identity = Polynomial::of({reals_.number(0), reals_.number(1)});
    const Polynomial common = common_divisor({bracket.coefficients}, expand(x, root, identity));
    const Real half_width = reals_.power_of_two(-bracket.depth);
    return sign(common(bracket.centre - half_width)) != sign(common(bracket.centre + half_width));
  }

  Reals& reals_;
  std::uint32_t expansion_id_ = 0;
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
