#include "abut/robot.hpp"

#include <gtest/gtest.h>

#include "abut/error.hpp"
#include "support/meshes.hpp"
#include "support/random.hpp"

namespace abut::robot {
namespace {

using test::Random;

Mesh box_without_a_side(double half) {
  std::vector<Triangle> facets = test::triangles_of(test::cube_mesh(-half, half));
  facets.resize(10);
  return Mesh(facets);
}

// Convex, concave, open and of several shells.
std::vector<Body> mixed_bodies() {
  return {
      Box{{0.2, 0.05, 0.1}}, test::torus_mesh(0.2, 0.04, 5),
      Cylinder{0.06, 0.4},   box_without_a_side(0.15),
      Capsule{0.03, 0.3},    test::joined({test::cube_mesh(-0.1, 0.02), test::cube_mesh(0.1, 0.2)}),
      Sphere{0.02}};
}

// A tree with each kind of joint, among each kind of obstacle.
struct RandomCell {
  explicit RandomCell(Random& random) : robot(random_description(random)) {
    for (const Body& body : mixed_bodies())
      scene.add(std::to_string(scene.ids().size()), body, random.pose(1.4));
    scene.add("floor", HalfSpace{}, {{0, -1.2, 0}});
    std::vector<Vec3> points(40);
    for (Vec3& point : points) point = random.point(0.2);
    scene.add("cloud", PointCloud(points, 0.01), random.pose(1.2));
    obstacles = scene;
  }

  static Description random_description(Random& random) {
    Description description;
    for (const Body& body : mixed_bodies()) {
      const int i = static_cast<int>(description.links.size());
      const Joint joint = {.name = std::to_string(i),
                           .type = i == 2   ? JointType::prismatic
                                   : i == 4 ? JointType::fixed
                                            : JointType::revolute,
                           .origin = random.pose(0.6),
                           .axis = random.direction(),
                           .mimics = i == 6 ? "1" : "",
                           .multiplier = -1.5,
                           .offset = 0.3};
      const std::string parent =
          i == 0 ? "" : std::to_string(random.integer(std::max(i - 3, 0), i - 1));
      description.links.push_back({joint.name, parent, joint, {{body, random.pose(0.15)}}});
    }
    return description;
  }

  // `visit(a, pose_a, b, pose_b)` for every pair.
  template <class Visit>
  void plain_loop(std::span<const double> q, const Visit& visit) const {
    const std::vector<Pose> poses = robot.link_poses(q);
    const auto part = [&](std::size_t i) { return robot.description().links[i].parts[0]; };
    const auto pose = [&](std::size_t i) { return compose(poses[i], part(i).origin); };
    for (const auto& [a, b] : robot.checked_pairs())
      visit(part(std::stoi(a)).body, pose(std::stoi(a)), part(std::stoi(b)).body,
            pose(std::stoi(b)));
    for (std::size_t i = 0; i < poses.size(); ++i) {
      for (const BodyId id : scene.ids())
        visit(part(i).body, pose(i), scene.body(id), scene.pose(id));
    }
  }

