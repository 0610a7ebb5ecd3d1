#include <gtest/gtest.h>

#include "abut/bounding.hpp"
#include "abut/mesh.hpp"
#include "abut/predicates.hpp"
#include "support/meshes.hpp"
#include "support/random.hpp"

namespace abut::test {
namespace {

TEST(Mesh, MeasuresOnlyWhatFacetsUse) {
  const Mesh mesh({{1, 1, 1}, {4, 1, 1}, {1, 5, 1}, {99, 99, 99}}, {{0, 1, 2}});
  EXPECT_EQ(mesh.bounds(), (Bounds{{1, 1, 1}, {4, 5, 1}}));
  EXPECT_EQ(mesh.area(), 6);
  EXPECT_EQ(mesh.vertices().size(), 4);
}

TEST(Mesh, PosedBoundsAreThoseOfAllItsPosedVertices) {
  Random random(1);
  for (const Mesh& mesh : {torus_mesh(1, 0.3, 12), cube_mesh().moved({{1e6, 0, 0}})}) {
    for (int i = 0; i < 20; ++i) {
      const Pose pose = i == 0 ? Pose{} : random.pose(i * i * i);
      EXPECT_EQ(bounds(mesh, pose), mesh.moved(pose).bounds());
    }
  }
}

TEST(Mesh, TrianglesShareEqualCorners) {
  const std::vector<Triangle> triangles = triangles_of(cube_mesh());
  const Mesh mesh(triangles);
  EXPECT_EQ(mesh.vertices().size(), 8);
  EXPECT_EQ(triangles_of(mesh), triangles);
}

TEST(Mesh, AMirrorKeepsTheOutsideOutside) {
  for (const Vec3& scale : {Vec3{-2, 3, 4}, Vec3{-2, -3, 4}, Vec3{-2, -3, -4}}) {
    const Mesh mesh(triangles_of(cube_mesh(-1, 1)), {.scale = scale});
    EXPECT_EQ(mesh.bounds(), (Bounds{{-2, -3, -4}, {2, 3, 4}}));
    for (const auto& [points] : triangles_of(mesh))
      EXPECT_EQ(orient3d(points[0], points[1], points[2], {}), -1);
  }
}

TEST(Mesh, BadInputNamesItsField) {
  const auto refused = [](const Vec3& vertex, const std::vector<Facet>& facets,
                          const Vec3& scale = {1, 1, 1}) {
    return refused_field([&] { return Mesh({{}, vertex}, facets, {.scale = scale}); });
  };
  EXPECT_EQ(refused({}, {}), "facets");
  EXPECT_EQ(refused({}, {{0, 0, 1}, {0, 1, 2}}), "facets[1]");
  EXPECT_EQ(refused({NAN, 0, 0}, {{0, 0, 1}}), "vertices[1]");
  EXPECT_EQ(Mesh({{1, 1, 1}, {NAN, 0, 0}}, {{0, 0, 0}}).vertices()[1], Vec3{});
  EXPECT_EQ(refused({1e100, 0, 0}, {{0, 0, 1}}), "accepted");
  EXPECT_EQ(refused({1e100, 0, 0}, {{0, 0, 1}}, {2, 1, 1}), "vertices[1]");
  EXPECT_EQ(refused({}, {{0, 0, 1}}, {1, 0, 1}), "scale");
  EXPECT_EQ(refused_field([] { return cube_mesh().triangle(12); }), "facet");
}

TEST(Mesh, TakesAtMost160BytesAFacet) {
  const Mesh mesh = torus_mesh(1, 0.3, 50);
  EXPECT_LE(mesh.memory_bytes(), 160 * mesh.facets().size());
}

}  // namespace
}  // namespace abut::test
