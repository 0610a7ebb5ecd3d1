#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <vector>

#include "math/trigonometry.hpp"
#include "math/vec.hpp"
#include "shape/polytope.hpp"
#include "shape/shape_data.hpp"
#include "support/checks.hpp"
#include "support/random.hpp"

namespace abut::detail {
namespace {

using Counts = std::array<std::size_t, 3>;

Counts counts(const Polytope& hull) {
  return {hull.vertices.size(), hull.edges.size(), hull.face_vertices.size()};
}

void expect_ordered(const Polytope& hull) {
  EXPECT_TRUE(std::ranges::is_sorted(hull.source));
  EXPECT_TRUE(std::ranges::is_sorted(hull.edges, {}, &Edge::vertices));
  for (Index face = 0; face < hull.face_vertices.size(); ++face) {
    const auto corners = hull.face_vertices[face];
    EXPECT_EQ(corners[0], std::ranges::min(corners));
    EXPECT_TRUE(face == 0 ||
                std::ranges::lexicographical_compare(hull.face_vertices[face - 1], corners));
  }
  for (Index vertex = 0; vertex < hull.vertices.size(); ++vertex)
    EXPECT_TRUE(std::ranges::is_sorted(hull.vertex_edges[vertex]));
}

void expect_linked(const Polytope& hull) {
  expect_ordered(hull);
  for (Index face = 0; face < hull.face_vertices.size(); ++face) {
    const auto corners = hull.face_vertices[face];
    for (std::size_t i = 0; i < corners.size(); ++i) {
      const Edge& edge = hull.edges[hull.face_edges[face][i]];
      const std::size_t way = edge.vertices[0] == corners[i] ? 0 : 1;
      EXPECT_EQ(edge.faces[way], face);
      EXPECT_EQ(edge.vertices[way], corners[i]);
      EXPECT_EQ(edge.vertices[1 - way], corners[(i + 1) % corners.size()]);
    }
  }
  for (Index vertex = 0; vertex < hull.vertices.size(); ++vertex) {
    for (std::size_t i = 0; i < hull.neighbours[vertex].size(); ++i) {
      const Index other = hull.neighbours[vertex][i];
      EXPECT_EQ(hull.edges[hull.vertex_edges[vertex][i]].vertices,
                (std::array{std::min(vertex, other), std::max(vertex, other)}));
    }
  }
}

// The sets of points on each supporting plane, from all triples. Small integers keep it exact.
std::set<std::vector<Index>> supporting_sets(const std::vector<Vec3>& points) {
  std::set<std::vector<Index>> sets;
  for (const Vec3& a : points) {
    for (const Vec3& b : points) {
      for (const Vec3& c : points) {
        const auto height = [&](const Vec3& p) { return dot(cross(b - a, c - a), p - a); };
        if (std::ranges::any_of(points, [&](const Vec3& p) { return height(p) > 0; })) continue;
        std::vector<Index> on;
        for (Index i = 0; i < points.size(); ++i) {
          if (height(points[i]) == 0) on.push_back(i);
        }
        if (on.size() < points.size()) sets.insert(on);
      }
    }
  }
  return sets;
}

TEST(Hull, MatchesAllSupportingPlanesOnACrowdedGrid) {
  test::Random random(1);
  for (int trial = 0; trial < 300; ++trial) {
    std::vector<Vec3> points(random.integer(6, 22));
    for (Vec3& p : points) {
      p = {1.0 * random.integer(0, 3), 1.0 * random.integer(0, 2), 1.0 * random.integer(0, 2)};
    }
    const auto planes = supporting_sets(points);
    const Polytope hull = make_polytope(points);
    ASSERT_EQ(hull.dimension == 3, !planes.empty());
    if (planes.empty()) continue;
    expect_linked(hull);
    ASSERT_EQ(hull.face_vertices.size(), planes.size());
    EXPECT_EQ(hull.vertices.size() + planes.size(), hull.edges.size() + 2);

    // A corner is on three planes or more.
    std::vector<Index> corners;
    for (Index i = 0; i < points.size(); ++i) {
      const auto holds = [&](const auto& on) { return std::ranges::count(on, i) > 0; };
      const bool first = std::ranges::find(points, points[i]) == points.begin() + i;
      if (first && std::ranges::count_if(planes, holds) >= 3) corners.push_back(i);
    }
    EXPECT_EQ(hull.source, corners);
    for (Index face = 0; face < planes.size(); ++face) {
      for (const Index corner : hull.face_vertices[face]) {
        for (const Vec3& p : points) {
          ASSERT_LE(dot(hull.normals[face], p - hull.vertices[corner]), 1e-14);
        }
      }
    }
  }
}

TEST(Hull, FindsTheDimensionOfFlatInput) {
  const Polytope point = make_polytope(std::vector<Vec3>{{1, 0.0, 3}, {1, -0.0, 3}});
  EXPECT_EQ(point.dimension, 0);
  EXPECT_EQ(counts(point), (Counts{1, 0, 0}));

  const Polytope line =
      make_polytope(std::vector<Vec3>{{1, 1, 2}, {3, 3, 6}, {0, 0, 0}, {2, 2, 4}});
  EXPECT_EQ(line.dimension, 1);
  EXPECT_EQ(line.source, (std::vector<Index>{1, 2}));
  expect_linked(line);

  const Polytope square = make_polytope(
      std::vector<Vec3>{{0, 0, 0}, {2, 2, 2}, {1, 1, 1}, {2, 2, 0}, {0, 0, 1}, {0, 0, 2}});
  EXPECT_EQ(square.dimension, 2);
  EXPECT_EQ(counts(square), (Counts{4, 4, 2}));
  EXPECT_EQ(square.normals[0], -square.normals[1]);
  expect_linked(square);
}

TEST(Hull, OneUlpRaisesAPyramidAtAnyScale) {
  for (const double size : {0x1p-1000, 1.0, 0x1p330}) {
    std::vector<Vec3> points;
    for (const double x : {-size, 0.0, size}) {
      for (const double y : {-size, 0.0, size}) {
        for (const double z : {-size, 0.0, size}) points.push_back({x, y, z});
      }
    }
    EXPECT_EQ(counts(make_polytope(points)), (Counts{8, 12, 6}));
    points.push_back({0, std::nextafter(size, 2 * size), 0});
    EXPECT_EQ(counts(make_polytope(points)), (Counts{9, 16, 9}));
  }
}

TEST(Hull, ASliverHasAnAccurateNormal) {
  // The points lie in the plane x + y = z, and a rounded cross product cancels to noise.
  const Vec3 far = {0x1p51 - 1, 0x1p50 + 7, 0x1p51 + 0x1p50 + 6};
  const Polytope sliver = make_polytope(std::vector<Vec3>{{}, far, far + Vec3{2, 1, 3}});
  ASSERT_EQ(sliver.dimension, 2);
  EXPECT_LT(norm(cross(sliver.normals[0], {1, 1, -1})), 1e-15);
  EXPECT_NEAR(norm(sliver.normals[0]), 1, 1e-15);
}

TEST(Hull, KeepsEveryPointOfASphereAndMergesTheCapsOfADrum) {
  test::Random random(2);
  std::vector<Vec3> ball(5000);
  for (Vec3& p : ball) p = random.direction();
  EXPECT_EQ(counts(make_polytope(ball)), (Counts{5000, 14994, 9996}));

  std::vector<Vec3> drum;
  for (int i = 0; i < 1000; ++i) {
    const auto [sine, cosine] = sine_cosine(i * 0.00628);
    drum.insert(drum.end(), {{cosine, -1, sine}, {cosine, 1, sine}, {cosine, 0.3, sine}});
  }
  const Polytope hull = make_polytope(drum);
  EXPECT_EQ(counts(hull), (Counts{2000, 3000, 1002}));
  expect_linked(hull);
}

// Rounding hides the rise along an edge of one ulp, which stops a walk.
TEST(Hull, TheFarthestVertexIsFoundAmongPointsThatNearlyRepeat) {
  test::Random random(3);
  Hull cloud;
  for (int i = 0; i < 400; ++i) {
    const Vec3 p = random.direction();
    for (int copy = 0; copy < 3; ++copy) cloud.points.push_back(p + random.point(2e-16));
  }
  const Shape shape = cloud;
  const Core& core = ShapeData::of(shape).prepared.core();
  for (int i = 0; i < 2000; ++i) {
    const Vec3 n = random.direction();
    ASSERT_NEAR(dot(n, core_support(core, n)), dot(n, cloud.points[scan_vertices(cloud.points, n)]),
                2e-15);
  }
}

}  // namespace
}  // namespace abut::detail
