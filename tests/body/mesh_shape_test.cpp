#include <gtest/gtest.h>

#include "abut/body.hpp"
#include "abut/proximity.hpp"
#include "support/meshes.hpp"
#include "support/random.hpp"
#include "support/shapes.hpp"

namespace abut::test {
namespace {

using namespace detail;
using enum BodyRelation;

TEST(MeshAndShape, EqualsTheLoopOverFacetsForEveryShape) {
  Random random(1);
  const Mesh torus = torus_mesh(1, 0.3, 8);
  const Pose pose = random.pose(5);
  std::vector<Shape> facets;
  for (const Triangle& triangle : triangles_of(torus.moved(pose))) facets.emplace_back(triangle);
  std::vector<Shape> shapes = bounded_shapes(0.7);
  shapes.emplace_back(HalfSpace{{1, 2, 3}});
  for (const Shape& shape : shapes) {
    for (const double reach : {1.0, 1.0, 1.5, 1.5, 2.0, 2.0, 3.0, 5.0, 40.0, 1e4}) {
      const Pose at = compose(pose, random.pose(reach));
      std::pair<double, std::size_t> nearest = {INFINITY, 0};
      for (std::size_t i = 0; i < facets.size(); ++i)
        nearest =
            std::min(nearest, {std::max(proximity(facets[i], {}, shape, at).distance, 0.0), i});
      const Separation found = separation(Body(shape), at, Body(torus), pose);
      SCOPED_TRACE(shape.description().index());
      EXPECT_EQ(collides(Body(torus), pose, Body(shape), at), found.relation != separated);
      if (found.relation == b_inside_a) continue;
      ASSERT_NEAR(found.distance, nearest.first, 1e-11 * reach);
      EXPECT_EQ(found.relation == overlapping, nearest.first == 0);
      if (nearest.first == 0) {
        EXPECT_EQ(found.facet_b, nearest.second);
      } else {
        EXPECT_NEAR(norm(found.point_a - found.point_b), found.distance, 1e-8 * reach);
        EXPECT_EQ(separation_within(Body(shape), at, Body(torus), pose, found.clearance), found);
      }
    }
  }
}

TEST(MeshAndShape, OneUlpDecidesOnTheTrueCurvedSurface) {
  const Body block(box_mesh({-2, -2, -1}, {2, 2, 0}));
  for (const Shape& shape : {Shape(Sphere{0.5}), Shape(Cylinder{0.5, 1, {1, 3, 0}}),
                             Shape(Capsule{0.5, 1, {1, 1, 0}})}) {
    const auto at = [&](double z) {
      return separation(block, {}, Body(shape), {.position = {0.1, 0.2, z}}).relation;
    };
    EXPECT_EQ(at(0.5), touching);
    EXPECT_EQ(at(std::nextafter(0.5, 1)), separated);
    EXPECT_EQ(at(std::nextafter(0.5, 0)), overlapping);
    EXPECT_EQ(at(-0.5), b_inside_a);
    EXPECT_TRUE(only_grazes(block, {}, Body(shape), {.position = {0, 0, 0.4999}}, 1e-3));
    EXPECT_FALSE(only_grazes(block, {}, Body(shape), {.position = {0, 0, -0.4999}}, 1e-3));
  }
}

TEST(MeshAndShape, EitherMayHoldTheOther) {
  const Body cube(cube_mesh(-1, 1));
  for (const Shape& shape : bounded_shapes(0.3))
    EXPECT_EQ(separation_within(cube, {}, Body(shape), {}, 0).value().relation, b_inside_a);
  const Separation in_drum = separation(cube, {}, Body(Cylinder{3, 3}), {});
  EXPECT_EQ(in_drum.relation, a_inside_b);
  EXPECT_EQ(in_drum.distance, 0.5);
  EXPECT_EQ(separation(cube, {}, Body(HalfSpace{}), {.position = {0, 1e6, 0}}).relation,
            a_inside_b);
  EXPECT_EQ(separation(cube, {}, Body(HalfSpace{}), {.position = {0, -1, 0}}).relation, touching);
  EXPECT_EQ(separation(cube, {}, Body(Box{{1, 1, 1}}), {}).relation, overlapping);
  const Body hollow(joined({cube_mesh(-2, 2), inside_out(cube_mesh(-1, 1))}));
  EXPECT_EQ(separation(hollow, {}, Body(Sphere{1}), {}).relation, touching);
  EXPECT_EQ(separation(hollow, {}, Body(Sphere{0.25}), {}).clearance, 0.75);
}

TEST(MeshAndShape, AConeOverlapsItsOwnHull) {
  for (const std::uint32_t sides : {16, 31, 33, 64}) {
    std::vector<Vec3> vertices;
    std::vector<Facet> facets;
    for (std::uint32_t i = 0; i < sides; ++i) {
      vertices.push_back({on_circle(1.0 * i / sides).x, on_circle(1.0 * i / sides).y, 0});
      facets.push_back({i, (i + 1) % sides, sides});
      if (i >= 2) facets.push_back({0, i, i - 1});
    }
    vertices.push_back({0, 0, 1});
    const Mesh cone(vertices, facets);
    EXPECT_EQ(separation(Body(cone), {}, Body(convex_hull(cone)), {}).relation, overlapping)
        << sides;
    EXPECT_FALSE(only_grazes(Body(cone), {}, Body(convex_hull(cone)), {}, 0.07)) << sides;
  }
}

TEST(MeshAndShape, ASegmentThatLeavesThroughAnEdgeOverlaps) {
  const Body needle(Segment{{{{0, 0, -0.5}, {0, 0, 5}}}});
  EXPECT_EQ(separation(Body(cube_mesh(-1, 1)), {}, needle, {}).relation, overlapping);
}

TEST(MeshAndShape, APoseMayTakeAMeshBeyondTheLimit) {
  const Pose far = {.position = {1e100, 0, 0}};
  EXPECT_EQ(separation(Body(cube_mesh(-1e100, 1e100)), far, Body(Sphere{1e100}), far).relation,
            b_inside_a);
}

}  // namespace
}  // namespace abut::test
