#include <gtest/gtest.h>

#include <algorithm>

#include "abut/deform.hpp"
#include "support/meshes.hpp"
#include "support/random.hpp"

namespace abut::test {
namespace {

using namespace detail;

std::vector<Vec3> shifted(const Mesh& mesh, const Vec3& shift) {
  std::vector<Vec3> end(mesh.vertices().begin(), mesh.vertices().end());
  for (Vec3& vertex : end) vertex = vertex + shift;
  return end;
}

Mesh level_sheet(int cells, double height) {
  return grid_mesh(cells, cells, [&](double u, double v) { return Vec3{u, v, height}; });
}

TEST(SafeStep, ASheetLandsFlatOnTheNearestOfSeveralMeshes) {
  const Mesh sheet = level_sheet(4, 2);
  const Mesh floor = level_sheet(2, 0);
  const std::vector<Vec3> fallen = shifted(sheet, {0, 0, -8});
  const std::vector<Vec3> risen = shifted(floor, {0, 0, 8});
  EXPECT_EQ(safe_step(sheet, fallen), SafeStep{});
  EXPECT_EQ(safe_step(sheet, fallen, std::array{MovingMesh{floor, {}}}),
            (SafeStep{.found = true, .time = 0.25}));
  EXPECT_EQ(safe_step(sheet, fallen, std::array{MovingMesh{floor, {}}, MovingMesh{floor, risen}}),
            (SafeStep{.found = true, .time = 0.125, .other = 1}));
}

TEST(SafeStep, AHingeClosesOntoItselfAlsoWithRepeatedVertices) {
  const Mesh hinge({{}, {4, 0, 0}, {0, 4, 0}, {}, {4, 0, 0}, {1, 1, 3}}, {{0, 1, 2}, {4, 3, 5}});
  std::vector<Vec3> end = shifted(hinge, {});
  end[5].z = -1;
  EXPECT_EQ(safe_step(hinge, end),
            (SafeStep{.found = true, .is_self_contact = true, .time = 0.75, .facet_b = 1}));
  EXPECT_FALSE(safe_step(hinge, end, {}, {.self_contact = false}).found);
  end[3].y = -1;
  EXPECT_EQ(safe_step(hinge, end).time, 0);
}

TEST(SafeStep, SaysWhenFacetsCrossFromTheStart) {
  const Mesh cube = cube_mesh();
  const Mesh other = box_mesh({0.7, 0.6, 0.45}, {2, 3, 4});
  const SafeStep expected = {.starts_intersecting = true};
  EXPECT_EQ(safe_step(cube, cube.vertices(), std::array{MovingMesh{other, {}}}), expected);
  const Mesh both = joined({cube, other});
  EXPECT_EQ(safe_step(both, both.vertices()), expected);
}

ContactTime by_all_primitives(const Mesh& mesh, std::span<const Vec3> end) {
  std::vector<std::array<std::uint32_t, 2>> edges;
  for (const auto& [a, b, c] : mesh.facets()) edges.insert(edges.end(), {{a, b}, {b, c}, {c, a}});
  ContactTime first;
  const auto offer = [&](const auto& query, std::array<std::uint32_t, 4> at) {
    const auto of = [&](auto points) {
      return FourPoints{points[at[0]], points[at[1]], points[at[2]], points[at[3]]};
    };
    const ContactTime found = query(of(mesh.vertices()), of(end));
    first = {first.found || found.found, std::min(first.time, found.time)};
  };
  for (std::uint32_t vertex = 0; vertex < end.size(); ++vertex) {
    for (const auto& [a, b, c] : mesh.facets()) {
      if (vertex != a && vertex != b && vertex != c) offer(vertex_face_contact, {vertex, a, b, c});
    }
  }
  for (const auto& [a, b] : edges) {
    for (const auto& [c, d] : edges) {
      if (a < c && a != d && b != c && b != d) offer(edge_edge_contact, {a, b, c, d});
    }
  }
  return first;
}

TEST(SafeStep, EqualsTheLoopOverAllPrimitives) {
  Random random(1);
  int hits = 0;
  for (int round = 0; round < 12; ++round) {
    const Mesh mesh = round % 2 == 0 ? level_sheet(5, 0) : torus_mesh(0.5, 0.2, 4);
    std::vector<Vec3> end = shifted(mesh, random.point(round % 3 * 50));
    for (Vec3& vertex : end)
      vertex = vertex + stretched({1, 1, 1.0 * (round % 4)}, random.point(0.02 * round));
    const SafeStep step = safe_step(mesh, end);
    EXPECT_EQ((ContactTime{step.found, step.time}), by_all_primitives(mesh, end)) << round;
    hits += step.found ? 1 : 0;
  }
  EXPECT_GT(hits, 2);
  EXPECT_LT(hits, 11);
}

TEST(SafeStep, TiesDependOnNeitherThreadsNorTheTree) {
  const Mesh layers = joined({level_sheet(12, 0), level_sheet(11, 1)});
  std::vector<Vec3> end = shifted(layers, {});
  for (Vec3& vertex : end) vertex.z *= -2;
  const SafeStep expected = safe_step(layers, end, {}, {.threads = {1}});
  EXPECT_EQ(expected.time, 1.0 / 3);
  EXPECT_EQ(safe_step(layers, end), expected);
  EXPECT_EQ(
      safe_step(layers.moved({.rotation = {4, 3, 2, 1}}).with_vertices(shifted(layers, {})), end),
      expected);
}

TEST(SafeStep, RefusesBadInputByName) {
  const Mesh cube = cube_mesh();
  std::vector<Vec3> end = shifted(cube, {});
  end[5].y = INFINITY;
  EXPECT_EQ(refused_field([&] { return safe_step(cube, {}); }), "end");
  EXPECT_EQ(refused_field([&] {
              return safe_step(cube, cube.vertices(), std::array{MovingMesh{cube, end}});
            }),
            "others[0].end[5]");
}

}  // namespace
}  // namespace abut::test
