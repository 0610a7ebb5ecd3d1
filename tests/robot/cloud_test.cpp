#include <gtest/gtest.h>

#include "abut/error.hpp"
#include "abut/mesh_contact.hpp"
#include "abut/mesh_distance.hpp"
#include "abut/overlap.hpp"
#include "abut/point_cloud.hpp"
#include "abut/probes.hpp"
#include "abut/proximity.hpp"
#include "abut/scene.hpp"
#include "abut/sweep.hpp"
#include "support/meshes.hpp"
#include "support/random.hpp"

namespace abut::test {
namespace {

PointCloud random_cloud(Random& random, double reach, double radius) {
  std::vector<Vec3> points(40);
  for (Vec3& point : points) point = random.point(reach);
  points[0].y = std::nan("");
  return PointCloud(points, radius);
}

// Curved, unbounded, concave, open, and a cloud.
std::vector<Body> partners(Random& random) {
  std::vector<Triangle> open_box = triangles_of(cube_mesh(-0.4, 0.4));
  open_box.resize(10);
  return {Cone{0.3, 0.5}, HalfSpace{}, torus_mesh(0.4, 0.1, 6), Mesh(open_box),
          random_cloud(random, 0.5, 0.1)};
}

// The least of `measure(ball, its_pose)`, and the first point that has it.
template <class Measure>
std::pair<double, std::size_t> least_of_balls(const PointCloud& cloud, const Pose& pose,
                                              const Measure& measure) {
  const Shape ball = Sphere{cloud.radius()};
  std::pair<double, std::size_t> least = {INFINITY, 0};
  for (std::size_t i = 1; i < cloud.points().size(); ++i)
    least = std::min(least, {measure(ball, Pose{pose.to_world(cloud.points()[i])}), i});
  return least;
}

TEST(PointCloud, AnswersAsTheLoopOverItsBalls) {
  Random random(1);
  const std::vector<Body> bodies = partners(random);
  int hits = 0;
  for (int round = 0; round < 45; ++round) {
    const PointCloud cloud = random_cloud(random, 1, round % 3 * 0.04);
    const Body& body = bodies[round % 5];
    const Pose at = random.pose(1.2);
    const Pose cloud_at = random.pose(0.2);
    const auto [clearance, nearest] = least_of_balls(cloud, cloud_at, [&](const auto&... ball) {
      return separation(body, at, ball...).clearance;
    });
    const double gap = least_of_balls(cloud, cloud_at, [&](const auto&... ball) {
                         return distance(body, at, ball...).distance;
                       }).first;
    hits += clearance == 0;
    EXPECT_EQ(collides(body, at, cloud, cloud_at), clearance == 0);
    EXPECT_EQ(intersects(cloud, cloud_at, body, at), gap == 0);
    EXPECT_NEAR(distance(cloud, cloud_at, body, at).distance, gap, 1e-12);
    EXPECT_EQ(closer_than(cloud, cloud_at, body, at, 0.1), clearance < 0.1);
    const Separation found = separation(body, at, cloud, cloud_at);
    EXPECT_NEAR(found.clearance, clearance, 1e-12);
    EXPECT_EQ(found.relation, clearance > 0 ? BodyRelation::separated : BodyRelation::overlapping);
    if (clearance == 0) continue;
    EXPECT_EQ(found.facet_b, nearest);
    EXPECT_EQ(contacts(cloud, cloud_at, body, at, 0.1).empty(), gap > 0.1);
    EXPECT_EQ(proximity(cloud, cloud_at, body, at).facet_a, nearest);
    EXPECT_EQ(separation_within(body, at, cloud, cloud_at, found.clearance), found);
    EXPECT_FALSE(separation_within(body, at, cloud, cloud_at, 0.999 * clearance));
  }
  EXPECT_TRUE(hits > 8 && hits < 40) << hits;
}

TEST(PointCloud, PointsAndRaysMeetTheFirstBall) {
  Random random(3);
  const PointCloud cloud = random_cloud(random, 1, 0.2);
  for (int round = 0; round < 200; ++round) {
    const Pose at = random.pose(0.2);
    const Vec3 origin = random.point(1.2);
    const Ray ray = {origin, random.point()};
    const SurfacePoint nearest = closest_surface_point(cloud, at, origin);
    EXPECT_EQ(std::pair(nearest.signed_distance, nearest.facet),
              least_of_balls(cloud, at, [&](const auto&... ball) {
                return closest_surface_point(ball..., origin).signed_distance;
              }));
    const RayHit hit = cast_ray(cloud, at, ray).value_or(RayHit{INFINITY});
    if (nearest.location == Location::inside) {
      EXPECT_NEAR(closest_surface_point(cloud, at, hit.point).signed_distance, 0, 1e-12);
      continue;
    }
    EXPECT_EQ(std::pair(hit.t, hit.facet), least_of_balls(cloud, at, [&](const auto&... ball) {
                return cast_ray(ball..., ray).value_or(RayHit{INFINITY}).t;
              }));
  }
  const PointCloud chain({{0, 0, 0}, {1.5, 0, 0}, {3, 0, 0}, {6, 0, 0}}, 1);
  EXPECT_EQ(cast_ray(chain, {}, {{}, {1, 0, 0}}).value().t, 4);
  EXPECT_FALSE(cast_ray(chain, {}, {{}, {1, 0, 0}}, 3.5));
}

TEST(PointCloud, NoSampleOfASweepCollidesBeforeItsContact) {
  Random random(4);
  const std::vector<Body> bodies = partners(random);
  int hits = 0;
  for (int round = 0; round < 60; ++round) {
    const PointCloud cloud = random_cloud(random, 0.4, round % 2 * 0.03);
    const Body& body = bodies[round % 5];
    const Motion motion = {random.pose(2), random.pose(0.5)};
    const Motion other = {random.pose(0.3), random.pose(0.3)};
    const FirstContact found = first_contact(cloud, motion, body, other);
    if (found.outcome == SweepOutcome::contact_at_start) continue;
    ASSERT_NE(found.outcome, SweepOutcome::undecided);
    const auto gap_at = [&](double t) {
      return separation(cloud, pose_at(motion, t), body, pose_at(other, t)).clearance;
    };
    for (int i = 0; i < 40; ++i) ASSERT_GT(gap_at(found.time * i / 40), 0) << round;
    // The open box may be entered far from any facet.
    if (found.outcome != SweepOutcome::contact || round % 5 == 3) continue;
    ++hits;
    EXPECT_LE(gap_at(found.time), 2 * found.tolerance);
  }
  EXPECT_GT(hits, 10);
}

TEST(PointCloud, OverlapsByItsDeepestBall) {
  const PointCloud cloud({{1.25, 0, 0}, {0, 1.375, 0}, {9, 0, 0}}, 0.5);
  const Shape cube = Box{{1, 1, 1}};
  const Proximity found = proximity(cloud, {}, cube, {});
  EXPECT_EQ(std::tuple(found.distance, found.facet_a, found.is_proven),
            std::tuple(-0.25, 0, false));
  EXPECT_TRUE(closer_than(cloud, {}, cube, {}, -0.2));
  EXPECT_FALSE(closer_than(cloud, {}, cube, {}, -0.25));
  EXPECT_NEAR(overlap(cloud, {}, cube, {}).intrusion, 0.25, 1e-4);
  EXPECT_TRUE(only_grazes(cloud, {}, cube, {}, 0.3));
  EXPECT_FALSE(only_grazes(cloud, {}, cube, {}, 0.2));
  EXPECT_THROW(static_cast<void>(shortest_exit(cloud, {}, cube, {})), InvalidInput);
  EXPECT_NEAR(common_region(cube, {}, cloud, {}).value().bounds().min.x, 0.75, 1e-2);
}

TEST(PointCloud, WithoutABallIsNearNothing) {
  const PointCloud blind({{std::nan(""), 0, 0}}, 1);
  EXPECT_EQ(proximity(blind, {}, Point{}, {}).distance, INFINITY);
  EXPECT_EQ(locate(blind, {}, {}), Location::outside);
  EXPECT_EQ(first_contact(blind, {}, Point{}, {}).outcome, SweepOutcome::clear);
  Scene scene;
  scene.add("blind", blind);
  for (int i = 0; i < 40; ++i) scene.add(std::to_string(i), Sphere{1}, {{3.0 * i, 0, 0}});
  EXPECT_EQ(scene.nearest_pair().value().separation.clearance, 1);
}

TEST(PointCloud, SkipsMissingReturnsAndTouchesExactly) {
  const PointCloud cloud({{std::nan(""), 0, 0}, {1.5, 0, 0}}, 0.5);
  const Shape cube = Box{{1, 1, 1}};
  EXPECT_TRUE(collides(cube, {}, cloud, {}));
  EXPECT_FALSE(collides(cube, {}, cloud, {{0x1p-52, 0, 0}}));
  EXPECT_EQ(proximity(cube, {}, cloud, {}).facet_b, 1);
  EXPECT_FALSE(collides(cube, {}, PointCloud({}), {}));
  EXPECT_THROW(PointCloud({}, -1), InvalidInput);
}

// Dense grids have cells and cavities that meet only along an edge or at a corner.
TEST(VoxelMesh, HoldsTheFullCellsAndNoOthers) {
  Random random(2);
  constexpr std::size_t size = 7;
  for (int round = 0; round < 40; ++round) {
    std::vector<std::uint8_t> cells(size * size * size);
    for (std::uint8_t& cell : cells) cell = random.integer(0, 9) < 2 + round % 8;
    const Mesh mesh = voxel_mesh({{size, size, size}, cells, {1, 0, 0}, {1, 2, 0.5}});
    EXPECT_TRUE(Body(mesh).is_closed());
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const std::array index = {i / size / size, i / size % size, i % size};
      const Vec3 centre = {1.0 + static_cast<double>(index[0]), 2 * static_cast<double>(index[1]),
                           0.5 * static_cast<double>(index[2])};
      ASSERT_EQ(locate(mesh, {}, centre), cells[i] ? Location::inside : Location::outside) << round;
    }
  }
  EXPECT_THROW(static_cast<void>(voxel_mesh({})), InvalidInput);
}

}  // namespace
}  // namespace abut::test
