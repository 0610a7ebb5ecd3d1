#include <gtest/gtest.h>

#include <cmath>
#include <limits>

#include "abut/predicates.hpp"
#include "number/dyadic.hpp"
#include "support/checks.hpp"
#include "support/random.hpp"
#include "support/rational.hpp"

namespace abut::test {
namespace {

using namespace detail;

int rational_orientation(const RationalVec& a, const RationalVec& b, const RationalVec& c,
                         const RationalVec& d) {
  return sgn((b - a).cross(c - a).dot(d - a));
}

void expect_exact(const Vec3& a, const Vec3& b, const Vec3& c, const Vec3& d) {
  ASSERT_EQ(orient3d(a, b, c, d), rational_orientation(a, b, c, d)) << a << b << c << d;
  ASSERT_EQ(orient2d({a.x, a.y}, {b.x, b.y}, {d.x, d.y}),
            sgn((RationalVec(b) - a).cross(RationalVec(d) - a).z))
      << a << b << d;
}

TEST(Orientation, SignsAreRightHanded) {
  EXPECT_EQ(orient2d({0, 0}, {1, 0}, {0, 1}), 1);
  EXPECT_EQ(orient2d({0, 0}, {0, 1}, {1, 0}), -1);
  EXPECT_EQ(orient3d({0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 5e-324}), 1);
  EXPECT_EQ(orient3d({0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {7, 7, 0}), 0);
}

TEST(Orientation, NearlyFlatPointsAtEveryScale) {
  Random random(1);
  for (int i = 0; i < 8000; ++i) {
    const double scale = std::ldexp(1.0, i % 2 == 0 ? 0 : random.integer(-1074, 1020));
    const Vec3 a = random.point(scale);
    const Vec3 b = random.point(scale);
    const Vec3 c = random.point(scale);
    const double aside = i % 3 == 0 ? 0 : random.uniform(0, 1);
    expect_exact(a, b, c, a + random.uniform(0, 1) * (b - a) + aside * (c - a));
  }
}

TEST(Orientation, MixedMagnitudesFromSubnormalToLargest) {
  constexpr double most = std::numeric_limits<double>::max();
  const std::array sizes = {0.0, 5e-324, 1e-310, 1e-200, 1e-160,   1.0,
                            3.0, 1e103,  1e154,  1e200,  most / 2, most};
  Random random(2);
  const auto number = [&] {
    return sizes[random.bits() % sizes.size()] * (random.integer(0, 1) * 2 - 1);
  };
  const auto point = [&] { return Vec3{number(), number(), number()}; };
  for (int i = 0; i < 8000; ++i) {
    const std::array p = {point(), point(), point(), point()};
    expect_exact(p[0], p[1], p[2], p[3]);
  }
}

TEST(Orientation, RefusesWhatIsNotFinite) {
  EXPECT_EQ(refused_field([] { return orient2d({NAN, 0}, {}, {}); }), "points");
  EXPECT_EQ(refused_field([] { return orient3d({}, {}, {}, {0, 0, INFINITY}); }), "points");
}

TEST(Dyadic, QuotientsRoundAsTheHardwareDoes) {
  Random random(3);
  for (int i = 0; i < 8000; ++i) {
    const double top =
        std::ldexp(random.uniform(-1, 1), i % 2 == 0 ? 0 : random.integer(-1074, -1000));
    const double bottom = i % 3 == 0 ? 2 * random.integer(1, 4) : random.uniform(-100, 100);
    ASSERT_EQ(rounded_quotient(Dyadic(top), Dyadic(bottom)), top / bottom)
        << top << " / " << bottom;
  }
}

}  // namespace
}  // namespace abut::test
