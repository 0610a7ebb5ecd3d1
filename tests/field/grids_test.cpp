#include <gtest/gtest.h>

#include <bit>
#include <map>

#include "abut/field.hpp"
#include "abut/probes.hpp"
#include "abut/scene.hpp"
#include "math/bounds.hpp"
#include "support/meshes.hpp"
#include "support/random.hpp"

namespace abut::test {
namespace {

using namespace detail;

// In the order of memory.
std::vector<Vec3> points_of(const Grid& grid) {
  std::vector<Vec3> points(node_count(grid));
  for (std::size_t place = 0; place < points.size(); ++place) {
    std::size_t rest = place;
    for (const int step : {0, 1, 2}) {
      const int axis = grid.order == GridOrder::c ? 2 - step : step;
      const std::size_t i = rest % grid.shape[axis];
      rest /= grid.shape[axis];
      const double number = static_cast<double>(grid.first[axis]) + static_cast<double>(i);
      const double at = grid.axes[axis].empty() ? coordinate(grid.origin, axis) +
                                                      number * coordinate(grid.spacing, axis)
                                                : grid.axes[axis][i];
      points[place] = with_coordinate(points[place], axis, at);
    }
  }
  return points;
}

void expect_its_points(BodyRef body, const Pose& pose, const Grid& grid, double band) {
  const std::vector<Vec3> points = points_of(grid);
  const std::vector<SurfacePoint> single = closest_surface_point_batch(body, pose, points);
  std::vector<std::uint8_t> mask(points.size(), 7);
  inside_grid(body, pose, grid, mask);
  for (const double width : {band, infinity}) {
    std::vector<double> values(points.size(), 7);
    signed_distance_grid(body, pose, grid, width, values);
    for (std::size_t i = 0; i < points.size(); ++i) {
      const double expected = std::clamp(single[i].signed_distance, -width, width);
      ASSERT_TRUE(std::bit_cast<std::uint64_t>(values[i]) ==
                      std::bit_cast<std::uint64_t>(expected) &&
                  mask[i] == (single[i].location == Location::inside))
          << values[i] << " and " << int{mask[i]} << " for " << expected << " at " << points[i];
    }
  }
}

Mesh without_facets(const Mesh& mesh, const std::function<bool(std::size_t)>& is_gone) {
  std::vector<Triangle> kept;
  for (std::size_t i = 0; i < mesh.facets().size(); ++i) {
    if (!is_gone(i)) kept.push_back(mesh.triangle(i));
  }
  return Mesh(kept);
}

Mesh octahedron_mesh() {
  return {{{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}},
          {{0, 2, 4}, {2, 1, 4}, {1, 3, 4}, {3, 0, 4}, {2, 0, 5}, {1, 2, 5}, {3, 1, 5}, {0, 3, 5}}};
}

// One facet is halved, so that an edge of its neighbour meets two.
Mesh with_t_junction(const Mesh& mesh) {
  std::vector<Triangle> facets = triangles_of(mesh);
  const auto [a, b, c] = facets[0].points;
  facets[0] = {{a, b, 0.5 * (b + c)}};
  facets.push_back({{a, 0.5 * (b + c), c}});
  return Mesh(facets);
}

// All are within ±1, and most have their corners on multiples of a quarter.
std::map<std::string, Mesh> awkward_solids() {
  const Mesh cube = cube_mesh(-1, 1);
  const Mesh corner = box_mesh({-1, -1, -1}, {0.25, 0.5, 0});
  const Mesh lidless = without_facets(cube, [](std::size_t i) { return i >= 10; });
  const Mesh needle(std::array{Triangle{{Vec3{-1, 0, 0}, {0, 0, 0}, {0.5, 0, 0}}}});
  return {
      {"cube", cube},
      {"octahedron", octahedron_mesh()},
      {"torus", torus_mesh(0.7, 0.3, 8)},
      {"hollow", joined({cube, inside_out(cube_mesh(-0.5, 0.5))})},
      {"nested", joined({cube, cube_mesh(-0.5, 0.5)})},
      {"overlapping", joined({corner, octahedron_mesh(), cube_mesh(-0.25, 0.75)})},
      {"mated", joined({box_mesh({-1, -1, -1}, {0, 1, 1}), box_mesh({0, -1, -0.5}, {1, 0.5, 1})})},
      {"doubled", joined({corner, corner})},
      {"with a needle", joined({cube, needle})},
      {"T-junction", with_t_junction(cube)},
      {"lidless", lidless},
      {"lidless and closed", joined({lidless, box_mesh({-0.5, -0.5, 0}, {0.5, 0.5, 1})})},
      {"bin", inside_out(lidless)},
      {"tube", without_facets(cube, [](std::size_t i) { return i < 4; })},
      {"sieve", without_facets(sphere_mesh(1, 6), [](std::size_t i) { return i % 7 == 0; })},
      {"sheet", Mesh(triangles_of(cube), {.inside = Inside::sheet})},
  };
}

TEST(Grid, EqualsItsPointsWhereLinesPassThroughCornersEdgesAndFaces) {
  Grid grid = {.spacing = {0.25, 0.25, 0.25}, .shape = {11, 10, 12}, .first = {-5, -4, -6}};
  for (const auto& [name, mesh] : awkward_solids()) {
    SCOPED_TRACE(name);
    grid.order = grid.order == GridOrder::c ? GridOrder::fortran : GridOrder::c;
    expect_its_points(mesh, {}, grid, 0.25);
  }
}

TEST(Grid, EqualsItsPointsAtAnyPose) {
  Random random(19);
  for (const auto& [name, mesh] : awkward_solids()) {
    SCOPED_TRACE(name);
    const Pose pose = random.pose(0.2);
    expect_its_points(mesh, pose, {{-1.5, -1.4, -1.6}, {0.31, 0.37, 0.19}, {10, 9, 17}}, 0.2);
  }
}

TEST(Grid, FollowsAnOpenMeshsInsideThroughItsHole) {
  const Mesh ball = sphere_mesh(1, 8);
  const Mesh bowl =
      without_facets(ball, [&](std::size_t i) { return ball.triangle(i).points[0].z > 0.6; });
  for (const GridOrder order : {GridOrder::c, GridOrder::fortran}) {
    const Grid slice = {.origin = {-1.2, 0.1, -1.2},
                        .spacing = {0.04, 1, 0.04},
                        .shape = {61, 1, 61},
                        .order = order};
    expect_its_points(bowl, {}, slice, 0.1);
  }
}

TEST(Grid, EqualsItsPointsAtAnyScaleAndFarFromTheOrigin) {
  const std::vector<Triangle> ring = triangles_of(torus_mesh(0.7, 0.3, 6));
  for (const double size : {1e-200, 1e90}) {
    const Vec3 scale = {size, size, size};
    expect_its_points(Mesh(ring, {.scale = scale}), {}, {-1.2 * scale, 0.3 * scale, {9, 9, 9}},
                      0.2 * size);
  }
  const Vec3 far = {1e9, -3e9, 2e9};
  const Grid there = {
      .origin = far, .spacing = {0.3, 0.3, 0.2}, .shape = {9, 9, 7}, .first = {-4, -4, -3}};
  expect_its_points(Mesh(ring), {far, Rotation(5, 1, 0, 2)}, there, 0.2);
  expect_its_points(Mesh(ring), {}, {{-2e3, -1e9, 0}, {1e3, 1e9, 30}, {5, 3, 4}}, 100);
}

TEST(Grid, EqualsItsPointsForShapesAndClouds) {
  Random random(20);
  const Grid grid = {.spacing = {0.25, 0.25, 0.25}, .shape = {9, 10, 11}, .first = {-4, -5, -5}};
  for (const Body& body : std::vector<Body>{
           Point{}, Sphere{0.75}, Box{{0.5, 1, 0.25}}, Capsule{0.5, 1}, Cylinder{0.75, 1},
           Cone{1, 1.5}, HalfSpace{{1, 2, 0}}, Ellipsoid{{1, 0.5, 0.75}}, Box{{1, 0, 1}},
           PointCloud({{0, 0, 0}, {0.5, 0, 0}, {-0.5, 0.75, 0}}, 0.5)}) {
    expect_its_points(body, {}, grid, 0.25);
    expect_its_points(body, random.pose(0.3), grid, 0.1);
  }
}

TEST(Grid, StretchedAxesMixWithUniformOnes) {
  const std::vector<double> wall = {-3, -1, -0.999, -0.99, -0.5, 0, 1e-300, 0.75, 1, 40};
  const Grid grid = {.origin = {0, -1.5, 0},
                     .spacing = {0, 0.5, 0},
                     .shape = {10, 7, 10},
                     .axes = {wall, {}, wall}};
  expect_its_points(octahedron_mesh(), {}, grid, 0.3);
  expect_its_points(cube_mesh(-1, 1), {}, grid, 0.3);
}

TEST(Grid, ARowMayCrossManyTiles) {
  expect_its_points(torus_mesh(0.7, 0.3, 6), {}, {{-1.1, 0, 0}, {5e-4, 1, 1}, {4400, 1, 1}}, 0.01);
}

TEST(Grid, ABlockHasTheBitsOfTheWhole) {
  const Mesh ring = torus_mesh(0.7, 0.3, 12);
  const Pose pose = {{0.1, 0, 0}, Rotation(3, 1, 2, 0)};
  const Grid whole = {{-1.1, -1.1, -1.1}, {0.1, 0.055, 0.1}, {23, 41, 23}};
  Grid block = whole;
  block.shape = {9, 20, 7};
  block.first = {5, 17, 8};
  block.order = GridOrder::fortran;
  std::vector<double> all(node_count(whole));
  std::vector<double> part(node_count(block));
  signed_distance_grid(ring, pose, whole, 0.15, all);
  signed_distance_grid(ring, pose, block, 0.15, part, {1});
  for (std::size_t n = 0; n < part.size(); ++n)
    ASSERT_EQ(part[n], all[((n % 9 + 5) * 41 + n / 9 % 20 + 17) * 23 + n / 180 + 8]);
}

// By a loop over the bodies, each at `images` shifts to either side along X.
void expect_least_of_bodies(const Scene& scene, const Grid& grid, double band, int images = 0) {
  const std::vector<Vec3> points = points_of(grid);
  std::vector<double> least(points.size(), band);
  std::vector<std::int32_t> nearest(points.size(), no_body);
  std::vector<std::int32_t> holders = nearest;
  for (const BodyId id : scene.ids()) {
    for (int step = -images; step <= images; ++step) {
      Pose pose = scene.pose(id);
      pose.position = pose.position.vec() + step * scene.period();
      const auto found = closest_surface_point_batch(scene.body(id), pose, points);
      for (std::size_t i = 0; i < points.size(); ++i) {
        const double value = std::max(found[i].signed_distance, -band);
        if (value < least[i] || (value == least[i] && nearest[i] == no_body))
          std::tie(least[i], nearest[i]) = std::pair(value, static_cast<std::int32_t>(id));
        if (found[i].location == Location::inside && holders[i] == no_body)
          holders[i] = static_cast<std::int32_t>(id);
      }
    }
  }
  std::vector<double> values(points.size());
  std::vector<std::int32_t> ids(points.size());
  signed_distance_grid(scene, grid, band, values, ids);
  EXPECT_EQ(values, least);
  EXPECT_EQ(ids, nearest);
  std::vector<std::uint8_t> mask(points.size());
  inside_grid(scene, grid, mask, ids);
  EXPECT_EQ(ids, holders);
  for (std::size_t i = 0; i < points.size(); ++i) ASSERT_EQ(mask[i], holders[i] != no_body);
}

TEST(SceneGrid, GivesTheLeastOfItsBodiesAndTheFirstOfEquals) {
  Random random(21);
  Scene scene;
  scene.remove(scene.add("gone", Sphere{9}));
  scene.add("floor", HalfSpace{}, {{0, -1.5, 0}});
  for (const char* name : {"cube", "copy"}) scene.add(name, cube_mesh(-0.5, 0.5));
  const std::array<Body, 2> kinds = {Sphere{0.4}, torus_mesh(0.5, 0.2, 4)};
  for (int i = 0; i < 14; ++i) scene.add(std::to_string(i), kinds[i % 2], random.pose(1.5));
  const Grid grid = {{-2, -2, -2}, {0.5, 0.25, 0.5}, {9, 17, 9}};
  expect_least_of_bodies(scene, grid, 0.25);
  expect_least_of_bodies(scene, grid, infinity);
  expect_least_of_bodies(Scene(), grid, infinity);
}

TEST(SceneGrid, WrapsRoundAPeriodicBox) {
  Scene scene;
  scene.set_period({2, 0, 0});
  scene.add("ball", Sphere{0.5}, {{5.9, 0, 0}});
  scene.add("cube", cube_mesh(0, 0.5), {{-0.25, 0.25, 0}});
  const Grid grid = {{0, -1, -1}, {0.125, 0.25, 0.5}, {20, 9, 5}};
  expect_least_of_bodies(scene, grid, 0.3, 4);
  expect_least_of_bodies(scene, grid, infinity, 4);
}

TEST(Grid, NamesWhatIsWrongAndWritesNothing) {
  std::vector<double> values(8, 7);
  const auto fault = [&](const Grid& grid, double band = 1) {
    return refused_field([&] { signed_distance_grid(Sphere{1}, {}, grid, band, values); });
  };
  const std::array falling = {1.0, 1.0};
  EXPECT_EQ(fault({.shape = {2, 2, 2}}, 0), "band");
  EXPECT_EQ(fault({.shape = {2, 2, 2}}, std::nan("")), "band");
  EXPECT_EQ(fault({.shape = {2, 2, 3}}), "values");
  EXPECT_EQ(fault({.shape = {1U << 30, 1U << 30, 1U << 30}}), "shape");
  EXPECT_EQ(fault({.spacing = {1, 0, 1}, .shape = {2, 2, 2}}), "spacing");
  EXPECT_EQ(fault({.origin = {infinity, 0, 0}, .shape = {2, 2, 2}}), "origin");
  EXPECT_EQ(fault({.shape = {2, 2, 2}, .axes = {{{}, falling}}}), "axes[1][1]");
  EXPECT_EQ(fault({.shape = {4, 2, 1}, .axes = {falling}}), "axes[0]");
  EXPECT_EQ(values, std::vector<double>(8, 7));
  signed_distance_grid(Sphere{1}, {}, {.shape = {3, 0, 3}}, 1, {});
}

}  // namespace
}  // namespace abut::test
