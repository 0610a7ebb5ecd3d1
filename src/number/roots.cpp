#include "number/roots.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>
#include <limits>
#include <optional>

namespace abut::detail {
namespace {

constexpr std::size_t max_terms = 9;

/// The polynomial about a centre, as 2^scale times the sum of terms[i] s^i, where s runs from -1
/// to 1 across the interval. Each term is within `errors[i]` of the exact one.
struct Expansion {
  std::array<double, max_terms> terms{};
  std::array<double, max_terms> errors{};
  std::int64_t scale = 0;
  std::size_t size = 0;

  /// It covers all underflow, as the terms are below 2^450.
  static constexpr double least_error = 0x1p-500;

  /// The same about s = centre, over 2^-halvings of the width. The errors are shifted as the terms
  /// are, with enough added for the twenty roundings that a term goes through.
  [[nodiscard]] Expansion part(double centre, int halvings) const {
    Expansion next = *this;
    for (std::size_t i = 0; i < size; ++i) next.errors[i] += 0x1p-48 * std::abs(terms[i]);
    const double ratio = halvings == 1 ? 0.5 : std::ldexp(1, -halvings);
    double power = 1;
    for (std::size_t done = 0; done < size; ++done, power *= ratio) {
      for (std::size_t i = size - 1; i-- > done;) {
        next.terms[i] += centre * next.terms[i + 1];
        next.errors[i] += std::abs(centre) * next.errors[i + 1];
      }
      next.terms[done] *= power;
      next.errors[done] = 1.001 * power * next.errors[done] + least_error;
    }
    return next;
  }

  // The factors leave room for the rounding of the sums that these go into.
  [[nodiscard]] double most(std::size_t i) const {
    return 1.001 * (std::abs(terms[i]) + errors[i]);
  }
  [[nodiscard]] double least(std::size_t i) const {
    return 0.999 * (std::abs(terms[i]) - errors[i]);
  }

  [[nodiscard]] bool is_accurate() const {
    double largest = 0;
    double error = 0;
    for (std::size_t i = 0; i < size; ++i) {
      largest = std::max(largest, std::abs(terms[i]));
      error += errors[i];
    }
    return error < largest / 256;
  }

  [[nodiscard]] bool has_no_root() const {
    double rest = 0;
    for (std::size_t i = 1; i < size; ++i) rest += most(i);
    return least(0) > rest;
  }

  /// Whether the slope stays within a quarter of that at the centre.
  [[nodiscard]] bool is_steady() const {
    double change = 0;
    for (std::size_t i = 2; i < size; ++i) change += static_cast<double>(i) * most(i);
    return least(1) > 4 * change;
  }

  /// Whether term `order` is at least twice the higher ones together, for |s| up to 4.
  [[nodiscard]] bool outweighs_higher(std::size_t order) const {
    double higher = 0;
    for (std::size_t i = size - 1; i > order; --i) higher = 4 * (higher + most(i));
    return least(order) > 2 * higher;
  }

  /// A k such that term `order` is at least thrice the lower ones together, for |s| from 2^-k up.
  [[nodiscard]] int halvings_to_cluster(std::size_t order) const {
    int halvings = std::numeric_limits<int>::max();
    for (std::size_t i = 0; i < order; ++i) {
      const int lead = std::ilogb(least(order)) - std::ilogb(most(i)) - 1;
      halvings = std::min(halvings, std::max(lead, 0) / static_cast<int>(order - i) - 2);
    }
    return halvings;
  }
};

/// The expansion over [-1, 1] from the coefficients' doubles alone.
Expansion expand_in_doubles(const Polynomial& p) {
  Expansion whole = {.size = p.size()};
  for (std::size_t i = 0; i < p.size(); ++i) {
    const Node& term = *p.terms[i].node;
    if (!(std::abs(term.middle) + term.radius < 0x1p400)) return {};
    whole.terms[i] = term.middle;
    whole.errors[i] = term.radius + Expansion::least_error;
  }
  return whole;
}

/// The polynomial in t whose roots are the ratios -1 : t.
Polynomial reciprocal_of(const Polynomial& p) {
  const std::span<Real> terms = p.terms[0].owner().memory().filled(p.size(), p.terms[0]);
  for (std::size_t i = 0; i < p.size(); ++i) {
    terms[p.size() - 1 - i] = i % 2 == 0 ? p.terms[i] : -p.terms[i];
  }
  return {terms};
}

/// Finds the roots in (-1, 1] of a polynomial by halving, until each
/// interval either holds no root or has a steady slope. It leaps toward clusters of roots, which
/// small tilts make.
class Isolator {
 public:
  /// A root t is the ratio t : 1, or -1 : t if `is_reciprocal`.
  Isolator(const Polynomial& polynomial, bool is_reciprocal, RootVisitor& visitor)
      : reals_(polynomial.terms[0].owner()),
        polynomial_(polynomial),
        is_reciprocal_(is_reciprocal),
        visitor_(visitor) {}

