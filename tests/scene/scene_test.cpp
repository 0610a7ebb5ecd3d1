#include <gtest/gtest.h>

#include "abut/scene.hpp"
#include "body/dispatch.hpp"
#include "math/bounds.hpp"
#include "support/meshes.hpp"
#include "support/random.hpp"
#include "support/shapes.hpp"

namespace abut::test {
namespace {

using namespace detail;

TEST(BroadPhase, EqualsTheLoopOverAllPairs) {
  Random random(1);
  for (int round = 0; round < 24; ++round) {
    const double scale = std::array{1.0, 1e90, 1e-310}[round % 3];
    std::vector<Bounds> boxes(round < 3 ? 20 : 1500);
    for (Bounds& box : boxes) {
      Vec3 low = random.point(12);
      Vec3 size = abs(random.point(random.integer(0, 60) == 0 ? 30 : 1));
      if (round % 4 == 1) low = {std::round(low.x), std::round(low.y), 0}, size = {1, 1, 0};
      if (round % 4 == 2 && random.integer(0, 1) == 0) low.y += 1e9;
      if (round % 4 == 3 && random.integer(0, 300) == 0) size.z = INFINITY;
      box = {scale * low, scale * (low + size)};
    }
    std::vector<std::array<std::uint32_t, 2>> expected;
    for (std::uint32_t i = 0; i < boxes.size(); ++i) {
      for (std::uint32_t j = i + 1; j < boxes.size(); ++j) {
        if (overlap(boxes[i], boxes[j])) expected.push_back({i, j});
      }
    }
    ASSERT_EQ(overlapping_pairs(boxes), expected) << round;
  }
  EXPECT_EQ(overlapping_pairs(std::vector<Bounds>(100)).size(), 4950);
  EXPECT_EQ(refused_field([] {
              return overlapping_pairs(std::vector<Bounds>{{}, {{1, 0, 0}, {}}});
            }),
            "boxes[1]");
}

TEST(BroadPhase, HeapsFarApartHaveThePairsOfEach) {
  Random random(3);
  std::vector<Bounds> boxes(6000);
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    const Vec3 low = random.point(10) + 1e8 * static_cast<double>(i % 3) * Vec3{1, 1, 1};
    boxes[i] = {low, low + Vec3{1, 1, 1}};
  }
  std::vector<std::array<std::uint32_t, 2>> expected;
  for (std::uint32_t i = 0; i < boxes.size(); ++i) {
    for (std::uint32_t j = i + 3; j < boxes.size(); j += 3) {
      if (overlap(boxes[i], boxes[j])) expected.push_back({i, j});
    }
  }
  EXPECT_EQ(overlapping_pairs(boxes), expected);
}

TEST(Scene, KeepsNamesAndNeverReusesANumber) {
  Scene scene;
  const Body ball(Sphere{1});
  const BodyId first = scene.add("first", ball);
  const BodyId second = scene.add("second", ball, {.position = {5, 0, 0}}, "arm");
  EXPECT_EQ(scene.nearest_pair().value().separation.clearance, 3);
  const Scene before = scene;
  scene.remove(first);
  EXPECT_EQ(scene.nearest_pair(), std::nullopt);
  EXPECT_EQ(scene.add("first", ball), 2);
  EXPECT_EQ(scene.ids(), (std::vector<BodyId>{1, 2}));
  EXPECT_EQ(scene.find("second"), second);
  EXPECT_EQ(scene.group(second), "arm");
  EXPECT_EQ(before.name(first), "first");
  EXPECT_EQ(refused_field([&] { return scene.pose(first); }), "id");
  EXPECT_EQ(refused_field([&] { return scene.add("second", ball); }), "name");
  EXPECT_EQ(refused_field([&] { return scene.nearest_pairs(scene.ids(), std::vector<Pose>(3)); }),
            "poses");
}

Scene random_scene(Random& random, int count, double reach) {
  std::vector<Body> kinds = {Body(cube_mesh(-1, 1)), Body(torus_mesh(0.5, 0.2, 4)),
                             Body(sphere_mesh(0.2, 3))};
  for (const Shape& shape : bounded_shapes(0.4)) kinds.emplace_back(shape);
  Scene scene;
  for (int i = 0; i < count; ++i) {
    scene.add(std::to_string(i), kinds[random.integer(0, i % 2 == 0 ? 2 : 14)], random.pose(reach),
              std::array{"", "arm", "cell"}[i % 3]);
  }
  if (count % 2 != 0) scene.add("ground", Body(HalfSpace{}), {.position = {0, -reach, 0}});
  scene.exclude_groups("cell", "cell");
  scene.exclude(3, 0);
  scene.remove(1);
  return scene;
}

std::vector<ScenePair> all_pairs(const Scene& scene) {
  std::vector<ScenePair> pairs;
  for (const BodyId a : scene.ids()) {
    for (const BodyId b : scene.ids()) {
      if (a >= b || (a == 0 && b == 3) || (scene.group(a) == "cell" && scene.group(b) == "cell"))
        continue;
      const auto found = detail::answer_within(scene.body(a), scene.pose(a), scene.body(b),
                                               scene.pose(b), detail::infinity);
      pairs.push_back({a, b, separation(scene.body(a), scene.pose(a), scene.body(b), scene.pose(b)),
                       found.value().proximity});
    }
  }
  return pairs;
}

ScenePair nearest_of(const std::vector<ScenePair>& pairs) {
  return std::ranges::min(pairs, {},
                          [](const ScenePair& pair) { return pair.separation.clearance; });
}

TEST(Scene, QueriesEqualTheLoopOverAllPairs) {
  Random random(2);
  for (int round = 0; round < 12; ++round) {
    const Scene scene = random_scene(random, round < 6 ? 8 + round : 50 + round,
                                     std::array{3.0, 12.0, 200.0}[round % 3]);
    const std::vector<ScenePair> pairs = all_pairs(scene);
    for (const Threads threads : {Threads{1}, Threads{}}) {
      EXPECT_EQ(scene.nearest_pair(threads), nearest_of(pairs)) << round;
      EXPECT_EQ(scene.any_collision(threads),
                nearest_of(pairs).separation.relation != BodyRelation::separated)
          << round;
      for (const double limit : {0.0, 1.5, double{INFINITY}}) {
        std::vector<ScenePair> within = pairs;
        std::erase_if(within,
                      [&](const ScenePair& pair) { return pair.separation.clearance > limit; });
        EXPECT_EQ(scene.pairs_within(limit, threads), within) << round;
      }
    }
  }
}

TEST(Scene, ConfigurationsEqualMovingTheBodies) {
  Random random(3);
  Scene scene = random_scene(random, 8, 5);
  const std::vector<BodyId> moving = {6, 0, 4};
  std::vector<Pose> poses(90);
  for (Pose& pose : poses) pose = random.pose(5);
  const auto found = scene.nearest_pairs(moving, poses);
  ASSERT_EQ(found.size(), 30);
  for (std::size_t row = 0; row < found.size(); ++row) {
    for (std::size_t k = 0; k < moving.size(); ++k) scene.move(moving[k], poses[3 * row + k]);
    EXPECT_EQ(found[row], nearest_of(all_pairs(scene))) << row;
  }
}

TEST(Scene, TheNearestPairHeedsManyGroupsAndTiltedGround) {
  Random random(4);
  for (int round = 0; round < 40; ++round) {
    const int groups = std::array{2, 5, 90}[round % 3];
    const auto any_group = [&] { return std::to_string(random.integer(1, groups)); };
    Scene scene;
    for (int i = 0; i < 120; ++i) {
      scene.add(std::to_string(i), Body(Sphere{random.uniform(0.01, 0.5)}), random.pose(20),
                any_group());
    }
    const Vec3 up = random.direction();
    if (round % 2 == 0) scene.add("ground", Body(HalfSpace{up}), {-random.uniform(24, 32) * up});
    for (int i = 0; i < groups * groups; ++i) scene.exclude_groups(any_group(), any_group());
    const std::vector<ScenePair> pairs = scene.pairs_within(INFINITY);
    EXPECT_EQ(scene.nearest_pair(), pairs.empty() ? std::nullopt : std::optional(nearest_of(pairs)))
        << round;
  }
}

}  // namespace
}  // namespace abut::test
