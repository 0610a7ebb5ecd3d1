#include <gtest/gtest.h>

#include <fstream>
#include <iterator>
#include <limits>

#include "abut/scenarios.hpp"
#include "sim/watch.hpp"
#include "support/checks.hpp"
#include "support/meshes.hpp"
#include "support/shapes.hpp"

namespace abut::test {
namespace {

using namespace detail;
using namespace sim;

std::vector<Event> events_of(World& world, int steps) {
  std::vector<Event> all;
  for (int step = 0; step < steps; ++step) {
    world.step();
    for (const Event& event : world.events()) all.push_back(event);
  }
  return all;
}

TEST(Events, ImpactHasItsMomentSpeedAndImpulse) {
  World world({.gravity = {}});
  world.add(HalfSpace{}, {}, fixed_body);
  world.add(Sphere{0.5}, {{0, 1.5, 0}}, {.mass = 2, .velocity = {0, -7, 0}, .material = {0.5}});
  const std::vector<Event> events = events_of(world, 30);
  ASSERT_EQ(events.size(), 1);
  EXPECT_EQ(events[0].kind, EventKind::impact);
  EXPECT_EQ(events[0].normal, (Vec3{0, -1, 0}));
  EXPECT_NEAR(events[0].time, 0.9975 / 7, 1e-12);
  EXPECT_NEAR(events[0].speed, 7, 1e-12);
  EXPECT_NEAR(events[0].impulse, 21, 1e-12);
}

TEST(Events, ContactBeginsOnceAndEndsOnRemoval) {
  World world;
  const BodyId floor = world.add(Body(box_mesh({-2, -1, -2}, {2, 0, 2})), {}, fixed_body);
  const BodyId box = world.add(Box{{0.5, 0.5, 0.5}}, {{0, 1, 0}});
  std::vector<Event> events = events_of(world, 90);
  ASSERT_EQ(events.size(), 2);
  EXPECT_EQ(events[1].kind, EventKind::contact_begun);
  EXPECT_NEAR(world.contacts().at(0).distance, 0.0025, 1e-9);
  ASSERT_TRUE(world.is_asleep(box));

  world.remove(floor);
  EXPECT_TRUE(world.contacts().empty());
  events = events_of(world, 5);
  ASSERT_EQ(events.size(), 1);
  EXPECT_EQ(events[0].kind, EventKind::contact_ended);
  EXPECT_NEAR(world.velocity(box).y, -9.81 / 12, 1e-12);
}

TEST(Events, SensorSeesSlowAndFastBodiesAndStopsNone) {
  for (const double speed : {3.0, 1000.0}) {
    World world({.gravity = {}});
    const BodyId ball = world.add(Sphere{0.1}, {{-1, 0, 0}}, {.velocity = {speed, 0, 0}});
    world.add(Sphere{0.1}, {{-1, 0.7, 0}}, {.velocity = {speed, 0, 0}});
    const BodyId gate = world.add(Sphere{0.5}, {}, {.motion = Motion::fixed, .sensor = true});
    const std::vector<Event> events = events_of(world, 60);
    ASSERT_EQ(events.size(), 2);
    EXPECT_EQ(events[0], (Event{EventKind::sensor_entered, gate, ball, events[0].time}));
    EXPECT_EQ(events[1], (Event{EventKind::sensor_left, gate, ball, events[1].time}));
    EXPECT_EQ(world.velocity(ball).x, speed);
  }
}

// Each holds the origin, and ends at a height of 0.5.
std::vector<Body> gates() {
  const Triangle sheet = {{{{0, -1, -1}, {0, 0.5, -1}, {0, 0.5, 2}}}};
  return {Body(Box{{0.5, 0.5, 0.5}}), Body(cube_mesh(-0.5, 0.5)), Body(Mesh(std::span(&sheet, 1)))};
}

const Properties fixed_sensor = {.motion = Motion::fixed, .sensor = true};

std::vector<Event> one_visit(const World& world, BodyId sensor, BodyId body) {
  return {{EventKind::sensor_entered, sensor, body, world.time()},
          {EventKind::sensor_left, sensor, body, world.time()}};
}

TEST(Events, SensorSeesAShotThroughItAndNoneBesideIt) {
  for (const Body& gate : gates()) {
    for (const Shape& shot : bounded_shapes(0.01)) {
      World world({.gravity = {}});
      const Properties fast = {.velocity = {1000, 0, 0}};
      const BodyId before = world.add(shot, {{-5, 0, 0}, {3, 1, 2, 5}}, fast);
      const BodyId sensor = world.add(gate, {}, fixed_sensor);
      const BodyId after = world.add(shot, {{-20, 0.2, 0}}, fast);
      world.add(shot, {{-5, 0.6, 0}}, fast);
      for (const BodyId body : {before, after}) {
        world.step();
        EXPECT_EQ(world.events(), one_visit(world, sensor, body));
      }
    }
  }
}

TEST(Events, SensorSeesABodyThatGoesAndReturnsInOneStep) {
  for (const Body& gate : gates()) {
    World world({.gravity = {}});
    world.add(gate, {{3, 0, 0}}, fixed_sensor);
    world.add(Box{{0.1, 1, 1}}, {{8, 0, 0}}, fixed_body);
    world.add(Sphere{0.1}, {}, {.velocity = {1000, 0, 0}, .material = {1}});
    const std::vector<Event> events = events_of(world, 1);
    ASSERT_EQ(events.size(), 3);
    EXPECT_EQ(events[1].kind, EventKind::sensor_entered);
  }
}

TEST(Events, MeshSensorMissesAShotThroughItsCavity) {
  World world({.gravity = {}});
  world.add(Body(joined({cube_mesh(-3, 3), inside_out(cube_mesh(-2, 2))})), {}, fixed_sensor);
  world.add(Sphere{0.1}, {{-1.8, 0, 0}}, {.velocity = {216, 0, 0}});
  EXPECT_TRUE(events_of(world, 1).empty());
  EXPECT_EQ(events_of(world, 1).size(), 2);
}

TEST(Events, SensorSeesABodyThatIsPlacedInItAndLeavesAtOnce) {
  for (const Body& gate : gates()) {
    World world({.gravity = {}});
    world.add(gate, {}, fixed_sensor);
    world.add(Sphere{0.1}, {}, {.velocity = {1000, 0, 0}});
    world.step();
    EXPECT_EQ(world.events(), one_visit(world, 0, 1));
  }
}

TEST(Sleep, NotAtTheTopOfAThrow) {
  World world({.gravity = {0, -10, 0}, .time_step = 0.5});
  world.add(Sphere{1}, {}, {.velocity = {0, 5, 0}});
  run(world, 2);
  EXPECT_EQ(world.velocity(0).y, -5);
}

World sleeping_towers() {
  World world;
  world.add(Box{{9, 1, 9}}, {{0, -1, 0}}, fixed_body);
  for (const double x : {0.0, 1.1}) {
    for (const double y : {0.51, 1.52}) world.add(Box{{0.5, 0.5, 0.5}}, {{x, y, 0}});
  }
  run(world, 60);
  return world;
}

TEST(Sleep, AnIslandWakesAsOneAndAlone) {
  World world = sleeping_towers();
  ASSERT_TRUE(all_asleep(world));
  EXPECT_EQ(world.islands(), (std::vector<std::vector<BodyId>>{{1, 2}, {3, 4}}));
  world.apply_impulse(2, {0, 0, 0.1});
  world.step();
  EXPECT_FALSE(world.is_asleep(1));
  EXPECT_TRUE(world.is_asleep(3));
  world.set_velocity(2, {3, 0, 0});
  run(world, 4);
  EXPECT_FALSE(world.is_asleep(3));
  EXPECT_EQ(world.islands().size(), 1);
}

TEST(Sleep, MovedGroundWakesWhatItLeavesAndWhatItEnters) {
  for (const double lift : {-0.3, 0.3}) {
    World world = sleeping_towers();
    world.move(0, {{0, lift - 1, 0}});
    run(world, 60);
    EXPECT_NEAR(position(world, 4).y, 1.505 + lift, 0.002);
    EXPECT_TRUE(overlaps(world).empty());
  }
}

TEST(Sleep, SlowDriftGoesOn) {
  World world({.gravity = {}});
  world.add(Sphere{1}, {}, {.velocity = {1e-4, 0, 0}});
  run(world, 600);
  EXPECT_NEAR(position(world, 0).x, 1e-3, 1e-15);
}

TEST(World, ExcludedAndCollisionFreeBodiesPassThrough) {
  World world;
  world.add(HalfSpace{}, {}, {.motion = Motion::fixed, .group = "ground"});
  world.add(Sphere{0.5}, {{0, 1, 0}}, {.motion = Motion::collision_free});
  world.add(Sphere{0.5}, {{2, 1, 0}});
  world.add(Sphere{0.5}, {{4, 1, 0}}, {.group = "ghosts"});
  world.add(Sphere{0.5}, {{6, 1, 0}});
  run(world, 90);
  world.exclude(2, 0);
  world.exclude_groups("ground", "ghosts");
  run(world, 60);
  for (BodyId id = 1; id <= 4; ++id) EXPECT_EQ(position(world, id).y < 0, id < 4);
}

TEST(World, SmallBodiesRestCloser) {
  World world;
  world.add(HalfSpace{}, {}, fixed_body);
  world.add(Sphere{0.001}, {{0, 0.05, 0}});
  run(world, 60);
  EXPECT_NEAR(position(world, 1).y, 0.001025, 1e-5);
}

TEST(World, RefusesBadInputByName) {
  constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  World world = sleeping_towers();
  world.remove(4);
  const std::vector<std::byte> before = world.save();
  const auto adding = [&](const Properties& properties) {
    return refused_field([&] { return world.add(Sphere{1}, {}, properties); });
  };
  const auto linking = [&](const Distance& distance) {
    return refused_field([&] { return world.add_constraint(distance); });
  };
  const std::vector<std::array<std::string, 2>> refusals = {
      {adding({.mass = 0}), "mass"},
      {adding({.mass = nan}), "mass"},
      {adding({.velocity = {0, nan, 0}}), "velocity"},
      {adding({.motion = Motion::fixed, .velocity = {1, 0, 0}}), "velocity"},
      {adding({.drag = -1}), "drag"},
      {adding({.material = {1.5}}), "restitution"},
      {adding({.material = {0, nan}}), "friction"},
      {linking({1, 4, 1, 1}), "b"},
      {linking({9, 1, 1, 1}), "a"},
      {linking({1, 2, 2, 1}), "max_length"},
      {refused_field([&] { return world.add(HalfSpace{}); }), "motion"},
      {refused_field([&] { return world.add(Body(cube_mesh())); }), "motion"},
      {refused_field([&] {
         world.apply_impulse(0, {1, 0, 0});
       }),
       "id"},
      {refused_field([&] { world.remove_constraint(0); }), "id"},
      {refused_field([&] { world.set_settings({.time_step = 0}); }), "time_step"},
      {refused_field([&] { return make_scenario("pit"); }), "scenario"}};
  for (const auto& [field, expected] : refusals) EXPECT_EQ(field, expected);
  EXPECT_EQ(world.save(), before);
}

TEST(World, ThreadsChangeNothing) {
  World one = make_scenario("drop", {.bodies = 100});
  World all = one;
  for (int step = 0; step < 90; ++step) {
    one.step({1});
    all.step();
    ASSERT_EQ(one.events(), all.events());
  }
  EXPECT_EQ(one.save(), all.save());
}

// Something of every kind that is stored.
World varied_world() {
  World world;
  world.add(Body(box_mesh({-3, -1, -3}, {3, 0, 3})), {}, {.motion = Motion::fixed, .name = "slab"});
  world.add(HalfSpace{}, {{0, -2, 0}}, fixed_body);
  world.add(Sphere{1}, {}, {.motion = Motion::fixed, .sensor = true});
  double height = 0;
  for (const Shape& shape : bounded_shapes(0.2)) {
    height += 0.7;
    world.add(shape, {{0.02 * height, height, 0}, {2, height, 1, 0}},
              {.mass = height, .material = {0.3, 0.2}, .group = height < 2 ? "low" : ""});
  }
  world.add_constraint({5, 6, 0.5, 1, {0.1, 0, 0}});
  world.exclude(7, 8);
  world.exclude_groups("low", "low");
  return world;
}

TEST(SavedState, ResumedRunIsTheUnbrokenOne) {
  for (World world : {varied_world(), make_scenario("hull-pit", {40}), make_scenario("chain")}) {
    World resumed = world;
    for (int step = 0; step < 150; ++step) {
      for (World* each : {&world, &resumed}) {
        if (step == 70) each->remove(each->ids().back());
        if (step == 77) each->move(5, {{0.3, -0.2, 0.1}});
      }
      if (step % 7 == 0) resumed = World::load(resumed.save());
      world.step();
      resumed.step();
      ASSERT_EQ(resumed.hash(), world.hash()) << step;
      ASSERT_EQ(resumed.events(), world.events()) << step;
    }
    EXPECT_EQ(resumed.save(), world.save());
  }
}

TEST(SavedState, ResumedPileIsTheUnbrokenOne) {
  World world = make_scenario("ball-pit", {.bodies = 500});
  run(world, 100);
  ASSERT_GT(world.contacts().size(), 1024);
  World resumed = World::load(world.save());
  EXPECT_EQ(events_of(resumed, 20), events_of(world, 20));
  EXPECT_EQ(resumed.save(), world.save());
}

TEST(SavedState, KeepsAMeshsInsideAndPartsAndEveryShape) {
  const std::vector<Triangle> facets = triangles_of(joined({cube_mesh(), cube_mesh(2, 3)}));
  World world;
  world.add(Mesh(facets, {.inside = Inside::sheet, .part_starts = {12}}), {}, fixed_body);
  world.add(Ellipsoid{{1, 2, 3}});
  const World loaded = World::load(world.save());
  const Body mesh = loaded.body(0);
  EXPECT_EQ(mesh.mesh()->inside(), Inside::sheet);
  EXPECT_TRUE(std::ranges::equal(mesh.mesh()->part_starts(), world.body(0).mesh()->part_starts()));
  EXPECT_TRUE(loaded.body(1).shape()->description() == world.body(1).shape()->description());
}

TEST(SavedState, DamageIsRefused) {
  World world = sleeping_towers();
  std::vector<std::byte> bytes = world.save();
  for (std::size_t i = 0; i < bytes.size(); i += 5) {
    EXPECT_EQ(refused_field([&] { return World::load(std::span(bytes).first(i)); }), "state");
    bytes[i] ^= std::byte{4};
    EXPECT_EQ(refused_field([&] { return World::load(bytes); }), "state");
    bytes[i] ^= std::byte{4};
  }
}

// The sample is `varied_world` after 60 steps. It must never be made again.
TEST(SavedState, VersionOneStillOpens) {
  std::ifstream file(ABUT_STATE_SAMPLE, std::ios::binary);
  const std::vector<char> bytes(std::istreambuf_iterator<char>(file), {});
  World world = World::load(std::as_bytes(std::span(bytes)));
  const World made = varied_world();
  EXPECT_TRUE(std::ranges::equal(world.save(), std::as_bytes(std::span(bytes))));
  EXPECT_EQ(world.step_count(), 60);
  ASSERT_EQ(world.ids(), made.ids());
  EXPECT_EQ(world.properties(0), made.properties(0));
  EXPECT_EQ(world.constraint(0), made.constraint(0));
  for (BodyId id = 1; id < made.ids().size(); ++id) {
    EXPECT_TRUE(world.body(id).shape()->description() == made.body(id).shape()->description());
    EXPECT_EQ(world.properties(id).mass, made.properties(id).mass);
  }
  run(world, 300);
  EXPECT_TRUE(all_asleep(world));
}

TEST(World, ARemovedBodyTakesItsConstraintsAndWakesTheirOtherEnds) {
  World world(Settings{.gravity = {}});
  for (const double x : {0, 1, 2}) world.add(Body(Sphere{0.1}), {{x, 0, 0}});
  world.add_constraint({.a = 0, .b = 1, .max_length = 1});
  world.add_constraint({.a = 1, .b = 2, .max_length = 1});
  world.exclude(0, 2);
  for (int step = 0; step < 120; ++step) world.step();
  ASSERT_TRUE(world.is_asleep(1));
  world.remove(0);
  for (const World& each : {world, World::load(world.save())}) {
    EXPECT_FALSE(each.is_asleep(1));
    EXPECT_EQ(each.constraint_ids(), std::vector<ConstraintId>{1});
    EXPECT_THROW(static_cast<void>(each.constraint(0)), InvalidInput);
  }
}

}  // namespace
}  // namespace abut::test
