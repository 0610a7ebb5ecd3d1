#include "convex/filter/estimate.hpp"

#include <gtest/gtest.h>

#include <array>
#include <cmath>

#include "convex/exact/exact.hpp"
#include "convex/filter/overlap_test.hpp"
#include "convex/query.hpp"
#include "convex/witness_check.hpp"

namespace abut::test {
namespace {

using namespace detail;
using namespace detail::floating;

Placed placed(const Shape& shape, const Pose& pose) {
  return {ShapeData::of(shape).prepared.core(), pose};
}

DistanceBounds bounds_for(const PosedPair& pair) {
  DistanceBounds bounds;
  estimate(placed(pair.a, pair.pose_a), placed(pair.b, pair.pose_b), bounds);
  return bounds;
}

/// The exact stage shares no search with the floating-point one.
void expect_bounds_hold(const PosedPair& pair) {
  const double truth =
      exact::solve(ShapeData::of(pair.a), pair.pose_a, ShapeData::of(pair.b), pair.pose_b).distance;
  const DistanceBounds bounds = bounds_for(pair);
  EXPECT_FALSE(bounds.excludes(truth)) << pair.json();
  if (bounds.is_bounded()) {
    EXPECT_LT(bounds.high - bounds.low, 1e-12 * scale_of(pair)) << pair.json();
  }
  EXPECT_EQ(test_distance(placed(pair.a, pair.pose_a), placed(pair.b, pair.pose_b), truth),
            Verdict::unsure)
      << pair.json();
}

TEST(Estimate, BoundsHoldTheExactDistanceOfEveryPair) {
  Random random(1);
  for (const Style style : {Style::generic, Style::aligned, Style::degenerate}) {
    for (int a = 0; a < bounded_kinds; ++a) {
      for (int b = 0; b < bounded_kinds; ++b) {
        PosedPair pair = {random_shape(random, a, style), {}, random_shape(random, b, style), {}};
        scatter(random, style, pair);
        expect_bounds_hold(pair);
      }
    }
  }
}

TEST(Estimate, BoundsHoldTheExactDepthOfRoundPairs) {
  Random random(2);
  for (int i = 0; i < 200; ++i) {
    const auto round = [&] { return random_shape(random, random.integer(7, 10), Style::generic); };
    PosedPair pair = {round(), random.pose(2), round(), random.pose(2)};
    slide(pair.query(), -random.uniform(0, 0.3), pair);
    expect_bounds_hold(pair);
  }
}

TEST(Estimate, IsRarelyUnsureOnRandomPoses) {
  Random random(3);
  int unsure = 0;
  for (int i = 0; i < 1000; ++i) {
    PosedPair pair = random_pair(random, Style::generic);
    for (int j = 0; j < 30; ++j) {
      scatter(random, Style::generic, pair);
      unsure += static_cast<int>(!bounds_for(pair).excludes(0));
    }
  }
  EXPECT_LT(unsure, 3);
}

TEST(Estimate, HandlesFacesWithManyVerticesAndNearlyRepeatedOnes) {
  Random random(4);
  Hull coin;
  Hull doubled;
  for (int i = 0; i < 60; ++i) {
    const Vec3 p = normalized({random.uniform(-1, 1), 0, random.uniform(-1, 1)});
    coin.points.insert(coin.points.end(), {p + Vec3{0, 0.25, 0}, p - Vec3{0, 0.25, 0}});
    const Vec3 q = random.direction();
    doubled.points.insert(doubled.points.end(), {q, q + 0x1p-52 * random.point()});
  }
  for (const Shape& hull : {Shape(coin), Shape(doubled)}) {
    for (int i = 0; i < 600; ++i) {
      const Style style = i % 24 < 12 ? Style::generic : Style::aligned;
      PosedPair pair = {random_shape(random, i % bounded_kinds, style), {}, hull, {}};
      scatter(random, style, pair);
      ASSERT_EQ(fault_in(pair.query(), pair, random), "") << pair.json();
    }
  }
}

TEST(OverlapTest, NoVerdictContradictsTheDistanceOfATriangleOrCapsule) {
  Random random(6);
  constexpr std::array partners = {2, 2, 6, 7, 8, 10};
  int decided = 0;
  for (int i = 0; i < 6000; ++i) {
    const auto style = static_cast<Style>(i % 3);
    PosedPair pair = {random_shape(random, i % 4 == 0 ? 6 : 2, style),
                      {},
                      random_shape(random, partners[random.integer(0, 5)], style),
                      {}};
    scatter(random, style, pair);
    slide(pair.query(), std::ldexp(random.uniform(-1, 1), -random.integer(0, 50)), pair);
    const Proximity found = pair.query();
    const auto verdict = [&](double limit) {
      return test_distance(placed(pair.a, pair.pose_a), placed(pair.b, pair.pose_b), limit);
    };
    const Verdict contact = verdict(0);
    decided += static_cast<int>(contact != Verdict::unsure);
    ASSERT_TRUE(contact != Verdict::above || found.relation == Relation::separated) << pair.json();
    ASSERT_TRUE(contact != Verdict::below || found.relation == Relation::overlapping)
        << pair.json();
    ASSERT_NE(verdict(found.distance + 1e-11), Verdict::above) << pair.json();
    ASSERT_NE(verdict(found.distance - 1e-11), Verdict::below) << pair.json();
  }
  EXPECT_GT(decided, 2000);
}

TEST(BodyView, BareTriangleAnswersAsItsShapeDoes) {
  Random random(5);
  for (int i = 0; i < 3000; ++i) {
    const auto style = static_cast<Style>(i % 3);
    PosedPair pair = random_pair(random, style);
    pair.a = random_shape(random, 2, style);
    const TriangleCore bare(std::get<Triangle>(pair.a.description()));
    const BodyView a(bare, pair.pose_a);
    const BodyView b(pair.b, pair.pose_b);
    const Proximity expected = pair.query();
    const Proximity found = proximity_of(a, b);
    ASSERT_EQ(fault_in(found, pair, random), "") << pair.json();
    ASSERT_EQ(found.relation, expected.relation) << pair.json();
    ASSERT_NEAR(found.distance, expected.distance, 1e-12 * scale_of(pair)) << pair.json();
    ASSERT_EQ(compare_distance(a, b, 0) > 0, found.relation == Relation::separated) << pair.json();
  }
}

}  // namespace
}  // namespace abut::test
