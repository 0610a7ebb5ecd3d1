#include "number/ball.hpp"

namespace abut::detail {
namespace {

/// The logarithm of a bound on 2^a + 2^b. It keeps the two special errors as they are.
std::int64_t combined(std::int64_t a, std::int64_t b) {
  const auto [least, most] = std::minmax(a, b);
  if (most < Ball::no_error / 2) return Ball::no_error;
  if (most > Ball::unbounded / 2) return Ball::unbounded;
  return least < Ball::no_error / 2 ? most : most + 1;
}

std::int64_t log_of_limb(int exponent) { return std::int64_t{exponent} * BigFloat::limb_bits; }

Ball cut_below(const Ball& a, int lowest) {
  if (a.middle.sign() == 0 || a.middle.exponent >= lowest) return a;
  return {a.middle.cut_below(lowest), combined(a.error, log_of_limb(lowest))};
}

Ball shortened(const Ball& a, int limbs) { return cut_below(a, a.middle.top() - limbs); }

}  // namespace

Ball add(const Ball& a, const Ball& b, int limbs, Arena& arena) {
  const int lowest = (a.middle.magnitude() > b.middle.magnitude() ? a : b).middle.top() - limbs;
  const Ball x = cut_below(a, lowest);
  const Ball y = cut_below(b, lowest);
  return {add(x.middle, y.middle, arena), combined(x.error, y.error)};
}

Ball multiply(const Ball& a, const Ball& b, int limbs, Arena& arena) {
  const Ball x = shortened(a, limbs);
  const Ball y = shortened(b, limbs);
  const std::int64_t error = combined(x.middle.magnitude() + y.error, y.bound() + x.error);
  return shortened({multiply(x.middle, y.middle, arena), error}, limbs);
}

Ball divide(const Ball& a, const Ball& b, int limbs, Arena& arena) {
  const Ball y = shortened(b, limbs);
  if (y.good_bits() < 2) return {{}, Ball::unbounded};
  const int lowest = a.middle.top() - y.middle.top() - limbs;
  const std::int64_t least_divisor = y.middle.magnitude() - 2;
  const std::int64_t quotient_bound = a.middle.magnitude() - y.middle.magnitude() + 1;
  const std::int64_t spread = combined(a.error, quotient_bound + y.error) - least_divisor;
  const std::int64_t dropped = a.middle.sign() == 0 ? Ball::no_error : log_of_limb(lowest);
  return {divide(a.middle, y.middle, lowest, arena), combined(spread, dropped)};
}

Ball sqrt(const Ball& a, int limbs, Arena& arena) {
  if (a.middle.sign() <= 0 || !a.has_one_sign()) {
    const bool is_special = a.is_exact() || a.error == Ball::unbounded;
    return {{}, is_special ? a.error : a.bound() / 2 + 1};
  }
  BigFloat root = approximate_sqrt(a.middle, limbs, arena);
  root = root.cut_below(root.top() - limbs);
  // |sqrt(x) - root| = |x - root²| / (sqrt(x) + root)
  const BigFloat residual = add(a.middle, -multiply(root, root, arena), arena);
  const std::int64_t spread = combined(residual.magnitude(), a.error) - (root.magnitude() - 1);
  return {root, combined(spread, Ball::no_error)};
}

}  // namespace abut::detail
