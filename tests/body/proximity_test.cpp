#include "abut/proximity.hpp"

#include <gtest/gtest.h>

#include "abut/bodies.hpp"
#include "abut/probes.hpp"
#include "abut/scene.hpp"
#include "abut/tessellate.hpp"
#include "support/meshes.hpp"
#include "support/random.hpp"
#include "support/shapes.hpp"

namespace abut::test {
namespace {

using namespace detail;

std::vector<Body> forms_of_box(const Vec3& half) {
  const Mesh mesh = box_mesh(-half, half);
  return {Box{half}, convex_hull(mesh), mesh};
}

TEST(AnyBodies, ABoxAsABoxAHullAndAMeshGivesOneAnswer) {
  Random random(1);
  std::vector<Pose> poses = {{{0, 0, 2.5}},
                             {{2, 1, 2.5}},
                             {{0, 3, 0}},
                             {{3.5, 0, 0}, {1, 0, 0, 1}},
                             {{0.5, 0, 0}},
                             {{2, 0, 0}},
                             {{0, 0, 0}, {9, 1, 0, 0}}};
  for (int i = 0; i < 60; ++i) poses.push_back(random.pose(4));
  for (const Pose& pose : poses) {
    const Proximity expected = proximity(Box{{1, 0.5, 0.5}}, pose, Box{{3, 2.5, 2}}, {});
    const Separation apart = separation(Box{{1, 0.5, 0.5}}, pose, Box{{3, 2.5, 2}}, {});
    for (const Body& a : forms_of_box({1, 0.5, 0.5})) {
      for (const Body& b : forms_of_box({3, 2.5, 2})) {
        SCOPED_TRACE(pose.position.vec());
        const Proximity found = proximity(a, pose, b, {});
        ASSERT_EQ(found.relation, expected.relation);
        ASSERT_EQ(found.nesting, expected.nesting);
        const Separation surfaces = separation(a, pose, b, {});
        ASSERT_EQ(surfaces.relation, apart.relation);
        ASSERT_NEAR(surfaces.distance, apart.distance, 1e-12);
        ASSERT_NEAR(norm(surfaces.point_a - surfaces.point_b), surfaces.distance, 1e-9);
        ASSERT_LE(closest_surface_point(a, pose, surfaces.point_a).signed_distance, 1e-9);
        ASSERT_LE(closest_surface_point(b, {}, surfaces.point_b).signed_distance, 1e-9);
        ASSERT_EQ(closer_than(a, pose, b, {}, 0.5), expected.distance < 0.5);
        ASSERT_EQ(closer_than(a, pose, b, {}, 0), expected.relation == Relation::overlapping);
        ASSERT_TRUE(found.is_proven);
        ASSERT_NEAR(found.distance, expected.distance, 1e-12);
        ASSERT_LT(norm(found.normal - expected.normal), 1e-9);
      }
    }
  }
}

TEST(AnyBodies, AMeshIsAsDeepInAHalfSpaceAsItsLowestVertex) {
  Random random(2);
  const Mesh ring = torus_mesh(1, 0.3, 8);
  for (int i = 0; i < 20; ++i) {
    const Pose pose = random.pose(2);
    const double lowest = ring.moved(pose).bounds().min.y;
    const Proximity found = proximity(ring, pose, HalfSpace{}, {});
    EXPECT_NEAR(found.distance, lowest, 1e-14);
    EXPECT_EQ(found.normal, (Vec3{0, 1, 0}));
    EXPECT_EQ(found.nesting == Nesting::a_inside_b, ring.moved(pose).bounds().max.y < 0);
    EXPECT_EQ(proximity(HalfSpace{}, {}, ring, pose).facet_b, found.facet_a);
  }
  const Mesh sunk = box_mesh({-1, -0.01, -1}, {1, 2, 1});
  EXPECT_TRUE(only_grazes(sunk, {}, HalfSpace{}, {}, 0.02));
  EXPECT_FALSE(only_grazes(sunk, {}, HalfSpace{}, {}, 0.005));
}

TEST(AnyBodies, AThinPinThatGoesDeepDoesNotGraze) {
  const Shape pin = Cylinder{0.1, 300, {0, 0, 1}};
  const Mesh cube = cube_mesh(-50, 50);
  EXPECT_FALSE(only_grazes(cube, {}, pin, {{0, 0, 90}}, 0.15));
  EXPECT_TRUE(only_grazes(cube, {}, pin, {{0, 0, 199.95}}, 0.15));
}

TEST(NestedShapes, HaveTheCoverThatIsWorkedByHand) {
  const auto cover = [](BodyRef inner, const Vec3& at, BodyRef outer) {
    const Separation found = separation(inner, {at}, outer, {});
    return found.relation == BodyRelation::a_inside_b ? found.distance : -1;
  };
  EXPECT_EQ(cover(Sphere{1}, {2, 0, 0}, Sphere{3}), 0);
  EXPECT_EQ(cover(Sphere{1}, {std::nextafter(2, 3), 0, 0}, Sphere{3}), -1);
  EXPECT_EQ(cover(Sphere{1}, {}, Sphere{1}), -1);
  EXPECT_EQ(cover(Cylinder{1, 1}, {}, Cylinder{1, 1}), -1);
  EXPECT_NEAR(cover(Cylinder{1, 1}, {}, Cylinder{1, 3}), 0, 1e-15);
  EXPECT_NEAR(cover(Cylinder{0.99, 1}, {0.003, 0, 0.004}, Cylinder{1, 3}), 0.005, 1e-9);
  EXPECT_EQ(cover(Cylinder{0.99, 1}, {0.0029, 0, 0.0097}, Cylinder{1, 3}), -1);
  EXPECT_NEAR(cover(Cylinder{3, 8}, {}, Sphere{6}), 1, 1e-12);
  EXPECT_NEAR(cover(Cone{1, 2}, {0.5, 0, 0}, Box{{2, 2, 2}}), 0.5, 1e-12);
  EXPECT_NEAR(cover(Cone{1, 2}, {0, -4, 0}, HalfSpace{}), 3, 1e-12);
}

TEST(AnyBodies, ARayHitsAShapeWhereItHitsItsMesh) {
  Random random(3);
  const Shape box = Box{{1, 2, 3}};
  const Mesh mesh = tessellate(box);
  for (int i = 0; i < 200; ++i) {
    const Pose pose = random.pose();
    const Ray ray = {random.point(3), random.point()};
    const std::optional<RayHit> found = cast_ray(box, pose, ray, 9);
    const std::optional<RayHit> expected = cast_ray(mesh, pose, ray, 9);
    ASSERT_EQ(found.has_value(), expected.has_value());
    if (found) {
      EXPECT_LT(std::abs(found->t - expected->t) + norm(found->normal - expected->normal), 1e-9);
    }
  }
  for (const Body& body : forms_of_box({50, 50, 50}))
    EXPECT_EQ(cast_ray(body, {}, {{60, 1, 2}, {-1e-320, 0, 0}}).value().point, (Vec3{50, 1, 2}));
}

TEST(AnyBodies, BatchesAndScenesGiveTheSingleAnswers) {
  Random random(4);
  std::vector<Body> bodies = {torus_mesh(1, 0.3, 6), cube_mesh(-1, 1)};
  for (const Shape& shape : bounded_shapes(1)) bodies.emplace_back(shape);
  Scene scene;
  for (const Body& body : bodies)
    scene.add(std::to_string(scene.ids().size()), body, random.pose(2));
  for (const ScenePair& pair : scene.pairs_within(1)) {
    const std::array p = {scene.pose(pair.a)};
    const std::array q = {scene.pose(pair.b)};
    const Body& a = bodies[pair.a];
    const Body& b = bodies[pair.b];
    const Proximity single = proximity(a, p[0], b, q[0]);
    ASSERT_EQ(single, proximity_batch(a, p, b, q).at(0));
    // A scene does not search for the exit from a mesh.
    ASSERT_TRUE(pair.proximity == single ||
                ((a.mesh() || b.mesh()) && single.relation == Relation::overlapping));
    ASSERT_EQ(pair.separation, separation_batch(a, p, b, q).at(0));
    ASSERT_EQ(pair.separation.clearance == 0, collides_batch(a, p, b, q).at(0));
  }
}

TEST(AnyBodies, ALimitOfNaNIsRefused) {
  Scene scene;
  for (const Body& a : forms_of_box({1, 1, 1})) {
    EXPECT_EQ(refused_field([&] { return closer_than(a, {}, a, {}, NAN); }), "limit");
    EXPECT_EQ(refused_field([&] { return separation_within(a, {}, a, {}, NAN); }), "limit");
    EXPECT_EQ(refused_field([&] { return distance_below(a, {}, a, {}, NAN); }), "cutoff");
    EXPECT_EQ(refused_field([&] { return cast_ray(a, {}, {{}, {1, 0, 0}}, NAN); }), "max_t");
  }
  EXPECT_EQ(refused_field([&] { return scene.pairs_within(NAN); }), "limit");
  EXPECT_EQ(refused_field([] { return close_pairs(cube_mesh(), NAN); }), "cutoff");
}

}  // namespace
}  // namespace abut::test
