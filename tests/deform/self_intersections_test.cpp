#include <gtest/gtest.h>

#include <algorithm>

#include "abut/deform.hpp"
#include "abut/predicates.hpp"
#include "math/bounds.hpp"
#include "support/meshes.hpp"
#include "support/random.hpp"
#include "support/targets.hpp"

namespace abut::test {
namespace {

using namespace detail;

bool counts_with_floor(const Triangle& other) {
  return !self_intersections(Mesh(std::array{Triangle{{{{}, {4, 0, 0}, {0, 4, 0}}}}, other}))
              .empty();
}

TEST(SelfIntersections, ASharedEdgeCountsOnlyIfFoldedFlat) {
  EXPECT_FALSE(counts_with_floor({{{{}, {4, 0, 0}, {1, -1, 0}}}}));
  EXPECT_FALSE(counts_with_floor({{{{}, {4, 0, 0}, {1, 1, 0x1p-1074}}}}));
  EXPECT_TRUE(counts_with_floor({{{{}, {4, 0, 0}, {1, 1, 0}}}}));
  EXPECT_TRUE(counts_with_floor({{{{}, {0, 4, 0}, {4, 0, 0}}}}));
  EXPECT_FALSE(counts_with_floor({{{{}, {4, 0, 0}, {9, 0, 0}}}}));
}

TEST(SelfIntersections, ASharedCornerCountsOnlyWithMoreInCommon) {
  EXPECT_FALSE(counts_with_floor({{{{}, {-4, 0, 0}, {0, -4, 0}}}}));
  EXPECT_FALSE(counts_with_floor({{{{}, {1, 1, 0x1p-60}, {1, 1, 1}}}}));
  EXPECT_TRUE(counts_with_floor({{{{}, {1, 1, -1}, {1, 1, 1}}}}));
  EXPECT_TRUE(counts_with_floor({{{{}, {9, 9, -1}, {9, 9, 1}}}}));
  EXPECT_TRUE(counts_with_floor({{{{}, {2, 0, 0}, {0, -4, 0}}}}));
  EXPECT_TRUE(counts_with_floor({{{{1, 1, 0}, {1, 1, 1}, {2, 1, 1}}}}));
}

// By clipping in rationals: the common part has a corner that is not a corner of both.
std::vector<FacetPair> by_clipping_all_pairs(const Mesh& mesh) {
  const std::vector<Triangle> facets = triangles_of(mesh);
  std::vector<FacetPair> pairs;
  for (std::uint32_t i = 0; i < facets.size(); ++i) {
    for (std::uint32_t j = i + 1; j < facets.size(); ++j) {
      if (!overlap(bounds_of(facets[i]), bounds_of(facets[j]))) continue;
      const auto is_shared = [&](const Vec3& corner) {
        return std::ranges::count(facets[i].points, corner) > 0 &&
               std::ranges::count(facets[j].points, corner) > 0;
      };
      const std::vector<Vec3> common = intersection(facets[i], facets[j]);
      if (common.size() > 2 || !std::ranges::all_of(common, is_shared)) pairs.push_back({i, j});
    }
  }
  return pairs;
}

void expect_all_pairs(const Mesh& mesh) {
  const std::vector<FacetPair> expected = by_clipping_all_pairs(mesh);
  on_every_target([&] { ASSERT_EQ(self_intersections(mesh), expected); });
}

TEST(SelfIntersections, AgreeWithClippingOnSoupsFullOfTies) {
  Random random(1);
  for (int round = 0; round < 36; ++round) {
    const double scale = std::array{1.0, 0x1p-900, 0x1p300, 1.0}[round % 4];
    const Vec3 shift = {round % 4 == 3 ? 1e9 : 0, 0, 0};
    std::vector<Vec3> vertices(3 * static_cast<std::size_t>(round + 1));
    std::vector<Facet> facets(vertices.size() / 3);
    for (std::uint32_t i = 0; i < vertices.size(); ++i) {
      const double x = random.integer(0, 3);
      const double y = round % 3 > 0 ? random.integer(0, 2) : 0;
      const double z = round % 3 > 1 ? random.integer(0, 1) : 0;
      vertices[i] = scale * Vec3{x + z, y - x, z + 2 * y} + shift;
      facets[i / 3][i % 3] = i;
    }
    expect_all_pairs(Mesh(vertices, facets));
  }
}

TEST(SelfIntersections, AgreeWithClippingOnCrumpledSheets) {
  Random random(2);
  for (const double height : {0.0, 1e-15, 1e-7, 0.05}) {
    const Mesh sheet = grid_mesh(12, 11, [](double u, double v) { return Vec3{u, v, 0}; });
    const Pose pose = height == 0 ? Pose{} : random.pose(100);
    std::vector<Vec3> vertices(sheet.vertices().begin(), sheet.vertices().end());
    for (Vec3& vertex : vertices)
      vertex = pose.to_world(vertex + stretched({0.06, 0.06, height}, random.point()));
    const Mesh crumpled = sheet.with_vertices(vertices);
    EXPECT_FALSE(self_intersections(crumpled).empty());
    expect_all_pairs(crumpled);
  }
}

TEST(SelfIntersections, AFanCountsWhereItWindsPastItsStart) {
  std::vector<Triangle> spokes(103);
  const auto rim = [](int i) {
    const Vec2 at = on_circle(i / 100.25);
    return Vec3{at.x, at.y, 0};
  };
  for (int i = 0; i < 103; ++i) spokes[i] = {{rim(i), {}, rim(i + 1)}};
  const std::vector<FacetPair> laps = {{0, 100}, {0, 101}, {1, 101}, {1, 102}, {2, 102}};
  EXPECT_EQ(self_intersections(Mesh(spokes)), laps);
  spokes.push_back({{Vec3{}, {1, 0.3, -1}, {-2, 0.3, 1}}});
  expect_all_pairs(Mesh(spokes));
}

TEST(SelfIntersections, ASoundSurfaceHasNoneOnAnyNumberOfThreads) {
  const Mesh torus = torus_mesh(1, 0.3, 40).moved({{1e6, 2, 3}, {4, 3, 2, 1}});
  EXPECT_TRUE(self_intersections(torus).empty());
  EXPECT_TRUE(self_intersections(sphere_mesh(1, 12)).empty());
  const Mesh rings = joined({torus, torus.moved({.position = {0.5, 0, 0}})});
  EXPECT_FALSE(self_intersections(rings).empty());
  EXPECT_EQ(self_intersections(rings), self_intersections(rings, {1}));
}

}  // namespace
}  // namespace abut::test
