#include "abut/bounding.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "abut/mesh.hpp"
#include "convex/random_pairs.hpp"
#include "math/bounds.hpp"
#include "support/allocations.hpp"
#include "support/checks.hpp"

namespace abut {
namespace {

using namespace detail;

constexpr Matrix3 axes = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

double volume(const OrientedBox& fit) {
  const auto [x, y, z] = fit.box.half_extents;
  return 8 * x * y * z;
}

// A face of a box, as the half-space beyond it, gives the exact distance to that face.
void expect_holds(const OrientedBox& fit, const Shape& shape) {
  for (const Vec3& way : axes) {
    for (const double sign : {-1, 1}) {
      const double gap = proximity(shape, {}, HalfSpace{-sign * way}, fit.pose).distance +
                         dot(way, fit.box.half_extents);
      EXPECT_GE(gap, -1e-15);
      EXPECT_LT(gap, 1e-13);
    }
  }
}

TEST(Bounds, AreExactForShapesSquareToTheAxes) {
  EXPECT_EQ(bounds(Box{{1, 2, 3}}, {{10, 0, 0}, {1, 1, 0, 0}}), (Bounds{{9, -3, -2}, {11, 3, 2}}));
  EXPECT_EQ(bounds(Capsule{1, 4}), (Bounds{{-1, -3, -1}, {1, 3, 1}}));
  EXPECT_EQ(bounds(Cone{2, 6, {0, 0, 5}}), (Bounds{{-2, -2, -3}, {2, 2, 3}}));
  EXPECT_EQ(bounds(CapsuleSlab{1, 4, 0.5}), (Bounds{{-3, -0.5, -1}, {3, 0.5, 1}}));
  EXPECT_EQ(bounds(HalfSpace{}, {{0, 2, 0}}),
            (Bounds{{-infinity, -infinity, -infinity}, {infinity, 2, infinity}}));
  EXPECT_EQ(bounds(std::vector<Vec3>{{1, 5, 0}, {2, -1, 0}}), (Bounds{{1, -1, 0}, {2, 5, 0}}));
}

TEST(Bounds, RoundOutward) {
  const Bounds box = bounds(Sphere{1e-20}, {{1, 0, 0}});
  EXPECT_EQ(box.min.x, std::nextafter(1, 0));
  EXPECT_EQ(box.max.x, std::nextafter(1, 2));
}

TEST(Bounds, HoldTheExactShapeAndLittleElse) {
  test::Random random(1);
  for (int trial = 0; trial < 360; ++trial) {
    const auto pair = test::random_pair(random, static_cast<test::Style>(trial % 3));
    Bounds box;
    EXPECT_EQ(test::allocations_in([&] { box = bounds(pair.a, pair.pose_a); }), 0);
    for (const Vec3& way : axes) {
      for (const Proximity& found : {proximity(pair.a, pair.pose_a, HalfSpace{way}, {box.min}),
                                     proximity(pair.a, pair.pose_a, HalfSpace{-way}, {box.max})}) {
        EXPECT_NE(found.relation, Relation::overlapping) << pair.json();
        EXPECT_LT(found.distance, 1e-13) << pair.json();
      }
    }
  }
}

TEST(FitBox, RecoversATurnedBoxFromACloud) {
  test::Random random(2);
  for (int trial = 0; trial < 20; ++trial) {
    const Pose pose = random.pose(5);
    std::vector<Vec3> cloud;
    for (int i = 0; i < 200; ++i) {
      const Vec3 p =
          i < 8 ? Vec3{(i & 1) * 2.0 - 1, (i & 2) - 1.0, (i & 4) / 2.0 - 1} : random.point();
      cloud.push_back(pose.to_world({p.x, 2 * p.y, 3 * p.z}));
    }
    EXPECT_NEAR(volume(fit_box(cloud)), 48, 1e-10);
  }
}

TEST(FitBox, FindsTheCubeAboutARegularTetrahedron) {
  const Pose pose = test::Random(3).pose();
  const std::vector<Vec3> corners = {pose.to_world({1, 1, 1}), pose.to_world({1, -1, -1}),
                                     pose.to_world({-1, 1, -1}), pose.to_world({-1, -1, 1})};
  EXPECT_NEAR(volume(fit_box(corners)), 8, 1e-12);
}

TEST(FitBox, FollowsAFinelySampledEllipsoid) {
  test::Random random(5);
  const Pose pose = random.pose(100);
  std::vector<Vec3> cloud(4000);
  for (Vec3& point : cloud) {
    const Vec3 p = random.direction();
    point = pose.to_world({p.x, 2 * p.y, 5 * p.z});
  }
  EXPECT_LT(volume(fit_box(cloud)), 80);
}

TEST(ConvexHull, OfAMeshLeavesOutUnusedVertices) {
  const Mesh mesh({{0, 0, 0}, {9, 9, 9}, {1, 0, 0}, {0, 2, 0}, {0, 0, 3}}, {{0, 2, 3}, {0, 3, 4}});
  const Shape hull = convex_hull(mesh);
  EXPECT_EQ(bounds(hull), (Bounds{{}, {1, 2, 3}}));
  EXPECT_TRUE(intersects(Point{}, {{0.25, 0.25, 0.25}}, hull, {}));
}

TEST(FitBox, RanksFlatBoxesByAreaAndThinOnesByLength) {
  const Vec3 sheet =
      fit_box(std::vector<Vec3>{{0, 0, 0}, {3, 4, 0}, {-5, 10, 0}, {-8, 6, 0}}).box.half_extents;
  EXPECT_NEAR(sheet.x + sheet.y + sheet.z, 7.5, 1e-12);
  const Vec3 rod = fit_box(std::vector<Vec3>{{0, 0, 0}, {2, 3, 6}}).box.half_extents;
  EXPECT_NEAR(rod.x + rod.y + rod.z, 3.5, 1e-12);
}

TEST(FitBox, HoldsEveryKindOfShapeTightly) {
  test::Random random(4);
  for (int trial = 0; trial < 144; ++trial) {
    const Shape shape = test::random_shape(random, trial % test::bounded_kinds,
                                           static_cast<test::Style>(trial / 48));
    const OrientedBox fit = fit_box(shape);
    expect_holds(fit, shape);
  }
}

TEST(FitBox, RefusesWhatNoBoxHolds) {
  EXPECT_EQ(test::refused_field([] { return fit_box(HalfSpace{}); }), "shape");
  EXPECT_EQ(test::refused_field([] { return fit_box(std::vector<Vec3>{}); }), "points");
  EXPECT_EQ(test::refused_field([] { return bounds(std::vector<Vec3>{{infinity}}); }), "points[0]");
}

}  // namespace
}  // namespace abut
