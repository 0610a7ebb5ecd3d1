#include "abut/lines.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "convex/random_pairs.hpp"
#include "math/bounds.hpp"
#include "support/allocations.hpp"
#include "support/checks.hpp"
#include "support/rational.hpp"

namespace abut {
namespace {

using namespace detail;

Vec3 grid_point(test::Random& random, int reach, double step) {
  const auto part = [&] { return step * random.integer(-reach, reach); };
  return {part(), part(), part()};
}

TEST(Crossing, GivesBothEndsOfARayThroughABox) {
  const Shape box = Box{{1, 2, 3}};
  EXPECT_EQ(crossing(Ray{{5, 1, 0}, {-2, 0, 0}}, box),
            (Crossing{2, 3, {{{1, 1, 0}, {1, 0, 0}}}, {{{-1, 1, 0}, {-1, 0, 0}}}}));
  EXPECT_EQ(crossing(Ray{{5, 1, 0}, {2, 0, 0}}, box), std::nullopt);
  EXPECT_EQ(crossing(Line{{5, 1, 0}, {2, 0, 0}}, box).value_or(Crossing{}).from, -3);
  EXPECT_EQ(crossing(Ray{{}, {0, 1, 0}}, box), (Crossing{0, 2, {}, {{{0, 2, 0}, {0, 1, 0}}}}));
  EXPECT_EQ(crossing(Segment{{{{}, {0, 1, 0}}}}, box), (Crossing{0, 1}));
  EXPECT_EQ(crossing(Ray{{0, 3, 0}, {0, -1, 0}}, HalfSpace{}),
            (Crossing{3, infinity, {{{}, {0, 1, 0}}}}));
  EXPECT_EQ(crossing(Line{{}, {1, 0, 0}}, HalfSpace{}), (Crossing{-infinity, infinity}));
}

TEST(Crossing, OneUlpTurnsAGrazeIntoAMiss) {
  for (const Shape& shape : std::initializer_list<Shape>{Sphere{5}, Cylinder{5, 2}, Capsule{5, 2},
                                                         Cone{10, 2}, CapsuleSlab{5, 0, 1}}) {
    const auto graze = crossing(Line{{7, 0, 1}, {-4, 0, 3}}, shape).value_or(Crossing{});
    EXPECT_EQ(graze.from, 1);
    EXPECT_EQ(graze.to, 1);
    EXPECT_FALSE(crossing(Line{{std::nextafter(7, 8), 0, 1}, {-4, 0, 3}}, shape));
  }
}

TEST(Crossing, FollowsAConesAxisAndSide) {
  const Shape cone = Cone{1, 2};
  EXPECT_EQ(crossing(Ray{{0, 3, 0}, {0, -1, 0}}, cone),
            (Crossing{2, 4, {{{0, 1, 0}, {0, 1, 0}}}, {{{0, -1, 0}, {0, -1, 0}}}}));
  const auto along = crossing(Line{{0, 1, 0}, {1, -2, 0}}, cone).value_or(Crossing{});
  EXPECT_EQ(along.from, 0);
  EXPECT_EQ(along.to, 1);
  EXPECT_FALSE(crossing(Line{{0, 2, 0}, {1, 0, 0}}, cone));
}

TEST(Crossing, HoldsAtExtremeScales) {
  for (const double size : {0x1p-1000, 0x1p-300, 0x1p300}) {
    for (const Shape& shape : std::initializer_list<Shape>{Sphere{size}, Box{{size, size, size}},
                                                           Cone{2 * size, size}}) {
      const auto found = crossing(Ray{{-4 * size, 0, 0}, {1, 0, 0}}, shape).value_or(Crossing{});
      EXPECT_EQ(found.from, 3 * size);
      EXPECT_EQ(found.to, 5 * size);
    }
  }
  const auto remote = crossing(Ray{{0, 1, 0}, {1, -5e-324, 0}}, HalfSpace{});
  EXPECT_EQ(remote.value_or(Crossing{}).from, infinity);
}

TEST(Crossing, ARayFromAfarStillEndsOnTheSurface) {
  const auto found = crossing(Ray{{1e20, 5, 0}, {-1, 0, 0}}, Sphere{5}, {{0, 2, 0}});
  EXPECT_EQ(found.value_or(Crossing{}).entry.value_or(SurfaceHit{}).point, (Vec3{4, 5, 0}));
  EXPECT_EQ(found.value_or(Crossing{}).exit.value_or(SurfaceHit{}).point, (Vec3{-4, 5, 0}));
  const auto landing = crossing(Ray{{3, 1e20, 0}, {0, -1, 0}}, HalfSpace{}, {{0, 2, 0}});
  EXPECT_EQ(landing.value_or(Crossing{}).entry.value_or(SurfaceHit{}).point, (Vec3{3, 2, 0}));
}

void expect_on_surface(const SurfaceHit& hit, const Shape& shape, const Pose& pose) {
  EXPECT_TRUE(closer_than(Point{}, {hit.point}, shape, pose, 1e-12));
  EXPECT_NEAR(norm(hit.normal), 1, 1e-12);
  EXPECT_NEAR(proximity(shape, pose, HalfSpace{-hit.normal}, {hit.point}).distance, 0, 1e-11);
}

TEST(Crossing, AgreesWithTheExactVerdictAndEndsOnTheSurface) {
  test::Random random(1);
  int hits = 0;
  for (int trial = 0; trial < 6000; ++trial) {
    const auto style = static_cast<test::Style>(trial % 3);
    const auto pair = test::random_pair(random, style);
    const bool on_grid = style == test::Style::aligned;
    const Pose pose = {{}, pair.pose_a.rotation};
    const Vec3 start = on_grid ? grid_point(random, 4, 0.25) : random.point(1.5);
    const Vec3 end = on_grid ? grid_point(random, 2, 0.5) : random.point(1.5);
    const Segment segment = {{start, trial % 5 == 0 ? -start : end}};
    SCOPED_TRACE((test::PosedPair{segment, {}, pair.a, pose}.json()));

    std::optional<Crossing> found;
    EXPECT_EQ(test::allocations_in([&] { found = crossing(segment, pair.a, pose); }), 0);
    ASSERT_EQ(found.has_value(), intersects(segment, {}, pair.a, pose));
    if (!found) continue;
    ++hits;
    const auto check = [&](const std::optional<SurfaceHit>& hit, double t, std::size_t way) {
      const Vec3 step = segment.points[1] - start;
      if (!hit) {
        EXPECT_EQ(t, way);
        EXPECT_TRUE(intersects(Point{}, {segment.points[way]}, pair.a, pose));
        return;
      }
      expect_on_surface(*hit, pair.a, pose);
      EXPECT_LT(norm(start + t * step - hit->point), 1e-12);
      EXPECT_LT(dot(hit->normal, way == 0 ? step : -step), 1e-12);
    };
    check(found->entry, found->from, 0);
    check(found->exit, found->to, 1);
  }
  EXPECT_GT(hits, 2000);
}

TEST(Crossing, RefusesALineWithoutADirection) {
  EXPECT_EQ(test::refused_field([] { return crossing(Ray{}, Sphere{1}); }), "direction");
  EXPECT_EQ(test::refused_field([] {
              return crossing(Line{{infinity}, {1}}, Sphere{1});
            }),
            "origin");
  EXPECT_EQ(test::refused_field([] { return closest_points(Line{}, Vec3{}); }), "direction");
}

struct Sampled {
  Primitive primitive;
  /// For a line or ray, a stretch that is longer than any closest point on the grid is far.
  std::vector<Vec3> corners;
};

Sampled grid_primitive(test::Random& random, int kind) {
  const auto point = [&] { return grid_point(random, 2, 1); };
  const std::array<Vec3, 4> p = {point(), point(), point(), point()};
  const Vec3 way = p[1] == Vec3{} ? Vec3{1, 0, 0} : p[1];
  switch (kind) {
    case 0:
      return {p[0], {p[0]}};
    case 1:
      return {Line{p[0], way}, {p[0] - 4096 * way, p[0] + 4096 * way}};
    case 2:
      return {Ray{p[0], way}, {p[0], p[0] + 4096 * way}};
    case 3:
      return {Segment{{p[0], p[1]}}, {p[0], p[1]}};
    case 4:
      return {Triangle{{p[0], p[1], p[2]}}, {p[0], p[1], p[2]}};
    default:
      return {Tetrahedron{p}, {p.begin(), p.end()}};
  }
}

TEST(ClosestPrimitives, MatchRationalsForEveryPairOnAGrid) {
  test::Random random(2);
  for (int trial = 0; trial < 36 * 100; ++trial) {
    const Sampled a = grid_primitive(random, trial % 6);
    const Sampled b = grid_primitive(random, trial / 6 % 6);
    SCOPED_TRACE(trial);
    ClosestPoints found;
    const auto allocations =
        test::allocations_in([&] { found = closest_points(a.primitive, b.primitive); });
    // The common point of two simplices is a quotient of big integers.
    EXPECT_TRUE(allocations == 0 || found.distance == 0);
    EXPECT_LE(test::distance_error(found.distance, a.corners, b.corners), 1e-13 * found.distance);
    EXPECT_NEAR(norm(found.point_a - found.point_b), found.distance, 1e-12);
    EXPECT_LT(test::distance_error(0, {&found.point_a, 1}, a.corners), 1e-12);
    EXPECT_LT(test::distance_error(0, {&found.point_b, 1}, b.corners), 1e-12);
  }
}

TEST(ClosestPrimitives, ARayThatStartsAHairOverAFaceKeepsItsDigits) {
  // The corners are in the plane x + y + z = 0, and have long mantissas.
  const double a = 1 + 0x1p-40 * 123456789013;
  const double b = 1 + 0x1p-40 * 987654321097;
  const Triangle face = {{{{a, b, -a - b}, {-a - b, a, b}, {b, -a - b, a}}}};
  const ClosestPoints found = closest_points(Ray{{1e-60, 0, 0}, {1, 1, 1}}, face);
  EXPECT_NEAR(found.distance, 1e-60 / std::sqrt(3.0), 1e-72);
}

TEST(ClosestPrimitives, NearlyParallelLinesMeetFarAway) {
  const ClosestPoints found =
      closest_points(Line{{}, {1, 0, 0}}, Line{{0, 1, 0x1p-200}, {1, -0x1p-80, 0}});
  EXPECT_EQ(found, (ClosestPoints{0x1p-200, {0x1p80, 0, 0}, {0x1p80, 0, 0x1p-200}}));
}

}  // namespace
}  // namespace abut