  Robot robot;
  Scene scene;
  Obstacles obstacles;
};

std::vector<double> random_q(Random& random, double reach = 1.5) {
  std::vector<double> q(5);
  for (double& value : q) value = random.uniform(-reach, reach);
  return q;
}

TEST(Robot, CollidesAsTheLoopOverAllPairs) {
  Random random(1);
  int hits = 0;
  for (int round = 0; round < 30; ++round) {
    const RandomCell cell(random);
    std::vector<double> rows;
    std::vector<bool> expected;
    for (int i = 0; i < 60; ++i) {
      const std::vector<double> q = random_q(random);
      bool any = false;
      const auto visit = [&](const auto&... pair) { any = any || abut::collides(pair...); };
      cell.plain_loop(q, visit);
      ASSERT_EQ(cell.robot.collides(q, cell.obstacles), any);
      rows.insert(rows.end(), q.begin(), q.end());
      expected.push_back(any);
      hits += any;
    }
    EXPECT_EQ(cell.robot.collides_batch(rows, cell.obstacles), expected);
  }
  EXPECT_TRUE(hits > 300 && hits < 1500) << hits;
}

void expect_true_gradients(const RandomCell& cell, const std::vector<double>& q, double margin) {
  const Pairs found = cell.robot.pairs_within(q, cell.obstacles, margin);
  for (std::size_t joint = 0; joint < q.size(); ++joint) {
    std::vector<double> moved = q;
    moved[joint] += 1e-8;
    const Pairs after = cell.robot.pairs_within(moved, cell.obstacles, margin);
    ASSERT_EQ(after.pairs.size(), found.pairs.size());
    for (std::size_t i = 0; i < found.pairs.size(); ++i) {
      const double change = after.pairs[i].proximity.distance - found.pairs[i].proximity.distance;
      EXPECT_NEAR(found.gradients[i * q.size() + joint], change / 1e-8, 1e-4);
    }
  }
}

TEST(Robot, FindsTheNearPairsAndTheirGradients) {
  Random random(2);
  for (int checked = 0; checked < 15;) {
    const RandomCell cell(random);
    const std::vector<double> q = random_q(random);
    if (cell.robot.collides(q, cell.obstacles)) continue;
    ++checked;
    std::vector<double> expected;
    cell.plain_loop(q,
                    [&](const auto&... pair) { expected.push_back(proximity(pair...).distance); });
    std::ranges::sort(expected);
    EXPECT_EQ(cell.robot.nearest_pairs(q, cell.obstacles).pairs.at(0).proximity.distance,
              expected[0]);
    std::vector<double> found;
    for (const Pair& pair : cell.robot.pairs_within(q, cell.obstacles, expected[7]).pairs)
      found.push_back(pair.proximity.distance);
    std::ranges::sort(found);
    EXPECT_EQ(found, std::vector(expected.begin(), expected.begin() + 8));
    expect_true_gradients(cell, q, (expected[7] + expected[8]) / 2);
  }
}

// A needle's tip dips into the open side of a box and out again, far from every facet.
TEST(Robot, ProvesWhetherAPathEntersByAHole) {
  const Joint swing = {.name = "swing", .type = JointType::revolute, .axis = {1, 0, 0}};
  const Robot robot({"needle", {{"tip", "", swing, {{Point{}, {{0, 0, 10}}}}}}});
  const Mesh box = box_without_a_side(1);
  for (const double depth : {1e-2, -1e-3}) {
    Scene scene;
    scene.add("box", box, {{0, 0, 11 - depth}, Rotation(0, 1, 0, 0)});
    const PathCheck found = robot.check_path(std::array{-0.07, 0.06}, scene);
    EXPECT_EQ(found.outcome, depth > 0 ? SweepOutcome::contact : SweepOutcome::clear) << depth;
    if (depth < 0) continue;
    // The inside begins some 1e-6 past the hole.
    const double entry = -std::acos(1 - depth / 10);
    EXPECT_LE(-0.07 + 0.13 * found.time, entry + 1e-4);
    EXPECT_GT(-0.07 + 0.13 * found.time, entry - 2e-2);
  }
}

TEST(Robot, ABallMeetsACloudByTheirRadii) {
  const Robot robot({"ball", {{"ball", "", {}, {{Sphere{1}}}}}});
  for (const double x : {1.25, 1.75}) {
    Scene scene;
    scene.add("cloud", PointCloud({{x, 0, 0}, {-3, 0, 0}}, 0.5));
    EXPECT_EQ(robot.collides({}, scene), x < 1.5);
  }
}

TEST(Robot, NoSampleOfAPathCollidesBeforeItsContact) {
  Random random(3);
  std::array<int, 4> outcomes{};
  while (outcomes[0] + outcomes[1] < 120) {
    const RandomCell cell(random);
    for (int edge = 0; edge < 10; ++edge) {
      std::vector<double> path = random_q(random);
      if (cell.robot.collides(path, cell.obstacles)) continue;
      for (const double step : random_q(random, 0.5)) path.push_back(path[path.size() - 5] + step);
      const double clearance = edge % 2 * 0.02;
      const PathCheck found = cell.robot.check_path(path, cell.obstacles, {.clearance = clearance});
      ++outcomes.at(static_cast<std::size_t>(found.outcome));
      if (found.outcome == SweepOutcome::contact_at_start) continue;
      std::vector<double> samples;
      for (int i = 0; i < 300 * 5; ++i) {
        const int sample = i / 5;
        samples.push_back(path[i % 5] +
                          found.time * sample / 299 * (path[5 + i % 5] - path[i % 5]));
      }
      ASSERT_TRUE(cell.robot.pairs_within(samples, cell.obstacles, clearance).pairs.empty());
      // The open box is link 3 and obstacle 3, and may be entered far from any facet.
      if (found.pair && found.pair->a != 3 && found.pair->b % 7 != 3) {
        EXPECT_NEAR(found.pair->proximity.distance, clearance, 1.001e-6);
      }
    }
  }
  EXPECT_GT(std::min(outcomes[0], outcomes[1]), 20);
  EXPECT_EQ(outcomes[3], 0);
}

Robot slider(const Body& body) {
  return Robot({.links = {{"carriage", "", {"x", JointType::prismatic}, {{body}}}}});
}

Scene scene_of(const Body& body, const Pose& pose = {}) {
  Scene scene;
  scene.add("obstacle", body, pose);
  return scene;
}

TEST(Robot, APointDoesNotPassAThinWall) {
  const Scene wall = scene_of(Triangle{{{{0, -1, -1}, {0, 1, -1}, {0, 0, 1}}}});
  const PathCheck found = slider(Point{}).check_path(std::array{-9.0, -1.0, 3.0}, wall);
  EXPECT_EQ(found.outcome, SweepOutcome::contact);
  EXPECT_EQ(found.segment, 1);
  EXPECT_TRUE(found.time <= 0.25 && found.time > 0.25 - 1e-6);
  EXPECT_EQ(slider(Point{}).check_path(std::array{0.0}, wall).outcome,
            SweepOutcome::contact_at_start);
}

TEST(Robot, EntersAnOpenSolidThroughItsHole) {
  const Scene cup = scene_of(box_without_a_side(1), {{}, {1, 0, 1, 0}});
  const PathCheck found = slider(Sphere{0.01}).check_path(std::array{3.0, 0.9}, cup);
  EXPECT_EQ(found.outcome, SweepOutcome::contact);
  EXPECT_FALSE(slider(Sphere{0.01}).collides(std::array{3 - 2.1 * found.time}, cup));
  EXPECT_NEAR(3 - 2.1 * found.time, 1.01, 0.011);
}

TEST(Robot, SlidesAlongATableInOneStep) {
  const Scene table = scene_of(Box{{100, 1, 100}}, {{0, -2 - 1e-5, 0}});
  const PathCheck found = slider(test::cube_mesh(-1, 1)).check_path(std::array{-50.0, 50.0}, table);
  EXPECT_EQ(found.outcome, SweepOutcome::clear);
  EXPECT_EQ(found.steps, 1);
}

TEST(Robot, RefusesBadInput) {
  const Robot robot = slider(Point{});
  EXPECT_THROW(static_cast<void>(robot.collides(std::array{1.0, 2.0}, {})), InvalidInput);
  EXPECT_THROW(static_cast<void>(robot.collides(std::array{std::nan("")}, {})), InvalidInput);
  EXPECT_THROW(static_cast<void>(robot.check_path({}, {})), InvalidInput);
  EXPECT_THROW(static_cast<void>(robot.with_attached("box", Point{}, "hand")), InvalidInput);
  EXPECT_THROW(slider(HalfSpace{}), InvalidInput);
  EXPECT_THROW(
      Robot({.links = {{"a", "", {.name = "j", .type = JointType::revolute, .mimics = "j"}}}}),
      InvalidInput);
}

}  // namespace
}  // namespace abut::robot
