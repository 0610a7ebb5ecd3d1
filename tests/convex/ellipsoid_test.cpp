#include <gtest/gtest.h>

#include <cmath>

#include "abut/abut.hpp"
#include "convex/witness_check.hpp"
#include "support/checks.hpp"
#include "support/shapes.hpp"

namespace abut {
namespace {

using namespace detail;
using test::PosedPair;
using test::Random;
using test::Style;

const Shape egg = Ellipsoid{{1, 2, 3}};

Vec3 random_radii(Random& random, double least = 0.3) {
  return {random.uniform(least, 1), random.uniform(least, 1), random.uniform(least, 1)};
}

// The point whose outward normal is `n`, from the gradient of the ellipsoid's equation.
Vec3 point_facing(const Vec3& radii, const Pose& pose, const Vec3& n) {
  const Vec3 m = stretched(radii, transposed_times(pose.rotation.matrix(), n));
  return pose.to_world(stretched(radii, m) / norm(m));
}

TEST(EllipsoidShape, FindsAGapOrShallowDepthThatWasBuiltInAtAnyScale) {
  Random random(1);
  for (int i = 0; i < 600; ++i) {
    const double size = std::array{1.0, 1e-9, 1e12}[i % 3];
    const Vec3 first = size * random_radii(random);
    const Vec3 second = size * random_radii(random);
    const Vec3 n = random.direction();
    // No radius of curvature is under 0.09, so no other exit is shorter.
    const double gap = (i % 2 == 0 ? size : -0.1 * size) * std::pow(10, -random.uniform(0, 10));
    const Pose pose_b = random.pose(size);
    const Vec3 on_b = point_facing(second, pose_b, n);
    Pose pose_a = {{}, random.rotation()};
    pose_a.position = on_b + gap * n - point_facing(first, pose_a, -n);

    const Proximity found = proximity(Ellipsoid{first}, pose_a, Ellipsoid{second}, pose_b);
    ASSERT_LE(std::abs(found.distance - gap), found.error_bound) << i;
    ASSERT_LE(found.error_bound, 1e-12 * size) << i;
    ASSERT_EQ(found.relation, gap > 0 ? Relation::separated : Relation::overlapping) << i;
    ASSERT_LT(norm(found.normal - n), 1e-11) << i;
    ASSERT_LT(norm(found.point_b - on_b), 1e-11 * size) << i;
  }
}

TEST(EllipsoidShape, KeepsThePromisesOfProximityAgainstEveryShape) {
  Random random(2);
  for (int i = 0; i < 2600; ++i) {
    const auto style = static_cast<Style>(i % 3);
    const int kind = i % (test::bounded_kinds + 1);
    const Vec3 radii = stretched(random_radii(random), {i % 5 == 0 ? 1e-3 : 1, 1, 1});
    PosedPair pair = {Ellipsoid{radii},
                      {},
                      kind < test::bounded_kinds ? test::random_shape(random, kind, style)
                                                 : Shape(Ellipsoid{random_radii(random)}),
                      {}};
    if (i % 2 == 0) std::swap(pair.a, pair.b);
    test::scatter(random, style, pair);
    if (i % 7 == 0) test::slide(pair.query(), random.uniform(-1e-9, 1e-9), pair);

    const Proximity found = pair.query();
    const double scale = test::scale_of(pair);
    ASSERT_EQ(test::fault_in(found, pair, random), "") << pair.json();
    for (int probe = 0; probe < 200 && found.distance < 0; ++probe) {
      ASSERT_LE(test::distance_along(pair, random.direction()), found.distance + found.error_bound)
          << pair.json();
    }
    ASSERT_LE(found.error_bound, 1e-12 * scale) << pair.json();
    const double margin = found.error_bound + 1e-12 * scale;
    ASSERT_TRUE(closer_than(pair.a, pair.pose_a, pair.b, pair.pose_b, found.distance + margin));
    ASSERT_FALSE(closer_than(pair.a, pair.pose_a, pair.b, pair.pose_b, found.distance - margin));
    ASSERT_EQ(intersects(pair.a, pair.pose_a, pair.b, pair.pose_b),
              found.relation != Relation::separated);
  }
}

TEST(EllipsoidShape, OneUlpDecidesTheRelationOfBodiesThatStandSquare) {
  const std::vector<std::pair<Shape, Vec3>> supports = {
      {HalfSpace{}, {5, 0, 7}},           {Point{}, {}},
      {Box{{4, 1, 4}}, {0.5, -1, 1}},     {Sphere{1}, {0, -1, 0}},
      {Cone{1, 2}, {0, -1, 0}},           {Cylinder{4, 2}, {1, -1, 2}},
      {Ellipsoid{{3, 1, 2}}, {0, -1, 0}}, {Capsule{1, 4, {1, 0, 0}}, {1, -1, 0}}};
  for (const auto& [below, place] : supports) {
    const auto at = [&, &shape = below, &position = place](double y) {
      return proximity(egg, {{0, y, 0}}, shape, {position});
    };
    SCOPED_TRACE(type_of(below.description()).name);
    EXPECT_EQ(at(2).relation, Relation::touching);
    EXPECT_EQ(at(2).distance, 0);
    EXPECT_EQ(at(2).error_bound, 0);
    EXPECT_EQ(at(std::nextafter(2, 3)).relation, Relation::separated);
    const Proximity sunk = at(std::nextafter(2, 1));
    EXPECT_EQ(sunk.relation, Relation::overlapping);
    EXPECT_LE(std::abs(sunk.distance + 0x1p-52), sunk.error_bound);
    EXPECT_LT(norm(at(3).normal - Vec3{0, 1, 0}), 1e-14);
  }
}

TEST(EllipsoidShape, TouchesASlantedCornerEdgeAndFaceExactly) {
  // (3/5)² + (4/5)² = 1, and the tangent there is along (-4, 6, 0).
  const Shape oval = Ellipsoid{{5, 10, 2}};
  for (const Shape& other :
       {Shape(Segment{{{{3, 8, 0}, {9, 9, 9}}}}), Shape(Segment{{{{7, 2, 0}, {-1, 14, 0}}}}),
        Shape(Triangle{{{{7, 2, 1}, {-1, 14, 1}, {3, 8, -1}}}})}) {
    EXPECT_EQ(proximity(oval, {}, other, {}).relation, Relation::touching);
    EXPECT_FALSE(intersects(oval, {}, other, {{0x1p-70, 0, 0}}));
    EXPECT_FALSE(closer_than(other, {}, oval, {}, 0));
    EXPECT_TRUE(closer_than(other, {{-0x1p-70, 0, 0}}, oval, {}, 0));
  }
}

TEST(EllipsoidShape, DoubtTakesTheSafeSide) {
  // The ball touches at (3, 8, 0) to within the rounding of its position.
  const Shape oval = Ellipsoid{{5, 10, 2}};
  const Pose pose = {Vec3{3, 8, 0} + normalized({3, 2, 0})};
  const Proximity found = proximity(oval, {}, Sphere{1}, pose);
  EXPECT_EQ(found.relation, Relation::overlapping);
  EXPECT_LT(std::abs(found.distance), found.error_bound);
  EXPECT_TRUE(intersects(oval, {}, Sphere{1}, pose));
  EXPECT_TRUE(closer_than(oval, {}, Sphere{1}, pose, 0));
}

TEST(EllipsoidShape, ABallADiscAndASegmentAreExact) {
  Random random(3);
  const std::vector<std::pair<Shape, Shape>> twins = {
      {Ellipsoid{{1, 1, 1}}, Sphere{1}},
      {Ellipsoid{{1, 0, 1}}, Cylinder{1, 0}},
      {Ellipsoid{{0, 0, 1}}, Capsule{0, 2, {0, 0, 1}}},
      {Ellipsoid{}, Sphere{}}};
  for (const auto& [ellipsoid, twin] : twins) {
    for (const Shape& other : test::bounded_shapes(1)) {
      const Pose pose = random.pose();
      EXPECT_EQ(proximity(ellipsoid, pose, other, {}), proximity(twin, pose, other, {}));
    }
  }
}

TEST(EllipsoidShape, IsLeftFromItsCentreAlongItsShortestAxis) {
  for (const double size : {1e-200, 1.0, 1e99}) {
    const Shape shape = Ellipsoid{size * Vec3{3, 1, 2}};
    const Proximity found = proximity(Box{size * Vec3{1, 1, 1}}, {}, shape, {});
    EXPECT_NEAR(found.distance / size, -2, 1e-12);
    EXPECT_NEAR(proximity(Point{}, {}, shape, {}).distance / size, -1, 1e-15);
  }
}

TEST(EllipsoidShape, ACircleOfEqualExitsIsWithinItsBound) {
  const Proximity found = proximity(Ellipsoid{{1, 3, 1}}, {}, Cone{0.5, 9}, {});
  // The side's normal is (18, 1) / √325, and the apex supports it.
  const double depth = (std::hypot(18, 3) + 4.5) / std::sqrt(325);
  EXPECT_LE(std::abs(found.distance + depth), found.error_bound);
  EXPECT_LT(found.error_bound, 1e-4);
}

TEST(EllipsoidShape, AFlatOneRestsOnItsFace) {
  const Shape leaf = Ellipsoid{{2, 0, 1}};
  const Proximity found = proximity(leaf, {}, HalfSpace{}, {});
  EXPECT_EQ(found.relation, Relation::touching);
  EXPECT_EQ(found.feature_a.kind, FeatureKind::face);
  EXPECT_EQ(manifold(leaf, {}, HalfSpace{}, {}, found).count, 4U);
  EXPECT_EQ(crossing(Ray{{1, 3, 0.5}, {0, -1, 0}}, leaf, {})->from, 3);
  EXPECT_EQ(crossing(Ray{{-5, 0, 0}, {1, 0, 0}}, leaf, {})->to, 7);
  EXPECT_FALSE(crossing(Ray{{1.5, 3, 0.75}, {0, -1, 0}}, leaf, {}));
}

TEST(EllipsoidShape, RaysBoundsAndMeshesFollowItsEquation) {
  const Vec3 inverse = {1, 0.5, 1.0 / 3};
  Random random(4);
  for (int i = 0; i < 100; ++i) {
    const Pose pose = random.pose();
    const Vec3 n = random.direction();
    const Vec3 target = point_facing({1, 2, 3}, pose, n);
    const Vec3 way = 0.5 * random.direction() - n;
    const auto hit = crossing(Ray{target - 2.0 * way, way}, egg, pose);
    ASSERT_NEAR(hit->from, 2, 1e-12);
    ASSERT_LT(norm(hit->entry->normal - n), 1e-11);
    ASSERT_NEAR(norm(stretched(inverse, pose.to_local(hit->exit->point))), 1, 1e-11);
    ASSERT_NEAR(bounds(egg, pose).max.y, point_facing({1, 2, 3}, pose, {0, 1, 0}).y, 1e-13);
  }
  EXPECT_TRUE(crossing(Line{{1, 0, 9}, {0, 0, 1}}, egg, {}));
  EXPECT_FALSE(crossing(Line{{std::nextafter(1, 2), 0, 9}, {0, 0, 1}}, egg, {}));
  EXPECT_EQ(bounds(egg).max, (Vec3{1, 2, 3}));
  EXPECT_EQ(fit_box(egg).box.half_extents, (Vec3{1, 2, 3}));
  const Mesh shell = tessellate(egg);
  for (const Vec3& vertex : shell.vertices())
    ASSERT_NEAR(norm(stretched(inverse, vertex)), 1, 1e-14);
}

TEST(EllipsoidShape, MeetsAMeshAsItMeetsTheSameBox) {
  const Shape box = Box{{2, 1, 3}};
  const Body mesh(tessellate(box));
  Random random(5);
  for (int i = 0; i < 100; ++i) {
    const Pose pose = random.pose(6);
    const Proximity found = proximity(egg, pose, box, {});
    ASSERT_EQ(collides(Body(egg), pose, mesh, {}), found.distance < 0);
    ASSERT_NEAR(separation(Body(egg), pose, mesh, {}).clearance, std::max(found.distance, 0.0),
                1e-11);
  }
  const auto resting = contacts(egg, {{0.5, 2.75, 0}}, *mesh.mesh(), {});
  ASSERT_EQ(resting.size(), 1U);
  EXPECT_NEAR(resting[0].distance, -0.25, 1e-12);
  const Motion fall = {{{0, 7, 0}}, {{0, -1, 0}}};
  EXPECT_NEAR(first_contact(Body(egg), fall, mesh, {}).time, 0.5, 1e-8);
}

}  // namespace
}  // namespace abut
