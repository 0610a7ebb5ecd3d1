#include "number/real.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "number/residues.hpp"
#include "number/roots.hpp"
#include "number/rounding.hpp"
#include "support/random.hpp"

namespace abut::detail {
namespace {

class RealNumbers : public testing::Test {
 protected:
  Real n(double value) { return reals.number(value); }
  Polynomial root_at(Real x) { return Polynomial::of({-x, n(1)}); }

  /// Ascending.
  static std::vector<double> roots_of(const Polynomial& p) {
    std::vector<double> roots;
    for_each_root(p, [&](Real x, Real y) {
      roots.push_back(sign(y) == 0 ? HUGE_VAL : nearest_double({sign(y) * x, abs(y)}));
    });
    std::sort(roots.begin(), roots.end());
    return roots;
  }

  /// Small, so that evaluations are dropped and made again.
  alignas(8) std::array<std::byte, 1 << 14> memory{};
  Reals reals{memory};
};

TEST_F(RealNumbers, RadicalsCancelExactly) {
  const Real nested = sqrt(n(5) + 2.0 * sqrt(n(6)));
  const Real zero = sqrt(n(2)) + sqrt(n(3)) - nested;
  EXPECT_EQ(sign(zero + reals.power_of_two(-5000)), 1);
  EXPECT_EQ(sign(zero - reals.power_of_two(-5000)), -1);
  EXPECT_EQ(sign(zero), 0);
}

TEST_F(RealNumbers, TheRingTakesInOnlyIndependentRoots) {
  const Real two = reals.adjoin_sqrt(n(2)).root;
  const Real three = reals.adjoin_sqrt(n(3)).root;
  const auto [root, factor] = reals.adjoin_sqrt(n(24));
  EXPECT_EQ(sign(root - 2.0 * factor * two * three), 0);
  EXPECT_EQ(sign(exact_quotient(n(1), three + two, {0, 2}) - (three - two)), 0);
}

// The number is a multiple of each of the first forty moduli, so fewer would take it for zero.
TEST_F(RealNumbers, ResiduesTellEveryNumberFromZero) {
  const Real root = reals.adjoin_sqrt(n(2)).root;
  Real multiple = root;
  for (int i = 1; i <= 40; ++i)
    multiple = multiple * reals.integer((Int128{1} << 62) + 1 - (Int128{i} << 32));
  EXPECT_FALSE(vanishes_in_ring(multiple));
  EXPECT_FALSE(vanishes_in_ring(reals.power_of_two(-3000) * multiple));
  EXPECT_TRUE(vanishes_in_ring((multiple + n(0.1)) * (multiple - n(0.1)) - square(multiple) +
                               square(n(0.1))));
}

TEST_F(RealNumbers, ACommonDivisorSurvivesLongCoefficients) {
  test::Random random(6);
  const Real two = reals.adjoin_sqrt(n(2)).root;
  const Real three = reals.adjoin_sqrt(n(3)).root;
  const auto any = [&] {
    return n(random.uniform(-1, 1)) + random.uniform(-1, 1) * two +
           random.uniform(-1e-30, 1e-30) * three;
  };
  const Real shared = any();
  const Polynomial p = root_at(shared) * Polynomial::of({any(), any(), any(), any()});
  const Polynomial q = Polynomial::of({any(), any(), any()});
  EXPECT_EQ(common_divisor(p, root_at(shared + reals.power_of_two(-4000)) * q).size(), 1);
  const Polynomial common = common_divisor(p, root_at(shared) * q);
  ASSERT_EQ(common.size(), 2);
  EXPECT_EQ(sign(common(shared)), 0);
}

TEST_F(RealNumbers, DoublesNeitherOverflowNorUnderflow) {
  EXPECT_EQ(sign(square(n(1e300)) * square(n(1e-300)) - n(2)), -1);
  EXPECT_EQ(sign(square(n(5e-324))), 1);
  EXPECT_EQ(sign(square(n(1e300)) + n(5e-324) - square(n(1e300))), 1);
}

TEST_F(RealNumbers, RootsAreFoundOnceEach) {
  const Polynomial thirds = Polynomial::of({n(-1), n(0), n(9)});
  const Polynomial p = square(thirds) * root_at(n(0)) * root_at(n(1)) * root_at(n(-1)) *
                       Polynomial::of({n(1), n(0)});
  EXPECT_EQ(roots_of(p), (std::vector<double>{-1, -1.0 / 3, 0, 1.0 / 3, 1, HUGE_VAL}));
  EXPECT_FALSE(for_each_root(Polynomial::of({n(0), n(0)}), [](Real, Real) {}));
}

TEST_F(RealNumbers, ClustersAreToldApart) {
  test::Random random(3);
  for (int trial = 0; trial < 100; ++trial) {
    std::vector<double> expected;
    Polynomial p = Polynomial::of({n(1)});
    while (p.size() < 8) {
      const double centre = std::ldexp(random.uniform(-3, 3), random.integer(-1, 1) * 40);
      const Real step = n(centre) * reals.power_of_two(-random.integer(60, 300));
      const bool is_real = random.integer(0, 1) == 0;
      p = p * (square(root_at(n(centre))) + Polynomial::of({(is_real ? -1 : 1) * square(step)}));
      if (is_real) expected.insert(expected.end(), 2, centre);
    }
    std::sort(expected.begin(), expected.end());
    ASSERT_EQ(roots_of(p), expected);
  }
}

TEST_F(RealNumbers, ARootKnowsWhichFactorItIsOf) {
  const Polynomial cubic = Polynomial::of({n(-1), n(-1), n(0), n(5)});
  int zeros = 0;
  int visits = 0;
  for_each_root(cubic * Polynomial::of({n(-1), n(0), n(3)}), [&](Real x, Real /*one*/) {
    ++visits;
    if (sign(cubic(x)) != 0) return;
    ++zeros;
    EXPECT_EQ(sign(cubic(x) + reals.power_of_two(-3000)), 1);
    EXPECT_EQ(sign(sqrt(5.0 * x) * x - sqrt(x + n(1))), 0);
  });
  EXPECT_EQ(visits, 3);
  EXPECT_EQ(zeros, 1);
}

TEST_F(RealNumbers, TiesRoundToEven) {
  const Real root = sqrt(n(7));
  const Real nudge = reals.power_of_two(-2000);
  EXPECT_TRUE(nearest_integer({2.5 * root, root}) == 2);
  EXPECT_TRUE(nearest_integer({-3.5 * root, root}) == -4);
  EXPECT_TRUE(nearest_integer({2.5 * root + nudge, root}) == 3);
  const Real halfway = (n(1) + n(0x1p-53)) * root;
  EXPECT_EQ(nearest_double({halfway, root}), 1);
  EXPECT_EQ(nearest_double({halfway + nudge, root}), 1 + 0x1p-52);
  EXPECT_EQ(nearest_double({1.5 * n(5e-324) * root, root}), 1e-323);
}

}  // namespace
}  // namespace abut::detail
