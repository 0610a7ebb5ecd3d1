#include <gtest/gtest.h>

#include "abut/mesh_distance.hpp"
#include "support/meshes.hpp"
#include "support/random.hpp"

namespace abut::test {
namespace {

using namespace detail;

MeshDistance between_cubes(const Vec3& offset) {
  return distance(cube_mesh(), {}, cube_mesh(), {.position = offset});
}

TEST(MeshDistance, CubesApartAreExact) {
  EXPECT_EQ(between_cubes({1.25, 0, 0}).distance, 0.25);
  EXPECT_EQ(between_cubes({4, 5, 0.5}).distance, 5);
  EXPECT_EQ(between_cubes({2, 3, 3}), (MeshDistance{3, false, 2, 0, {1, 1, 1}, {2, 3, 3}}));
}

TEST(MeshDistance, CubesThatTouchOrOverlapIntersect) {
  for (const Vec3& offset : {Vec3{1, 1, 1}, Vec3{1, 1, 0}, Vec3{1, 0, 0}, Vec3{1, 0.3, 0.1},
                             Vec3{0.5, 0.4, 0.3}, Vec3{}}) {
    const MeshDistance found = between_cubes(offset);
    EXPECT_TRUE(found.intersecting) << offset;
    EXPECT_EQ(found.distance, 0) << offset;
    EXPECT_EQ(found.point_a, found.point_b) << offset;
    EXPECT_EQ(max(min(found.point_a, {1, 1, 1}), offset), found.point_a) << offset;
    EXPECT_TRUE(intersects(cube_mesh(), {}, cube_mesh(), {.position = offset})) << offset;
  }
  EXPECT_EQ(between_cubes({1, 1, 1}).point_a, (Vec3{1, 1, 1}));
}

TEST(MeshDistance, TheSmallestGapsAreSeen) {
  for (const double gap : {1e-12, 1e-200, 5e-324}) {
    const Mesh above = box_mesh({-0.7, -0.6, gap}, {1, 1, 1});
    const MeshDistance found = distance(cube_mesh(-1, 0), above);
    EXPECT_EQ(found.distance, gap);
    EXPECT_FALSE(found.intersecting);
    EXPECT_FALSE(intersects(cube_mesh(-1, 0), above));
  }
}

TEST(MeshDistance, TiesGoToTheSmallestFacets) {
  // Facet 2 is the first with a point on the +x side, and facet 0 the first on the -x side.
  const MeshDistance apart = between_cubes({1.1, 0, 0});
  EXPECT_EQ(std::pair(apart.facet_a, apart.facet_b), (std::pair<std::size_t, std::size_t>(2, 0)));
  const Mesh torus = torus_mesh(1, 0.3, 20);
  const MeshDistance itself = distance(torus, torus);
  EXPECT_EQ(std::pair(itself.facet_a, itself.facet_b), (std::pair<std::size_t, std::size_t>(0, 0)));
}

TEST(MeshDistance, ABuriedSurfaceDoesNotIntersect) {
  EXPECT_EQ(distance(cube_mesh(0, 4), cube_mesh(1, 2)).distance, 1);
  EXPECT_FALSE(intersects(cube_mesh(0, 4), cube_mesh(1, 2)));
}

TEST(MeshDistance, CutoffsAreStrict) {
  const Mesh cube = cube_mesh();
  const Pose apart = {.position = {1.25, 0, 0}};
  EXPECT_FALSE(closer_than(cube, {}, cube, apart, 0.25));
  EXPECT_TRUE(closer_than(cube, {}, cube, apart, std::nextafter(0.25, 1)));
  EXPECT_TRUE(closer_than(cube, {}, cube, apart, INFINITY));
  EXPECT_EQ(distance_below(cube, {}, cube, apart, 0.25), std::nullopt);
  EXPECT_EQ(distance_below(cube, {}, cube, apart, INFINITY), distance(cube, {}, cube, apart));
  for (const double nothing : {0.0, -1.0}) {
    EXPECT_FALSE(closer_than(cube, {}, cube, {.position = {1, 0, 0}}, nothing));
    EXPECT_EQ(distance_below(cube, {}, cube, {}, nothing), std::nullopt);
  }
}

TEST(MeshDistance, PosesEqualMovingAndSurviveSwappingAndScaling) {
  const Mesh sphere = sphere_mesh(0.5, 10);
  const Mesh torus = torus_mesh(1, 0.3, 12);
  Random random(1);
  for (int i = 0; i < 40; ++i) {
    const Pose p = random.pose(1.2);
    const Pose q = random.pose(1.2);
    const MeshDistance found = distance(sphere, p, torus, q);
    EXPECT_EQ(found, distance(sphere.moved(p), torus.moved(q)));
    EXPECT_EQ(found.distance, distance(torus, q, sphere, p).distance);

    const MeshOptions twice = {.scale = {2, 2, 2}};
    const MeshDistance doubled = distance(Mesh(triangles_of(sphere.moved(p)), twice),
                                          Mesh(triangles_of(torus.moved(q)), twice));
    EXPECT_EQ(doubled, (MeshDistance{2 * found.distance, found.intersecting, found.facet_a,
                                     found.facet_b, 2 * found.point_a, 2 * found.point_b}));

    const Pose both = random.pose(10);
    EXPECT_NEAR(distance(sphere, compose(both, p), torus, compose(both, q)).distance,
                found.distance, 1e-14);
  }
}

TEST(MeshDistance, AWarmStartChangesNoBitWhateverItHolds) {
  const std::array meshes = {sphere_mesh(0.5, 10), torus_mesh(1, 0.3, 12), cube_mesh()};
  Random random(3);
  MeshWarmStart warm;
  for (int i = 0; i < 60; ++i) {
    const Mesh& a = meshes[i / 4 % 3];
    const Mesh& b = meshes[i / 12 % 3];
    const Pose pose = random.pose(2);
    MeshWarmStart copy = warm;
    EXPECT_EQ(distance(a, {}, b, pose, warm), distance(a, {}, b, pose)) << i;
    EXPECT_EQ(distance(b, pose, a, {}, copy), distance(b, pose, a, {})) << i;
  }
}

TEST(MeshDistance, BatchesEqualSingleQueriesOnAnyNumberOfThreads) {
  const Mesh sphere = sphere_mesh(0.5, 10);
  const Mesh torus = torus_mesh(1, 0.3, 12);
  Random random(2);
  const std::vector<Pose> fixed = {random.pose()};
  std::vector<Pose> poses(100);
  for (Pose& pose : poses) pose = random.pose(2);
  for (const unsigned count : {0U, 1U, 2U, 7U}) {
    const auto distances = distance_batch(sphere, fixed, torus, poses, {count});
    const auto below = distance_below_batch(sphere, fixed, torus, poses, 0.3, {count});
    const auto closer = closer_than_batch(torus, poses, sphere, fixed, 0.3, {count});
    const auto meeting = intersects_batch(sphere, fixed, torus, poses, {count});
    for (std::size_t i = 0; i < poses.size(); ++i) {
      const MeshDistance single = distance(sphere, fixed[0], torus, poses[i]);
      EXPECT_EQ(distances.at(i), single);
      EXPECT_EQ(below.at(i), single.distance < 0.3 ? std::optional(single) : std::nullopt);
      EXPECT_EQ(closer.at(i), single.distance < 0.3);
      EXPECT_EQ(meeting.at(i), single.intersecting);
    }
  }
  EXPECT_TRUE(distance_batch(sphere, fixed, torus, {}).empty());
  EXPECT_EQ(refused_field(
                [&] { return distance_batch(sphere, poses, torus, std::span(poses).first(2)); }),
            "poses_b");
}

}  // namespace
}  // namespace abut::test
