#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <numbers>
#include <set>

#include "convex/exact/descent.hpp"
#include "convex/exact/exact.hpp"
#include "convex/exact/optimum.hpp"
#include "convex/exact/resting.hpp"
#include "convex/witness_check.hpp"
#include "math/exact_values.hpp"

namespace abut::detail::exact {
namespace {

using test::PosedPair;
using test::Style;

Answer solved(const PosedPair& p, const Vec3& hint = {}) {
  return solve(ShapeData::of(p.a), p.pose_a, ShapeData::of(p.b), p.pose_b, hint);
}

Answer exhausted(const PosedPair& p) {
  return solve_exhaustively(ShapeData::of(p.a), p.pose_a, ShapeData::of(p.b), p.pose_b);
}

std::optional<Answer> rested(const PosedPair& p, const Vec3& hint) {
  return solve_resting(ShapeData::of(p.a), p.pose_a, ShapeData::of(p.b), p.pose_b, hint, 0);
}

std::string_view fault_in(const Answer& found, const PosedPair& pair, test::Random& random) {
  Proximity whole = {.relation = static_cast<Relation>(1 - found.sign),
                     .distance = found.distance,
                     .normal = found.normal,
                     .point_a = found.point_a,
                     .point_b = found.point_b,
                     .midpoint = 0.5 * (found.point_a + found.point_b),
                     .half_axis = 0.5 * (found.point_b - found.point_a)};
  return test::fault_in(whole, pair, random);
}

TEST(ExactStage, CullingChangesNothingAndWitnessesHold) {
  test::Random random(11);
  for (int i = 0; i < 900; ++i) {
    PosedPair pair = test::random_pair(random, static_cast<Style>(i % 3));
    if (i % 2 == 0) test::slide(pair.query(), 0, pair);
    const Answer found = solved(pair);
    const Answer slow = exhausted(pair);
    ASSERT_EQ(found.sign, slow.sign) << pair.json();
    ASSERT_EQ(found.distance, slow.distance) << pair.json();
    ASSERT_LT(norm(found.normal - slow.normal), 1e-15) << pair.json();
    ASSERT_EQ(fault_in(found, pair, random), "") << pair.json();
    ASSERT_EQ(solved(pair, random.direction()).sign, slow.sign) << pair.json();
    ASSERT_EQ(solved({pair.b, pair.pose_b, pair.a, pair.pose_a}).distance, slow.distance)
        << pair.json();
  }
}

// A culling region was once centred on this cone's axis, and lost its rim.
TEST(ExactStage, ConeAlongTheCentreOfARegion) {
  const PosedPair pair = {Segment{{{{0, -1.5, 0}, {0, 1.5, 0}}}},
                          {{0, -1, -1}},
                          Cone{.radius = 3, .height = 1, .axis = {-2, 1, -1}},
                          {}};
  EXPECT_NEAR(solved(pair).distance, -260713544837670511.0 * 0x1p-60, 1e-15);
}

TEST(ExactStage, TheSmallestTiltDecides) {
  const Shape drum = Cylinder{.radius = 1, .height = 2};
  const auto tilted = [&](double tilt) {
    return solved({drum, {{0.5, 2, 0}, {1, 0, 0, tilt}}, drum, {}});
  };
  EXPECT_EQ(tilted(0).sign, 0);
  EXPECT_EQ(tilted(5e-324).sign, -1);
  // The angle is twice the tilt, and the low point of the rim is a radius from the axis.
  EXPECT_EQ(tilted(0x1p-500).distance, -0x1p-499);
}

TEST(ExactStage, ScalesFromSubnormalToLargest) {
  for (const double unit : {5e-324, 0x1p-600, 0x1p320}) {
    const Shape drum = Cylinder{.radius = 4 * unit, .height = 8 * unit};
    const Shape ball = Sphere{.radius = 5 * unit};
    const auto at = [&](double x) { return solved({ball, {{x * unit, 8 * unit, 0}}, drum, {}}); };
    EXPECT_EQ(at(7).sign, 0);
    EXPECT_EQ(at(7).point_a, (Vec3{4 * unit, 4 * unit, 0}));
    EXPECT_EQ(at(7).normal, (Vec3{0.6, 0.8, 0}));
    EXPECT_EQ(at(8).sign, 1);
    EXPECT_EQ(at(4).distance, -unit);
  }
}

TEST(ExactStage, StackedBoxesGetItsAnswerWithoutAnEstimate) {
  const Shape crate = Box{{0.3, 0.1, 0.7}};
  const Shape floor = Box{{8, 0.2, 8}};
  for (const double x : {1.0, 8.2, 9.5}) {
    for (const double y : {0.3, 0.1 + 0.2, -0.3}) {
      const PosedPair pair = {crate, {{x, y, 2}, {3, 0, 1, 0}}, floor, {}};
      const Proximity found = pair.query();
      const Answer slow = exhausted(pair);
      EXPECT_EQ(found.relation, static_cast<Relation>(1 - slow.sign));
      EXPECT_NEAR(found.distance, slow.distance, 1e-13 * std::abs(slow.distance));
      EXPECT_LT(norm(found.normal - slow.normal), 1e-13);
    }
  }
}

TEST(ExactStage, HalfSpaces) {
  const Shape ground = HalfSpace{};
  const Shape cone = Cone{.radius = 3, .height = 8};
  const Answer lying = solved({ground, {}, cone, {{1, 3, 0}, {1, 0, 0, 1}}});
  EXPECT_EQ(lying.sign, 0);
  EXPECT_EQ(lying.normal, (Vec3{0, -1, 0}));
  EXPECT_EQ(lying.point_a, (Vec3{5, 0, 0}));
  EXPECT_EQ(solved({ground, {{7, 2, 0}, {0, 1, 0, 0}}, ground, {}}).distance, 2);
  EXPECT_EQ(solved({ground, {{0, 2, 0}}, ground, {}}).distance,
            -std::numeric_limits<double>::infinity());
}

TEST(ExactStage, HullsOfThousandsOfPoints) {
  test::Random random(5);
  Hull hull;
  for (int i = 0; i < 2000; ++i) hull.points.push_back(random.direction());
  const Shape ball = hull;
  for (const double distance : {0.0, -0.3}) {
    PosedPair pair = {ball, {{1, 2, 0.5}, random.rotation()}, ball, {}};
    test::slide(pair.query(), distance, pair);
    const Answer found = solved(pair);
    EXPECT_NEAR(found.distance, pair.query().distance, 1e-14);
    EXPECT_EQ(fault_in(found, pair, random), "");
  }
}

class SiteRecorder final : public SiteVisitor {
 public:
  void visit_corner(std::size_t own, const Site& site, Index /*start*/) override {
    corners_.at(own).insert(site);
  }
  void visit_pairing(const std::array<Site, 2>& sites) override { pairings_.insert(sites); }

