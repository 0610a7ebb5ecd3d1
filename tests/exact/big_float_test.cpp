#include "number/big_float.hpp"

#include <gmpxx.h>
#include <gtest/gtest.h>

#include <array>
#include <cmath>

#include "number/ball.hpp"
#include "support/random.hpp"

namespace abut::detail {
namespace {

mpq_class scaled(const mpq_class& x, std::int64_t power) {
  return power >= 0 ? mpq_class(x << power) : mpq_class(x >> -power);
}

mpq_class rational(const BigFloat& x) {
  mpz_class whole;
  mpz_import(whole.get_mpz_t(), x.size(), -1, sizeof(BigFloat::Limb), 0, 0, x.limbs);
  return scaled(mpq_class(whole * x.sign()), 64 * x.exponent);
}

mpq_class radius(const Ball& ball) { return ball.is_exact() ? 0 : scaled(1, ball.error); }

bool holds(const Ball& ball, const mpq_class& x) {
  return ball.error == Ball::unbounded || abs(rational(ball.middle) - x) <= radius(ball);
}

class BigFloats : public testing::Test {
 protected:
  /// Not zero, with limbs that make long carries and bad guesses in division.
  BigFloat any() {
    const int size = random.integer(1, 7);
    auto* const limbs = arena.allocate<BigFloat::Limb>(size);
    for (int i = 0; i < size; ++i) {
      const std::array<BigFloat::Limb, 5> choices = {0, 1, ~0UL, 1UL << 63, random.bits()};
      limbs[i] = choices.at(random.integer(i == 0 || i == size - 1 ? 1 : 0, 4));
    }
    return {limbs, random.integer(0, 1) == 0 ? size : -size, random.integer(-5, 3)};
  }

  /// A ball, and one of the numbers in it.
  std::pair<Ball, mpq_class> any_ball() {
    Ball ball = {any()};
    if (random.integer(0, 2) > 0) ball.error = ball.middle.magnitude() - random.integer(-2, 200);
    return {ball, rational(ball.middle) + random.integer(-1, 1) * radius(ball)};
  }

  test::Random random{1};
  /// Small, so that the heap is used too.
  alignas(8) std::array<std::byte, 256> memory{};
  Arena arena{memory};
};

TEST_F(BigFloats, AgreeWithGmp) {
  for (int i = 0; i < 5000; ++i, arena.clear()) {
    const BigFloat a = any();
    const BigFloat b = any();
    const mpq_class x = rational(a);
    const mpq_class y = rational(b);
    ASSERT_EQ(rational(add(a, b, arena)), x + y);
    ASSERT_EQ(compare(a, b), sgn(x - y));
    const BigFloat product = multiply(a, b, arena);
    ASSERT_EQ(rational(product), x * y);
    ASSERT_EQ(rational(divide(product, b, a.exponent, arena)), x);

    const int lowest = random.integer(-12, 2);
    const mpz_class digits(scaled(x / y, -64 * lowest));
    ASSERT_EQ(rational(divide(a, b, lowest, arena)), scaled(mpq_class(digits), 64 * lowest));
    ASSERT_EQ(a.to_double().value, x.get_d());
    ASSERT_EQ(a.to_double().is_exact, x == x.get_d());
  }
}

TEST_F(BigFloats, KnowSquares) {
  for (int i = 0; i < 1000; ++i, arena.clear()) {
    const BigFloat a = any();
    const BigFloat square = multiply(a, a, arena);
    ASSERT_EQ(rational(exact_sqrt(square, arena).value_or(BigFloat{})), abs(rational(a)));
    ASSERT_FALSE(exact_sqrt(multiply(square, BigFloat::from_integer(17, arena), arena), arena));
  }
}

TEST_F(BigFloats, KeepEveryDouble) {
  for (const double x : {0.0, 5e-324, -2.2e-308, 0x1p-1022, 0.1, -3.0, 1.7e308}) {
    const auto [value, is_exact] = BigFloat::from_double(x, arena).to_double();
    EXPECT_EQ(value, x);
    EXPECT_TRUE(is_exact);
  }
}

TEST_F(BigFloats, BallsHoldEveryResult) {
  for (int i = 0; i < 5000; ++i, arena.clear()) {
    const auto [a, x] = any_ball();
    const auto [b, y] = any_ball();
    const int limbs = random.integer(2, 6);
    ASSERT_TRUE(holds(add(a, b, limbs, arena), x + y));
    ASSERT_TRUE(holds(multiply(a, b, limbs, arena), x * y));
    ASSERT_TRUE(y == 0 || holds(divide(a, b, limbs, arena), x / y));
    ASSERT_TRUE(holds(sqrt(multiply(a, a, limbs, arena), limbs, arena), abs(x)));
  }
}

}  // namespace
}  // namespace abut::detail
