#include <gtest/gtest.h>

#include <cmath>

#include "abut/bodies.hpp"
#include "abut/probes.hpp"
#include "math/bounds.hpp"
#include "support/meshes.hpp"
#include "support/random.hpp"

namespace abut::test {
namespace {

using namespace detail;
using Triangles = std::vector<Triangle>;

// A box mesh's last two facets are its top.
const Mesh block = cube_mesh(0, 4);
const Mesh pin = cube_mesh(1, 2);
const Mesh wing = box_mesh({3, 1, 1}, {9, 3, 3});

Mesh some_of(const Mesh& mesh, std::size_t first, std::size_t count) {
  return Mesh(std::span<const Triangle>(triangles_of(mesh)).subspan(first, count));
}

Mesh with_flipped(const Mesh& mesh, std::size_t facet) {
  Triangles triangles = triangles_of(mesh);
  std::swap(triangles[facet].points[0], triangles[facet].points[1]);
  return Mesh(triangles);
}

Mesh with_t_junction(const Mesh& mesh) {
  Triangles triangles = triangles_of(mesh);
  const auto [a, b, c] = triangles[0].points;
  triangles[0] = {{a, 0.5 * (a + b), c}};
  triangles.push_back({{0.5 * (a + b), b, c}});
  return Mesh(triangles);
}

// Each facet is drawn toward its middle by this share.
Mesh loosened(const Mesh& mesh, double share) {
  Triangles triangles = triangles_of(mesh);
  for (auto& [points] : triangles) {
    const Vec3 middle = (points[0] + points[1] + points[2]) / 3;
    for (Vec3& point : points) point = point + share * (middle - point);
  }
  return Mesh(triangles);
}

// A box whose faces share no edge with each other: each is a grid of its own.
Mesh box_of_grids() {
  Triangles triangles;
  for (int face = 0; face < 6; ++face) {
    const Mesh grid = grid_mesh(face + 1, face + 2, [&](double u, double v) {
      std::array<double, 3> p{};
      p[face / 2] = 4 * (face % 2);
      p[(face / 2 + 1 + face % 2) % 3] = 4 * v;
      p[(face / 2 + 2 - face % 2) % 3] = 4 * u;
      return Vec3{p[0], p[1], p[2]};
    });
    for (const Triangle& triangle : triangles_of(grid)) triangles.push_back(triangle);
  }
  return Mesh(triangles);
}

Mesh tube(double length) {
  return grid_mesh(24, 3, [&](double u, double v) {
    return Vec3{on_circle(u).x, on_circle(u).y, length * v};
  });
}

double depth(const Mesh& mesh, const Vec3& point) {
  return closest_surface_point(mesh, {}, point).signed_distance;
}

TEST(Inside, ABlockWithAnyCommonFlawIsOneSolid) {
  const std::vector<Mesh> flawed = {
      joined({block, inside_out(block)}),
      joined({inside_out(some_of(block, 2, 2)), block}),
      joined({block, some_of(block, 4, 3)}),
      with_flipped(block, 3),
      with_t_junction(block),
      inside_out(with_t_junction(block)),
      box_of_grids(),
      inside_out(box_of_grids()),
      some_of(block, 0, 11),
      inside_out(some_of(block, 0, 11)),
      some_of(block, 0, 10),
      joined({some_of(block, 0, 10), inside_out(some_of(block, 0, 10))}),
      inside_out(loosened(block, 1e-7)),
      loosened(block, 0.02),
      inside_out(loosened(block, 0.02)),
      inside_out(joined({some_of(block, 0, 10), loosened(some_of(block, 10, 2), 0.01)}))};
  for (std::size_t i = 0; i < flawed.size(); ++i) {
    SCOPED_TRACE(i);
    EXPECT_NEAR(depth(flawed[i], {1, 2.5, 1.5}), -1, 1e-12);
    EXPECT_NEAR(depth(flawed[i], {-1, 2.5, 1.5}), 1, 1e-12);
    EXPECT_EQ(find_bodies(flawed[i]).count, 1);
    const Separation found = separation(flawed[i], {}, pin, {});
    EXPECT_EQ(found.relation, BodyRelation::b_inside_a);
    EXPECT_FALSE(found.inside_unknown);
    EXPECT_EQ(found.inside_estimated, !Body(flawed[i]).is_closed());
    EXPECT_TRUE(closer_than(pin, {}, flawed[i], {}, 0.5));
    EXPECT_TRUE(collides(Sphere{0.5}, {.position = {2, 2, 2}}, flawed[i], {}));
  }
  for (std::size_t i = 0; i < 6; ++i) EXPECT_TRUE(Body(flawed[i]).is_closed()) << i;
}

TEST(Inside, BinsSheetsAndTerrainsHaveNone) {
  const Mesh bin = inside_out(some_of(block, 0, 10));
  const Mesh hills = grid_mesh(16, 16, [](double u, double v) {
    return Vec3{16 * u - 6, 16 * v - 6, 2.1 + 2 * std::sin(3.1 * u) * std::sin(3.1 * v)};
  });
  for (const Mesh& mesh :
       {bin, joined({bin, bin.moved({{0, 20, 0}, {0, 1, 0, 0}})}), some_of(block, 10, 2), hills}) {
    EXPECT_FALSE(Body(mesh).has_inside());
    EXPECT_FALSE(collides(mesh, {}, pin, {}));
    EXPECT_EQ(locate(mesh, {}, {2, 2, 3.9}), Location::outside);
  }
  EXPECT_TRUE(collides(Mesh(triangles_of(bin), {.inside = Inside::solid}), {}, pin, {}));
  EXPECT_FALSE(
      collides(Mesh(triangles_of(block), {.inside = Inside::sheet}).moved({}), {}, pin, {}));
}

TEST(Inside, AScoopIsTakenAsASolidAndSaysThatItMayNotBe) {
  const Mesh scoop = joined({some_of(block, 0, 2), some_of(block, 4, 2), some_of(block, 8, 2)});
  const Separation found = separation(scoop, {}, cube_mesh(0.25, 0.5), {});
  EXPECT_EQ(found.relation, BodyRelation::b_inside_a);
  EXPECT_TRUE(found.inside_unknown);
}

TEST(Inside, ABodyThatComesInByAHoleCollides) {
  const Mesh link = tube(5);
  const auto relation = [&](BodyRef other) { return separation(link, {}, other, {}).relation; };
  const Mesh rod = box_mesh({-0.1, -0.1, -20}, {0.1, 0.1, 30});
  EXPECT_EQ(relation(rod), BodyRelation::overlapping);
  EXPECT_TRUE(collides(rod, {}, link, {}));
  EXPECT_EQ(relation(box_mesh({-0.1, -0.1, -20}, {0.1, 0.1, 0.25})), BodyRelation::overlapping);
  EXPECT_EQ(relation(box_mesh({-0.1, -0.1, -20}, {0.1, 0.1, -0.01})), BodyRelation::separated);
  EXPECT_EQ(relation(Capsule{0.1, 100, {0, 0, 1}}), BodyRelation::overlapping);
  EXPECT_EQ(relation(box_mesh({-3, -3, -1}, {3, 3, 0})), BodyRelation::touching);

  const Mesh topless = some_of(block, 0, 10);
  EXPECT_EQ(locate(topless, {}, {1, 2, 4}), Location::unknown);
  for (const Mesh& lid : {box_mesh({0, 0, 4}, {4, 4, 5}), box_mesh({-4, -4, 4}, {8, 8, 5})})
    EXPECT_EQ(separation(topless, {}, lid, {}).relation, BodyRelation::touching);
}

// Van Oosterom and Strackee's formula, facet by facet.
double winding_of_all_facets(const Mesh& mesh, const Vec3& point) {
  double sum = 0;
  for (const Triangle& triangle : triangles_of(mesh)) {
    const Vec3 a = normalized(triangle.points[0] - point);
    const Vec3 b = normalized(triangle.points[1] - point);
    const Vec3 c = normalized(triangle.points[2] - point);
    sum += std::atan2(dot(a, cross(b, c)), 1 + dot(a, b) + dot(b, c) + dot(c, a));
  }
  return sum / (2 * std::numbers::pi);
}

TEST(Inside, AnOpenMeshHoldsThePointsWhoseWindingNumberIsOverAHalf) {
  Random random(1);
  Triangles holed = triangles_of(torus_mesh(1, 0.5, 12));
  std::erase_if(holed, [&](const Triangle&) { return random.integer(0, 4) == 0; });
  const Mesh bowl = grid_mesh(200, 4, [](double u, double v) {
    const Vec2 rise = on_circle(v * (0.3 + 0.05 * on_circle(u).x));
    return Vec3{rise.y * on_circle(u).x, rise.y * on_circle(u).y, -rise.x};
  });
  const Mesh topless = some_of(cube_mesh(-1, 1), 0, 9);
  for (const Mesh& mesh : {Mesh(holed), bowl, topless, loosened(sphere_mesh(1.2, 8), 0.1)}) {
    int inside = 0;
    for (int i = 0; i < 600; ++i) {
      // On a lattice, rays run through vertices and along edges.
      const Vec3 point = i % 2 == 0
                             ? random.point(1.2)
                             : 0.25 * Vec3{1.0 * random.integer(-4, 4), 1.0 * random.integer(-4, 4),
                                           1.0 * random.integer(-4, 4)};
      const Pose pose = i % 4 == 0 ? random.pose(9) : Pose{};
      const Location location = locate(mesh, pose, pose.to_world(point));
      if (std::abs(depth(mesh, point)) < 1e-9) continue;
      const double winding = winding_of_all_facets(mesh, point);
      if (std::abs(winding - 0.5) < 1e-5) continue;
      ASSERT_EQ(location, winding > 0.5 ? Location::inside : Location::outside) << point << winding;
      inside += winding > 0.5 ? 1 : 0;
    }
    EXPECT_GT(inside, 30);
  }
}

TEST(Inside, EachShellIsOrientedOnItsOwn) {
  const Mesh spoilt = with_flipped(cube_mesh(100, 101), 0);
  EXPECT_EQ(locate(joined({block, wing, spoilt}), {}, {3.5, 2, 2}), Location::inside);
  EXPECT_EQ(locate(joined({block, inside_out(wing)}), {}, {3.5, 2, 2}), Location::inside);
  const Triangles hollow = triangles_of(joined({block, inside_out(pin)}));
  const Vec3 middle = {1.5, 1.5, 1.5};
  EXPECT_EQ(locate(Mesh(hollow), {}, middle), Location::outside);
  EXPECT_EQ(locate(Mesh(hollow, {.part_starts = {12}}), {}, middle), Location::inside);
  EXPECT_EQ(locate(joined({Mesh(hollow), inside_out(Mesh(hollow))}), {}, middle),
            Location::outside);
  EXPECT_EQ(locate(joined({Mesh(hollow), Mesh(hollow)}), {}, middle), Location::outside);
  EXPECT_EQ(locate(joined({Mesh(hollow), pin}), {}, middle), Location::inside);
  EXPECT_EQ(locate(some_of(Mesh(hollow), 1, 23), {}, middle), Location::outside);
}

TEST(BuriedWalls, AreNoSurface) {
  const Mesh winged = joined({block, wing});
  EXPECT_EQ(depth(winged, {4, 2, 2.25}), -0.75);
  EXPECT_EQ(locate(winged, {}, {4, 2, 3}), Location::on_surface);
  EXPECT_EQ(locate(winged, {}, {4, 2, std::nextafter(3, 0)}), Location::inside);
  EXPECT_EQ(depth(joined({block, box_mesh({4, 0, 0}, {9, 4, 4})}), {4, 2, 2}), -2);
  EXPECT_EQ(cast_ray(winged, {}, {{1, 2, 2}, {1, 0, 0}}).value().t, 8);
  const Mesh washer = box_mesh({4, 1.75, 1.75}, {4.125, 2.25, 2.25});
  EXPECT_FALSE(only_grazes(winged, {}, washer, {}, 0.25));
  const Separation ball = separation(winged, {}, Sphere{0.25}, {.position = {4, 2, 2}});
  EXPECT_EQ(std::pair(ball.relation, ball.distance), std::pair(BodyRelation::b_inside_a, 0.75));
}

// Boxes on a lattice that cross, mate, share edges and repeat, against the unit cells that they
// fill.
class Blockwork {
 public:
  static constexpr int size = 5;