  void run() {
    const BigFloat one = BigFloat::power_of_two(0, reals_.memory());
    search({{}, 0, expand_in_doubles(polynomial_)}, -one, one);
  }

 private:
  /// The numbers within 2^-depth of the centre.
  struct Interval {
    BigFloat centre;
    int depth;
    Expansion local;
    bool matters = false;
  };

  /// Below this depth, halving is as good as leaping.
  static constexpr int leap_depth = 5;
  /// Beyond this depth, the visitor is asked whether to go on.
  static constexpr int asking_depth = 36;
  /// Roots that are still not apart at this depth, for each limb of input, may be one repeated
  /// root.
  static constexpr int repeated_root_depth = 200;

  /// The point at s of the interval.
  BigFloat at(const Interval& interval, double s) {
    Arena& memory = reals_.memory();
    const BigFloat half_width = BigFloat::power_of_two(-interval.depth, memory);
    return add(interval.centre, multiply(BigFloat::from_double(s, memory), half_width, memory),
               memory);
  }

  Interval part(const Interval& interval, double s, int halvings) {
    return {at(interval, s), interval.depth + halvings, interval.local.part(s, halvings),
            interval.matters};
  }

  /// Reports the interval's roots that are in (low, high].
  void search(Interval interval, BigFloat low, BigFloat high) {
    if (interval.local.has_no_root()) return;
    const Reals::Scope scope(reals_);
    if (const BigFloat end = at(interval, -1); compare(end, low) > 0) low = end;
    if (const BigFloat end = at(interval, 1); compare(end, high) < 0) high = end;
    if (compare(low, high) >= 0) return;
    if (interval.depth > asking_depth && !interval.matters) interval.matters = may_matter(interval);
    if (interval.depth > asking_depth && !interval.matters) return;
    if (interval.depth > repeated_root_depth * reals_.input_limbs() && !is_square_free_) {
      drop_repeated_roots();
    }
    make_accurate(interval);
    if (interval.local.has_no_root()) return;
    if (interval.local.is_steady()) return settle(interval, low, high);
    if (const auto cluster = find_cluster(interval)) return search(*cluster, low, high);
    search(part(interval, -0.5, 1), low, high);
    search(part(interval, 0.5, 1), low, high);
  }

  bool may_matter(const Interval& interval) {
    const Reals::Scope scope(reals_);
    const double centre = interval.centre.to_double().value;
    const Real t = reals_.unknown(centre, std::ldexp(2, -asking_depth));
    return is_reciprocal_ ? visitor_.may_matter(reals_.number(-1), t)
                          : visitor_.may_matter(t, reals_.number(1));
  }

  void drop_repeated_roots() {
    is_square_free_ = true;
    const Reals::Scope scope(reals_);
    const Polynomial simple = square_free(polynomial_);
    if (simple.size() == polynomial_.size()) return;
    polynomial_ = simple;
    reals_.keep();
  }

  void make_accurate(Interval& interval) {
    const auto will_do = [&] {
      return interval.local.size == polynomial_.size() && interval.local.is_accurate();
    };
    if (will_do()) return;
    const Reals::Scope scope(reals_);
    const std::size_t size = polynomial_.size();
    const Real centre = reals_.number(interval.centre);
    std::array<Real, max_terms> taylor;
    std::ranges::copy(polynomial_.terms, taylor.begin());
    for (std::size_t done = 0; done + 1 < size; ++done) {
      for (std::size_t i = size - 1; i-- > done;) taylor[i] = taylor[i] + centre * taylor[i + 1];
    }
    for (int limbs = 4; !will_do(); limbs *= 2) {
      interval.local = from_balls({taylor.data(), size}, interval.depth, limbs);
    }
  }

  Expansion from_balls(std::span<const Real> taylor, int depth, int limbs) {
    constexpr std::int64_t range = 500;
    Expansion local = {.scale = BigFloat::log_of_zero, .size = taylor.size()};
    std::array<Ball, max_terms> balls;
    for (std::size_t i = 0; i < taylor.size(); ++i) {
      balls[i] = reals_.approximate(taylor[i], limbs);
      balls[i].middle = balls[i].middle.copy(reals_.memory());
      local.scale = std::max(local.scale, balls[i].bound() - static_cast<std::int64_t>(i) * depth);
    }
    for (std::size_t i = 0; i < taylor.size(); ++i) {
      const std::int64_t shift = -static_cast<std::int64_t>(i) * depth - local.scale;
      if (balls[i].error == Ball::unbounded) return {};
      const BigFloat factor = BigFloat::power_of_two(shift, reals_.memory());
      local.terms[i] = multiply(balls[i].middle, factor, reals_.memory()).to_double().value;
      local.errors[i] = std::ldexp(1, static_cast<int>(std::max(balls[i].error + shift, -range)));
    }
    return local;
  }

