#include "abut/gjk.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "convex/random_pairs.hpp"
#include "math/bounds.hpp"
#include "support/allocations.hpp"
#include "support/checks.hpp"

namespace abut {
namespace {

using namespace detail;

void expect_bounds(const BoundedDistance& found, double distance, double width) {
  EXPECT_LE(found.lower_bound, distance);
  EXPECT_GE(found.upper_bound, distance);
  EXPECT_LE(found.upper_bound - found.lower_bound, width);
}

void expect_consistent(const BoundedDistance& found) {
  const Simplex& simplex = found.simplex;
  double total = 0;
  Vec3 a;
  Vec3 b;
  for (unsigned i = 0; i < 4; ++i) {
    EXPECT_EQ(simplex.weights[i] > 0, (simplex.mask >> i & 1) != 0);
    EXPECT_LT(norm(simplex.support_a[i] - simplex.support_b[i] - simplex.vertices[i]), 1e-14);
    total += simplex.weights[i];
    a = a + simplex.weights[i] * simplex.support_a[i];
    b = b + simplex.weights[i] * simplex.support_b[i];
  }
  EXPECT_NEAR(total, 1, 1e-15);
  EXPECT_LT(norm(a - found.point_a) + norm(b - found.point_b), 1e-14);
  EXPECT_NEAR(norm(found.normal), 1, 1e-15);
}

TEST(Gjk, TakesAUsersSupportFunction) {
  const auto octahedron = [](const Vec3& n) {
    if (std::abs(n.x) == max_abs(n)) return Vec3{std::copysign(1.0, n.x), 0, 0};
    if (std::abs(n.y) == max_abs(n)) return Vec3{0, std::copysign(1.0, n.y), 0};
    return Vec3{0, 0, std::copysign(1.0, n.z)};
  };
  const Shape point = Point{};
  const BoundedDistance apart = gjk_distance(point, {{1, 1, 1}}, octahedron, {});
  EXPECT_EQ(apart.status, GjkStatus::converged);
  expect_bounds(apart, 2 / std::sqrt(3), 1e-13);
  EXPECT_LT(norm(apart.point_b - Vec3{1, 1, 1} / 3), 1e-15);
  expect_consistent(apart);

  const Pose inside = {{0.1, 0.2, 0.2}};
  EXPECT_EQ(gjk_distance(point, inside, octahedron, {}).status, GjkStatus::intersecting);
  expect_bounds(gjk_signed_distance(point, inside, octahedron, {}), -0.5 / std::sqrt(3), 1e-13);
}

TEST(Gjk, BoundsTheExactDistanceOfEveryPair) {
  test::Random random(1);
  int converged = 0;
  constexpr int trials = 3000;
  for (int trial = 0; trial < trials; ++trial) {
    auto pair = test::random_pair(random, static_cast<test::Style>(trial % 3));
    if (trial % 4 == 0)
      test::slide(pair.query(), std::ldexp(random.uniform(-1, 1), -trial % 50), pair);
    SCOPED_TRACE(pair.json());
    const double distance = pair.query().distance;
    BoundedDistance found;
    const auto search = [&] {
      found = gjk_signed_distance(pair.a, pair.pose_a, pair.b, pair.pose_b);
    };
    EXPECT_EQ(test::allocations_in(search), 0);
    EXPECT_LE(found.lower_bound, distance + 1e-12);
    EXPECT_GE(found.upper_bound, distance - 1e-12);
    EXPECT_LT(found.upper_bound - found.lower_bound,
              found.status == GjkStatus::converged ? 2e-8 : 1e-3);
    converged += static_cast<int>(found.status == GjkStatus::converged);
    expect_consistent(found);
    EXPECT_LT(norm(found.point_a - found.point_b - found.lower_bound * found.normal),
              4 * std::sqrt(found.upper_bound - found.lower_bound) + 1e-14);
    EXPECT_TRUE(closer_than(Point{}, {found.point_a}, pair.a, pair.pose_a, 1e-12));
    EXPECT_TRUE(closer_than(Point{}, {found.point_b}, pair.b, pair.pose_b, 1e-12));

    const BoundedDistance gap = gjk_distance(pair.a, pair.pose_a, pair.b, pair.pose_b);
    EXPECT_LE(gap.lower_bound, std::max(distance, 0.0) + 1e-12);
    EXPECT_GE(gap.upper_bound, distance - 1e-12);
    EXPECT_LT(gap.upper_bound - gap.lower_bound, 1e-6);
  }
  EXPECT_GT(converged, trials * 95 / 100);
}

TEST(Ellipsoid, IsAtAKnownDistanceAlongItsNormalsAtAnyScale) {
  test::Random random(2);
  for (int trial = 0; trial < 300; ++trial) {
    const double size = std::ldexp(1.0, random.integer(-900, 300));
    const Vec3 radii = {1, 2, 3};
    const Vec3 u = random.direction();
    const Vec3 normal = normalized({u.x / radii.x, u.y / radii.y, u.z / radii.z});
    // The least radius of curvature is 1/3, so a shallower ball is nearest to the same point.
    const double gap = random.uniform(-0.3, 1);
    const Pose pose = {{}, random.rotation()};
    const Vec3 surface = {radii.x * u.x, radii.y * u.y, radii.z * u.z};
    const Shape ball = Sphere{size / 2};
    const BoundedDistance found = gjk_signed_distance(
        ball, {pose.to_world(size * (surface + gap * normal))}, Ellipsoid{size * radii}, pose);
    expect_bounds(found, size * (gap - 0.5), size * 1e-7);
    EXPECT_LT(norm(found.normal - pose.to_world(normal)), 1e-3);
  }
}

TEST(Ellipsoid, MeetsAHalfSpaceInEitherOrder) {
  const Shape ground = HalfSpace{};
  const Ellipsoid egg = {{1, 2, 3}};
  const Pose lying = {{5, 2.5, 0}, {1, 1, 0, 0}};
  const BoundedDistance found = gjk_signed_distance(egg, lying, ground, {});
  expect_bounds(found, -0.5, 1e-13);
  EXPECT_EQ(found.point_a, (Vec3{5, -0.5, 0}));
  EXPECT_EQ(found.point_b, (Vec3{5, 0, 0}));
  const BoundedDistance mirrored = gjk_signed_distance(ground, {}, egg, lying);
  EXPECT_EQ(mirrored.normal, (Vec3{0, -1, 0}));
  EXPECT_EQ(mirrored.point_a, found.point_b);
  EXPECT_EQ(gjk_distance(egg, lying, ground, {}).status, GjkStatus::intersecting);
  expect_bounds(gjk_distance(ground, {}, ground, {{0, 3, 0}, {0, 1, 0, 0}}), 3, 1e-11);
}

TEST(Gjk, SaysWhyItStopped) {
  const Ellipsoid egg = {{1, 2, 3}};
  const Pose far = {{4, 5, 6}};
  EXPECT_EQ(gjk_distance(egg, far, egg, {}, {.cutoff = 1}).status, GjkStatus::beyond_cutoff);
  const BoundedDistance brief = gjk_distance(egg, far, egg, {}, {.max_iterations = 2});
  EXPECT_EQ(brief.status, GjkStatus::iteration_limit);
  EXPECT_EQ(brief.iterations, 2);

  const BoundedDistance full = gjk_distance(egg, far, egg, {});
  expect_bounds(brief, full.upper_bound, 3);
  EXPECT_LT(gjk_distance(egg, far, egg, {}, {.start = full.normal}).iterations, full.iterations);

  const Ellipsoid ball = {{1, 1, 1}};
  const BoundedDistance concentric = gjk_signed_distance(ball, {}, ball, {});
  EXPECT_EQ(concentric.status, GjkStatus::polytope_full);
  expect_bounds(concentric, -2, 0.1);

  const auto broken = [](const Vec3& n) { return n.x > 0 ? Vec3{std::nan(""), 0, 0} : n; };
  const BoundedDistance unknown = gjk_signed_distance(egg, far, broken, {});
  EXPECT_EQ(unknown.status, GjkStatus::invalid_support);
  EXPECT_EQ(unknown.upper_bound, infinity);
}

TEST(Gjk, AFirstSampleMayBeFarSmallerThanTheShape) {
  for (const double tiny : {1e-20, 1e-80, 1e-200, 1e-310}) {
    const Shape spike = Hull{{{0, 0, 0}, {-8, 8, -8}, {8, 8, -8}, {0, 8, 8}}};
    const Shape dot = Point{};
    expect_bounds(gjk_signed_distance(spike, {}, dot, {{tiny, 0, 0}}, {.start = {0, 1, 0}}), 0,
                  1e-7);
  }
}

TEST(Gjk, EndsForAFunctionThatIsNoSupportFunction) {
  test::Random random(3);
  const auto noise = [&](const Vec3&) {
    return random.point(std::ldexp(1.0, random.integer(-9, 9)));
  };
  for (int trial = 0; trial < 200; ++trial) {
    EXPECT_LE(gjk_signed_distance(noise, {}, noise, {}).iterations, GjkOptions{}.max_iterations);
  }
}

TEST(Gjk, RefusesBadInput) {
  const Ellipsoid egg = {{1, 2, 3}};
  const auto refused = [&](const GjkOptions& options) {
    return test::refused_field([&] { return gjk_distance(egg, {}, egg, {}, options); });
  };
  EXPECT_EQ(refused({.tolerance = -1}), "tolerance");
  EXPECT_EQ(refused({.max_iterations = 0}), "max_iterations");
  EXPECT_EQ(refused({.cutoff = std::nan("")}), "cutoff");
  EXPECT_EQ(refused({.start = {infinity}}), "start");
  EXPECT_EQ(test::refused_field([] { return Support(Ellipsoid{{1, -1, 1}}); }), "radii");
}

}  // namespace
}  // namespace abut
