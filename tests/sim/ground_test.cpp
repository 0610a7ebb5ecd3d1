#include <gtest/gtest.h>

#include <cmath>

#include "sim/watch.hpp"
#include "support/checks.hpp"
#include "support/meshes.hpp"
#include "support/random.hpp"

// However the ground is cut into facets, shells and fixed bodies, it acts as one.
namespace abut::test {
namespace {

using namespace detail;
using namespace sim;

const Properties smooth_ground = {.motion = Motion::fixed, .material = {0, 0}};
const std::array<Shape, 4> movers = {Sphere{0.5}, Box{{0.5, 0.5, 0.5}}, Cylinder{0.5, 1},
                                     Capsule{0.5, 1, {1, 0, 0}}};

enum class Floor : std::uint8_t { slabs, tiles, shells, sheet };
constexpr std::array floors = {Floor::slabs, Floor::tiles, Floor::shells, Floor::sheet};

// Its top is y = 0, with seams through the origin.
World world_on(Floor floor) {
  World world;
  if (floor == Floor::slabs) {
    for (const double x : {-20.0, 20.0}) world.add(Box{{20, 1, 20}}, {{x, -1, 0}}, smooth_ground);
  } else if (floor == Floor::tiles) {
    for (int x = -4; x < 12; ++x) {
      for (int z = -4; z < 6; ++z) {
        world.add(Box{{0.5, 1, 0.5}}, {{x + 0.5, -1, z + 0.5}}, smooth_ground);
      }
    }
  } else if (floor == Floor::shells) {
    const Mesh left = box_mesh({-20, -2, -20}, {0, 0, 20});
    world.add(Body(joined({left, box_mesh({0, -2, -20}, {20, 0, 20})})), {}, smooth_ground);
  } else {
    const auto sheet = [](double u, double v) { return Vec3{16 * u - 4, 0, 10 * v - 4}; };
    world.add(Body(grid_mesh(32, 20, sheet)), {}, smooth_ground);
  }
  return world;
}

TEST(Seams, TurnNoBodyThatIsSetDownOrBounces) {
  Random random(1);
  for (const Floor floor : floors) {
    const World empty = world_on(floor);
    for (int trial = 0; trial < 96; ++trial) {
      World world = empty;
      const std::array heights = {0.5, 0.4999, 0.5025, random.uniform(0.5, 1)};
      // Some start exactly on a seam, or with a side on one.
      const double x = trial < 32 ? -0.5 * random.integer(0, 2) : random.uniform(-1.5, 0);
      const Vec3 level = {random.uniform(0.1, 10), 0, trial % 3 == 0 ? 0 : random.uniform(0, 3)};
      const double fall = trial / 4 % 4 == 3 ? random.uniform(0, 5) : 0;
      const BodyId id = world.add(movers[trial % 4], {{x, heights[trial / 4 % 4], 0}},
                                  {.velocity = level - Vec3{0, fall, 0}, .material = {0.8, 0}});
      run(world, 50);
      Vec3 change = world.velocity(id) - level;
      change.y = 0;
      EXPECT_LT(norm(change), 1e-6) << static_cast<int>(floor) << ' ' << trial;
      EXPECT_NEAR(position(world, id).x, x + level.x * world.time(), 1e-3)
          << static_cast<int>(floor) << ' ' << trial;
    }
  }
}

TEST(Seams, ARampTurnsABodyByItsOwnSlopeAlone) {
  Random random(2);
  for (int trial = 0; trial < 120; ++trial) {
    const double slope = trial % 3 == 0 ? 0.02 : 0.2;
    World world;
    world.add(Body(grid_mesh(16, 4,
                             [&](double u, double v) {
                               const double x = 16 * u - 4;
                               return Vec3{x, slope * std::max(x, 0.0), 8 * v - 4};
                             })),
              {}, smooth_ground);
    const double speed = random.uniform(4, 8);
    const Vec3 start = {random.uniform(-1, -0.5), trial % 8 < 4 ? 0.5 : 0.5025, 0.3};
    world.add(movers[trial % 2], {start}, {.velocity = {speed, 0, 0}, .material = {0, 0}});
    const double energy = world.energy();
    for (int step = 0; step < 30; ++step) {
      world.step();
      ASSERT_LT(world.velocity(1).y / world.velocity(1).x, slope + 1e-9) << trial;
    }
    // The crease takes the part of the velocity that is across the ramp.
    const double loss = 0.5 * speed * speed * slope * slope / (1 + slope * slope);
    EXPECT_NEAR(world.energy(), energy - loss, integrator_error(world)) << trial;
  }
}

TEST(Seams, APistonSlidesThroughABoreOfRings) {
  World world({.gravity = {}});
  for (int ring = 0; ring < 8; ++ring) {
    for (const double y : {-1.0, 1.0}) world.add(movers[1], {{1.0 * ring, y, 0}}, smooth_ground);
  }
  const BodyId piston = world.add(movers[1], {{0.25, 0, 0}}, {.velocity = {5, 0, 0}});
  EXPECT_EQ(watch(world, 60).overlaps, 0);
  EXPECT_NEAR(position(world, piston).x, 5.25, 1e-9);
}

TEST(Burial, ABodyOnASeamComesStraightUp) {
  for (const Floor floor : {Floor::slabs, Floor::tiles, Floor::shells}) {
    for (const Shape& shape : movers) {
      for (const double x : {0.0, 0.2, -0.49, -0.6}) {
        for (const double height : {0.4, 0.0, -0.4, -0.9}) {
          World world = world_on(floor);
          const BodyId id = world.add(shape, {{x, height, 0.1}});
          run(world, 3);
          EXPECT_LT(norm(position(world, id) - Vec3{x, 0.5025, 0.1}), 1e-5)
              << static_cast<int>(floor) << ' ' << shape.description().index() << ' ' << x << ' '
              << height;
          EXPECT_LT(norm(world.velocity(id)), 1e-9);
        }
      }
    }
  }
}

TEST(Burial, ABodyLeavesABlockOfSeveralShellsOrBoxes) {
  const std::array<Bounds, 3> parts = {
      {{{-4, -4, -4}, {4, 4, 4}}, {{-4, 4, -4}, {4, 8, 4}}, {{3, -1, -1}, {9, 1, 1}}}};
  const auto mesh_of = [&](int i) { return box_mesh(parts[i].min, parts[i].max); };
  const Body block(joined({mesh_of(0), mesh_of(1), mesh_of(2)}));
  Random random(3);
  for (int trial = 0; trial < 80; ++trial) {
    World world({.gravity = {}});
    if (trial % 8 < 4) world.add(block, {}, fixed_body);
    for (const Bounds& part : std::span(parts).first(trial % 8 < 4 ? 0 : 3)) {
      world.add(Box{0.5 * (part.max - part.min)}, {centre(part)}, fixed_body);
    }
    const Vec3 start = trial < 8 ? Vec3{0, 4, 0} : random.point(4) + Vec3{0, 1, 0};
    const BodyId id = world.add(movers[trial % 4], {start, random.rotation()});
    run(world, 3);
    EXPECT_TRUE(overlaps(world).empty()) << trial;
    EXPECT_LT(norm(position(world, id) - start), 7) << trial;
    EXPECT_EQ(world.energy(), 0);
  }
}

TEST(Burial, ABodyLeavesACornerByBothWalls) {
  const Mesh floor = box_mesh({-9, -9, -9}, {9, 0, 9});
  const Mesh wall = box_mesh({-9, 0, -9}, {0, 9, 9});
  for (const bool is_mesh : {false, true}) {
    World world({.gravity = {}});
    if (is_mesh) {
      world.add(Body(joined({floor, wall})), {}, fixed_body);
    } else {
      world.add(Box{{9, 4.5, 9}}, {{0, -4.5, 0}}, fixed_body);
      world.add(Box{{4.5, 4.5, 9}}, {{-4.5, 4.5, 0}}, fixed_body);
    }
    const BodyId id = world.add(movers[1], {{0.3, 0.4, 0}});
    run(world, 2);
    EXPECT_LT(norm(position(world, id) - Vec3{0.5, 0.5, 0}), 0.01) << is_mesh;
  }
}

TEST(Specks, RestOnTheGround) {
  const std::array<Shape, 5> specks = {Hull{{{0.1, 0.2, 0.3}}}, Point{},
                                       Segment{{{{0.1, 0.2, 0.3}, {0.1, 0.2, 0.3}}}}, Sphere{1e-9},
                                       Sphere{1e-15}};
  for (const Shape& speck : specks) {
    for (const Body& ground : {Body(Box{{4, 0.5, 4}}), Body(box_mesh({-4, 0, -4}, {4, 0.5, 4}))}) {
      World world;
      world.add(ground, {}, fixed_body);
      world.add(speck, {{0, 1, 0}, {5, 4, 2, 1}});
      EXPECT_EQ(watch(world, 120).overlaps, 0);
      EXPECT_LT(norm(world.velocity(1)), 1e-9) << &speck - specks.data();
    }
  }
}

}  // namespace
}  // namespace abut::test
