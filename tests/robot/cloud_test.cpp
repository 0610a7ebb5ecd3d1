#include <gtest/gtest.h>

#include "abut/error.hpp"
#include "abut/point_cloud.hpp"
#include "abut/probes.hpp"
#include "abut/proximity.hpp"
#include "support/meshes.hpp"
#include "support/random.hpp"

namespace abut::test {
namespace {

TEST(PointCloud, AnswersAsTheLoopOverItsBalls) {
  Random random(1);
  std::vector<Triangle> open_box = triangles_of(cube_mesh(-0.4, 0.4));
  open_box.resize(10);
  const std::vector<Body> bodies = {Cone{0.3, 0.5}, HalfSpace{}, torus_mesh(0.4, 0.1, 6),
                                    Mesh(open_box)};
  int hits = 0;
  for (int round = 0; round < 80; ++round) {
    std::vector<Vec3> points(60);
    for (Vec3& point : points) point = random.point();
    const PointCloud cloud(points, round % 3 * 0.02);
    const Shape ball = Sphere{cloud.radius()};
    const Body& body = bodies[round % 4];
    const Pose at = random.pose(1.2);
    const Pose cloud_at = random.pose(0.2);
    bool any = false;
    std::vector<double> distances;
    for (const Vec3& point : points) {
      any |= collides(body, at, ball, {cloud_at.to_world(point)});
      distances.push_back(
          closest_surface_point(body, at, cloud_at.to_world(point)).signed_distance);
    }
    hits += any;
    EXPECT_EQ(collides(body, at, cloud, cloud_at), any);
    const Proximity found = proximity(body, at, cloud, cloud_at);
    EXPECT_EQ(found.facet_b, std::ranges::min_element(distances) - distances.begin());
    if (any) continue;
    EXPECT_NEAR(found.distance, distances[found.facet_b] - cloud.radius(), 1e-12);
  }
  EXPECT_TRUE(hits > 10 && hits < 70) << hits;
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
