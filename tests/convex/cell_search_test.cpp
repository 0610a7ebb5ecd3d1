#include "convex/filter/cell_search.hpp"

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <set>
#include <vector>

#include "convex/filter/estimate.hpp"
#include "convex/witness_check.hpp"
#include "math/trigonometry.hpp"
#include "shape/shape_data.hpp"

namespace abut::test {
namespace {

using namespace detail;
using namespace detail::floating;

const Core& prepared_core(const Shape& shape) { return ShapeData::of(shape).prepared.core(); }

/// An ellipsoid first. Then one whose points nearly repeat, a drum, a cone, and two discs, of which
/// the second is flat only up to rounding.
std::vector<Shape> fine_hulls(Random& random) {
  std::array<Hull, 6> hulls;
  const Pose turn = {{}, random.rotation()};
  hulls[3].points = {{0, 1, 0}};
  for (int i = 0; i < 5100; ++i) {
    const Vec3 p = random.direction();
    const auto [z, x] = sine_cosine(i * 0.001232);
    hulls[0].points.push_back({p.x, 0.8 * p.y, 0.5 * p.z});
    if (i % 2 == 0) hulls[1].points.insert(hulls[1].points.end(), {p, p + random.point(2e-16)});
    hulls[2].points.insert(hulls[2].points.end(), {{x, -0.5, z}, {x, 0.5, z}});
    hulls[3].points.push_back({x, -0.5, z});
    hulls[4].points.push_back({x, 0, z});
    hulls[5].points.push_back(turn.to_world({x, 0, z}));
  }
  return {hulls.begin(), hulls.end()};
}

TEST(CellSearch, GivesTheDepthThatAVisitToAllFeaturesDoes) {
  Random random(1);
  int compared = 0;
  for (const Shape& hull : fine_hulls(random)) {
    // With no graph there are no cells, and a scan judges each candidate.
    Core scanned = prepared_core(hull);
    scanned.neighbours = nullptr;
    for (int i = 0; i < 12; ++i) {
      const auto style = static_cast<Style>(i % 3);
      PosedPair pair = {random_shape(random, 7 + i % 4, style), {}, hull, {}};
      scatter(random, style, pair);
      if (random.integer(0, 1) == 0)
        slide(pair.query(), -std::ldexp(1.0, -random.integer(1, 30)), pair);
      const Placed round = {prepared_core(pair.a), pair.pose_a};
      DistanceBounds expected;
      DistanceBounds found;
      estimate(round, {scanned, pair.pose_b}, expected);
      estimate(round, {prepared_core(hull), pair.pose_b}, found);
      ASSERT_TRUE(found.low <= expected.high && expected.low <= found.high) << pair.json();
      compared += static_cast<int>(found.high < 0 && expected.high < 0);
    }
  }
  EXPECT_GT(compared, 50);
}

// No feature is searched here, so the bar stays high enough for random directions to pass under it.
TEST(CellSearch, KeepsTheVertexOfEveryDirectionBelowItsBar) {
  Random random(2);
  const Shape hull = fine_hulls(random)[0];
  const Core& core = prepared_core(hull);
  int below = 0;
  for (int i = 0; i < 40; ++i) {
    const Shape other = random_shape(random, 7 + i % 4, Style::generic);
    const Pose pose = random.pose(0.5);
    const Pair pair({core, {}}, {prepared_core(other), pose});
    const Round round = pair.mirror_round();
    BestDirection search(pair);
    CellSearch cells(pair, round, search);
    std::set<Index> kept;
    while (cells.next()) kept.insert(cells.vertices().begin(), cells.vertices().end());
    if (!cells.is_complete()) continue;
    EXPECT_LT(kept.size(), core.vertices.size() / 10);
    for (int j = 0; j < 400; ++j) {
      const Vec3 n = normalized(search.normal + random.point(std::ldexp(1.0, -j % 8)));
      const Index top = scan_vertices(core.vertices, n);
      if (dot(n, core.vertices[top]) + support_value(round, n) >= search.bar()) continue;
      ++below;
      ASSERT_TRUE(kept.contains(top));
    }
  }
  EXPECT_GT(below, 1000);
}

}  // namespace
}  // namespace abut::test