  // Near k roots that are far from the others, one step of Newton's method on derivative k - 1
  // lands among them. Term k then outweighs all others, except very near that point.
  std::optional<Interval> find_cluster(const Interval& interval) {
    const Expansion& local = interval.local;
    if (interval.depth < leap_depth) return std::nullopt;
    std::size_t order = 2;
    while (order < polynomial_.size() && !local.outweighs_higher(order)) ++order;
    if (order == polynomial_.size()) return std::nullopt;
    const double step = -local.terms[order - 1] / (static_cast<double>(order) * local.terms[order]);
    if (std::abs(step) > 3) return std::nullopt;

    // A short centre keeps the numbers small.
    const double grid = std::ldexp(1, std::min(interval.depth + 8, 48));
    Interval there = part(interval, std::floor(step * grid + 0.5) / grid, 0);
    make_accurate(there);
    if (!there.local.outweighs_higher(order)) return std::nullopt;
    const int halvings = there.local.halvings_to_cluster(order);
    if (halvings < 2) return std::nullopt;
    return part(there, 0, halvings);
  }

  void settle(const Interval& interval, const BigFloat& low, const BigFloat& high) {
    const Expansion& local = interval.local;
    const int at_high = sign_at(reals_.number(high));
    if (at_high == 0) return report(reals_.number(high));
    if (sign_at(reals_.number(low)) != -at_high) return;
    const std::int64_t least_slope =
        local.scale + interval.depth + std::ilogb(0.75 * local.least(1));
    const RootBracket bracket = {polynomial_.terms, reals_.number(interval.centre), interval.depth,
                                 least_slope};
    const bool is_at_centre = local.least(0) <= 0 && sign_at(bracket.centre) == 0;
    report(is_at_centre ? bracket.centre : root_in(bracket));
  }

  int sign_at(Real x) {
    const Reals::Scope scope(reals_);
    return sign(polynomial_(x));
  }

  /// The root, with as narrow an interval of doubles as Newton's method in doubles can prove.
  Real root_in(const RootBracket& bracket) {
    constexpr int newton_steps = 6;
    const Node& centre = *bracket.centre.node;
    const double half_width = std::ldexp(1, -bracket.depth);
    double x = centre.middle;
    for (int step = 0; step < newton_steps; ++step) {
      double value = 0;
      double slope = 0;
      for (std::size_t i = polynomial_.size(); i-- > 0;) {
        slope = slope * x + value;
        value = value * x + polynomial_.terms[i].node->middle;
      }
      x -= value / slope;
    }
    if (std::abs(x - centre.middle) + centre.radius < 0.999 * half_width) {
      const Node& value = *polynomial_(reals_.number(x)).node;
      const double error =
          std::ldexp(std::abs(value.middle) + value.radius, -static_cast<int>(bracket.least_slope));
      if (error < half_width) return reals_.polynomial_root(bracket, x, error);
    }
    return reals_.polynomial_root(bracket, centre.middle, centre.radius + half_width);
  }

  void report(Real t) {
    if (is_reciprocal_) return visitor_.visit(reals_.number(-1), t);
    visitor_.visit(t, reals_.number(1));
  }

  Reals& reals_;
  Polynomial polynomial_;
  bool is_reciprocal_;
  bool is_square_free_ = false;
  RootVisitor& visitor_;
};

}  // namespace

bool visit_roots(const Polynomial& form, RootVisitor& visitor) {
  assert(form.size() <= max_terms);
  Polynomial p = trimmed(form);
  if (p.terms.empty()) return false;
  Reals& reals = p.terms[0].owner();
  const Reals::Scope scope(reals);
  const Real zero = reals.number(0);
  if (p.size() < form.size()) visitor.visit(reals.number(1), zero);
  if (sign(p.terms[0]) == 0) visitor.visit(zero, reals.number(1));
  while (sign(p.terms[0]) == 0) p.terms = p.terms.subspan(1);

  if (p.size() == 2) visitor.visit(-p.terms[0], p.terms[1]);
  if (p.size() <= 2) return true;
  Isolator(p, false, visitor).run();
  Isolator(reciprocal_of(p), true, visitor).run();
  return true;
}

}  // namespace abut::detail
