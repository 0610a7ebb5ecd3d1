#include <gtest/gtest.h>

#include <algorithm>

#include "abut/scene_overlaps.hpp"
#include "body/dispatch.hpp"
#include "support/checks.hpp"
#include "support/random.hpp"

namespace abut::test {
namespace {

using namespace detail;

Scene crowd_in_a_box(Random& random, int count, const Vec3& period) {
  const Mesh wedge({{0, 0, 0}, {1, 0, 0}, {0, 0.5, 0}, {0, 0, 0.5}},
                   {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}});
  const std::array<Body, 3> kinds = {Sphere{0.25}, Box{{0.5, 0.25, 0.25}}, wedge};
  Scene scene;
  scene.set_period(period);
  const bool is_aligned = random.integer(0, 1) == 1;
  for (int i = 0; i < count; ++i) {
    const Vec3 p = random.point(8);
    const Pose aligned = {Vec3{std::round(p.x), std::round(p.y), std::round(p.z)} / 2};
    scene.add(std::to_string(i), kinds[i % 3], is_aligned ? aligned : random.pose(4),
              i % 2 == 0 ? "even" : "");
  }
  scene.exclude_groups("even", "even");
  scene.exclude(1, count - 1);
  return scene;
}

// No body reaches farther than 1 from its position.
std::vector<ScenePair> pairs_with_all_images(const Scene& scene, double limit) {
  const Vec3 period = scene.period();
  const auto most = [&](double length) { return length > 0 ? int((10 + limit) / length) + 1 : 0; };
  std::vector<Vec3> shifts;
  for (int i = -most(period.x); i <= most(period.x); ++i) {
    for (int j = -most(period.y); j <= most(period.y); ++j) {
      for (int k = -most(period.z); k <= most(period.z); ++k)
        shifts.push_back({i * period.x, j * period.y, k * period.z});
    }
  }
  std::vector<ScenePair> pairs;
  for (const BodyId a : scene.ids()) {
    for (BodyId b = a; b < scene.ids().size(); ++b) {
      if (scene.is_excluded(a, b)) continue;
      const Pose at = scene.pose(a);
      const Pose home = scene.pose(b);
      for (const Vec3& shift : std::span(shifts).subspan(a == b ? shifts.size() / 2 + 1 : 0)) {
        const Vec3 position = home.position.vec() + shift;
        if (norm(position - at.position.vec()) > limit + 2.01) continue;
        if (const auto found =
                answer_within(scene.body(a), at, scene.body(b), {position, home.rotation}, limit))
          pairs.push_back({a, b, found->separation, found->proximity, shift});
      }
    }
  }
  return pairs;
}

TEST(PeriodicScene, EqualsTheLoopOverAllImages) {
  Random random(1);
  const std::array<Vec3, 5> periods = {{{5, 0, 0}, {3, 4, 5}, {0, 0.7, 6}, {9, 9, 9}, {0.5, 0, 0}}};
  for (int round = 0; round < 30; ++round) {
    const Scene scene = crowd_in_a_box(random, round < 25 ? 5 : 36, periods[round % 5]);
    const double limit = round % 3 * 0.25;
    ASSERT_EQ(scene.pairs_within(limit), pairs_with_all_images(scene, limit)) << round;
    const ScenePair nearest = scene.nearest_pair().value();
    const std::vector<ScenePair> close = pairs_with_all_images(scene, nearest.separation.clearance);
    ASSERT_FALSE(close.empty());
    const auto clearance = [](const ScenePair& pair) { return pair.separation.clearance; };
    ASSERT_EQ(nearest, std::ranges::min(close, {}, clearance)) << round;
    ASSERT_EQ(scene.any_collision(), clearance(nearest) == 0) << round;
  }
}

TEST(PeriodicScene, APairSaysWhichImageItHas) {
  Scene scene;
  scene.set_period({10, 0, 0});
  scene.add("a", Box{{1, 1, 1}}, {.position = {0.5, 1, 0}});
  EXPECT_EQ(scene.nearest_pair()->separation.clearance, 8);
  EXPECT_EQ(scene.nearest_pair()->shift, (Vec3{10, 0, 0}));

  scene.add("b", Box{{1, 1, 1}}, {.position = {1e6 + 9, 1, 0}});
  const std::vector<SceneOverlap> found = overlaps(scene);
  ASSERT_EQ(found.size(), 1);
  EXPECT_EQ(found[0].shift, (Vec3{-1e6 - 10, 0, 0}));
  EXPECT_NEAR(found[0].overlap.volume, 2, 1e-12);
  EXPECT_EQ(found[0].proximity.distance, -0.5);

  const std::vector<Pose> path = {{.position = {-23, 1, 0}}};
  const ScenePair moved = scene.nearest_pairs(std::array<BodyId, 1>{1}, path)[0].value();
  EXPECT_EQ(moved.separation.clearance, 1.5);
  EXPECT_EQ(moved.shift, (Vec3{20, 0, 0}));

  const std::vector<BodyImage> images = scene.images_in({{9.75, 0, 0}, {10.25, 1, 1}});
  ASSERT_EQ(images.size(), 2);
  EXPECT_EQ(images[0], (BodyImage{0, {10, 0, 0}, {.position = {10.5, 1, 0}}}));
  EXPECT_EQ(images[1].pose.position, Position(9, 1, 0));
}

TEST(PeriodicScene, AWallMeetsEachBodyOnce) {
  Scene scene;
  scene.set_period({10, 0, 3});
  scene.add("floor", HalfSpace{{0, 0, 1}},
            {.rotation = Rotation::from_axis_angle({1, 0, 0}, -std::acos(0.0))});
  scene.add("ball", Sphere{1}, {.position = {30, 0.75, 0}});
  const std::vector<ScenePair> pairs = scene.pairs_within(0.5);
  ASSERT_EQ(pairs.size(), 1);
  EXPECT_NEAR(pairs[0].proximity.distance, -0.25, 1e-14);
  EXPECT_EQ(pairs[0].shift, Vec3{});
  EXPECT_EQ(scene.nearest_pair(), pairs[0]);

  EXPECT_EQ(refused_field([&] { return scene.pairs_within(INFINITY); }), "period");
  EXPECT_EQ(refused_field([&] { scene.set_period({-1, 0, 0}); }), "period");
  scene.set_period({0, 5, 0});
  EXPECT_EQ(refused_field([&] { return scene.any_collision(); }), "period");
}

}  // namespace
}  // namespace abut::test
