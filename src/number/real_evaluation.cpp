// The values of Reals as balls of any precision, kept for as long as there is room.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <utility>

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

bool is_precise_to(const Evaluation* known, int limbs) {
  return known != nullptr && (known->limbs >= limbs || known->ball.is_exact());
}

std::size_t bytes_with(const Ball& ball) {
  return sizeof(Evaluation) + ball.middle.size() * sizeof(BigFloat::Limb);
}

BigFloat moved_to(BigFloat::Limb* place, const BigFloat& x) {
  if (x.sign() != 0) std::memmove(place, x.limbs, x.size() * sizeof(BigFloat::Limb));
  return {place, x.signed_size, x.exponent};
}

/// The place may overlap the ball's limbs, if it begins before their own Evaluation.
void store(std::byte* place, Node& node, const Ball& ball, int limbs) {
  auto* const digits = static_cast<BigFloat::Limb*>(static_cast<void*>(place + sizeof(Evaluation)));
  node.evaluation =
      new (place) Evaluation{{moved_to(digits, ball.middle), ball.error}, &node, limbs};
}

}  // namespace

void Reals::make_room(std::size_t bytes) {
  if (evaluations_.used() + bytes <= std::max(evaluation_limit_, evaluation_memory_.size())) return;
  evaluations_.clear();
  ++epoch_;
}

const BigFloat* Reals::known_fraction(const Node& node) const {
  if (node.kind == Kind::constant) return node.constant;
  const Evaluation* const known = evaluation_of(node);
  return known != nullptr && known->ball.is_exact() ? &known->ball.middle : nullptr;
}

Ball Reals::approximate(Real x, int limbs) {
  make_room(0);
  Question question = {*x.node, limbs, evaluation_limit_};
  evaluate(*x.node, question);
  return x.node->evaluation->ball;
}

Ball Reals::approximate_relatively(Real x, int bits) {
  for (int limbs = 4;; limbs *= 2) {
    const Ball ball = approximate(x, limbs);
    if (ball.good_bits() >= bits) return ball;
  }
}

void Reals::evaluate(Node& node, Question& question) {
  const int limbs = question.limbs;
  if (is_precise_to(evaluation_of(node), limbs)) return;
  for_each_operand(node, [&](Node& operand) { evaluate(operand, question); });
  if (evaluations_.used() > question.limit) [[unlikely]] {
    thin_out(question);
  }
  const Arena::Mark mark = scratch_.mark();
  const Ball ball = compute_ball(node, limbs);
  store(evaluations_.allocate<std::byte>(bytes_with(ball)), node, ball, limbs);
  node.epoch = epoch_;
  if (!node.is_double()) sharpen(node, ball);
  scratch_.release(mark);
}

// Keeps what the rest of the question will read, so nothing is worked out twice for it. Roots and
// their coefficients are dear, and are kept for later questions too.
void Reals::thin_out(Question& question) {
  if (evaluations_.used() <= evaluation_memory_.size()) {
    ++epoch_;
    want(question.node, question.limbs);
    for (const Generator* root = newest_; root != nullptr; root = root->previous) {
      if (root->bracket.coefficients.empty()) continue;
      want(*root->value.node, 0);
      for (const Real term : root->bracket.coefficients) want(*term.node, 0);
    }
    std::byte* from = evaluation_memory_.data();
    const std::byte* const end = from + evaluations_.used();
    evaluations_.clear();
    while (from != end) {
      const Evaluation old = *std::launder(static_cast<Evaluation*>(static_cast<void*>(from)));
      const std::size_t bytes = bytes_with(old.ball);
      if (old.is_wanted)
        store(evaluations_.allocate<std::byte>(bytes), *old.node, old.ball, old.limbs);
      from += bytes;
    }
  }
  // If that did not help, the heap must.
  if (evaluations_.used() > question.limit / 8 * 7) {
    question.limit = std::numeric_limits<std::size_t>::max();
  }
}

