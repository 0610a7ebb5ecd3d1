#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "abut/sweep.hpp"
#include "support/awkward.hpp"

namespace abut::test {
namespace {

using namespace detail;
using std::numbers::pi;

constexpr Motion still;
const Body ground(HalfSpace{});

Motion shift(const Vec3& from, const Vec3& to) { return {{from, {}}, {to, {}}}; }

Motion turn(const Vec3& from, const Vec3& to, const Vec3& axis, double radians) {
  return {{from, {}}, {to, Rotation::from_axis_angle(axis, radians)}};
}

std::array<Body, 2> box_both_ways(const Vec3& half) {
  return {Body(Box{half}), Body(box_mesh(-half, half))};
}

Body tiled_floor(double half_side, int tiles) {
  return Body(grid_mesh(tiles, tiles, [&](double u, double v) {
    return Vec3{half_side * (2 * u - 1), 0, half_side * (2 * v - 1)};
  }));
}

void expect_contact(const FirstContact& found, double time, const Vec3& normal) {
  EXPECT_EQ(found.outcome, SweepOutcome::contact);
  EXPECT_LE(found.time, time);
  EXPECT_NEAR(found.time, time, 1e-8);
  EXPECT_LT(norm(found.normal - normal), 1e-6) << found.normal;
  EXPECT_LE(safe_norm(found.point_a - found.point_b), 1.1 * found.tolerance);
}

void expect_clear(const FirstContact& found, std::size_t most_steps) {
  EXPECT_EQ(found.outcome, SweepOutcome::clear);
  EXPECT_LE(found.steps, most_steps);
}

TEST(Sweep, TheQuaternionsSignsChooseTheWayOfAnExactHalfTurn) {
  const Pose from = {.rotation = {0.1, 0.1, 0.1, 0.9}};
  const Body blade(Segment{{Vec3{}, from.to_local({0, 1, 0})}});
  const auto outcome = [&](const Rotation& to) {
    return first_contact(blade, {from, {{}, to}}, Body(Sphere{0.1}),
                         shift({0, 0, 0.8}, {0, 0, 0.8}))
        .outcome;
  };
  EXPECT_EQ(outcome({-0.1, 0.1, -0.9, 0.1}), SweepOutcome::contact);
  EXPECT_EQ(outcome({0.1, -0.1, 0.9, -0.1}), SweepOutcome::clear);
}

TEST(Sweep, AHalfSpaceWhoseQuaternionIsOnlyScaledDoesNotTurn) {
  const Motion rescaled = {{}, {.rotation = {-2, 0, 0, 0}}};
  const Body ceiling(HalfSpace{{0, -1, 0}});
  EXPECT_EQ(first_contact(ground, rescaled, ceiling, shift({0, 1, 0}, {0, 1, 0})).outcome,
            SweepOutcome::clear);
}

TEST(Motion, TurnsTheShorterWayAtConstantSpeed) {
  for (const double radians : {1e-9, 0.3, 3.1, -2.0, 5.0}) {
    const Pose pose = pose_at(turn({}, {4, 0, 0}, {0, 0, 1}, radians), 0.25);
    const double angle = std::remainder(radians, 2 * pi) / 4;
    EXPECT_LT(norm(pose.to_world({1, 0, 0}) - Vec3{1 + std::cos(angle), std::sin(angle), 0}),
              1e-15);
  }
  for (const double sign : {1, -1}) {
    const Pose pose = pose_at({{}, {{}, {0, 0, 0, sign}}}, 0.5);
    EXPECT_NEAR(pose.to_world({1, 0, 0}).y, sign, 1e-15);
  }
  EXPECT_EQ(refused_field([] { return pose_at(still, 1.5); }), "time");
}

TEST(Sweep, AShotStopsAtAFoil) {
  const Triangle foil = {{{{0, -1, -1}, {0, 1, -1}, {0, 0, 1}}}};
  const double radius = 0x1p-10;
  const Motion shot = shift({-1000, 0, 0}, {3000, 0, 0});
  for (const Body& target : {Body(foil), Body(Mesh(std::span(&foil, 1)))}) {
    for (const Body& bullet : {Body(Sphere{radius}), Body(cube_mesh(-radius, radius))}) {
      expect_contact(first_contact(target, still, bullet, shot), (1000 - radius) / 4000, {1, 0, 0});
    }
    expect_contact(first_contact(Body(Point{}), shot, target, still), 0.25, {-1, 0, 0});
  }
}

TEST(Sweep, ATurningBladeMeetsAPinThatBothEndsOfItsTurnMiss) {
  const Body pin(Sphere{0.01});
  const auto pin_at = [](double distance) { return shift({0, distance, 0}, {0, distance, 0}); };
  const Motion swing = turn({}, {}, {0, 0, 1}, 3);
  for (const Body& blade : box_both_ways({2, 0.001, 0.1})) {
    const double angle = std::acos(0.011 / 1.5);
    expect_contact(first_contact(pin, pin_at(1.5), blade, swing), angle / 3,
                   {-std::sin(angle), std::cos(angle), 0});
    const double tip = std::hypot(2, 0.001) + 0.01;
    expect_clear(first_contact(pin, pin_at(tip + 1e-8), blade, swing), 400);
    EXPECT_EQ(first_contact(pin, pin_at(tip - 1e-11), blade, swing).outcome, SweepOutcome::contact);
  }
}

TEST(Sweep, BothBodiesMove) {
  const Body ball(Sphere{1});
  const FirstContact found = first_contact(ball, turn({-5, 0, 0}, {5, 0, 0}, {1, 2, 3}, 2), ball,
                                           shift({7, 0, 0}, {-23, 0, 0}));
  expect_contact(found, 0.25, {-1, 0, 0});
  EXPECT_NEAR(found.point_a.x, -1.5, 1e-8);
}

TEST(Sweep, ATiltingGroundReachesABall) {
  const FirstContact found = first_contact(Body(Sphere{1}), shift({0, 2, 0}, {0, 2, 0}), ground,
                                           turn({}, {}, {0, 0, 1}, pi / 2));
  expect_contact(found, 2.0 / 3, {-std::sqrt(0.75), 0.5, 0});
}

TEST(Sweep, TwoHalfSpacesAreDecidedUnlessOneTurns) {
  const Body ceiling(HalfSpace{{0, -1, 0}});
  expect_contact(first_contact(ceiling, shift({0, 1, 0}, {9, -3, 0}), ground, still), 0.25,
                 {0, 1, 0});
  expect_clear(first_contact(ceiling, shift({0, 1, 0}, {9, 0.5, 0}), ground, still), 1);
  const FirstContact tilted =
      first_contact(ceiling, turn({0, 1, 0}, {0, 1, 0}, {1, 0, 0}, 1e-20), ground, still);
  EXPECT_EQ(tilted.outcome, SweepOutcome::undecided);
  EXPECT_EQ(tilted.time, 0);
}

TEST(Sweep, ALongSlideTakesAHandfulOfSteps) {
  const double height = 1 + 1e-8;
  const Vec3 from = {-400, height, -300};
  const Vec3 to = {400, height, 350};
  const std::array floors = {ground,
                             Body(Prism{{{-500, -500}, {500, -500}, {500, 500}, {-500, 500}}}),
                             tiled_floor(500, 64)};
  const std::array sliders = {Body(Box{{1, 1, 1}}), Body(Sphere{1}), Body(Cylinder{3, 2}),
                              Body(cube_mesh(-1, 1)), Body(sphere_mesh(1, 8))};
  for (const Body& floor : floors) {
    for (const Body& slider : sliders) {
      expect_clear(first_contact(floor, still, slider, shift(from, to)), 1);
      expect_clear(first_contact(slider, turn(from, to, {0, 1, 0}, 3), floor, still), 1);
    }
  }
}

TEST(Sweep, ASlideOverATiltedFloorIsAsQuick) {
  const Pose tilt = {{3, 4, 5}, {7, 1, 2, 3}};
  const Body floor(tiled_floor(50, 40).mesh()->moved(tilt));
  const auto above = [&](double x) { return compose(tilt, {{x, 1 + 1e-8, x / 2}, {}}); };
  for (const Body& slider : box_both_ways({1, 1, 1})) {
    expect_clear(first_contact(floor, still, slider, {above(-40), above(40)}), 2);
  }
}

TEST(Sweep, ABallSkimsAnObliqueEdge) {
  const Motion skim = shift({-90, 2 + 1e-8, -60}, {90, 2 + 1e-8, 63});
  expect_clear(first_contact(Body(Box{{10, 1, 10}}), still, Body(Sphere{1}), skim), 5);
}

TEST(Sweep, AWheelRollsClearInOneStep) {
  const Body wheel(Cylinder{.radius = 1, .height = 0.2, .axis = {0, 0, 1}});
  const Motion roll = turn({0, 1 + 1e-8, 0}, {3, 1 + 1e-8, 0}, {0, 0, -1}, 3);
  expect_clear(first_contact(ground, still, wheel, roll), 1);
}

TEST(Sweep, BodiesThatTurnTogetherStayClear) {
  const Body inner(Box{{1, 1, 1}});
  const Body outer(Triangle{{{{1 + 1e-8, 0, 0}, {2, 1, 0}, {2, 0, 1}}}});
  const Motion tumble = turn({}, {5, 6, 7}, {1, 2, 3}, 3);
  expect_clear(first_contact(inner, tumble, outer, tumble), 2);
}

TEST(Sweep, AShaftSpinsInItsBoreUntilAKeyMeetsAPin) {
  const Mesh shaft = rod_mesh(7, 0, 60, 400);
  const Mesh bore = bush_mesh(7.1, 12, 10, 50, 400);
  const Motion spin = turn({}, {0, 0, 1}, {0, 0, 1}, 2);
  const Motion back = turn({}, {}, {0, 0, -1}, 0.5);
  expect_clear(first_contact(Body(shaft), spin, Body(bore), back), 6000);

  const Mesh key = box_mesh({8, 0, 52}, {9, 0.1, 54});
  const Mesh pin = box_mesh({-0.1, 8, 54.5}, {0, 9, 56});
  const FirstContact alone = first_contact(Body(key), spin, Body(pin), back);
  const FirstContact found =
      first_contact(Body(joined({shaft, key})), spin, Body(joined({bore, pin})), back);
  ASSERT_EQ(alone.outcome, SweepOutcome::contact);
  EXPECT_EQ(found.outcome, SweepOutcome::contact);
  EXPECT_NEAR(found.time, alone.time, 1e-6);

  // Drifting sideways by twice the clearance, it meets the bore about halfway.
  const Motion drift = turn({}, {0.2, 0, 0}, {0, 0, 1}, 0.05);
  EXPECT_NEAR(first_contact(Body(shaft), drift, Body(bore), still).time, 0.5, 0.01);
}

TEST(Sweep, ASlideEndsAtTheWallAndNotOnTheFloor) {
  const Body room(joined({*tiled_floor(50, 32).mesh(), box_mesh({41, 0, -50}, {42, 9, 50})}));
  for (const Body& slider : box_both_ways({1, 1, 1})) {
    const FirstContact found =
        first_contact(room, still, slider, shift({-40, 1 + 1e-10, 3}, {60, 1 + 1e-10, 3}));
    expect_contact(found, 0.8, {1, 0, 0});
    EXPECT_GE(found.facet_a, 2048U);
    EXPECT_LE(found.steps, 1000U);
  }
}

TEST(Sweep, ABodyCanLeaveFromWhereASweepStoppedIt) {
  const Body floor = tiled_floor(5, 4);
  for (const Body& box : box_both_ways({1, 1, 1})) {
    const Motion fall = turn({0, 4, 0}, {1, -2, 0}, {1, 0, 1}, 1);
    const Pose landed = pose_at(fall, first_contact(floor, still, box, fall).time);
    expect_clear(first_contact(floor, still, box, {landed, {{0, 4, 0}, landed.rotation}}), 100);
  }
}

TEST(Sweep, TouchingOrBuriedAtTheStartIsSaidSo) {
  for (const Body& large : box_both_ways({4, 4, 4})) {
    for (const Body& small : box_both_ways({1, 1, 1})) {
      for (const double x : {0.0, 4.0, 5.0}) {
        const FirstContact found = first_contact(large, still, small, shift({x, 0, 0}, {9, 0, 0}));
        EXPECT_EQ(found.outcome, SweepOutcome::contact_at_start);
        EXPECT_EQ(found.time, 0);
        EXPECT_NEAR(norm(found.normal), 1, 1e-12);
      }
      expect_contact(first_contact(large, still, small, shift({9, 0, 0}, {5, 0, 0})), 1,
                     {-1, 0, 0});
    }
  }
}

TEST(Sweep, ABodyInACavityMeetsItsWall) {
  const Body hollow(joined({cube_mesh(-5, 5), inside_out(cube_mesh(-3, 3))}));
  expect_contact(first_contact(hollow, still, Body(Sphere{1}), shift({}, {8, 0, 0})), 0.25,
                 {1, 0, 0});
}

TEST(Sweep, TheTimeDoesNotDependOnTheUnit) {
  for (const double unit : {0x1p-900, 0x1p-200, 1.0, 0x1p320}) {
    for (const Body& box : box_both_ways({unit, unit, unit})) {
      const Motion spin = turn({0, 2.25 * unit, 0}, {0, 2.25 * unit, 0}, {0, 0, 1}, 1);
      const double angle = std::asin(1.25 / std::sqrt(2)) - pi / 4;
      expect_contact(first_contact(box, still, box, spin), angle, {0, -1, 0});
    }
  }
}

TEST(Sweep, ABodyThatGoesIntoAnOpenSolidByItsHoleMakesContact) {
  std::vector<Triangle> topless = triangles_of(cube_mesh(-4, 4));
  topless.resize(10);
  const Motion drop = shift({0, 0, 9}, {0, 0, 1});
  const FirstContact found = first_contact(Mesh(topless), still, Sphere{1}, drop);
  EXPECT_EQ(found.outcome, SweepOutcome::contact);
  EXPECT_NEAR(found.time, 0.5, 1e-3);
  EXPECT_FALSE(collides(Mesh(topless), {}, Sphere{1}, pose_at(drop, found.time)));
  EXPECT_EQ(first_contact(Sphere{1}, drop, inside_out(Mesh(topless)), still).outcome,
            SweepOutcome::clear);
}

TEST(MovesInto, OnlyAMotionThatGoesDeeperDoes) {
  for (const Body& floor :
       {ground, Body(Triangle{{{{-9, 0, -9}, {0, 0, 9}, {9, 0, -9}}}}), tiled_floor(4, 4)}) {
    for (const Body& cube : box_both_ways({1, 1, 1})) {
      for (const Vec3& start : {Vec3{1, 1, 0}, Vec3{1, 0.99, 0}}) {
        const auto goes = [&](const Vec3& by, const Vec3& axis = {0, 1, 0}, double radians = 0) {
          const Motion motion = turn(start, start + by, axis, radians);
          EXPECT_EQ(moves_into(floor, still, cube, motion), moves_into(cube, motion, floor, still));
          return moves_into(cube, motion, floor, still);
        };
        EXPECT_TRUE(goes({0, -1, 0}));
        EXPECT_TRUE(goes({1, -1e-4, 0}));
        EXPECT_TRUE(goes({0, 0.1, 0}, {0, 0, 1}, 0.5));
        EXPECT_FALSE(goes({}));
        EXPECT_FALSE(goes({0, 1, 0}));
        EXPECT_FALSE(goes({2, 0, 1}, {0, 1, 0}, 1));
        EXPECT_FALSE(goes({0, 0.6, 0}, {0, 0, 1}, 0.5));
      }
    }
  }
}

TEST(MovesInto, RoundingOnASlopeDoesNotCount) {
  const Body ball(Sphere{1});
  const Body slope(box_mesh({-9, -1, -9}, {9, 0, 9}));
  const Pose tilt = {{3, 4, 5}, {5, 1, 2, 3}};
  const auto goes = [&](const Vec3& to) {
    return moves_into(ball, turn(tilt.to_world({0, 1, 0}), tilt.to_world(to), {1, 0, 0}, 2), slope,
                      {tilt, tilt});
  };
  EXPECT_FALSE(goes({3, 1, 1}));
  EXPECT_TRUE(goes({3, 0.999, 1}));
  // Nor does a floor that keeps pace.
  EXPECT_FALSE(moves_into(ball, shift({0, 1, 0}, {0, 0, 0}), ground, shift({}, {0, -1, 0})));
}

TEST(Sweep, OptionsAreHonoured) {
  const Body cube(cube_mesh());
  const auto shoot = [&](const SweepOptions& options) {
    return first_contact(cube, still, cube, shift({5, 0, 0}, {-3, 0, 0}), options);
  };
  const FirstContact cut_short = shoot({.max_steps = 2});
  EXPECT_EQ(cut_short.outcome, SweepOutcome::undecided);
  EXPECT_EQ(cut_short.steps, 2U);
  EXPECT_LT(cut_short.time, 0.5);

  const FirstContact tightest = shoot({.tolerance = 0});
  expect_contact(tightest, 0.5, {-1, 0, 0});
  EXPECT_LT(tightest.tolerance, 1e-10);
  EXPECT_EQ(refused_field([&] { return shoot({.tolerance = -1}); }), "tolerance");
}

}  // namespace
}  // namespace abut::test
