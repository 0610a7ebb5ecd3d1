#include <gtest/gtest.h>

#include "abut/closest_points.hpp"
#include "abut/probes.hpp"
#include "support/meshes.hpp"
#include "support/random.hpp"

namespace abut::test {
namespace {

using namespace detail;
using enum Location;

TEST(Probes, EveryLatticePointAboutAHollowCubeIsLocated) {
  std::vector<Triangle> mixed =
      triangles_of(joined({cube_mesh(-3, 3), inside_out(cube_mesh(-1, 1))}));
  const Body alike{Mesh(mixed)};
  std::swap(mixed[2].points[0], mixed[2].points[1]);
  for (const Body& body : {alike, Body(Mesh(mixed))}) {
    for (int i = 0; i < 729; ++i) {
      const std::array at = {i % 9 - 4, i / 9 % 9 - 4, i / 81 - 4};
      const Vec3 point = {1.0 * at[0], 1.0 * at[1], 1.0 * at[2]};
      const std::array by_ring = {outside, on_surface, inside, on_surface, outside};
      ASSERT_EQ(locate(body, {}, point), by_ring[static_cast<std::size_t>(max_abs(point))])
          << point;
    }
  }
}

TEST(Probes, DistanceIsNegativeInsideAndUnsignedForAnOpenMesh) {
  const Pose up = {.position = {0, 0, 10}};
  EXPECT_EQ(closest_surface_point(Body(cube_mesh(0, 4)), up, {1, 2.5, 12}),
            (SurfacePoint{inside, -1, {0, 2.5, 12}, 1}));
  EXPECT_EQ(closest_surface_point(Body(Sphere{2}), up, {0, 0, 10.5}),
            (SurfacePoint{inside, -1.5, {0, 0, 12}, 0}));
  const Body sheet(Mesh({{0, 0, 0}, {4, 0, 0}, {0, 4, 0}}, {{0, 1, 2}}));
  EXPECT_EQ(closest_surface_point(sheet, {}, {1, 1, -2}), (SurfacePoint{outside, 2, {1, 1, 0}, 0}));
  EXPECT_EQ(locate(sheet, {}, {1, 1, 0}), on_surface);
  EXPECT_EQ(refused_field([&] {
              return locate_batch(sheet, {}, std::vector<Vec3>{{}, {NAN, 0, 0}});
            }),
            "points[1]");
}

TEST(Probes, PointsEqualTheLoopOverFacets) {
  Random random(1);
  const Mesh torus = torus_mesh(1, 0.4, 10);
  const Pose pose = random.pose();
  const std::vector<Triangle> moved = triangles_of(torus.moved(pose));
  std::vector<Vec3> points(200);
  for (std::size_t i = 0; i < points.size(); ++i)
    points[i] = pose.to_world(random.point(i % 10 == 0 ? 1e5 : 1.2));
  const std::vector<SurfacePoint> found = closest_surface_point_batch(Body(torus), pose, points);
  for (std::size_t i = 0; i < points.size(); ++i) {
    std::pair<double, std::size_t> nearest = {INFINITY, 0};
    for (std::size_t j = 0; j < moved.size(); ++j)
      nearest = std::min(nearest, {closest_points(points[i], moved[j]).distance, j});
    ASSERT_EQ(std::pair(std::abs(found[i].signed_distance), found[i].facet), nearest);
    const Vec3 local = pose.to_local(points[i]);
    EXPECT_NEAR(found[i].signed_distance,
                std::hypot(std::hypot(local.x, local.y) - 1, local.z) - 0.4, 0.04);
  }
}

TEST(Rays, WorkedCases) {
  const Mesh cube = cube_mesh();
  EXPECT_EQ(cast_ray(cube, {}, {{-3, 0.75, 0.25}, {2, 0, 0}}),
            (RayHit{1.5, {0, 0.75, 0.25}, {-1, 0, 0}, 1}));
  EXPECT_EQ(cast_ray(cube, {}, {{0.5, 0.75, 0.25}, {1, 0, 0}}),
            (RayHit{0.5, {1, 0.75, 0.25}, {-1, 0, 0}, 2}));
  EXPECT_EQ(cast_ray(cube, {}, {{-3, 0.75, 0.25}, {2, 0, 0}}, 1.4), std::nullopt);
  EXPECT_EQ(cast_ray(cube, {}, {{-3, 0.5, 0.5}, {-1, 0, 0}}), std::nullopt);
  EXPECT_EQ(cast_ray(cube, {}, {{-3, 1, 1}, {1, 0, 0}}).value().t, 3);
  EXPECT_EQ(cast_ray(cube, {}, {{-3, 1, std::nextafter(1, 2)}, {1, 0, 0}}), std::nullopt);
  const Vec3 slant = {1, 0x1p-10, 0x1p-10};
  EXPECT_TRUE(cast_ray(cube_mesh(-1, 1), {}, {-0x1p90 * slant, slant}));
  const Mesh sheet({{0, 0, 0}, {4, 0, 0}, {0, 4, 0}}, {{0, 1, 2}});
  EXPECT_EQ(cast_ray(sheet, {}, {{9, 1, 0}, {-1, 0, 0}}), (RayHit{6, {3, 1, 0}, {1, 0, 0}, 0}));
  EXPECT_EQ(refused_field([&] { return cast_ray(cube, {}, {}); }), "direction");
}

TEST(Rays, NoneSlipsThroughAVertexAndTheTreeChangesNothing) {
  Random random(2);
  const Mesh sphere = sphere_mesh(1, 8);
  const Pose pose = random.pose(100);
  std::vector<Mesh> facets;
  for (const Triangle& triangle : triangles_of(sphere))
    facets.emplace_back(std::span(&triangle, 1));
  for (const Vec3& vertex : sphere.vertices()) {
    const Vec3 origin = pose.to_world(random.point(0.3));
    EXPECT_NEAR(cast_ray(sphere, pose, {origin, pose.to_world(vertex) - origin}).value().t, 1,
                1e-11);

    const Vec3 far = pose.to_world(random.point(1e6));
    const Ray ray = {far, pose.to_world(vertex) - far};
    std::optional<RayHit> first;
    for (std::size_t i = 0; i < facets.size(); ++i) {
      const std::optional<RayHit> hit = cast_ray(facets[i], pose, ray);
      if (hit && (!first || hit->t < first->t)) first = {hit->t, hit->point, hit->normal, i};
    }
    EXPECT_EQ(cast_ray_batch(sphere, pose, {&ray, 1}).at(0), first);
  }
}

TEST(Probes, AFlatHullOfManyCornersIsLocatedAsItsDistanceSays) {
  Hull disc;
  for (int i = -20; i <= 20; ++i) disc.points.push_back({1.0 * i, 1.0 * i * i, 2.0 * i});
  const Shape shape = disc;
  Random random(6);
  int on_it = 0;
  for (int i = 0; i < 600; ++i) {
    const Pose pose = {{3, 0, -1}, i % 2 == 0 ? Rotation{} : Rotation{1, 1, 1, 1}};
    const double x = random.integer(-42, 42) / 2.0;
    const double y = i % 3 == 0 ? x * x + random.integer(-1, 1) / 4.0 : random.integer(-2, 410);
    const Vec3 point = pose.to_world({x, y, 2 * x + (i % 7 == 0 ? 0x1p-40 : 0)});
    EXPECT_EQ(locate(shape, pose, point), closest_surface_point(shape, pose, point).location) << i;
    on_it += locate(shape, pose, point) == on_surface ? 1 : 0;
  }
  EXPECT_GT(on_it, 100);
}

}  // namespace
}  // namespace abut::test