// Carries over, from the epoch before, the evaluations that the node needs to have so many limbs.
// With none, only its own.
void Reals::want(Node& node, int limbs) {
  if (node.epoch == epoch_) return;
  Evaluation* const known =
      std::exchange(node.epoch, epoch_) == epoch_ - 1 ? node.evaluation : nullptr;
  const bool is_done = is_precise_to(known, limbs);
  const bool helps = is_done || (known != nullptr && node.kind == Kind::polynomial_root);
  node.evaluation = helps ? known : nullptr;
  if (helps) known->is_wanted = true;
  if (!is_done && limbs > 0) for_each_operand(node, [&](Node& operand) { want(operand, limbs); });
}

Ball Reals::compute_ball(const Node& node, int limbs) {
  if (node.is_double()) return {BigFloat::from_double(node.middle, scratch_)};
  if (node.kind == Kind::constant) return {*node.constant};
  if (node.kind == Kind::ring_root) return sqrt({squares_[node.ring_entry]}, limbs, scratch_);
  if (node.kind == Kind::polynomial_root) return refine_root(node, limbs);
  if (node.kind == Kind::radical) {
    return sqrt(node.generator->radicand.node->evaluation->ball, limbs, scratch_);
  }
  const Ball& left = node.left->evaluation->ball;
  if (node.kind == Kind::exact_quotient) {
    return divide(left, node.division->divisor->evaluation->ball, limbs, scratch_);
  }
  const Ball& right = node.right->evaluation->ball;
  if (node.kind == Kind::product) return multiply(left, right, limbs, scratch_);
  if (node.kind == Kind::quotient) return divide(left, right, limbs, scratch_);
  return add(left, node.kind == Kind::sum ? right : -right, limbs, scratch_);
}

// Any x in the bracket is within |p(x)| / (least slope) of the root, however it was found.
Ball Reals::refine_root(const Node& node, int limbs) {
  const RootBracket& bracket = node.generator->bracket;
  const BigFloat centre = bracket.centre.node->evaluation->ball.middle;
  const BigFloat half_width = BigFloat::power_of_two(-bracket.depth, scratch_);
  const BigFloat low = add(centre, -half_width, scratch_);
  const BigFloat high = add(centre, half_width, scratch_);

  BigFloat x = centre;
  if (bracket.depth <= shallow_depth) x = BigFloat::from_double(node.middle, scratch_);
  if (const Evaluation* const known = evaluation_of(node)) x = known->ball.middle;
  // A sum of balls has at most one limb more than was asked for.
  const std::size_t room = limbs + 1;
  auto* const places = scratch_.allocate<BigFloat::Limb>(3 * room);
  const Arena::Mark mark = scratch_.mark();
  const auto sum_in = [&](std::size_t place, const Ball& a, const Ball& b) {
    const Ball sum = add(a, b, limbs, scratch_);
    const BigFloat middle = moved_to(places + place * room, sum.middle);
    scratch_.release(mark);
    return Ball{middle, sum.error};
  };
  for (int step = 0;; ++step) {
    if (compare(x, low) < 0) x = low;
    if (compare(x, high) > 0) x = high;
    Ball value;
    Ball slope;
    for (std::size_t i = bracket.coefficients.size(); i-- > 0;) {
      const Ball& coefficient = bracket.coefficients[i].node->evaluation->ball;
      slope = sum_in(0, multiply(slope, {x}, limbs, scratch_), value);
      value = sum_in(1, multiply(value, {x}, limbs, scratch_), coefficient);
    }
    if (value.is_exact() && value.middle.sign() == 0) return {x};
    const std::int64_t error = value.bound() - bracket.least_slope;
    const bool is_precise = error < x.magnitude() - BigFloat::limb_bits * (limbs - 2);
    if (is_precise || value.good_bits() < 4 || slope.good_bits() < 4 || step == max_newton_steps) {
      return error < -bracket.depth ? Ball{x, error} : Ball{centre, -bracket.depth};
    }
    x = sum_in(2, {x}, -divide(value, slope, limbs, scratch_)).middle;
  }
}

}  // namespace abut::detail
