#include <gtest/gtest.h>

#include "abut/error.hpp"
#include "abut/fixed_scene.hpp"
#include "fixed/levels.hpp"

namespace abut::test {
namespace {

bool are_met(fixed::BodyRef a, const fixed::Pose& pose, const fixed::SceneBody& b) {
  return fixed::proximity(a, pose, b.body, b.pose).relation != fixed::Relation::separated;
}

void change_at_random(fixed::Scene& scene, Random& random) {
  const std::vector<fixed::SceneBody> bodies = scene.contents().bodies;
  const fixed::SceneBody& body = bodies[random.bits() % bodies.size()];
  const int change = random.integer(0, 9);
  if (change < 3 || body.body.mesh()) {
    const fixed::Shape shape = any_solid(random, random.integer(0, 2), 2);
    const fixed::Pose pose = {vec(random.point(4)), any_turn(random)};
    scene.add(shape, pose, random.integer(0, 3));
  } else if (change == 3) {
    scene.remove(body.id);
  } else if (change == 4) {
    scene.set_group(body.id, random.integer(0, 3));
  } else {
    scene.move(body.id, {body.pose.position + vec(random.point(change % 2 == 0 ? 0.1 : 2)),
                         body.pose.rotation});
  }
}

// The first of the bodies' own hits.
template <class Cast>
auto first_of_bodies(const fixed::Scene& scene, const fixed::Filter& filter, const Cast& cast) {
  decltype(cast(scene.at(0))) first;
  for (const fixed::SceneBody& body : scene.contents().bodies) {
    if ((filter.groups >> body.group & 1) == 0 || body.id == filter.skip) continue;
    const auto hit = cast(body);
    if (!hit || (first && hit->t >= first->t)) continue;
    first = hit;
    first->body = body.id;
  }
  return first;
}

void expect_queries_of_a_loop(const fixed::Scene& scene, Random& random) {
  const fixed::Filter filter = {random.bits() | 1, random.bits() % 8};
  const fixed::Shape ball = fixed::Sphere{number(0.75)};
  const fixed::Pose pose = {vec(random.point(5))};
  const fixed::Ray ray = {pose.position, vec(random.point(3)) - pose.position};
  std::vector<fixed::BodyId> met;
  for (const fixed::SceneBody& body : scene.contents().bodies) {
    if ((filter.groups >> body.group & 1) != 0 && body.id != filter.skip &&
        are_met(ball, pose, body))
      met.push_back(body.id);
  }
  EXPECT_EQ(scene.overlaps(ball, pose, filter), met);
  EXPECT_TRUE(fixed::cast_ray(scene, ray, {}, filter) ==
              first_of_bodies(scene, filter, [&](const auto& each) {
                return fixed::cast_ray(each.body, each.pose, ray);
              }));
  EXPECT_TRUE(fixed::cast_shape(ball, pose, ray.direction, scene, filter) ==
              first_of_bodies(scene, filter, [&](const auto& each) {
                return fixed::cast_shape(ball, pose, ray.direction, each.body, each.pose);
              }));
}

TEST(FixedScene, AnswersAsALoopWhileItChanges) {
  Random random(10);
  fixed::Scene scene;
  scene.add(fixed_floor(8, 0.2), {vec(0, -3, 0)}, 63);
  scene.exclude_groups(1, 2);
  scene.exclude_groups(3, 3);
  for (int step = 0; step < 300; ++step) {
    change_at_random(scene, random);
    if (step % 5 == 0) expect_queries_of_a_loop(scene, random);
  }
  std::vector<fixed::ScenePair> expected;
  const fixed::SceneContents contents = scene.contents();
  for (const fixed::SceneBody& a : contents.bodies) {
    for (const fixed::SceneBody& b : contents.bodies) {
      const bool is_excluded = a.group * b.group == 2 || (a.group == 3 && b.group == 3);
      if (a.id < b.id && !is_excluded && !fixed::contacts(a.body, a.pose, b.body, b.pose).empty())
        expected.push_back({a.id, b.id, fixed::proximity(a.body, a.pose, b.body, b.pose)});
    }
  }
  EXPECT_GT(expected.size(), 20U);
  EXPECT_TRUE(scene.pairs({1}) == expected);
  EXPECT_TRUE(fixed::Scene(contents).pairs({3}) == expected);
}

TEST(FixedScene, RollsBackToACopy) {
  fixed::Scene scene;
  scene.add(fixed_floor(2));
  std::vector<fixed::Scene> history;
  std::vector<std::uint64_t> hashes;
  for (std::uint64_t tick = 0; tick < 200; ++tick) {
    history.push_back(scene);
    hashes.push_back(scene.hash());
    Random random(tick);
    change_at_random(scene, random);
  }
  for (std::size_t tick = 0; tick + 1 < history.size(); tick += 7) {
    scene = history[tick];
    EXPECT_EQ(fixed::Scene(scene.contents()).hash(), hashes[tick]);
    Random random(tick);
    change_at_random(scene, random);
    EXPECT_EQ(scene.hash(), hashes[tick + 1]);
  }
}

TEST(FixedScene, TheHashSeesEveryPartOfTheContents) {
  const auto made = [](const fixed::Body& body, const fixed::Pose& pose, std::size_t group) {
    fixed::Scene scene;
    scene.add(body, pose, group);
    return scene;
  };
  const fixed::Shape ball = fixed::Sphere{{1}};
  std::vector<fixed::Scene> scenes = {{},
                                      made(ball, {}, 0),
                                      made(ball, {}, 1),
                                      made(ball, {{{}, {}, {1}}}, 0),
                                      made(ball, {{}, fixed::Rotation::from_yaw({4})}, 0),
                                      made(fixed::Sphere{{2}}, {}, 0),
                                      made(fixed::Cone{}, {}, 0),
                                      made(fixed::Cylinder{}, {}, 0),
                                      made(fixed_floor(2), {}, 0),
                                      made(fixed_floor(2, 1e-9), {}, 0),
                                      made(ball, {}, 0),
                                      made(ball, {}, 0)};
  scenes[10].remove(0);
  scenes[11].exclude_groups(0, 63);
  for (std::size_t i = 0; i < scenes.size(); ++i) {
    for (std::size_t k = 0; k < i; ++k)
      EXPECT_NE(scenes[i].hash(), scenes[k].hash()) << i << ' ' << k;
  }
}

TEST(FixedScene, RefusesUnknownBodiesAndGroups) {
  fixed::Scene scene;
  EXPECT_TRUE(scene.pairs().empty());
  EXPECT_FALSE(fixed::cast_ray(scene, {{}, fixed_up}));
  scene.remove(scene.add(fixed::Point{}));
  EXPECT_THROW(scene.move(0, {}), InvalidInput);
  EXPECT_THROW(scene.remove(1), InvalidInput);
  EXPECT_THROW(scene.add(fixed::Point{}, {}, 64), InvalidInput);
  EXPECT_THROW(scene.exclude_groups(0, 64), InvalidInput);
  EXPECT_EQ(scene.add(fixed::Point{}), 1U);
  EXPECT_EQ(scene.size(), 1U);
  fixed::SceneContents contents = scene.contents();
  contents.next_id = 1;
  EXPECT_THROW(fixed::Scene{contents}, InvalidInput);
}

}  // namespace
}  // namespace abut::test
