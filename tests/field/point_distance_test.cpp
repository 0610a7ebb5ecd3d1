#include "primitive/point_distance.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "math/bounds.hpp"
#include "support/checks.hpp"
#include "support/random.hpp"

namespace abut::test {
namespace {

using namespace detail;

void expect_the_kernels_bits(const Vec3& point, const Corners<3>& facet) {
  ASSERT_EQ(point_distance_within(point, facet, infinity),
            closest(Corners<1>{point}, facet).distance)
      << point << " to " << facet[0] << facet[1] << facet[2];
}

TEST(PointDistance, HasTheKernelsBitsOverEachFeatureOfAnySliver) {
  Random random(22);
  const auto small = [&](int most) { return std::ldexp(1.0, -random.integer(0, most)); };
  const auto share = [&] {
    const double border = random.integer(0, 1);
    const double reach = small(60);
    return random.integer(0, 1) == 0 ? random.uniform(-0.5, 1.5)
                                     : border + random.uniform(-reach, reach);
  };
  for (int i = 0; i < 40'000 && !HasFailure(); ++i) {
    const Vec3 a = random.point(1 / small(20));
    const Vec3 u = random.point();
    const double width = small(i % 2 == 0 ? 2 : 50);
    const double along = share();
    const Vec3 across = random.point();
    const Vec3 v = along * u + width * across;
    const double s = share();
    const double t = share();
    const double height = 1e3 * small(i % 3 == 0 ? 70 : 20);
    expect_the_kernels_bits(a + s * u + t * v + height * cross(u, across), {a, a + u, a + v});
  }
}

TEST(PointDistance, HasTheKernelsBitsAtTiesAndForFacetsWithoutArea) {
  Random random(23);
  for (int i = 0; i < 20'000 && !HasFailure(); ++i) {
    const double step = std::array{1.0, 0.1, 1e-160, 1e90}[i % 4];
    const auto node = [&] {
      return Vec3{step * random.integer(-2, 2), step * random.integer(-2, 2),
                  step * random.integer(-1, 1)};
    };
    const Vec3 point = node();
    expect_the_kernels_bits(point, {node(), node(), node()});
  }
}

}  // namespace
}  // namespace abut::test
