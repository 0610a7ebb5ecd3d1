#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "sim/watch.hpp"
#include "support/checks.hpp"
#include "support/random.hpp"
#include "support/shapes.hpp"

namespace abut::test {
namespace {

using namespace detail;
using namespace sim;

struct Frame {
  Vec3 shift;
  Vec3 velocity;
};

struct Cloud {
  int side = 0;
  /// If so, it is one layer on a smooth floor, under gravity.
  bool slides = false;
  bool is_mixed = false;
  std::uint64_t seed = 0;
};

// Bodies on a rough grid that all head for its middle.
World world_of(const Cloud& cloud, const Frame& frame = {}) {
  World world({.gravity = {0, cloud.slides ? -9.81 : 0, 0}, .sleeping = false});
  Random random(cloud.seed);
  const std::vector<Shape> shapes = bounded_shapes(0.4);
  const int layers = cloud.slides ? 1 : cloud.side;
  for (int i = 0; i < cloud.side * cloud.side * layers; ++i) {
    const auto centred = [](int k, int count) { return 1.3 * (k % count - 0.5 * (count - 1)); };
    Vec3 place = Vec3{centred(i, cloud.side), centred(i / cloud.side / cloud.side, layers),
                      centred(i / cloud.side, cloud.side)} +
                 random.point(0.05);
    if (cloud.slides) place.y = 0;
    const Shape shape = cloud.is_mixed ? shapes[3 + i % 5] : Sphere{0.5};
    world.add(shape, {place + frame.shift, random.rotation()},
              {.mass = random.uniform(0.5, 4),
               .velocity = frame.velocity - 3 * place,
               .material = {0.3 * static_cast<double>(cloud.seed % 4), cloud.slides ? 0 : 0.5}});
  }
  if (cloud.slides) {
    world.add(HalfSpace{}, {frame.shift - Vec3{0, 0.5025, 0}},
              {.motion = Motion::fixed, .material = {0, 0}});
  }
  return world;
}

Vec3 mean_velocity(const World& world) {
  Vec3 momentum;
  double mass = 0;
  for (const BodyId id : world.ids()) {
    const Properties body = world.properties(id);
    if (body.motion == Motion::fixed) continue;
    momentum = momentum + body.mass * body.velocity;
    mass += body.mass;
  }
  return momentum / mass;
}

// Of the moving bodies of `world`, from the same in `other` as seen from its frame.
double largest_difference(const World& world, const World& other, const Frame& frame = {}) {
  double largest = 0;
  for (const BodyId id : world.ids()) {
    if (world.properties(id).motion == Motion::fixed) continue;
    const Vec3 carried = position(world, id) + frame.shift + world.time() * frame.velocity;
    largest = std::max({largest, norm(position(other, id) - carried),
                        norm(other.velocity(id) - world.velocity(id) - frame.velocity)});
  }
  return largest;
}

TEST(Laws, FreeBodiesKeepTheirMomentumWhenTheWorkIsCapped) {
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    for (const Cloud& cloud : {Cloud{9, false, false, seed}, Cloud{6, false, true, seed},
                               Cloud{25, true, false, seed}}) {
      World world = world_of(cloud, {.velocity = {20.0 * static_cast<double>(seed), 0, 5}});
      const Vec3 before = mean_velocity(world);
      const double energy = world.energy();
      run(world, 25);
      Vec3 change = mean_velocity(world) - before;
      if (cloud.slides) change.y = 0;
      EXPECT_LT(norm(change), 1e-11) << cloud.side << ' ' << seed;
      EXPECT_LT(world.energy(), energy) << cloud.side << ' ' << seed;
      EXPECT_TRUE(overlaps(world).empty());
    }
  }
}

TEST(Laws, ACommonVelocityOrShiftChangesNoCollision) {
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    // The last is large enough to be held back. Each impact magnifies rounding, so it is short.
    for (const auto& [cloud, steps] :
         {std::pair(Cloud{2, false, false, seed}, 60), std::pair(Cloud{3, false, true, seed}, 20),
          std::pair(Cloud{3, true, false, seed}, 30), std::pair(Cloud{7, false, false, seed}, 6)}) {
      World still = world_of(cloud);
      run(still, steps);
      for (const Frame& frame : {Frame{.shift = {300, -20, 7}}, Frame{.velocity = {5, 0, 0}},
                                 Frame{.velocity = {-70, 0, 40}}}) {
        World moving = world_of(cloud, frame);
        run(moving, steps);
        EXPECT_LT(largest_difference(still, moving, frame), cloud.side < 7 ? 1e-6 : 1e-4)
            << cloud.side << ' ' << cloud.slides << ' ' << seed << ' ' << frame.velocity;
      }
    }
  }
}

