#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "abut/scenarios.hpp"
#include "sim/watch.hpp"
#include "support/checks.hpp"
#include "support/meshes.hpp"

namespace abut::test {
namespace {

using namespace detail;
using namespace sim;

constexpr double g = 9.81;
constexpr double dt = 1.0 / 60;

TEST(Formulas, FreeFallIsSemiImplicitEuler) {
  World world;
  const BodyId ball = world.add(Sphere{0.5}, {}, {.velocity = {2, 0, 0}});
  run(world, 120);
  EXPECT_NEAR(world.velocity(ball).y, -2 * g, 1e-12);
  EXPECT_NEAR(position(world, ball).y, -g * dt * dt * 120 * 121 / 2, 1e-12);
  EXPECT_NEAR(position(world, ball).x, 4, 1e-12);
  EXPECT_DOUBLE_EQ(world.time(), 2);
}

TEST(Formulas, EllipsoidsComeToRestOnEachOtherAndAreSaved) {
  for (const Body& floor : {Body(Shape(HalfSpace{})), Body(Shape(Box{{4, 0, 4}})),
                            Body(box_mesh({-4, -1, -4}, {4, 0, 4}))}) {
    World world;
    world.add(floor, {}, fixed_body);
    const BodyId low = world.add(Ellipsoid{{1, 0.25, 0.5}}, {{0.3, 1, 0.1}});
    const BodyId high = world.add(Ellipsoid{{0.5, 0.2, 0.3}}, {{0.3, 2, 0.1}, {1, 0, 0, 1}});
    run(world, 30);
    World copy = World::load(world.save());
    run(world, 150);
    run(copy, 150);
    EXPECT_EQ(copy.save(), world.save());
    EXPECT_NEAR(position(world, low).y, 0.25, 0.01);
    EXPECT_NEAR(position(world, high).y, 1, 0.02);
  }
}

TEST(Formulas, DragGivesATerminalSpeed) {
  World world;
  const BodyId ball = world.add(Sphere{0.5}, {}, {.drag = 4});
  run(world, 600);
  EXPECT_NEAR(world.velocity(ball).y, -g / 4, 1e-9);
}

// Of the ball's lowest point, over its first flight after a bounce.
double bounce_height(World& world, BodyId ball, double radius) {
  for (int i = 0; i < 600 && world.velocity(ball).y <= 0; ++i) world.step({1});
  double top = 0;
  for (; world.velocity(ball).y > 0; world.step({1})) top = position(world, ball).y - radius;
  return top;
}

TEST(Formulas, BounceHeightIsRestitutionSquared) {
  for (const double e : {0.3, 0.5, 0.8, 1.0}) {
    // The heights put the impact at every part of a step.
    for (int i = 0; i < 40; ++i) {
      const double height = 2 + 0.003 * i;
      World world;
      world.add(HalfSpace{}, {}, fixed_body);
      const BodyId ball = world.add(Sphere{0.5}, {{0, height + 0.5, 0}}, {.material = {e}});
      EXPECT_NEAR(bounce_height(world, ball, 0.5), e * e * height, 0.004) << e << ' ' << height;
    }
  }
}

TEST(Formulas, BounceOffARestingBodyIsAsOffTheGround) {
  World world;
  world.add(HalfSpace{}, {}, fixed_body);
  world.add(Box{{1, 0.25, 1}}, {{0, 0.2525, 0}}, {.mass = 0.1});
  const BodyId ball = world.add(Sphere{0.5}, {{0, 4.005, 0}}, {.material = {0.5}});
  EXPECT_NEAR(bounce_height(world, ball, 0.5) - 0.505, 0.25 * 3, 0.005);
}

TEST(Formulas, ElasticBallKeepsItsHeightForAMinute) {
  World world;
  world.add(Box{{2, 1, 2}}, {{0, -1, 0}}, fixed_body);
  const BodyId ball = world.add(Sphere{0.5}, {{0, 2.5, 0}}, {.material = {1}});
  run(world, 3600);
  while (world.velocity(ball).y > 0) world.step();
  EXPECT_NEAR(bounce_height(world, ball, 0.5), 2, 0.01);
}

TEST(Formulas, HeadOnCollisionKeepsMomentum) {
  for (const double e : {0.0, 0.4, 1.0}) {
    for (const double speed : {0.01, 3.0, 900.0}) {
      World world({.gravity = {}});
      const BodyId a = world.add(Sphere{0.5}, {}, {.mass = 3, .velocity = {speed, 0, 0}});
      const BodyId b = world.add(Box{{0.5, 1, 1}}, {{1.02, 0, 0}}, {.material = {e}});
      run(world, 240);
      EXPECT_NEAR(world.velocity(a).x, speed * (3 - e) / 4, 1e-9 * speed);
      EXPECT_NEAR(world.velocity(b).x, speed * 3 * (1 + e) / 4, 1e-9 * speed);
      EXPECT_NEAR(3 * position(world, a).x + position(world, b).x, 1.02 + 12 * speed, 1e-9 * speed);
    }
  }
}

TEST(Formulas, GlancingBallsPartAtARightAngleAndNearMissesMiss) {
  for (const double offset : {0.6, 1.01}) {
    World world({.gravity = {}});
    const Material ivory = {1, 0};
    const BodyId a = world.add(Sphere{0.5}, {}, {.velocity = {50, 0, 0}, .material = ivory});
    const BodyId b = world.add(Sphere{0.5}, {{3, offset, 0}}, {.material = ivory});
    run(world, 10);
    const Vec3 expected = offset < 1 ? 40 * Vec3{0.8, 0.6, 0} : Vec3{};
    EXPECT_LT(norm(world.velocity(b) - expected), 0.01) << world.velocity(b);
    EXPECT_NEAR(dot(world.velocity(a), world.velocity(b)), 0, 1e-8);
  }
}

TEST(Formulas, NewtonsCradlePassesOnAsManyBallsAsArrive) {
  for (const double gap : {0.0, 0.002, 0.02}) {
    for (const int moving : {1, 2}) {
      World world({.gravity = {}});
      for (int i = 0; i < 7; ++i) {
        const bool moves = i < moving;
        world.add(Sphere{0.5}, {{i * (1 + gap) - (moves ? 0.3 : 0), 0, 0}},
                  {.velocity = {moves ? 2.0 : 0, 0, 0}, .material = {1, 0}});
      }
      run(world, 40);
      for (int i = 0; i < 7; ++i) EXPECT_NEAR(world.velocity(i).x, i < 7 - moving ? 0 : 2, 1e-9);
    }
  }
}

TEST(Formulas, NewtonsCradleOnRods) {
  World world;
  const BodyId beam = world.add(Point{}, {{0, 1, 0}}, fixed_body);
  for (int i = 0; i < 5; ++i) {
    const Vec3 lift = i == 0 ? Vec3{-0.6, 0.2, 0} : Vec3{};
    const BodyId ball = world.add(Sphere{0.125}, {Vec3{0.25 * i, 0, 0} + lift}, {.material = {1}});
    world.add_constraint({beam, ball, 1, 1, {0.25 * i, 0, 0}});
  }
  double top = 0;
  for (int step = 0; step < 75; ++step) {
    world.step();
    top = std::max(top, position(world, 5).y);
    for (int i = 1; i < 4; ++i) EXPECT_NEAR(position(world, i + 1).x, 0.25 * i, 0.01);
  }
  EXPECT_NEAR(top, 0.2, 0.005);
}

TEST(Formulas, BoxSticksOrSlidesOnASlope) {
  for (const double angle : {0.2, 0.45, 0.48, 0.9}) {
    const Rotation tilt = Rotation::from_axis_angle({0, 0, 1}, angle);
    World world;
    world.add(Box{{50, 1, 5}}, {{}, tilt}, fixed_body);
    const Vec3 start = tilt.matrix() * Vec3{0, 1.5025, 0};
    const BodyId box = world.add(Box{{0.5, 0.5, 0.5}}, {start, tilt});
    run(world, 120);
    const double acceleration = std::max(g * (std::sin(angle) - 0.5 * std::cos(angle)), 0.0);
    EXPECT_NEAR(norm(world.velocity(box)), 2 * acceleration, 1e-9) << angle;
    EXPECT_NEAR(norm(position(world, box) - start), acceleration * dt * dt * 120 * 121 / 2, 1e-9);
  }
}

TEST(Formulas, PendulumKeepsItsPeriodAndItsSwing) {
  for (const double angle : {0.05, 1.0}) {
    for (const double min_length : {0.0, 2.0}) {
      World world;
      const BodyId hook = world.add(Point{}, {}, fixed_body);
      const BodyId bob = world.add(Sphere{0.1}, {{2 * std::sin(angle), -2 * std::cos(angle), 0}});
      world.add_constraint({hook, bob, min_length, 2});
      std::vector<double> crossings;
      double swing = 0;
      while (crossings.size() < 11 && world.time() < 60) {
        const double before = position(world, bob).x;
        world.step();
        const double x = position(world, bob).x;
        if (before > 0 && x <= 0) crossings.push_back(world.time() + dt * x / (before - x));
        if (crossings.size() == 10) swing = std::max(swing, x);
        ASSERT_NEAR(norm(position(world, bob)), 2, 1e-6);
      }
      const double a2 = angle * angle;
      const double period = 2 * std::numbers::pi * std::sqrt(2 / g) *
                            (1 + a2 / 16 + 11 * a2 * a2 / 3072 + 173 * a2 * a2 * a2 / 737280);
      EXPECT_NEAR((crossings.back() - crossings.front()) / 10, period, 2e-4 * period);
      EXPECT_NEAR(swing, 2 * std::sin(angle), 1e-3 * angle);
    }
  }
}

// The farthest that any body gets from where it starts.
double largest_move(World& world, int steps) {
  const World start = world;
  double largest = 0;
  for (int step = 0; step < steps; ++step) {
    world.step({1});
    for (const BodyId id : world.ids()) {
      largest = std::max(largest, norm(position(world, id) - position(start, id)));
    }
  }
  return largest;
}

TEST(Stillness, StackOfTwenty) {
  World world = make_scenario("stack");
  world.set_settings({.sleeping = false});
  EXPECT_LT(largest_move(world, 600), 1e-6);
  EXPECT_NEAR(world.contacts().front().impulse, 20 * g * dt, 1e-6);
}

TEST(Stillness, HeavyBoxOnLightOnes) {
  for (const int light_ones : {1, 5}) {
    for (const double gap : {0.0, 0.0025}) {
      World world({.sleeping = false});
      world.add(HalfSpace{}, {}, fixed_body);
      for (int i = 0; i <= light_ones; ++i) {
        world.add(Box{{0.5, 0.5, 0.5}}, {{0, 0.5 + gap + i * (1 + gap), 0}},
                  {.mass = i == light_ones ? 1000.0 : 1.0});
      }
      // Boxes that touch are parted by 25 micrometres.
      EXPECT_LT(largest_move(world, 300), gap > 0 ? 1e-6 : 2e-4) << light_ones;
      for (const BodyId id : world.ids()) EXPECT_LT(norm(world.velocity(id)), 1e-6);
    }
  }
}

TEST(Stillness, HeavyBoxDroppedOnALightOne) {
  World world;
  world.add(HalfSpace{}, {}, fixed_body);
  world.add(Box{{0.5, 0.5, 0.5}}, {{0, 0.6, 0}});
  const BodyId heavy = world.add(Box{{0.5, 0.5, 0.5}}, {{0.2, 4, 0}}, {.mass = 1000});
  const Watch seen = watch(world, 90);
  EXPECT_EQ(seen.overlaps, 0);
  EXPECT_GT(seen.asleep_at, 0);
  EXPECT_NEAR(position(world, heavy).y, 1.505, 0.002);
}

TEST(Stillness, LargePileRestsItsWholeWeightOnThePit) {
  constexpr std::size_t balls = 500;
  World world = make_scenario("ball-pit", {.bodies = balls});
  // Smooth walls leave all of it to the floor, which is body 0.
  for (BodyId wall = 1; wall <= 4; ++wall) {
    world.set_properties(wall, {.motion = Motion::fixed, .material = {.friction = 0}});
  }
  for (int step = 0; step < 600 && !all_asleep(world); ++step) world.step({1});
  ASSERT_TRUE(all_asleep(world));
  ASSERT_GT(world.contacts().size(), 1024);
  EXPECT_TRUE(overlaps(world).empty());
  double borne = 0;
  for (const Contact& contact : world.contacts()) borne += contact.a == 0 ? contact.impulse : 0;
  EXPECT_NEAR(borne / (balls * g * dt), 1, 1e-4);
}

TEST(Links, RopeIsSlackUntilItCatches) {
  World world;
  const BodyId hook = world.add(Point{}, {}, fixed_body);
  const BodyId weight = world.add(Sphere{0.1}, {{0, -1, 0}}, {.motion = Motion::collision_free});
  world.add_constraint({hook, weight, 0, 3});
  run(world, 30);
  EXPECT_NEAR(world.velocity(weight).y, -g / 2, 1e-12);
  run(world, 90);
  EXPECT_NEAR(position(world, weight).y, -3, 1e-8);
  EXPECT_TRUE(world.is_asleep(weight));
}

TEST(Links, WrongLengthIsMendedWithoutSpeed) {
  for (const double length : {0.0, 2.0, 7.0}) {
    World world({.gravity = {}});
    world.add(Point{}, {}, {.motion = Motion::collision_free, .mass = 3});
    world.add(Point{}, {{4, 0, 0}});
    world.add_constraint({0, 1, length, length});
    run(world, 2);
    EXPECT_NEAR(position(world, 0).x, 1 - length / 4, 1e-9);
    EXPECT_NEAR(position(world, 1).x, 1 + 3 * length / 4, 1e-9);
    EXPECT_LT(world.energy(), 1e-20);
  }
}

TEST(Links, HeavyWeightOnALightChain) {
  for (const double mass : {1.0, 30.0, 1000.0}) {
    World world;
    world.add(Point{}, {}, fixed_body);
    for (BodyId i = 1; i <= 15; ++i) {
      world.add(Sphere{0.05}, {{0.2 * static_cast<double>(i), 0, 0}}, {.mass = i == 15 ? mass : 1});
      world.add_constraint({i - 1, i, 0.2, 0.2});
    }
    double stretch = 0;
    double energy = 0;
    for (int step = 0; step < 400; ++step) {
      world.step();
      energy = std::max(energy, world.energy() - integrator_error(world));
      for (BodyId i = 1; i <= 15; ++i) {
        stretch = std::max(stretch, norm(position(world, i) - position(world, i - 1)) / 0.2 - 1);
      }
    }
    EXPECT_LT(stretch, 0.02) << mass;
    EXPECT_EQ(energy, 0) << mass;
  }
}

TEST(Links, TautAndTooShortChainsBetweenHooksStayBounded) {
  for (const double link : {0.25, 0.2}) {
    World world;
    for (BodyId i = 0; i <= 8; ++i) {
      world.add(Sphere{0.05}, {{0.25 * static_cast<double>(i), 0, 0}},
                i % 8 == 0 ? fixed_body : Properties{});
      if (i > 0) world.add_constraint({i - 1, i, 0, link});
    }
    EXPECT_LT(largest_move(world, 120), 0.3) << link;
    EXPECT_LT(world.energy(), 1) << link;
  }
}

TEST(Links, BracedFrameOfRodsLandsInShape) {
  World world;
  world.add(HalfSpace{}, {}, fixed_body);
  const std::array<Vec3, 5> corners = {
      {{0, 1, 0}, {1, 1.2, 0}, {0, 1.4, 1}, {0.3, 2.2, 0.3}, {1, 1.5, 1}}};
  for (const Vec3& corner : corners) world.add(Sphere{0.1}, {corner});
  for (BodyId a = 0; a < 5; ++a) {
    for (BodyId b = 0; b < a; ++b) {
      const double length = norm(corners[a] - corners[b]);
      world.add_constraint({a + 1, b + 1, length, length});
    }
  }
  const Watch seen = watch(world, 300);
  EXPECT_EQ(seen.overlaps, 0);
  EXPECT_GT(seen.asleep_at, 0);
  for (const ConstraintId id : world.constraint_ids()) {
    const Distance rod = world.constraint(id);
    EXPECT_NEAR(norm(position(world, rod.a) - position(world, rod.b)), rod.max_length, 1e-6);
  }
}

}  // namespace
}  // namespace abut::test