  Blockwork(Random& random, int boxes) {
    Triangles triangles;
    while (boxes-- > 0) {
      std::array<double, 3> low{};
      std::array<double, 3> high{};
      for (std::size_t k = 0; k < 3; ++k) {
        low[k] = random.integer(0, 3);
        high[k] = random.integer(static_cast<int>(low[k]) + 1, size);
      }
      const Bounds box = {{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
      boxes_.push_back(box);
      for (const Triangle& triangle : triangles_of(box_mesh(box.min, box.max)))
        triangles.push_back(triangle);
    }
    mesh = Mesh(triangles);
  }

  template <class Visit>
  static void for_each_cell(const Visit& visit) {
    for (int i = 0; i < 7 * 7 * 7; ++i) {
      const std::array at = {i % 7 - 1, i / 7 % 7 - 1, i / 49 - 1};
      const Vec3 low = {1.0 * at[0], 1.0 * at[1], 1.0 * at[2]};
      visit(Bounds{low, low + Vec3{1, 1, 1}});
    }
  }

  [[nodiscard]] bool fills(const Bounds& cell) const {
    return std::ranges::any_of(boxes_, [&](const Bounds& box) { return contains(box, cell); });
  }

  // To the nearest cell that is filled, or is not.
  [[nodiscard]] double distance_to(bool filled, const Bounds& from) const {
    double least = INFINITY;
    for_each_cell([&](const Bounds& cell) {
      if (fills(cell) == filled) least = std::min(least, norm(gaps(cell, from)));
    });
    return least;
  }

  Mesh mesh = block;

 private:
  std::vector<Bounds> boxes_;
};

TEST(BuriedWalls, SignedDistancesToAUnionOfBoxesEqualThoseToItsCells) {
  Random random(2);
  for (int i = 0; i < 40; ++i) {
    const Blockwork boxes(random, 2 + i % 7);
    for (int k = 0; k < 60; ++k) {
      const Vec3 point = 0.5 * Vec3{1.0 * random.integer(0, 10), 1.0 * random.integer(0, 10),
                                    k % 2 == 0 ? random.uniform(0, 10) : random.integer(0, 10)};
      const double expected =
          boxes.distance_to(true, {point, point}) - boxes.distance_to(false, {point, point});
      const SurfacePoint found = closest_surface_point(boxes.mesh, {}, point);
      ASSERT_NEAR(found.signed_distance, expected, 1e-14) << i << point;
      ASSERT_EQ(found.location == Location::on_surface, expected == 0) << i << point;
    }
  }
}

TEST(BuriedWalls, RelationsOfUnionsOfBoxesEqualThoseOfTheirCells) {
  Random random(3);
  int nested = 0;
  for (int i = 0; i < 250; ++i) {
    const Blockwork a(random, 2 + i % 9);
    const Blockwork b(random, 1 + i % 2);
    std::array<bool, 4> regions{};
    double gap = INFINITY;
    double cover = INFINITY;
    Blockwork::for_each_cell([&](const Bounds& cell) {
      regions.at((a.fills(cell) ? 1 : 0) + (b.fills(cell) ? 2 : 0)) = true;
      if (!b.fills(cell)) return;
      gap = std::min(gap, a.distance_to(true, cell));
      cover = std::min(cover, a.distance_to(false, cell));
    });
    using enum BodyRelation;
    BodyRelation expected = gap > 0 ? separated : touching;
    if (regions[3])
      expected = regions[1] == regions[2] ? overlapping : regions[1] ? b_inside_a : a_inside_b;
    const Separation found = separation(a.mesh, {}, b.mesh, {});
    ASSERT_EQ(found.relation, expected) << i;
    if (expected == b_inside_a) {
      ++nested;
      ASSERT_NEAR(found.distance, cover, 1e-14) << i;
    }
    if (i % 2 != 0) continue;
    const Bounds box = b.mesh.bounds();
    ASSERT_EQ(separation(a.mesh, {}, Box{box.max - centre(box)}, {centre(box)}).relation, expected)
        << i;
  }
  EXPECT_GT(nested, 20);
}

TEST(Inside, WhatHasNoVolumeIsJudgedAlongItsWholeLength) {
  const Mesh cube = cube_mesh(-50, 50);
  const Mesh hollow = joined({cube, inside_out(box_mesh({-1, -1, 10}, {1, 1, 12}))});
  const auto expect = [](const Mesh& mesh, const Triangle& flat, BodyRelation expected) {
    EXPECT_EQ(separation(mesh, {}, flat, {}).relation, expected);
    EXPECT_EQ(separation(mesh, {}, Mesh(std::array{flat}), {}).relation, expected);
  };
  const auto line = [](const Vec3& a, const Vec3& b) { return Triangle{{a, b, b}}; };
  expect(cube, line({0, 0, -60}, {0, 0, 300}), BodyRelation::overlapping);
  expect(cube, line({-60, -60, -60}, {300, 300, 300}), BodyRelation::overlapping);
  expect(cube, line({-60, -60, 50}, {300, 300, 50}), BodyRelation::touching);
  expect(cube, line({0, 0, -50}, {0, 0, 50}), BodyRelation::b_inside_a);
  expect(hollow, line({0, 0, -40}, {0, 0, 40}), BodyRelation::overlapping);
  expect(cube, {{{{-60, -60, -60}, {-60, -60, 900}, {900, 900, -60}}}}, BodyRelation::overlapping);
  EXPECT_EQ(separation(cube, {}, Capsule{0, 360}, {{0, 0, 120}, {1, 1, 0, 0}}).relation,
            BodyRelation::overlapping);
}

}  // namespace
}  // namespace abut::test
