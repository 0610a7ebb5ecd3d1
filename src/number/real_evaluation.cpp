// The values of Reals in big numbers: as balls of any precision, and exactly for those in the ring.

#include <algorithm>
#include <bit>
#include <cmath>

#include "number/real.hpp"

namespace abut::detail {
namespace {

using Kind = Node::Kind;

/// Newton's method gains half a bit a step at worst, and soon doubles the bits at each.
constexpr int max_newton_steps = 60;
/// Down to this depth, a bracket's ends are doubles.
constexpr int shallow_depth = 40;

/// Narrows the node's interval of doubles to the ball, so that later arithmetic starts from it.
void sharpen(Node& node, const Ball& ball) {
  if (ball.error > 1000) return;
  const auto [middle, is_exact] = ball.middle.to_double();
  if (is_exact && ball.is_exact()) {
    node.middle = middle;
    node.radius = 0;
    node.radical = node.root = 0;
    return;
  }
  const auto field = static_cast<std::uint64_t>(std::max<std::int64_t>(ball.error, -1000) + 1023);
  const double radius =
      (std::bit_cast<double>(field << 52) + std::abs(middle) * 0x1p-52) * (1 + 0x1p-49);
  if (!(node.radius <= radius)) {
    node.middle = middle;
    node.radius = radius;
  }
}

}  // namespace

void Reals::make_room() {
  if (evaluations_.used() <= evaluation_limit) return;
  evaluations_.clear();
  ++epoch_;
}

Evaluation& Reals::evaluation_of(Node& node) {
  if (node.epoch != epoch_) {
    node.epoch = epoch_;
    node.evaluation = new (evaluations_.allocate<Evaluation>(1)) Evaluation;
  }
  return *node.evaluation;
}

Ball Reals::approximate(Real x, int limbs) {
  make_room();
  return ball_of(*x.node, limbs);
}

Ball Reals::approximate_relatively(Real x, int bits) {
  for (int limbs = 4;; limbs *= 2) {
    const Ball ball = approximate(x, limbs);
    if (ball.good_bits() >= bits) return ball;
  }
}

const Ball& Reals::ball_of(Node& node, int limbs) {
  Evaluation& known = evaluation_of(node);
  if (known.limbs >= limbs || (known.limbs > 0 && known.ball.is_exact())) return known.ball;
  const Arena::Mark mark = scratch_.mark();
  const Ball ball = compute_ball(node, limbs);
  known.ball = {ball.middle.copy(evaluations_), ball.error};
  known.limbs = limbs;
  scratch_.release(mark);
  if (!node.is_double()) sharpen(node, known.ball);
  return known.ball;
}

Ball Reals::compute_ball(Node& node, int limbs) {
  if (node.is_double()) return {BigFloat::from_double(node.middle, scratch_)};
  if (node.kind == Kind::constant) return {*node.constant};
  if (node.kind == Kind::ring_root) return sqrt({ring_.square(node.ring_entry)}, limbs, scratch_);
  if (node.kind == Kind::polynomial_root) return refine_root(node, limbs);
  if (node.kind == Kind::radical) {
    return sqrt(ball_of(*node.generator->radicand.node, limbs), limbs, scratch_);
  }
  const Ball left = ball_of(*node.left, limbs);
  const Ball right = ball_of(*node.right, limbs);
  if (node.kind == Kind::product) return multiply(left, right, limbs, scratch_);
  if (node.kind == Kind::quotient) return divide(left, right, limbs, scratch_);
  return add(left, node.kind == Kind::sum ? right : -right, limbs, scratch_);
}

// Any x in the bracket is within |p(x)| / (least slope) of the root, however it was found.
Ball Reals::refine_root(Node& node, int limbs) {
  const RootBracket& bracket = node.generator->bracket;
  const BigFloat centre = ball_of(*bracket.centre.node, limbs).middle;
  const BigFloat half_width = BigFloat::power_of_two(-bracket.depth, scratch_);
  const BigFloat low = add(centre, -half_width, scratch_);
  const BigFloat high = add(centre, half_width, scratch_);

  BigFloat x = centre;
  if (bracket.depth <= shallow_depth) x = BigFloat::from_double(node.middle, scratch_);
  if (node.evaluation->limbs > 0) x = node.evaluation->ball.middle;
  const Arena::Mark mark = scratch_.mark();
  for (int step = 0;; ++step) {
    if (compare(x, low) < 0) x = low;
    if (compare(x, high) > 0) x = high;
    scratch_.release(mark);
    Ball value;
    Ball slope;
    for (std::size_t i = bracket.coefficients.size(); i-- > 0;) {
      const Ball coefficient = ball_of(*bracket.coefficients[i].node, limbs);
      slope = add(multiply(slope, {x}, limbs, scratch_), value, limbs, scratch_);
      value = add(multiply(value, {x}, limbs, scratch_), coefficient, limbs, scratch_);
    }
    if (value.is_exact() && value.middle.sign() == 0) return {x};
    const std::int64_t error = value.bound() - bracket.least_slope;
    const bool is_precise = error < x.magnitude() - BigFloat::limb_bits * (limbs - 2);
    if (is_precise || value.good_bits() < 4 || slope.good_bits() < 4 || step == max_newton_steps) {
      return error < -bracket.depth ? Ball{x, error} : Ball{centre, -bracket.depth};
    }
    x = add({x}, -divide(value, slope, limbs, scratch_), limbs, scratch_).middle.copy(evaluations_);
  }
}

Surd Reals::surd_of(Node& node) {
  Evaluation& known = evaluation_of(node);
  if (known.exact.empty()) known.exact = compute_surd(node);
  return known.exact;
}

Surd Reals::compute_surd(Node& node) {
  const Evaluation& known = *node.evaluation;
  if (known.limbs > 0 && known.ball.is_exact()) return {&known.ball.middle, 1};
  if (node.is_double()) {
    return evaluations_.filled(1, BigFloat::from_double(node.middle, evaluations_));
  }
  if (node.kind == Kind::constant) return {node.constant, 1};
  if (node.kind == Kind::ring_root) {
    const std::span<BigFloat> entries = evaluations_.filled(2 * node.ring_entry, BigFloat{});
    entries[node.ring_entry] = ring_.square(0);
    return entries;
  }
  const Surd left = surd_of(*node.left);
  const Surd right = surd_of(*node.right);
  if (node.kind == Kind::product) return ring_.multiply(left, right, evaluations_, scratch_);
  if (node.kind == Kind::quotient) return ring_.divide_exactly(left, right, evaluations_, scratch_);
  return SurdRing::add(left, node.kind == Kind::sum ? 1 : -1, right, evaluations_);
}

}  // namespace abut::detail
