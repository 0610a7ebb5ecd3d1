#include <gtest/gtest.h>

#include <string>

#include "abut/scenarios.hpp"
#include "sim/watch.hpp"
#include "support/checks.hpp"
#include "support/meshes.hpp"
#include "support/random.hpp"
#include "support/shapes.hpp"

namespace abut::test {
namespace {

using namespace detail;
using namespace sim;

TEST(Scenarios, NeverOverlapOrGainEnergyAndThePitsSleep) {
  for (const Scenario& scenario : scenarios()) {
    if (scenario.group != ScenarioGroup::simulation) continue;
    SCOPED_TRACE(scenario.name);
    const bool is_pit = scenario.name.ends_with("pit");
    World world = make_scenario(scenario.name, {is_pit ? 60 : std::optional<std::size_t>(), 7});
    const Watch seen = watch(world, 400);
    EXPECT_EQ(seen.overlaps, 0);
    EXPECT_LE(seen.energy_rise, 1);
    EXPECT_TRUE(!is_pit || seen.asleep_at > 0);
  }
}

TEST(Scenarios, LargePitIsHeldBackAndNeverOverlaps) {
  World world = make_scenario("sphere-hull-pit", {.bodies = 500});
  const Watch seen = watch(world, 90);
  EXPECT_EQ(seen.overlaps, 0);
  EXPECT_LE(seen.energy_rise, 1);
}

TEST(Scenarios, OverlapEndsAlongTheHalfAxisWithoutSpeed) {
  for (const Scenario& scenario : scenarios()) {
    if (scenario.group != ScenarioGroup::penetration) continue;
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
      SCOPED_TRACE(std::string(scenario.name) + " " + std::to_string(seed));
      World world = make_scenario(scenario.name, {.seed = seed});
      const World start = world;
      const Proximity before =
          proximity(*world.body(0).shape(), world.pose(0), *world.body(1).shape(), world.pose(1));
      ASSERT_EQ(before.relation, Relation::overlapping);
      world.step();
      EXPECT_FALSE(overlap(world, 0, 1));
      EXPECT_LT(norm(position(world, 0) - position(start, 0) - before.half_axis), 0.0013);
      EXPECT_LT(norm(position(world, 1) - position(start, 1) + before.half_axis), 0.0013);
      EXPECT_EQ(world.energy(), 0);
    }
  }
}

TEST(Scenarios, FittedBoxesHoldTheirHulls) {
  World world = make_scenario("obb");
  world.step();
  EXPECT_EQ(world.events().size(), 9);
  for (BodyId hull = 0; hull < 18; hull += 2) {
    const Body body = world.body(hull);
    const Vec3 half = std::get<Box>(world.body(hull + 1).shape()->description()).half_extents;
    for (const Vec3& point : std::get<Hull>(body.shape()->description()).points) {
      const Vec3 beyond =
          abs(world.pose(hull + 1).to_local(world.pose(hull).to_world(point))) - half;
      EXPECT_LT(std::max({beyond.x, beyond.y, beyond.z}), 1e-12);
    }
  }
}

TEST(Tunnelling, NoShotPassesAThinWall) {
  const Triangle sheet = {{{{0, -900, -900}, {0, 900, -900}, {0, 0, 900}}}};
  const std::array walls = {Body(Box{{0.0005, 500, 500}}), Body(Shape(sheet)),
                            Body(Mesh(std::span(&sheet, 1)))};
  for (const Body& wall : walls) {
    for (const Shape& shot : bounded_shapes(0.004)) {
      for (const double speed : {1e3, 1e9}) {
        World world({.gravity = {}});
        world.add(wall, {}, fixed_body);
        const BodyId id = world.add(shot, {{-5, 0, 0}, {3, 1, 2, 5}},
                                    {.velocity = {speed, 20, 0}, .material = {0.5, 0}});
        run(world, 2);
        EXPECT_LT(position(world, id).x, 0);
        EXPECT_NEAR(world.velocity(id).x, -0.5 * speed, 1e-6 * speed);
      }
    }
  }
}

TEST(Tunnelling, StruckBodyMeetsWhatIsOnItsNewPath) {
  World world({.gravity = {}});
  const Material elastic = {1, 0};
  world.add(Sphere{0.05}, {}, {.velocity = {1000, 0, 0}, .material = elastic});
  for (int i = 1; i <= 3; ++i) world.add(Sphere{0.05}, {{3.0 * i, 0, 0}}, {.material = elastic});
  world.add(Box{{0.0005, 1, 1}}, {{15, 0, 0}}, fixed_body);
  world.step();
  EXPECT_EQ(world.velocity(0), Vec3{});
  EXPECT_NEAR(world.velocity(3).x, -1000, 1e-9);
  EXPECT_NEAR(position(world, 3).x, 2 * 14.9495 - 0.3 - 1000.0 / 60, 0.02);
}

TEST(Tunnelling, RattlingShotIsHeldBackInItsBox) {
  World world;
  world.add(Body(joined({cube_mesh(-2, 2), inside_out(cube_mesh(-1, 1))})), {}, fixed_body);
  const BodyId shot =
      world.add(Sphere{0.01}, {}, {.velocity = {1e6, 7e5, 3e5}, .material = {1, 0}});
  for (int step = 0; step < 10; ++step) {
    world.step();
    EXPECT_LT(max_abs(position(world, shot)), 0.99);
  }
  EXPECT_NEAR(norm(world.velocity(shot)), std::sqrt(1.58e12), 10);
}

Mesh flat_floor(int cells, double side) {
  std::vector<Triangle> triangles;
  for (int i = -cells; i < cells; ++i) {
    for (int j = -cells; j < cells; ++j) {
      const auto corner = [&](int x, int z) {
        return side * Vec3{1.0 * (i + x), 0, 1.0 * (j + z)};
      };
      triangles.push_back({{corner(0, 0), corner(0, 1), corner(1, 1)}});
      triangles.push_back({{corner(0, 0), corner(1, 1), corner(1, 0)}});
    }
  }
  return Mesh(triangles);
}

TEST(Tunnelling, ImpactDoesNotPassAWallWhenTheWorkIsCapped) {
  World world({.gravity = {}});
  const BodyId ball = world.add(Sphere{0.5}, {{5, 0.6, 0}}, {.material = {0.8}});
  world.add(Box{{0.0005, 1, 1}}, {{2, 1.1, 0}}, fixed_body);
  // So many facets beside the path that the step is taken in one pass.
  world.add(Body(flat_floor(50, 0.01)), {{5, 0.098, 0}, {}}, fixed_body);
  world.add(Sphere{0.1}, {{0, 0.6, 0}}, {.velocity = {1000, 0, 0}});
  run(world, 3);
  EXPECT_EQ(world.velocity(ball), Vec3{});
}

TEST(Tunnelling, BodySunkInAMeshStillMeetsItsWalls) {
  World world;
  world.add(Body(joined({cube_mesh(-3, 3), inside_out(cube_mesh(-1, 1))})), {}, fixed_body);
  const BodyId ball = world.add(Sphere{0.5}, {{0, -0.55, 0}}, {.velocity = {300, 0, 0}});
  run(world, 3);
  EXPECT_NEAR(position(world, ball).x, 0.4975, 0.002);
}

TEST(Tunnelling, DenseFastSwarmIsHeldBack) {
  World world({.gravity = {}});
  for (int i = 0; i < 1000; ++i) {
    const std::array place = {i % 10, i / 10 % 10, i / 100};
    world.add(Sphere{0.1}, {{1.0 * place[0], 1.0 * place[1], 1.0 * place[2]}},
              {.velocity = {6000, 6000, 6000}});
  }
  world.step();
  EXPECT_GT(position(world, 0).x, 1);
  EXPECT_LT(position(world, 0).x, 10);
  EXPECT_EQ(world.velocity(0).x, 6000);
}

TEST(Overlap, JammedBodyGathersNoSpeed) {
  const Rotation turn = {1, 0.2, 0.1, 0.1};
  World world;
  for (const double x : {-1.0, 1.0}) {
    world.add(Box{{0.5, 500, 500}}, {turn.matrix() * Vec3{x, 0, 0}, turn}, fixed_body);
  }
  world.add(Box{{0.5, 0.5, 0.5}}, {{}, turn});
  run(world, 120);
  EXPECT_LT(world.energy(), 0.1);
}

TEST(Ground, BodiesSlideOverSeamsWithoutABump) {
  const Body mesh(flat_floor(12, 0.4));
  for (const bool is_tiled : {false, true}) {
    for (const Shape& shape :
         {Shape(Sphere{0.25}), Shape(Box{{0.25, 0.25, 0.25}}), Shape(Cylinder{0.25, 0.5})}) {
      for (const double speed : {0.1, 3.0}) {
        World world;
        const Vec3 velocity = {speed, 0, 0.3 * speed};
        const BodyId id = world.add(shape, {{-0.3, speed < 1 ? 0.25 : 0.2525, 0}},
                                    {.velocity = velocity, .material = {0.5, 0}});
        if (!is_tiled) world.add(mesh, {}, fixed_body);
        for (int i = -2; is_tiled && i < 10; ++i) {
          world.add(Box{{0.25, 0.5, 5}}, {{0.25 + 0.5 * i, -0.5, 0}}, fixed_body);
        }
        for (int step = 0; step < (speed < 1 ? 240 : 80); ++step) {
          world.step();
          ASSERT_LT(norm(world.velocity(id) - velocity), 1e-3 * speed)
              << is_tiled << ' ' << shape.description().index() << ' ' << speed << ' ' << step;
        }
        EXPECT_TRUE(overlaps(world).empty());
      }
    }
  }
}

TEST(Ground, BuriedBodiesComeStraightUp) {
  const std::array grounds = {Body(HalfSpace{}), Body(box_mesh({-9, -9, -9}, {9, 0, 9})),
                              Body(flat_floor(12, 0.1))};
  for (const Body& ground : grounds) {
    for (const double depth : {-0.6, -0.1, 3.0}) {
      if (depth > 0 && !ground.is_closed()) continue;
      World world;
      world.add(ground, {}, fixed_body);
      const BodyId post = world.add(Box{{0.1, 1, 0.1}}, {{0.03, -depth, 0.02}});
      world.step();
      EXPECT_LT(norm(position(world, post) - Vec3{0.03, 1.0025, 0.02}), 1e-6) << depth;
      EXPECT_LT(norm(world.velocity(post)), 1e-9);
    }
  }
}

TEST(Ground, ShapesSettleInAMeshBowl) {
  World world;
  world.add(Body(joined({cube_mesh(-9, 9), inside_out(sphere_mesh(3, 12))})), {{}, {9, 1, 2, 3}},
            fixed_body);
  Random random(3);
  int i = 0;
  for (const Shape& shape : bounded_shapes(0.15)) {
    const int row = i / 4;
    world.add(shape, {{i++ % 4 - 1.5, 0, row - 1.5}, random.rotation()});
  }
  const Watch seen = watch(world, 200);
  EXPECT_EQ(seen.overlaps, 0);
  EXPECT_LE(seen.energy_rise, 1);
  EXPECT_GT(seen.asleep_at, 0);
}

TEST(Overlap, CoincidentBodiesPartWithoutSpeed) {
  World world({.gravity = {}});
  for (int i = 0; i < 12; ++i) world.add(i % 2 == 0 ? Shape(Sphere{0.5}) : Box{{0.5, 0.5, 0.5}});
  run(world, 10);
  EXPECT_TRUE(overlaps(world).empty());
  EXPECT_EQ(world.energy(), 0);
}

TEST(Overlap, PistonSlidesInAnExactFit) {
  World world;
  for (const double x : {-1.0, 1.0}) world.add(Box{{0.5, 50, 1}}, {{x, 0, 0}}, fixed_body);
  const BodyId piston = world.add(Box{{0.5, 0.5, 0.5}});
  const Watch seen = watch(world, 60);
  EXPECT_EQ(seen.overlaps, 0);
  EXPECT_NEAR(position(world, piston).y, -9.81 * 61 / 120, 1e-9);
}

// Wild masses, speeds, links and placings, at sizes from a micrometre to a thousand kilometres.
World hostile_world(Random& random, double size) {
  const Vec3 origin = random.integer(0, 3) == 0 ? Vec3{1e9 * size, 0, 0} : Vec3{};
  World world({.gravity = {0, -9.81 * size, 0}, .contact_distance = 0.005 * size});
  for (const Vec3& axis : {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}}) {
    for (const double way : {-1.0, 1.0}) {
      world.add(HalfSpace{way * axis}, {origin - 3 * way * size * axis}, fixed_body);
    }
  }
  world.add(Body(torus_mesh(1.5 * size, 0.2 * size, 5)), {origin, random.rotation()}, fixed_body);
  for (const Shape& shape : bounded_shapes(0.4 * size)) {
    const Pose pose = {origin + random.point(2 * size), random.rotation()};
    const double mass = std::ldexp(1, random.integer(-10, 10));
    const double speed = std::ldexp(size, random.integer(-3, 9));
    const BodyId id = world.add(shape, pose,
                                {.mass = mass,
                                 .velocity = random.point(speed),
                                 .material = {random.uniform(0, 1), random.uniform(0, 2)}});
    if (random.integer(0, 4) == 0) world.add_constraint({id, id - 1, size, 2 * size});
  }
  return world;
}

TEST(Overlap, NoNewOneArisesInAHostileWorld) {
  Random random(11);
  for (int trial = 0; trial < 9; ++trial) {
    World world = hostile_world(random, std::ldexp(1, 20 * (trial % 3 - 1)));
    auto before = overlaps(world);
    for (int step = 0; step < 40; ++step) {
      world.step({1});
      const auto after = overlaps(world);
      ASSERT_TRUE(std::ranges::includes(before, after)) << trial << ' ' << step;
      before = after;
    }
  }
}

}  // namespace
}  // namespace abut::test
