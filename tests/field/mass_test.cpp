#include "abut/mass.hpp"

#include <gtest/gtest.h>

#include "abut/error.hpp"
#include "abut/tessellate.hpp"
#include "support/meshes.hpp"

namespace abut::test {
namespace {

using namespace detail;

void expect_same_mass(const MassProperties& a, const MassProperties& b, double share = 1e-14) {
  EXPECT_NEAR(a.volume, b.volume, share * b.volume);
  EXPECT_LE(max_abs(a.centroid - b.centroid), share * (1 + max_abs(b.centroid)));
  for (std::size_t i = 0; i < 3; ++i)
    EXPECT_LE(max_abs(a.inertia[i] - b.inertia[i]), 2 * share * max_abs(b.inertia[i]));
}

TEST(Mass, OfABoxAndATetrahedronAreThoseWorkedByHand) {
  const MassProperties box = {48, {5, 6, 7}, {{{208, 0, 0}, {0, 160, 0}, {0, 0, 80}}}};
  expect_same_mass(mass_properties(Box{{1, 2, 3}}, {{5, 6, 7}}), box);
  expect_same_mass(mass_properties(Box{{2, 1, 3}}, {{5, 6, 7}, Rotation(1, 0, 0, 1)}), box);
  expect_same_mass(mass_properties(box_mesh({4, 4, 4}, {6, 8, 10})), box);

  const double own = 1.0 / 80;
  const double mixed = 1.0 / 480;
  expect_same_mass(mass_properties(Hull{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}),
                   {1.0 / 6,
                    {0.25, 0.25, 0.25},
                    {{{own, mixed, mixed}, {mixed, own, mixed}, {mixed, mixed, own}}}});
}

TEST(Mass, OfACurvedShapeIsThatOfAFineMeshOfIt) {
  const Pose pose = {{1, -2, 3}, Rotation(4, 1, 2, -1)};
  const Vec3 axis = {1, 2, -2};
  for (const Shape::Description& kind : std::vector<Shape::Description>{
           Sphere{2}, Capsule{1, 3, axis}, Cylinder{1, 3, axis}, Cone{1, 3, axis},
           CircleSlab{2, 0.5}, CapsuleSlab{1, 3, 0.5, {3, 0, 4}}, Ellipsoid{{1, 2, 3}}}) {
    const Shape shape(kind);
    SCOPED_TRACE(kind.index());
    expect_same_mass(mass_properties(tessellate(shape, 96), pose), mass_properties(shape, pose),
                     4e-3);
  }
}

TEST(Mass, OfAMeshIsThatOfTheUnionOfItsShells) {
  const Mesh bar = box_mesh({0, 0, 0}, {3, 1, 2});
  const auto piece = [](double from, double to) { return box_mesh({from, 0, 0}, {to, 1, 2}); };
  for (const Mesh& same :
       {inside_out(bar), joined({piece(0, 2), piece(1, 3)}), joined({piece(0, 1), piece(1, 3)}),
        joined({bar, bar}), joined({bar, inside_out(bar)}), joined({bar, cube_mesh(0.25, 0.75)})})
    expect_same_mass(mass_properties(same), mass_properties(bar));

  EXPECT_DOUBLE_EQ(mass_properties(joined({cube_mesh(0, 2), cube_mesh(1, 3)})).volume, 15);
  const double moment = (1024.0 - 32) / 6;
  expect_same_mass(mass_properties(joined({cube_mesh(-2, 2), inside_out(cube_mesh(-1, 1))})),
                   {56, {}, {{{moment, 0, 0}, {0, moment, 0}, {0, 0, moment}}}});
}

TEST(Mass, OfAShellThatTurnsInsideOutHasBothItsLobes) {
  const Mesh bar = box_mesh({-1, -1, -1}, {1, 1, 1});
  for (const auto& [width, volume] : {std::pair(1.0, 4.0), std::pair(3.0, 10.0)}) {
    std::vector<Vec3> crossed(bar.vertices().begin(), bar.vertices().end());
    for (Vec3& corner : crossed) corner.x *= corner.z > 0 ? -width : 1;
    const Mesh bow_tie(crossed, {bar.facets().begin(), bar.facets().end()});
    EXPECT_NEAR(mass_properties(bow_tie).volume, volume, 1e-14);
  }
}

TEST(Mass, IsNotMisledByAFanOverAConcaveFace) {
  const std::vector<Vec2> ell = {{3, 1}, {1, 1}, {1, 3}, {0, 3}, {0, 0}, {3, 0}};
  const auto at = [&](std::size_t i, double z) { return Vec3{ell[i % 6].x, ell[i % 6].y, z}; };
  std::vector<Triangle> facets;
  for (std::size_t i = 0; i < 6; ++i) {
    facets.push_back({{at(i, 1), at(i + 1, 1), at(i + 1, 2)}});
    facets.push_back({{at(i, 1), at(i + 1, 2), at(i, 2)}});
    if (i < 2) continue;
    facets.push_back({{at(0, 2), at(i - 1, 2), at(i, 2)}});
    facets.push_back({{at(0, 1), at(i, 1), at(i - 1, 1)}});
  }
  EXPECT_NEAR(mass_properties(Mesh(facets)).volume, 5, 1e-14);
  EXPECT_NEAR(mass_properties(joined({Mesh(facets), cube_mesh(4, 5)})).volume, 6, 1e-14);
}

TEST(Mass, OfAnOpenMeshHasItsHolesCovered) {
  std::vector<Triangle> facets = triangles_of(cube_mesh());
  facets.resize(10);
  const MassProperties found = mass_properties(Mesh(facets));
  expect_same_mass(found, mass_properties(cube_mesh()));
  EXPECT_TRUE(found.inside_estimated);
}

TEST(Mass, LosesNothingFarFromTheOriginOrAtAnyScale) {
  EXPECT_EQ(mass_properties(cube_mesh(1e12, 1e12 + 1)).inertia,
            mass_properties(cube_mesh()).inertia);
  EXPECT_EQ(mass_properties(cube_mesh(0, 0x1p-600)).centroid, (Vec3{0x1p-601, 0x1p-601, 0x1p-601}));
  EXPECT_EQ(mass_properties(cube_mesh(0, 0x1p300)).volume, 0x1p900);
}

TEST(Mass, IsZeroWithoutAnInsideAndRefusedWithoutAnEnd) {
  const Mesh sheet(triangles_of(cube_mesh(0, 2)), {.inside = Inside::sheet});
  EXPECT_EQ(mass_properties(sheet), (MassProperties{.centroid = {1, 1, 1}}));
  for (const Body& flat : std::vector<Body>{Point{}, Box{{1, 0, 1}}, Cone{1, 0}, Capsule{0, 2}})
    EXPECT_EQ(mass_properties(flat, {{1, 2, 3}}), (MassProperties{.centroid = {1, 2, 3}}));
  EXPECT_THROW(static_cast<void>(mass_properties(HalfSpace{})), InvalidInput);
}

}  // namespace
}  // namespace abut::test
