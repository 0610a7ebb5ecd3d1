#include "io/polygon.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <set>
#include <vector>

#include "support/random.hpp"

namespace abut::test {
namespace {

using Point = std::pair<int, int>;
using Outline = std::vector<Point>;

long doubled_area(const Point& a, const Point& b, const Point& c) {
  return long{b.first - a.first} * (c.second - a.second) -
         long{b.second - a.second} * (c.first - a.first);
}

// Puts the outline in one of six planes, either way up.
std::vector<Facet> triangulated(const Outline& outline, int plane = 0, double scale = 1) {
  std::vector<Vec3> vertices;
  for (const auto& [u, v] : outline) {
    std::array<double, 3> xyz = {scale * u, scale * v, scale * (u + 2 * v) / 4};
    std::rotate(xyz.begin(), xyz.begin() + plane % 3, xyz.end());
    vertices.push_back({plane < 3 ? xyz[0] : -xyz[0], xyz[1], xyz[2]});
  }
  std::vector<Facet> facets;
  for (std::uint32_t i = 2; i < outline.size(); ++i) facets.push_back({0, i - 1, i});
  EXPECT_TRUE(detail::io::retriangulate(vertices, facets));
  return facets;
}

// Facets whose edges cancel down to the outline, and of which none is turned over, cover it once.
testing::AssertionResult covers(const Outline& outline, const std::vector<Facet>& facets,
                                long least_area) {
  std::map<std::pair<std::size_t, std::size_t>, int> edges;
  const auto add = [&](std::size_t a, std::size_t b) {
    edges[{std::min(a, b), std::max(a, b)}] += a < b ? 1 : -1;
  };
  for (std::size_t i = 0; i < outline.size(); ++i) add((i + 1) % outline.size(), i);
  bool upright = true;
  for (const auto& [a, b, c] : facets) {
    upright = upright && doubled_area(outline[a], outline[b], outline[c]) >= least_area;
    add(a, b);
    add(b, c);
    add(c, a);
  }
  const bool closed = std::all_of(edges.begin(), edges.end(), [](auto e) { return e.second == 0; });
  if (upright && closed) return testing::AssertionSuccess();
  return testing::AssertionFailure() << testing::PrintToString(outline);
}

// Glues lattice triangles to the outline one by one. Where it meets itself it is not joined, which
// leaves slits, holes behind doubled edges, and corners that coincide.
Outline grown(Random& random, int steps) {
  Outline outline = {{0, 0}, {1, 0}, {0, 1}};
  std::set<Point> taken = {{1, 1}};
  for (int step = 0; step < steps; ++step) {
    const std::size_t i = random.bits() % outline.size();
    const auto [ax, ay] = outline[i];
    const auto [bx, by] = outline[(i + 1) % outline.size()];
    const Point apex = {bx + (by - ay), ay - (bx - ax)};
    if (taken.insert({ax + bx + apex.first, ay + by + apex.second}).second) {
      outline.insert(outline.begin() + static_cast<std::ptrdiff_t>(i) + 1, apex);
    }
  }
  return outline;
}

// Removes the spikes that slits end in, so that some are closed altogether.
void close_slits(Outline& outline) {
  for (std::size_t i = 0; i + 2 < outline.size();) {
    const auto tip = outline.begin() + static_cast<std::ptrdiff_t>(i) + 1;
    if (outline[i] == outline[i + 2]) {
      outline.erase(tip, tip + 2);
      i = i > 0 ? i - 1 : 0;
    } else {
      ++i;
    }
  }
}

TEST(Polygon, AConvexOneKeepsItsFan) {
  EXPECT_EQ(triangulated({{0, 0}, {2, 0}, {3, 1}, {2, 2}, {0, 2}}),
            (std::vector<Facet>{{0, 1, 2}, {0, 2, 3}, {0, 3, 4}}));
}

TEST(Polygon, StraightCornersMakeNoFlatFacet) {
  const Outline outline = {{0, 0}, {1, 0}, {2, 0}, {3, 0}, {2, 1}, {1, 2}, {0, 3}, {0, 2}, {0, 1}};
  EXPECT_TRUE(covers(outline, triangulated(outline), 1));
}

TEST(Polygon, AKeyholeStaysOpenAtAnyScale) {
  const Outline outline = {{0, 0}, {9, 0}, {9, 9}, {0, 9}, {0, 0},
                           {3, 3}, {3, 6}, {6, 6}, {6, 3}, {3, 3}};
  for (const double scale : {0x1p-1060, 1.0, 0x1p320}) {
    EXPECT_TRUE(covers(outline, triangulated(outline, 0, scale), 1));
  }
}

TEST(Polygon, OutlinesThatTouchThemselvesAreCoveredOnce) {
  Random random(2);
  for (int trial = 0; trial < 1500; ++trial) {
    Outline outline = grown(random, random.integer(5, 250));
    if (trial % 4 > 0) close_slits(outline);
    if (trial % 5 == 0) outline.push_back(outline.front());
    if (outline.size() < 4) continue;
    ASSERT_TRUE(covers(outline, triangulated(outline, random.integer(0, 5)), 0));
  }
}

TEST(Polygon, ALongCombIsCoveredOnce) {
  Outline outline;
  constexpr int teeth = 2000;
  for (int i = teeth; i > 0; --i) {
    outline.insert(outline.end(),
                   {{2 * i, 1}, {2 * i, 50 + i % 7}, {2 * i - 1, 50}, {2 * i - 1, 1}});
  }
  outline.insert(outline.end(), {{0, 0}, {2 * teeth + 1, 0}});
  EXPECT_TRUE(covers(outline, triangulated(outline), 1));
}

TEST(Polygon, OneThatCrossesItselfStillGetsItsOutline) {
  Random random(3);
  for (int trial = 0; trial < 300; ++trial) {
    Outline outline(random.integer(4, 12));
    for (Point& point : outline) point = {random.integer(0, 3), random.integer(0, 3)};
    ASSERT_TRUE(covers(outline, triangulated(outline), -18));
  }
}

// The holes are lattice triangles and squares in the cells of a grid, so that many corners line up.
TEST(Polygon, HolesAreLeftOpen) {
  Random random(5);
  for (int trial = 0; trial < 500; ++trial) {
    constexpr int cells = 4;
    constexpr int side = 4 * cells;
    Outline points = {{0, 0}, {side, 0}, {side + 1, side / 2}, {side, side}, {0, side}};
    std::vector<std::vector<std::uint32_t>> loops = {{0, 1, 2, 3, 4}};
    long area = 2 * side * side + side;
    for (int cell = 0; cell < cells * cells; ++cell) {
      if (random.bits() % 3 == 0) continue;
      const int x = 4 * (cell % cells) + 1;
      const int y = 4 * (cell / cells) + 1;
      const int size = 1 + static_cast<int>(random.bits() % 2);
      Outline hole = {{x, y}, {x + size, y}, {x + size, y + size}, {x, y + size}};
      if (random.bits() % 2 == 0) hole.erase(hole.begin() + static_cast<int>(random.bits() % 4));
      if (random.bits() % 2 == 0) std::ranges::reverse(hole);
      area -= (std::ssize(hole) - 2) * size * size;
      loops.emplace_back();
      for (const Point& point : hole) {
        loops.back().push_back(static_cast<std::uint32_t>(points.size()));
        points.push_back(point);
      }
    }
    std::vector<Vec3> vertices;
    for (const auto& [u, v] : points)
      vertices.push_back({1.0 * u, 0.5 * u, trial % 2 == 0 ? 1.0 * v : -1.0 * v});
    Outline joined;
    for (const std::uint32_t i : detail::io::join_holes(vertices, loops, [](std::size_t) {})) {
      joined.push_back(points[i]);
    }
    const std::vector<Facet> facets = triangulated(joined);
    ASSERT_TRUE(covers(joined, facets, 0));
    for (const auto& [a, b, c] : facets) area -= doubled_area(joined[a], joined[b], joined[c]);
    ASSERT_EQ(area, 0);
  }
}

}  // namespace
}  // namespace abut::test
