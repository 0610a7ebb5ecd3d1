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

}  // namespace
}  // namespace abut::test
