#include <gtest/gtest.h>

#include <map>
#include <set>

#include "abut/body.hpp"
#include "abut/probes.hpp"
#include "support/awkward.hpp"
#include "support/random.hpp"

namespace abut::test {
namespace {

using namespace detail;
using enum BodyRelation;

BodyRelation relation(const Mesh& a, const Mesh& b) {
  return separation(Body(a), {}, Body(b), {}).relation;
}

Mesh without_a_facet(const Mesh& mesh) {
  std::vector<Triangle> triangles = triangles_of(mesh);
  triangles.pop_back();
  return Mesh(triangles);
}

TEST(Solids, OneUlpTurnsMatedFacesIntoAGapOrAClash) {
  const auto on_top = [](double bottom) {
    return relation(cube_mesh(), box_mesh({0.2, 0.3, bottom}, {0.7, 1.5, 2}));
  };
  EXPECT_EQ(on_top(1), touching);
  EXPECT_EQ(on_top(std::nextafter(1, 2)), separated);
  EXPECT_EQ(on_top(std::nextafter(1, 0)), overlapping);
}

TEST(Solids, AnEdgeAcrossAnEdgeOnlyTouches) {
  const auto wedge = [](const Vec3& along, const Vec3& across, double ridge, double back) {
    return Mesh({along + Vec3{0, 0, ridge}, Vec3{0, 0, ridge} - along, across + Vec3{0, 0, back},
                 Vec3{0, 0, back} - across},
                {{0, 1, 2}, {1, 0, 3}, {2, 3, 0}, {3, 2, 1}});
  };
  const auto at = [&](double ridge) {
    return relation(wedge({3, 1, 0}, {0, 1, 0}, 1, 0), wedge({1, 2, 0}, {1, 0, 0}, ridge, 2));
  };
  EXPECT_EQ(at(1), touching);
  EXPECT_EQ(at(std::nextafter(1, 2)), separated);
  EXPECT_EQ(at(std::nextafter(1, 0)), overlapping);
}

TEST(Solids, OverlapIsSeenWhereNoFacetsCross) {
  EXPECT_EQ(relation(cube_mesh(), box_mesh({0.5, 0, 0}, {1.5, 1, 1})), overlapping);
  EXPECT_EQ(relation(cube_mesh(), cube_mesh()), overlapping);
  EXPECT_EQ(relation(torus_mesh(2, 1, 6), inside_out(torus_mesh(2, 1, 6))), overlapping);
  EXPECT_EQ(relation(cube_mesh(0, 2), cube_mesh(0, 1)), b_inside_a);
}

TEST(Solids, AShaftTouchesItsCapAndItsBore) {
  const Mesh shaft = rod_mesh(7, 0, 60, 200);
  EXPECT_EQ(relation(shaft, rod_mesh(7, 60, 70, 200)), touching);
  EXPECT_EQ(relation(shaft, bush_mesh(7, 12, 10, 50, 200)), touching);
  EXPECT_EQ(relation(shaft, bush_mesh(7, 12, 10, 50, 100)), overlapping);
  EXPECT_EQ(relation(shaft, rod_mesh(7, 50, 70, 200)), overlapping);
  EXPECT_EQ(relation(shaft, rod_mesh(3, 50, 60, 200)), b_inside_a);
  EXPECT_EQ(relation(shaft, shaft), overlapping);
}

TEST(Solids, ManyShellsAnswerAsEachDoes) {
  Random random(5);
  std::vector<Mesh> blocks;
  std::vector<Triangle> all;
  for (int i = 0; i < 30; ++i) {
    const Mesh hollow = joined({cube_mesh(-1, 1), inside_out(cube_mesh(-0.5, 0.5))});
    blocks.push_back((i % 2 == 0 ? cube_mesh(-1, 1) : hollow)
                         .moved({{4.0 * i, 0, 0}})
                         .moved({random.point(0.2)}));
    std::ranges::copy(triangles_of(blocks.back()), std::back_inserter(all));
  }
  const Mesh crowd(all);
  for (int i = 0; i < 400; ++i) {
    const Pose at = random.pose(50);
    const Pose pose =
        compose(at, {Vec3{4.0 * (i % 30), 0, 0} + random.point(1.2), random.rotation()});
    const Mesh probe = i % 3 == 0 ? cube_mesh(-2, 2) : cube_mesh(0, 0.05);
    const auto is_hit = [&](const Mesh& block) { return collides(block, at, probe, pose); };
    EXPECT_EQ(collides(crowd, at, probe, pose), std::ranges::any_of(blocks, is_hit)) << i;
    EXPECT_EQ(locate(crowd, at, pose.position.vec()),
              locate(blocks[i % 30], at, pose.position.vec()))
        << i;
  }
}

TEST(Solids, ABuriedPartHasNoClearance) {
  const Body housing(cube_mesh(0, 9));
  const Body part(cube_mesh(2, 3));
  const std::optional<Separation> found = separation_within(part, {}, housing, {}, 0);
  ASSERT_TRUE(found);
  EXPECT_EQ(found->relation, a_inside_b);
  EXPECT_EQ(found->distance, 2);
  EXPECT_EQ(found->clearance, 0);
  EXPECT_TRUE(collides(housing, {}, part, {}));
}

TEST(Solids, CavitiesCount) {
  const Mesh shell = joined({cube_mesh(0, 9), inside_out(cube_mesh(2, 7))});
  EXPECT_EQ(relation(shell, cube_mesh(3, 4)), separated);
  EXPECT_EQ(relation(shell, cube_mesh(2, 7)), touching);
  EXPECT_EQ(relation(shell, cube_mesh(1, 8)), overlapping);
  EXPECT_EQ(relation(shell, cube_mesh(0.5, 1)), b_inside_a);
  EXPECT_EQ(relation(joined({cube_mesh(0, 9), cube_mesh(2, 7)}), cube_mesh(1, 8)), b_inside_a);
}

TEST(Solids, ABlockThatLacksAFacetHasAnInside) {
  const Body open(without_a_facet(cube_mesh(0, 9)));
  EXPECT_FALSE(open.is_closed());
  const auto against = [&](double low, double high) {
    const Separation found = separation(open, {}, Body(cube_mesh(low, high)), {});
    return std::pair(found.relation, found.inside_estimated);
  };
  EXPECT_EQ(against(2, 3), std::pair(b_inside_a, true));
  EXPECT_EQ(against(12, 13), std::pair(separated, false));
  EXPECT_EQ(against(9, 13), std::pair(touching, true));
  EXPECT_EQ(against(8, 13), std::pair(overlapping, false));
  EXPECT_EQ(against(-1, 13), std::pair(a_inside_b, true));
}

using Cell = std::array<int, 3>;
using Cells = std::set<Cell>;

// The boundary of some cubes of this size, with random diagonals, under a linear map.
Mesh boundary_of(const Cells& cells, int size, const Cell& origin, const Matrix3& map,
                 Random& random) {
  std::vector<Triangle> triangles;
  for (const Cell& cell : cells) {
    for (int face = 0; face < 6; ++face) {
      const int axis = face / 2;
      Cell next = cell;
      next[axis] += face % 2 * 2 - 1;
      if (cells.contains(next)) continue;
      const int first = random.integer(0, 1);
      const auto corner = [&](int step) {
        const int i = (first + (face % 2 != 0 ? step : 4 - step)) % 4;
        Cell p = cell;
        p[axis] += face % 2;
        p[(axis + 1) % 3] += i == 1 || i == 2 ? 1 : 0;
        p[(axis + 2) % 3] += i / 2;
        return map * (size * Vec3{1.0 * p[0], 1.0 * p[1], 1.0 * p[2]} +
                      Vec3{1.0 * origin[0], 1.0 * origin[1], 1.0 * origin[2]});
      };
      triangles.insert(triangles.end(),
                       {{{corner(0), corner(1), corner(2)}}, {{corner(0), corner(2), corner(3)}}});
    }
  }
  return Mesh(triangles);
}

Cells unit_cells(const Cells& cells, int size, const Cell& origin) {
  Cells units;
  for (const auto& [x, y, z] : cells) {
    for (int i = 0; i < size * size * size; ++i) {
      units.insert({origin[0] + size * x + i % size, origin[1] + size * y + i / size % size,
                    origin[2] + size * z + i / size / size});
    }
  }
  return units;
}

BodyRelation relation_of_sets(const Cells& a, const Cells& b) {
  const auto common = static_cast<std::size_t>(
      std::ranges::count_if(a, [&](const Cell& cell) { return b.contains(cell); }));
  if (common == a.size() && common < b.size()) return a_inside_b;
  if (common == b.size() && common < a.size()) return b_inside_a;
  if (common > 0) return overlapping;
  for (const auto& [x, y, z] : a) {
    for (int i = 0; i < 27; ++i) {
      if (b.contains({x + i % 3 - 1, y + i / 3 % 3 - 1, z + i / 9 - 1})) return touching;
    }
  }
  return separated;
}

TEST(Solids, RelationsOfRandomBlockworkEqualThoseOfItsCells) {
  Random random(1);
  std::map<BodyRelation, int> seen;
  const auto cell = [&](int most) {
    return Cell{random.integer(0, most), random.integer(0, most), random.integer(0, most)};
  };
  const auto some_cells = [&](int count) {
    Cells cells;
    while (count-- > 0) cells.insert(cell(1));
    return cells;
  };
  for (int i = 0; i < 1500; ++i) {
    const Matrix3 map =
        i % 4 == 0 ? Matrix3{{{1, 2, 0}, {1, 1, 1}, {-2, 1, 3}}} : Rotation().matrix();
    const int size_a = random.integer(1, 3);
    const int size_b = random.integer(1, 3);
    const Cells a = some_cells(random.integer(1, 12));
    const Cells b = some_cells(random.integer(1, 3));
    const Cell origin = cell(size_a);
    const Body first(boundary_of(a, size_a, {}, map, random));
    const Body second(boundary_of(b, size_b, origin, map, random));
    const BodyRelation expected =
        relation_of_sets(unit_cells(a, size_a, {}), unit_cells(b, size_b, origin));
    ++seen[expected];
    ASSERT_EQ(separation(first, {}, second, {}).relation, expected) << i;
    ASSERT_EQ(collides(second, {}, first, {}), expected != separated) << i;
  }
  for (const auto kind : {separated, touching, overlapping, b_inside_a}) EXPECT_GT(seen[kind], 20);
}

TEST(Grazing, MatedFacesSlightlyOffGrazeAndClashesDoNot) {
  const Pose tilt = {{1, 2, 3}, {4, 3, 2, 1}};
  const Body base(cube_mesh());
  const auto grazes = [&](const Mesh& other) {
    return only_grazes(base, tilt, Body(other), tilt, 1e-6);
  };
  const auto sunk = [](double depth) { return box_mesh({0.2, 0.3, 1 - depth}, {0.7, 1.5, 2}); };
  EXPECT_TRUE(grazes(sunk(0.9e-6)));
  EXPECT_TRUE(grazes(sunk(-0.9e-6)));
  EXPECT_FALSE(grazes(sunk(1.1e-6)));
  EXPECT_FALSE(grazes(sunk(-1.1e-6)));
  EXPECT_FALSE(grazes(cube_mesh()));
  EXPECT_FALSE(grazes(cube_mesh(1e-7, 0.5)));
  EXPECT_FALSE(grazes(box_mesh({0.5, 0, 0}, {1.5, 1, 1})));
  EXPECT_FALSE(grazes(box_mesh({0.4, 0.4, -1}, {0.6, 0.6, 2})));
  EXPECT_EQ(refused_field([&] { return only_grazes(base, {}, base, {}, -1); }), "tolerance");
}

TEST(Grazing, CopiesNeverGrazeIfTheirMiddleIsDeep) {
  const Body cube(cube_mesh(-1, 1));
  EXPECT_FALSE(only_grazes(cube, {}, cube, {}, 1e-17));
  const Body lens(Mesh(triangles_of(sphere_mesh(1, 2)), {.scale = {100, 100, 3}}));
  EXPECT_FALSE(only_grazes(lens, {}, lens, {}, 0.8));
}

TEST(Solids, AFacetWithoutAreaThatSticksOutOverlaps) {
  for (const Facet& facet : {Facet{0, 1, 1}, Facet{1, 0, 0}}) {
    EXPECT_EQ(relation(cube_mesh(-1, 1), Mesh({{0.1, 0.3, 0}, {0.1, 0.3, 5}}, {facet})),
              overlapping);
  }
}

TEST(Grazing, APartSlightlyTooLargeForItsCavityGrazes) {
  const Body shell(joined({cube_mesh(-2, 2), inside_out(sphere_mesh(1, 8))}));
  EXPECT_TRUE(only_grazes(shell, {}, Body(sphere_mesh(1 + 5e-7, 8)), {}, 1e-6));
  EXPECT_FALSE(only_grazes(shell, {}, Body(sphere_mesh(1 + 5e-6, 8)), {}, 1e-6));
}

}  // namespace
}  // namespace abut::test
