// Slides with default options, against values worked by hand.

#include "abut/bounding.hpp"
#include "slide/worked.hpp"
#include "support/meshes.hpp"
#include "support/random.hpp"
#include "support/shapes.hpp"

namespace abut::test {
namespace {

using namespace detail;

class Sliding : public BothNumbers {
 protected:
  /// A level floor of unit tiles about the origin, in one of three makes.
  void lay_tiles(int make) {
    course = Course(GetParam());
    if (make == 0)
      course.add(grid_mesh(12, 12, [](double u, double v) {
        return Vec3{12 * u - 6, 0, 12 * v - 6};
      }));
    for (int i = 0; i < 48 && make > 0; ++i) {
      const Vec3 corner = {i % 8 - 3.0, -1, (i - i % 8) / 8.0 - 3};
      if (make == 1) add_block(corner, corner + Vec3{1, 1, 1});
      if (make == 2) course.add(cube_mesh(), {corner});
    }
  }

  const Shape ball = Sphere{0.5};
  const Shape cube = Box{{0.5, 0.5, 0.5}};
};
INSTANTIATE_TEST_SUITE_P(, Sliding, both_numbers);

double resting_height(const Shape& shape) { return -bounds(shape).min.y; }

TEST_P(Sliding, AFreeMoveIsMadeExactly) {
  add_floor();
  const Slide found = go(ball, {{0.125, 3, 0}}, {7.25, -1.5, 0x1p-30});
  EXPECT_EQ(found, (Slide{.position = {7.375, 1.5, 0x1p-30}}));
  // Along the floor in exact touch, down to it, and off it.
  EXPECT_EQ(go(cube, {{0, 0.5, 0}}, {3, 0, 1}), (Slide{.position = {3, 0.5, 1}}));
  EXPECT_EQ(go(ball, {{0, 2, 0}}, {1, -1.5, 0}), (Slide{.position = {1, 0.5, 0}}));
  EXPECT_EQ(go(ball, {{0, 0.5, 0}}, {1, 2, 0}), (Slide{.position = {1, 2.5, 0}}));
}

TEST_P(Sliding, EveryShapeKeepsThePartOfItsMoveAlongAWall) {
  add_block({2, -20, -20}, {3, 20, 20});
  for (const Shape& shape : bounded_shapes(1)) {
    const Slide found = go(shape, {}, {5, 1, -2});
    EXPECT_TRUE(is_at(found, {2 - bounds(shape).max.x, 1, -2}));
    EXPECT_TRUE(found.hit && !found.on_ground);
    EXPECT_LT(max_abs(found.normal - Vec3{-1, 0, 0}), 1e-9);
  }
}

TEST_P(Sliding, ARampTurnsTheRestOfTheMove) {
  // The plane 4y = 3x has the normal (-0.6, 0.8). The ball meets it at x = 0.5, with 5 to go.
  course.add(grid_mesh(5, 5, [](double u, double v) {
    return Vec3{40 * u - 20, 30 * u - 15, 40 * v - 20};
  }));
  const Slide found = go(ball, {{-1.5, 1, 0}}, {7, 0, 1});
  EXPECT_TRUE(is_at(found, {0.5 + 5 * 0.64, 1 + 5 * 0.48, 1}));
  EXPECT_TRUE(found.on_ground);
  EXPECT_LT(max_abs(found.ground_normal - Vec3{-0.6, 0.8, 0}), 1e-9);
}

TEST_P(Sliding, NothingPassesThroughASheetHoweverFast) {
  course.add(grid_mesh(2, 2, [](double u, double v) { return Vec3{0, 8 * u - 4, 8 * v - 4}; }));
  for (const double size : {1.0, 0x1p-12}) {
    for (const Shape& shape : bounded_shapes(size))
      EXPECT_TRUE(is_at(go(shape, {{-3, 0, 0}}, {1e4, 0, 0}), {-bounds(shape).max.x, 0, 0}, 1e-6));
  }
}

TEST_P(Sliding, NoSeamCatchesAShapeThatTouchesOrIsSunk) {
  std::vector<Shape> shapes = bounded_shapes(0.5);
  shapes.insert(shapes.end(),
                {cube, Cylinder{0.5, 1}, Capsule{0.25, 1}, Cone{0.25, 2, {0, -1, 0}}});
  for (int make = 0; make < 3; ++make) {
    lay_tiles(make);
    for (const Shape& shape : shapes) {
      const double y = resting_height(shape);
      // From over a corner of four tiles, and from where the cube's sides lie on seams.
      for (const double x : {0.0, 0.5}) {
        for (const Vec3& move : {Vec3{2, 0, 1}, Vec3{2, -2, 0}, Vec3{1, -9, 1}}) {
          EXPECT_TRUE(is_at(go(shape, {{x, y, x}}, move), {x + move.x, y, x + move.z}, 1e-6))
              << make << ' ' << shape.description().index() << ' ' << x << move;
        }
      }
    }
    for (const Shape& shape : {ball, cube, Shape(Cylinder{0.5, 1})})
      EXPECT_TRUE(is_at(go(shape, {{0.5, 0.49, 0}}, {2, -1, 1}), {2.5, 0.5, 1})) << make;
  }
}

TEST_P(Sliding, NoSeamCatchesOnATurnedFloorOrOneOfUnevenTiles) {
  Random random(1);
  const Pose frame = {{30, -20, 10}, {4, 1, 2, -1}};
  for (int i = 0; i < 8; ++i)
    course.add(cube, {frame.to_world({1.0 * i, random.uniform(-2e-6, 2e-6), 0}), frame.rotation});
  const Matrix3& turn = frame.rotation.matrix();
  for (const Shape& shape : {ball, cube, Shape(Cylinder{0.5, 1})}) {
    Mover mover(shape, {frame.to_world({0, 1, 0}), frame.rotation});
    Slide found;
    for (int tick = 0; tick < 28; ++tick) found = go(mover, turn * Vec3{0.25, -0.1, 0});
    EXPECT_TRUE(is_at(found, frame.to_world({7, 1, 0}), 1e-5));
    EXPECT_TRUE(is_at(go(mover, turn * Vec3{-7, 0, 0}), frame.to_world({0, 1, 0}), 1e-5));
  }
}

TEST_P(Sliding, AShapeGetsOutOfARoughFloorWhoseSeamsItsSidesLieOn) {
  Random random(2);
  std::vector<Vec3> jitter(81);
  for (Vec3& each : jitter) each = random.point(1e-6);
  course.add(grid_mesh(8, 8, [&](double u, double v) {
    return Vec3{8 * u - 4, 0, 4 - 8 * v} + jitter[static_cast<std::size_t>(72 * u + 8 * v)];
  }));
  for (const Shape& shape : {cube, Shape(Cone{0.5, 1}), Shape(Cylinder{0.5, 1})}) {
    for (int i = -5; i <= 5; ++i) {
      const Vec3 start = {0.5 * i, 0.499, 0.5};
      EXPECT_TRUE(is_at(go(shape, {start}, {0, -1, 2}), {start.x, 0.5, 2.5}, 2e-5));
    }
  }
}

TEST_P(Sliding, ATipDoesNotCatchInAHairlineCrack) {
  add_block({-9, -1, -9}, {-1e-6, 0, 9});
  add_block({1e-6, -1, -9}, {9, 0, 9});
  const Shape top = Cone{0.5, 1, {0, -1, 0}};
  EXPECT_TRUE(is_at(go(top, {{0, 0.5, 0}}, {1, -9, 1}), {1, 0.5, 1}, 1e-4));
  EXPECT_TRUE(is_at(go(top, {{0, 0.49, 0}}, {-1, -1, 1}), {-1, 0.5, 1}, 1e-4));
}

TEST_P(Sliding, AShapePassesAGapThatItFitsExactly) {
  add_floor();
  add_block({1, 0, 0.5}, {3, 3, 2});
  add_block({1, 0, -2}, {3, 3, -0.5});
  add_block({1, 1, -2}, {3, 3, 2});
  for (const Shape& shape : {ball, cube}) {
    EXPECT_EQ(go(shape, {{0, 0.5, 0}}, {5, 0, 0}).position, (Vec3{5, 0.5, 0}));
    EXPECT_TRUE(is_at(go(shape, {{0, 0.5, 0}}, {2, -1, 0}), {2, 0.5, 0}));
    EXPECT_TRUE(is_at(go(shape, {{1.5, 0.5, 0}}, {1, -1, 0.25}), {2.5, 0.5, 0}));
  }
}

TEST_P(Sliding, AShapeThatHasStoppedShortStillFitsItsGrid) {
  // It lands and runs into a pillar. Then come a corner, and a door under a lintel, both flush.
  add_floor();
  add_block({-1, 0, 1}, {0, 1, 2});
  add_block({2, 0, -1}, {3, 1, 0});
  add_block({5, 0, -1}, {6, 1, 0});
  add_block({5, 0, 1}, {6, 1, 2});
  add_block({5, 1, -1}, {6, 2, 2});
  add_block({8, 0, 0.999}, {9, 1, 2});
  for (const Shape& shape : {ball, cube, Shape(Cylinder{0.5, 1})}) {
    for (const int ticks : {1, 7, 16}) {
      Mover mover(shape, {{-0.5, 0.75, -2}});
      EXPECT_TRUE(is_at(go(mover, {0, -2, 4}), {-0.5, 0.5, 0.5}));
      for (int i = 0; i < ticks; ++i) go(mover, {7.0 / ticks, -0.125, 0});
      EXPECT_TRUE(is_at(go(mover, {}), {6.5, 0.5, 0.5})) << ticks;
    }
  }
  // More than a lip stops it.
  EXPECT_TRUE(is_at(go(cube, {{7, 0.5, 0.5}}, {3, 0, 0}), {7.5, 0.5, 0.5}));
}

TEST_P(Sliding, AWalkerEntersATunnelOfItsOwnHeight) {
  for (int make = 0; make < 3; ++make) {
    lay_tiles(make);
    add_block({1, 1, -2}, {4, 3, 2});
    Mover mover(Box{{0.25, 0.5, 0.25}}, {{0, 0.5, 0}});
    for (int tick = 0; tick < 6; ++tick) go(mover, {0.5, -0.1, 0});
    EXPECT_TRUE(is_at(go(mover, {}), {3, 0.5, 0})) << make;
  }
}

TEST_P(Sliding, AClippedCornerIsPassedWithAWallBehind) {
  add_block({-1, 0, 0}, {0, 1, 1});
  add_block({1, 0, 1}, {2, 1, 2});
  EXPECT_TRUE(is_at(go(cube, {{0.5, 0.5, 0.5 + 0x1p-26}}, {3, 0, 0}), {3.5, 0.5, 0.5}));
}

TEST_P(Sliding, ADoorFrameAtASeamDoesNotCloseTheDoor) {
  add_block({0, -1, 0}, {1, 0, 1});
  add_block({1, -1, 0}, {2, 0, 1});
  add_block({0, 0, -1}, {1, 1, 0});
  add_block({0, 1, 0}, {1, 2, 1});
  for (const double fall : {0.0, 0.1, 1.0, 10.0}) {
    for (const double height : {0.5, 0.5 + 0x1p-26})
      EXPECT_TRUE(is_at(go(cube, {{1.5, height, 0.5}}, {-1, -fall, 0}), {0.5, 0.5, 0.5})) << fall;
  }
}

TEST_P(Sliding, ACornerHoldsAShapeStill) {
  // Walls that meet at x = 8, at angles from a sliver to nearly flat.
  for (const double spread : {0.05, 0.5, 1.0, 4.0}) {
    course = Course(GetParam());
    add_floor();
    for (const double side : {-spread, spread})
      course.add(grid_mesh(3, 2, [&](double u, double v) {
        return Vec3{8 - 40 * u, 4 * v, 40 * u * side};
      }));
    for (const Shape& shape : {ball, cube, Shape(Cylinder{0.5, 1})}) {
      Mover mover(shape, {{-20, 0.5, 0.125}});
      const Slide first = go(mover, {200, -1, 1});
      const double room = shape.description() == cube.description()
                              ? 0.5 + 0.5 / spread
                              : 0.5 * std::sqrt(1 + spread * spread) / spread;
      EXPECT_TRUE(is_at(first, {8 - room, 0.5, 0}, 1e-6)) << spread;
      for (const Vec3& move : {Vec3{200, -1, 1}, Vec3{0.1, -0.1, 0}, Vec3{0.1, 0, -0.001}})
        EXPECT_EQ(go(mover, move).position, first.position) << spread;
    }
  }
}

TEST_P(Sliding, ACreaseLeavesItsOwnDirection) {
  course.add(grid_mesh(2, 6, [](double u, double v) {
    return Vec3{8 * u - 4, std::abs(8 * u - 4), 12 - 24 * v};
  }));
  EXPECT_TRUE(is_at(go(ball, {{0.25, 2, 0}}, {0.5, -8, 5}), {0, std::sqrt(0.5), 5}));
}

TEST_P(Sliding, RoundPostsHoldABallBetweenThem) {
  for (const double z : {-1.2, 1.2}) course.add(Cylinder{1, 4}, {{0, 0, z}});
  Mover mover(ball, {{-3, 0, 0.1}});
  Slide found;
  for (int tick = 0; tick < 12; ++tick) found = go(mover, {0.5, 0, 0});
  EXPECT_TRUE(is_at(found, {-0.9, 0, 0}));
  EXPECT_EQ(go(mover, {0.5, 0, 0}).position, found.position);
}

TEST_P(Sliding, ASunkShapeIsPushedOutTheShortestWay) {
  add_floor();
  course.add(box_mesh({2, 0, -4}, {6, 4, 4}));
  EXPECT_TRUE(is_at(go(cube, {{1.52, 0.47, 0}}, {}), {1.5, 0.5, 0}));
  EXPECT_TRUE(is_at(go(ball, {{-3, -0.2, 0}}, {1, 0, 0}), {-2, 0.5, 0}));
  // A point that is in a mesh meets none of its facets.
  EXPECT_TRUE(is_at(go(Point{}, {{3, 3.99, 1}}, {1, -1, 0}), {4, 4, 1}));
}

TEST_P(Sliding, AShapeThatCannotBeFreedSaysSoAndPassesThroughNothing) {
  course.add(cube_mesh(-5, 5));
  Mover inside(Capsule{0.25, 1}, {});
  for (const double z : {1, 2}) {
    const Slide found = course.slide(inside, {9, -9, 1});
    EXPECT_TRUE(found.stuck);
    EXPECT_TRUE(is_at(found, {4.75, -4.25, z}));
  }

  course = Course(GetParam());
  for (const double y : {-0.4, 0.4})
    course.add(grid_mesh(1, 1, [&](double u, double v) {
      return Vec3{20 * u - 10, y, 20 * v - 10};
    }));
  Mover squeezed(ball, {});
  const Slide held = course.slide(squeezed, {0, 5, 0});
  EXPECT_TRUE(held.stuck && held.position == Vec3{});
}

TEST_P(Sliding, AShapeDoesNotGetInsideAnOpenSolid) {
  const std::vector<Triangle> sides = triangles_of(cube_mesh(-2, 2));
  course.add(Mesh(std::span(sides).subspan(1)));
  Mover mover(Sphere{0.125}, {{-4, -1, 1}});
  for (int tick = 0; tick < 4; ++tick) EXPECT_LT(go(mover, {3, 0, 0}).position.x, -1);
}

}  // namespace
}  // namespace abut::test