// The first ball runs into a row of the others, on a smooth floor.
World cradle(int balls, double gap, double speed) {
  World world({.sleeping = false});
  for (int i = 0; i <= balls; ++i) {
    world.add(Sphere{0.5}, {{i * (1 + gap) - (i == 0 ? 1 : 0), 0.5025, 0}},
              {.velocity = {i == 0 ? speed : 0, 0, 0}, .material = {1, 0}});
  }
  world.add(HalfSpace{}, {}, {.motion = Motion::fixed, .material = {0, 0}});
  return world;
}

TEST(Laws, ACapDelaysAnImpactAndLosesNothing) {
  for (const int balls : {70, 400}) {
    for (const double gap : {0.001, 0.01}) {
      World world = cradle(balls, gap, 40);
      run(world, 20 + balls / 3);
      EXPECT_NEAR(world.velocity(balls).x, 40, 1e-9) << balls << ' ' << gap;
    }
  }
}

TEST(Laws, BystandersChangeNoCollision) {
  for (const double gap : {0.001, 0.05}) {
    for (const double spacing : {0.201, 0.22}) {
      World alone = cradle(12, gap, 9);
      World watched = alone;
      // Small balls that jostle each other beside the row, a hair from its path.
      Random random(1);
      for (int i = 0; i < 1500; ++i) {
        const int rank = i / 75;
        watched.add(Box{{0.1, 0.1, 0.1}}, {{spacing * (i % 75) - 1, 0.1025, 0.52 + 0.21 * rank}},
                    {.velocity = {random.uniform(-2, 2), 0, 0}, .material = {0.5, 0}});
      }
      for (int step = 0; step < 20; ++step) {
        alone.step({1});
        watched.step({1});
        ASSERT_LT(largest_difference(alone, watched), 1e-9) << gap << ' ' << spacing << ' ' << step;
      }
      EXPECT_NEAR(alone.velocity(12).x, 9, 1e-9);
    }
  }
}

TEST(Laws, NothingSleepsThatWouldGoOnMoving) {
  constexpr double length = 100;
  constexpr double reach = 0.02;
  World swing;
  swing.add(Point{}, {{0, length, 0}}, fixed_body);
  swing.add(Sphere{0.5}, {{reach, length - std::sqrt(length * length - reach * reach), 0}});
  swing.add_constraint({0, 1, length, length});
  run(swing, static_cast<int>(60 * std::numbers::pi * std::sqrt(length / 9.81)));
  EXPECT_NEAR(position(swing, 1).x, -reach, 1e-5);

  World rink;
  rink.add(HalfSpace{}, {}, {.motion = Motion::fixed, .material = {0, 0}});
  for (const double y : {0.5025, 1.505}) {
    rink.add(Box{{0.5, 0.5, 0.5}}, {{0, y, 0}}, {.velocity = {1e-4, 0, 0}});
  }
  rink.add(Sphere{0.5}, {{3, 0.5025, 0}});
  run(rink, 600);
  EXPECT_NEAR(position(rink, 2).x, 1e-3, 1e-9);
  EXPECT_TRUE(rink.is_asleep(3));

  // Just steeper than friction can hold.
  const Rotation tilt = Rotation::from_axis_angle({0, 0, 1}, std::atan(0.5) + 1e-4);
  World slope;
  slope.add(HalfSpace{}, {{}, tilt}, fixed_body);
  slope.add(Box{{0.5, 0.5, 0.5}}, {tilt.matrix() * Vec3{0, 0.5025, 0}, tilt});
  run(slope, 600);
  EXPECT_NEAR(norm(slope.velocity(1)), 10 * 9.81 * 1e-4 * std::sqrt(1.25), 1e-6);
}

TEST(Laws, BodiesAddedAtOnePoseComeApart) {
  const std::vector<Shape> shapes = bounded_shapes(0.1);
  for (const Shape& shape : std::span(shapes).subspan(3)) {
    for (const bool has_floor : {true, false}) {
      World world({.gravity = {0, has_floor ? -9.81 : 0, 0}});
      if (has_floor) world.add(HalfSpace{}, {}, fixed_body);
      for (int i = 0; i < 100; ++i) world.add(shape, {{0, 1, 0}});
      run(world, 4);
      EXPECT_EQ(overlaps(world).size(), 0) << shape.description().index() << ' ' << has_floor;
      for (const BodyId id : world.ids())
        EXPECT_LT(norm(position(world, id)), 2.5) << shape.description().index();
      EXPECT_TRUE(has_floor || world.energy() == 0);
    }
  }
}

}  // namespace
}  // namespace abut::test
