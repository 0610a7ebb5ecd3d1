#include <gtest/gtest.h>

#include "abut/curve.hpp"
#include "support/meshes.hpp"
#include "support/random.hpp"

namespace abut::test {
namespace {

Curve square() { return Curve({{{{0, 0}, {1, 0}, {1, 1}, {0, 1}}}}); }

Curve circle(int count) {
  Loop loop;
  for (int i = 0; i < count; ++i) loop.points.push_back(on_circle(1.0 * i / count));
  return Curve({loop});
}

CurveDistance between_squares(const Vec2& offset) {
  return distance(square(), {}, square(), Pose2(offset));
}

TEST(Curve, CountsSegmentsLoopAfterLoop) {
  const Curve curve({{{{0, 0}, {3, 0}, {3, 4}}}, {{{5, 5}, {5, 7}}, false}, {{{-1, 2}}, false}});
  EXPECT_EQ(curve.segment_count(), 5);
  EXPECT_EQ(curve.segment(2), (std::array<Vec2, 2>{{{3, 4}, {0, 0}}}));
  EXPECT_EQ(curve.segment(4), (std::array<Vec2, 2>{{{-1, 2}, {-1, 2}}}));
  EXPECT_EQ(curve.length(), 14);
  EXPECT_EQ(curve.bounds_min(), (Vec2{-1, 0}));
  EXPECT_EQ(curve.bounds_max(), (Vec2{5, 7}));
}

TEST(Curve, BadInputNamesItsField) {
  EXPECT_EQ(refused_field([] { return Curve(std::vector<Loop>{}); }), "loops");
  EXPECT_EQ(refused_field([] { return Curve({Loop{}}); }), "loops[0]");
  EXPECT_EQ(refused_field([] { return Curve({{{{0, 0}, {NAN, 0}}}}); }), "loops[0].points[1]");
  EXPECT_EQ(refused_field([] { return square().segment(4); }), "segment");
}

TEST(CurveDistance, SquaresApartAreExactAndTiesGoToTheSmallestSegments) {
  EXPECT_EQ(between_squares({1.25, 0}), (CurveDistance{0.25, false, 0, 0, {1, 0}, {1.25, 0}}));
  EXPECT_EQ(between_squares({4, 5}), (CurveDistance{5, false, 1, 0, {1, 1}, {4, 5}}));
  EXPECT_EQ(between_squares({1 + 0x1p-52, 0.5}).distance, 0x1p-52);
}

TEST(CurveDistance, SquaresThatTouchOrCrossIntersect) {
  EXPECT_EQ(between_squares({1, 1}), (CurveDistance{0, true, 1, 0, {1, 1}, {1, 1}}));
  EXPECT_EQ(between_squares({1, 0.5}), (CurveDistance{0, true, 1, 0, {1, 0.5}, {1, 0.5}}));
  EXPECT_EQ(between_squares({0.5, 0.25}), (CurveDistance{0, true, 1, 0, {1, 0.25}, {1, 0.25}}));
}

TEST(CurveDistance, CollinearSegmentsMeetOnlyIfTheyOverlap) {
  const auto stroke = [](double from, double to) {
    return Curve({{{{from, 3 * from}, {to, 3 * to}}, false}});
  };
  EXPECT_TRUE(intersects(stroke(0, 2), stroke(1, 3)));
  EXPECT_TRUE(intersects(stroke(0, 2), stroke(2, 3)));
  EXPECT_FALSE(intersects(stroke(0, 2), stroke(2 + 0x1p-49, 3)));
}

TEST(CurveDistance, CurvesThatTieAllAlongEqualTheLoop) {
  Loop line = {.closed = false};
  for (int i = 400; i >= 0; --i) line.points.push_back({i / 400.0, 0});
  const Curve straight({line});
  for (const double angle : {0.0, 0.3, 2.0}) {
    const Pose2 p({1, 2}, angle);
    for (const double gap : {1e-10, 0.1, 50.0}) {
      const Pose2 q(p.to_world({0.013, gap}), angle);
      EXPECT_EQ(distance(straight, p, straight, q), brute_force_distance(straight, p, straight, q));
    }
  }
}

TEST(CurveDistance, PosesEqualMovingAndTheLoop) {
  const Curve a = circle(300);
  const Curve b = square();
  Random random(1);
  const auto pose = [&](double reach) {
    return Pose2({random.uniform(-reach, reach), random.uniform(-reach, reach)},
                 random.uniform(-4, 4));
  };
  for (int i = 0; i < 120; ++i) {
    const Pose2 p = pose(i % 4 == 0 ? 1e4 : 2);
    const Pose2 q = pose(2);
    const CurveDistance found = distance(a, p, b, q);
    const double above = std::nextafter(found.distance, INFINITY);
    EXPECT_EQ(found, distance(a.moved(p), b.moved(q)));
    EXPECT_EQ(found, brute_force_distance(a, p, b, q));
    EXPECT_EQ(found, distance_below(a, p, b, q, above));
    EXPECT_EQ(found.distance, distance(b, q, a, p).distance);
    EXPECT_EQ(found.intersecting, intersects(a, p, b, q));
    EXPECT_TRUE(closer_than(a, p, b, q, above));
    EXPECT_FALSE(closer_than(a, p, b, q, found.distance));
  }
}

}  // namespace
}  // namespace abut::test