  [[nodiscard]] bool has(const std::array<Site, 2>& sites) const {
    return corners_[0].contains(sites[0]) || corners_[1].contains(sites[1]) ||
           pairings_.contains(sites);
  }

 private:
  std::array<std::set<Site>, 2> corners_;
  std::set<std::array<Site, 2>> pairings_;
};

// On a coarse grid, hulls of every dimension touch, tie and coincide.
TEST(ExactDescent, ReachesTheFirstOptimumOfAllCandidates) {
  test::Random random(12);
  const auto step = [&]() -> double { return random.integer(-1, 1); };
  const auto hull = [&] {
    Hull points;
    for (int i = random.integer(0, 9); i >= 0; --i) {
      points.points.push_back({step(), step(), step()});
    }
    return Shape(points);
  };
  std::array<int, 3> relations{};
  for (int i = 0; i < 600; ++i) {
    const Rotation turn = {1, step() * (i % 3 == 0 ? 0x1p-60 : 1), 0, 0};
    const PosedPair p = {hull(), {{step(), step(), step()}, turn}, hull(), {}};
    const Solid a = Solid::of(ShapeData::of(p.a), p.pose_a);
    const Solid b = Solid::of(ShapeData::of(p.b), p.pose_b);
    RoomyReals numbers;
    const Pair pair(numbers.reals, a, b);
    SiteRecorder visited;
    ASSERT_TRUE(visit_by_descent(pair, {}, visited)) << p.json();
    const Candidate optimum = find_optimum(pair, {.culls = false});
    ASSERT_TRUE(visited.has(optimum.sites)) << p.json();
    ++relations.at(sign(optimum.height.numerator) + 1);
  }
  for (const int count : relations) EXPECT_GT(count, 100);
}

/// A disc of radius 1 and this height, with its corners turned before they are rounded.
Shape cut_disc(int corners, double height, const Rotation& turn = {}) {
  Hull hull;
  for (int i = 0; i < corners; ++i) {
    const double angle = 2 * std::numbers::pi * i / corners;
    for (const double y : {-height / 2, height / 2}) {
      hull.points.push_back(turn.matrix() * Vec3{std::cos(angle), y, std::sin(angle)});
    }
  }
  return hull;
}

TEST(ExactDescent, RestingDiscsGetTheAnswerOfAllCandidates) {
  const Rotation tilt = {0.8, 0.1, -0.3, 0.45};
  const Shape level = cut_disc(32, 0.5);
  const Shape turned = cut_disc(32, 0.5, tilt);
  for (const Vec3& place : {Vec3{0, 0.5, 0}, Vec3{0.3, 0.49, 0.2}}) {
    const Vec3 tilted = tilt.matrix() * place;
    for (const PosedPair& pair : {PosedPair{level, {place, {2, 0x1p-55, 1, 0}}, level, {}},
                                  PosedPair{level, {tilted, tilt}, level, {{}, tilt}},
                                  PosedPair{turned, {tilted}, turned, {}}}) {
      const Answer found = solved(pair);
      const Answer slow = exhausted(pair);
      EXPECT_EQ(found.distance, slow.distance) << pair.json();
      EXPECT_EQ(found.normal, slow.normal) << pair.json();
      EXPECT_EQ(found.point_a, slow.point_a) << pair.json();
    }
  }
}

TEST(ExactDescent, ConesApexToApexGetTheAnswerOfAllCandidates) {
  const auto cone = [](int sides, double height) {
    Hull hull = {{Vec3{}}};
    for (int i = 0; i < sides; ++i) {
      const double angle = 2 * std::numbers::pi * i / sides;
      hull.points.push_back({std::cos(angle), std::sin(angle), -height});
    }
    return Shape(hull);
  };
  for (const double height : {0.5, 1.0, 3.0}) {
    for (const Rotation& turn :
         {Rotation{0, 1, 0, 0}, Rotation{1, 5, 1, 0}, Rotation{3, 1, 0, 0}}) {
      const PosedPair pair = {cone(26, height), {}, cone(29, 1), {{}, turn}};
      const Answer found = solved(pair);
      const Answer slow = exhausted(pair);
      EXPECT_EQ(found.distance, slow.distance) << pair.json();
      EXPECT_EQ(found.normal, slow.normal) << pair.json();
      EXPECT_EQ(found.point_a, slow.point_a) << pair.json();
    }
  }
}

// The way out through the caps is as long as the 400 sideways ones, which is more than the descent
// has room for.
TEST(ExactDescent, TooManyExitsFallBackOnCulling) {
  const double width = 2 * std::cos(std::numbers::pi / 400);
  const Shape disc = cut_disc(400, width + 1e-9);
  const Answer found = solved({disc, {}, disc, {}}, {0, 1, 0});
  EXPECT_NEAR(found.distance, -width, 1e-14);
  EXPECT_EQ(found.normal.y, 0);
}

/// Sizes and places in quarters, so that many pairs rest, and many only nearly do.
PosedPair stacked_pair(test::Random& random, bool is_tilted) {
  const auto shape = [&]() -> Shape {
    const auto size = [&] { return random.integer(0, 4) / 4.0; };
    const std::array<Shape, 6> choices = {Sphere{size()},
                                          Box{{size(), size(), size()}},
                                          Capsule{size(), 2 * size()},
                                          Cylinder{size(), 2 * size(), {3, 0, 4}},
                                          CircleSlab{size(), size()},
                                          HalfSpace{}};
    return choices.at(random.integer(0, 5));
  };
  const auto turn = [&] {
    const double w = random.integer(1, 3);
    const double y = random.integer(-1, 1);
    const double x = random.integer(0, 1);
    // A yaw after a quarter turn or none; and then, if tilted, (2, 0, 0, 1).
    const Quaternion q = {w, w * x, y, -y * x};
    return is_tilted ? Quaternion{2 * q.w - q.z, 2 * q.x - q.y, 2 * q.y + q.x, 2 * q.z + q.w} : q;
  };
  const double x = random.integer(-2, 2) / 4.0;
  const double y = random.integer(0, 8) / 4.0 + random.integer(-1, 1) * 0x1p-40;
  const Vec3 place = is_tilted ? Vec3{3 * x - 4 * y, 4 * x + 3 * y, 0} / 4 : Vec3{x, y, 0};
  return {shape(), {place + Vec3{0, 0, random.integer(0, 1) / 4.0}, turn()}, shape(), {{}, turn()}};
}

TEST(RestingRoute, SticksWithoutARadiusOnlyTouchEndInEnd) {
  const Shape segment = Capsule{.radius = 0, .length = 2};
  const PosedPair pair = {segment, {{0, 2 - 0x1p-52, 0}}, segment, {}};
  EXPECT_EQ(solved(pair, {0, 1, 0}).sign, 0);
  EXPECT_EQ(pair.query().relation, Relation::touching);
}

TEST(RestingRoute, AgreesWithTheGeneralOne) {
  test::Random random(8);
  std::array<int, 2> taken{};
  for (int i = 0; i < 6000; ++i) {
    const bool is_tilted = i % 2 == 1;
    const PosedPair pair = stacked_pair(random, is_tilted);
    const auto found = rested(pair, is_tilted ? Vec3{-4, 3, 0} : Vec3{0, 1, 0});
    if (!found) continue;
    ++taken.at(is_tilted);
    const Answer general = solved(pair);
    ASSERT_EQ(found->sign, general.sign) << pair.json();
    ASSERT_DOUBLE_EQ(found->distance, general.distance) << pair.json();
    const auto is_bounded = [](const Shape& s) { return s.description().index() < 12; };
    if (is_bounded(pair.a) && is_bounded(pair.b)) {
      ASSERT_EQ(fault_in(*found, pair, random), "") << pair.json();
    }
  }
  EXPECT_GT(taken[0], 300);
  EXPECT_GT(taken[1], 300);
}

}  // namespace
}  // namespace abut::detail::exact
