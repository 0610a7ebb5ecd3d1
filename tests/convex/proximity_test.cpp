#include "abut/proximity.hpp"
#include "abut/batches.hpp"

#include <gtest/gtest.h>

#include <cfenv>
#include <cmath>
#include <limits>
#include <numbers>
#include <vector>

#include "convex/witness_check.hpp"
#include "support/allocations.hpp"
#include "support/checks.hpp"

namespace abut::test {
namespace {

using namespace detail;

constexpr double endless = std::numeric_limits<double>::infinity();
constexpr double root_two = std::numbers::sqrt2;

Pose at(double x, double y, double z, const Rotation& rotation = {}) {
  return {{x, y, z}, rotation};
}

testing::AssertionResult near(const Vec3& found, const Vec3& expected) {
  if (max_abs(found - expected) < 1e-12) return testing::AssertionSuccess();
  return testing::AssertionFailure() << found << " is not " << expected;
}

Shape cube() { return Box{.half_extents = {1, 1, 1}}; }
Shape drum() { return Cylinder{.radius = 1, .height = 2}; }

TEST(Proximity, OneUlpTurnsTouchingIntoSeparatedOrOverlapping) {
  const auto with_x = [](double x) { return proximity(cube(), at(x, 0, 0), cube(), {}); };
  EXPECT_EQ(with_x(2).relation, Relation::touching);
  EXPECT_EQ(with_x(2 - 0x1p-52).relation, Relation::overlapping);
  const Proximity apart = with_x(2 + 0x1p-51);
  EXPECT_EQ(apart.relation, Relation::separated);
  EXPECT_EQ(apart.distance, 0x1p-51);
  EXPECT_EQ(apart.normal, (Vec3{1, 0, 0}));
}

TEST(Proximity, BallOverABoxEdgeGivesEveryField) {
  const Proximity found = proximity(Sphere{.radius = 1}, at(4, 5, 0.5), cube(), {});
  EXPECT_EQ(found.distance, 4);
  EXPECT_TRUE(near(found.normal, {0.6, 0.8, 0}));
  EXPECT_TRUE(near(found.point_a, {3.4, 4.2, 0.5}));
  EXPECT_TRUE(near(found.point_b, {1, 1, 0.5}));
  EXPECT_TRUE(near(found.midpoint, {2.2, 2.6, 0.5}));
  EXPECT_TRUE(near(found.half_axis, {-1.2, -1.6, 0}));
  EXPECT_EQ(found.feature_a, Feature{});
  EXPECT_EQ(found.feature_b, (Feature{FeatureKind::edge, 2, {3, 7}}));
  EXPECT_EQ(static_cast<PlanarConstraint>(found), (PlanarConstraint{found.midpoint, found.normal}));
}

TEST(Proximity, ContainedShapeLeavesByTheNearestFace) {
  const Proximity found =
      proximity(Cylinder{.radius = 0.25, .height = 0.5}, at(0.5, 0, 0), cube(), {});
  EXPECT_EQ(found.relation, Relation::overlapping);
  EXPECT_EQ(found.distance, -0.75);
  EXPECT_EQ(found.normal, (Vec3{1, 0, 0}));
  EXPECT_EQ(found.feature_a, (Feature{FeatureKind::side, 2, {0, 1}}));
  EXPECT_EQ(found.feature_b, (Feature{FeatureKind::face, 3, {1, 3, 5}}));
}

TEST(Proximity, EdgeCutsARim) {
  // The line through (1, 1, 0) - (d, d, 0) / √2, along (1, -1, 0), cuts the rim by d.
  const double d = 0.125;
  const Shape edge = Segment{{{{-1, 1, 0}, {1, -1, 0}}}};
  const Proximity found = proximity(edge, at(1 - d / root_two, 1 - d / root_two, 0), drum(), {});
  EXPECT_NEAR(found.distance, -d, 1e-14);
  EXPECT_TRUE(near(found.point_b, {1, 1, 0}));
  EXPECT_EQ(found.feature_a, (Feature{FeatureKind::edge, 2, {0, 1}}));
  EXPECT_EQ(found.feature_b, (Feature{FeatureKind::rim, 1, {1}}));
}

TEST(Proximity, RimMeetsRimOnEitherSideOfContact) {
  // Both rims are highest along (1, 1, 0) in the plane z = 0; the second drum is turned about it.
  const Rotation turn = Rotation::from_axis_angle({1, 1, 0}, 1.25);
  for (const double d : {0.25, 1e-9, -1e-9, -0.01}) {
    const Proximity found =
        proximity(drum(), at(2 + d / root_two, 2 + d / root_two, 0, turn), drum(), {});
    EXPECT_NEAR(found.distance, d, 1e-14);
    EXPECT_TRUE(near(found.normal, {1 / root_two, 1 / root_two, 0}));
    EXPECT_EQ(found.feature_a, (Feature{FeatureKind::rim, 1, {0}}));
    EXPECT_EQ(found.feature_b, (Feature{FeatureKind::rim, 1, {1}}));
  }
}

TEST(Proximity, FeaturesNumberAHullsPointsAsGiven) {
  const Shape hull = Hull{{{0.1, 0.1, 0.1}, {0, 0, 0}, {1, 0, 0}, {0, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  const auto feature_at = [&](const Pose& pose) {
    return proximity(Point{}, pose, hull, {}).feature_b;
  };
  EXPECT_EQ(feature_at(at(0, 0, 3)), (Feature{FeatureKind::vertex, 1, {5}}));
  EXPECT_EQ(feature_at(at(0.5, -1, -1)), (Feature{FeatureKind::edge, 2, {1, 2}}));
  EXPECT_EQ(feature_at(at(1, 1, 1)), (Feature{FeatureKind::face, 3, {2, 4, 5}}));
}

TEST(Proximity, ConeHasAnApexASideARimAndABase) {
  const Shape cone = Cone{.radius = 1, .height = 2};
  const auto feature_at = [&](const Pose& pose) {
    return proximity(cone, {}, Point{}, pose).feature_a;
  };
  EXPECT_EQ(feature_at(at(0, 3, 0)), (Feature{FeatureKind::vertex, 1, {1}}));
  EXPECT_EQ(feature_at(at(1, 0, 0)), (Feature{FeatureKind::side, 2, {0, 1}}));
  EXPECT_EQ(feature_at(at(2, -2, 0)), (Feature{FeatureKind::rim, 1, {0}}));
  EXPECT_EQ(feature_at(at(0.5, -2, 0)), (Feature{FeatureKind::face, 1, {0}}));
}

TEST(Proximity, HalfSpaceMeetsEveryShapeAsAWideBoxDoes) {
  Random random(1);
  const Shape slab = Box{.half_extents = {16, 8, 16}};
  for (int kind = 0; kind < bounded_kinds; ++kind) {
    const Shape shape = random_shape(random, kind, Style::generic);
    const Pose pose = random.pose(2);
    const Proximity expected = proximity(shape, pose, slab, at(0, -8, 0));
    const Proximity found = proximity(shape, pose, HalfSpace{}, {});
    EXPECT_NEAR(found.distance, expected.distance, 1e-13);
    EXPECT_TRUE(near(found.point_a, expected.point_a));
    EXPECT_TRUE(near(found.point_b, expected.point_b));
    EXPECT_EQ(proximity(HalfSpace{}, {}, shape, pose).normal, (Vec3{0, -1, 0}));
    EXPECT_EQ(intersects(shape, pose, HalfSpace{}, {}), found.distance < 0);
  }
}

TEST(Proximity, HalfSpacesOverlapWithoutBoundUnlessTheyFaceEachOther) {
  EXPECT_EQ(proximity(HalfSpace{{0, -2, 0}}, at(5, 3, 0), HalfSpace{}, {}).distance, 3);
  const Proximity found = proximity(HalfSpace{{1e-300, -2, 0}}, at(5, 3, 0), HalfSpace{}, {});
  EXPECT_EQ(found.relation, Relation::overlapping);
  EXPECT_EQ(found.distance, -endless);
  EXPECT_EQ(found.half_axis, Vec3{});
}

TEST(Proximity, HoldsAtEveryScale) {
  for (const int exponent : {-1000, -300, -61, -59, 58, 61, 300}) {
    const double s = std::ldexp(1.0, exponent);
    const Shape cylinder = Cylinder{.radius = s, .height = 2 * s};
    for (const Shape& shape :
         {Shape(Box{{s, s, s}}), Shape(Sphere{s}), Shape(Capsule{s, s}), cylinder}) {
      const Proximity found = proximity(shape, at(1.5 * s, 0, 0), cylinder, {});
      EXPECT_NEAR(found.distance / s, -0.5, 1e-12) << exponent;
      EXPECT_EQ(found.feature_b.kind, FeatureKind::side) << exponent;
      EXPECT_FALSE(intersects(shape, at(2.5 * s, 0, 0), cylinder, {}));
    }
  }
}

TEST(CloserThan, IsExactAndStrictAtTheLimit) {
  const auto closer = [](double x, double limit) {
    return closer_than(drum(), at(x, 0, 0), cube(), {}, limit);
  };
  EXPECT_FALSE(closer(2.5, 0.5));
  EXPECT_TRUE(closer(2.5, std::nextafter(0.5, 1)));
  EXPECT_FALSE(closer(1.5, -0.5));
  EXPECT_TRUE(closer(1.5, std::nextafter(-0.5, 1)));
  EXPECT_FALSE(closer(2, 0));
  EXPECT_TRUE(intersects(drum(), at(2, 0, 0), cube(), {}));
  EXPECT_TRUE(closer(1e50, endless));
  EXPECT_TRUE(closer(3, 1e308));
  EXPECT_FALSE(closer(0, -1e308));
  EXPECT_EQ(refused_field([&] { return closer(3, std::nan("")); }), "limit");
}

TEST(NearestPoints, AreThereOnlyForShapesThatAreApart) {
  const auto found = nearest_points(cube(), at(5, 6, 2), cube(), {});
  ASSERT_TRUE(found);
  EXPECT_NEAR(found->squared_distance, 25, 1e-13);
  EXPECT_TRUE(near(found->direction, {3, 4, 0}));
  EXPECT_TRUE(near(found->point_b, {1, 1, 1}));
  EXPECT_FALSE(nearest_points(cube(), at(2, 0, 0), cube(), {}));
  EXPECT_FALSE(nearest_points(cube(), at(1, 0, 0), cube(), {}));
}

TEST(ProximityProperty, SwappingMovingAndLimitsAgree) {
  Random random(2);
  for (int i = 0; i < 3000; ++i) {
    const PosedPair pair = random_pair(random, static_cast<Style>(i % 3));
    const auto& [a, pose_a, b, pose_b] = pair;
    const Proximity found = pair.query();
    const double tolerance = 2e-12 * scale_of(pair);
    const Proximity swapped = proximity(b, pose_b, a, pose_a);
    ASSERT_EQ(swapped.relation, found.relation) << pair.json();
    ASSERT_NEAR(swapped.distance, found.distance, tolerance) << pair.json();
    const Pose motion = random.pose();
    ASSERT_NEAR(proximity(a, compose(motion, pose_a), b, compose(motion, pose_b)).distance,
                found.distance, tolerance + 1e-14)
        << pair.json();
    const double margin = std::ldexp(1.0, -random.integer(0, 30));
    ASSERT_TRUE(closer_than(a, pose_a, b, pose_b, found.distance + margin)) << pair.json();
    ASSERT_FALSE(closer_than(a, pose_a, b, pose_b, found.distance - margin)) << pair.json();
  }
}

TEST(ProximityProperty, RandomPosesNeedNoHeap) {
  Random random(3);
  for (int i = 0; i < 2000; ++i) {
    const PosedPair p = random_pair(random, Style::generic);
    ASSERT_EQ(allocations_in([&] {
                return p.query().distance > 0 && !intersects(p.a, p.pose_a, p.b, p.pose_b) &&
                       nearest_points(p.a, p.pose_a, p.b, p.pose_b);
              }),
              0U)
        << p.json();
  }
}

TEST(ProximityProperty, TheHostsRoundingModeChangesNoBit) {
  Random random(4);
  for (int i = 0; i < 300; ++i) {
    const PosedPair pair = random_pair(random, Style::generic);
    const Proximity expected = pair.query();
    std::fesetround(FE_UPWARD);
    const Proximity found = pair.query();
    std::fesetround(FE_TONEAREST);
    ASSERT_EQ(found, expected) << pair.json();
  }
}

TEST(ProximityBatch, ClosedFormsEqualTheSingleQueriesEvenWhereTheyTouchOrNest) {
  Random random(6);
  const std::vector<Shape> shapes = {Sphere{0.25}, Capsule{0.5, 1}, Box{{1, 1, 1}}, Point{}};
  std::vector<Pose> poses(75);
  for (std::size_t i = 0; i < poses.size(); ++i)
    poses[i] = i % 2 == 0 ? random.pose(1) : Pose{{0.25 * random.integer(0, 6), 0, 0}};
  const std::vector<Pose> at_rest(1);
  std::vector<Proximity> all(poses.size());
  for (const Shape& a : shapes) {
    for (const Shape& b : shapes) {
      proximity_into(a, at_rest, b, poses, all);
      for (std::size_t i = 0; i < poses.size(); ++i)
        ASSERT_EQ(all[i], proximity(a, {}, b, poses[i]));
    }
  }
  EXPECT_THROW(proximity_into(shapes[0], at_rest, shapes[0], at_rest, all), InvalidInput);
}

TEST(ProximityBatch, EqualsTheSingleQueriesOnAnyThreads) {
  Random random(5);
  const Shape a = drum();
  const Shape b = cube();
  std::vector<Pose> poses(1000);
  for (Pose& pose : poses) pose = random.pose(3);
  const std::vector<Pose> fixed = {random.pose()};
  for (const Threads threads : {Threads{1}, Threads{4}}) {
    const auto all = proximity_batch(a, poses, b, fixed, threads);
    const auto hits = intersects_batch(a, poses, b, fixed, threads);
    const auto close = closer_than_batch(a, poses, b, fixed, 0.5, threads);
    const auto nearest = nearest_points_batch(a, poses, b, fixed, threads);
    ASSERT_EQ(all.size(), poses.size());
    for (std::size_t i = 0; i < poses.size(); ++i) {
      ASSERT_EQ(all[i], proximity(a, poses[i], b, fixed[0]));
      ASSERT_EQ(hits[i], all[i].distance < 0);
      ASSERT_EQ(close[i], all[i].distance < 0.5);
      ASSERT_EQ(nearest[i], nearest_points(a, poses[i], b, fixed[0]));
    }
  }
  EXPECT_NE(refused_field([&] { return proximity_batch(a, poses, b, std::vector<Pose>(2)); }),
            "accepted");
}

}  // namespace
}  // namespace abut::test
