#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "abut/predicates.hpp"
#include "support/checks.hpp"
#include "support/random.hpp"
#include "support/rational.hpp"

namespace abut::test {
namespace {

using namespace detail;
using enum TriangleRelation;

constexpr Triangle ground = {{{{0, 0, 0}, {4, 0, 0}, {0, 4, 0}}}};

Triangle triangle(const Vec3& a, const Vec3& b, const Vec3& c) { return {{a, b, c}}; }

TEST(TriangleRelation, WorkedCases) {
  const auto post = [](double foot) { return triangle({1, 1, foot}, {1, 1, 2}, {1, 2, 2}); };
  EXPECT_EQ(classify(ground, post(5e-324)), disjoint);
  EXPECT_EQ(classify(ground, post(0)), touching);
  EXPECT_EQ(classify(ground, post(-5e-324)), crossing);
  EXPECT_EQ(classify(ground, ground), coplanar_overlap);
  EXPECT_EQ(classify(ground, triangle({4, 0, 0}, {0, 4, 0}, {4, 4, 0})), touching);
  EXPECT_EQ(classify(ground, triangle({1, 1, -1}, {1, 1, 1}, {1, 1, 0})), touching);
}

TEST(TriangleIntersection, GivesAPointASegmentOrAPolygon) {
  using Points = std::vector<Vec3>;
  EXPECT_EQ(intersection(triangle({1, 1, 0}, {1, 1, 2}, {1, 2, 2}), ground), (Points{{1, 1, 0}}));
  EXPECT_EQ(intersection(triangle({1, 1, -1}, {1, 1, 2}, {1, 2, 2}), ground),
            (Points{{1, 1, 0}, {1, 4.0 / 3, 0}}));
  const Triangle star = triangle({3, 3, 0}, {-1, 3, 0}, {3, -1, 0});
  const Points hexagon = {{1, 3, 0}, {0, 3, 0}, {0, 2, 0}, {2, 0, 0}, {3, 0, 0}, {3, 1, 0}};
  EXPECT_TRUE(std::ranges::is_permutation(intersection(star, ground), hexagon));
}

// Whether a point of a triangle with area is clear of its edges. Lattice points keep this exact
// enough.
bool is_inside(const Vec3& point, const Triangle& t) {
  for (int i = 0; i < 3; ++i) {
    const Vec3 from = t.points[i];
    if (norm(cross(t.points[(i + 1) % 3] - from, point - from)) < 1e-9) return false;
  }
  return norm(cross(t.points[1] - t.points[0], t.points[2] - t.points[0])) > 0;
}

TriangleRelation relation_shown_by(const std::vector<Vec3>& common, const Triangle& a,
                                   const Triangle& b) {
  if (common.empty()) return disjoint;
  if (common.size() > 2) return coplanar_overlap;
  const Vec3 middle = 0.5 * (common.front() + common.back());
  return is_inside(middle, a) && is_inside(middle, b) ? crossing : touching;
}

// A small lattice gives every kind of coincidence, and an exact shear takes it off the axes.
TEST(TriangleRelation, AgreesWithRationalDistanceAndWithTheGeometryOnALattice) {
  Random random(4);
  std::map<TriangleRelation, int> seen;
  for (int i = 0; i < 6000; ++i) {
    const auto point = [&] {
      const Vec3 p = {1.0 * random.integer(0, 3), 1.0 * random.integer(0, i % 7 == 0 ? 0 : 2),
                      1.0 * random.integer(0, i % 3)};
      return i % 2 == 0 ? p : Matrix3{{{1, 2, 0}, {1, 1, 1}, {-2, 1, 3}}} * p;
    };
    Triangle a = {{point(), point(), point()}};
    Triangle b = {{point(), point(), point()}};
    const TriangleRelation relation = classify(a, b);
    ++seen[relation];
    ASSERT_EQ(relation == disjoint, exact_squared_distance(a.points, b.points) > 0) << i;
    ASSERT_EQ(relation, relation_shown_by(intersection(a, b), a, b)) << i;
    ASSERT_TRUE(std::ranges::is_permutation(intersection(a, b), intersection(b, a))) << i;

    const double scale = std::ldexp(1.0, random.integer(-1074, 1018));
    for (Vec3& p : a.points) p = scale * p;
    for (Vec3& p : b.points) p = scale * p;
    ASSERT_EQ(classify(b, a), relation) << i;
  }
  for (const auto relation : {disjoint, touching, crossing, coplanar_overlap})
    EXPECT_GT(seen[relation], 100);
}

TEST(TriangleRelation, ACornerRoundedOntoAFaceOrEdgeIsDecidedExactly) {
  Random random(5);
  for (int i = 0; i < 1000; ++i) {
    const Triangle a = {{random.point(), random.point(), random.point()}};
    const auto& [p, q, r] = a.points;
    const Vec3 on = p + 0.3 * (q - p) + (i % 2 == 0 ? 0.3 : 0.0) * (r - p);
    const Vec3 up = cross(q - p, r - p);
    const Triangle b = {{on, on + up, on + up + (q - p)}};
    ASSERT_EQ(classify(a, b) == disjoint, exact_squared_distance(a.points, b.points) > 0) << i;
  }
}

}  // namespace
}  // namespace abut::test
