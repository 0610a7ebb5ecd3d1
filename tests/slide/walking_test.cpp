// The slope limit and the step height.

#include <numbers>

#include "slide/worked.hpp"
#include "support/meshes.hpp"

namespace abut::test {
namespace {

using namespace detail;

class Walking : public BothNumbers {
 protected:
  /// A floor that rises at this gradient from x = 0 on.
  void lay_slope(double gradient) {
    course = Course(GetParam());
    course.add(grid_mesh(64, 2, [&](double u, double v) {
      return Vec3{16 * u - 8, std::max(16 * u - 8, 0.0) * gradient, 40 * v - 20};
    }));
  }

  Slide walk(Mover& mover, const Vec3& move, int ticks, const SlideOptions& options) const {
    Slide found;
    for (int tick = 0; tick < ticks; ++tick) found = go(mover, move, options);
    return found;
  }

  /// All 1.5 high.
  const std::vector<Shape> walkers = {Capsule{0.375, 0.75}, Cylinder{0.375, 1.5},
                                      Box{{0.375, 0.75, 0.375}}};
  const SlideOptions person = {.max_slope = std::numbers::pi / 4, .step_height = 0.25};
};
INSTANTIATE_TEST_SUITE_P(, Walking, both_numbers);

TEST_P(Walking, ASlopeAboveTheLimitIsAWall) {
  lay_slope(1.25);
  for (const Shape& shape : walkers) {
    Mover mover(shape, {{-1, 0.75, 0}});
    const Slide found = walk(mover, {0.125, -0.0625, 0.0625}, 32, person);
    EXPECT_LT(found.position.x, 0);
    EXPECT_TRUE(is_at(found, {found.position.x, 0.75, 2}));
    EXPECT_TRUE(found.on_ground);
  }
}

TEST_P(Walking, ASlopeAtTheLimitIsClimbedAndHolds) {
  lay_slope(1);
  for (const Shape& shape : walkers) {
    Mover mover(shape, {{-1, 0.75, 0}});
    const Slide up = walk(mover, {0.25, -0.0625, 0}, 24, person);
    EXPECT_GT(up.position.x, 2);
    const Slide still = go(mover, {0, -1, 0}, person);
    EXPECT_TRUE(still.on_ground && still.position == up.position);
    // Downhill it keeps to the ground, and without a limit it slips.
    EXPECT_TRUE(is_at(go(mover, {-0.5, -3, 0}, person), up.position - Vec3{0.5, 0.5, 0}));
    EXPECT_TRUE(is_at(go(mover, {0, -1, 0}), up.position - Vec3{1, 1, 0}));
  }
}

TEST_P(Walking, AShapeSlipsDownASlopeAboveTheLimit) {
  lay_slope(2);
  Mover mover(walkers[0], {{3, 9, 0}});
  const Slide landed = go(mover, {0, -3, 0}, person);
  EXPECT_TRUE(landed.hit && !landed.on_ground);
  EXPECT_TRUE(is_at(go(mover, {0, -1, 0}, person), landed.position - Vec3{0.4, 0.8, 0}));
}

TEST_P(Walking, AStepIsClimbedUpToTheHeightAndNoHigher) {
  for (const double height : {0.125, 0.25, 0.26, 1.0}) {
    course = Course(GetParam());
    add_floor();
    course.add(box_mesh({1, -1, -9}, {9, height, 9}));
    for (const Shape& shape : walkers) {
      // At a crawl, at a run and in one move.
      for (const int ticks : {64, 8, 1}) {
        Mover mover(shape, {{0, 0.75, 0}});
        const Slide found = walk(mover, Vec3{2, -1, 1} / ticks, ticks, person);
        if (height <= 0.25) {
          EXPECT_TRUE(is_at(found, {found.position.x, 0.75 + height, 1})) << height << ' ' << ticks;
          EXPECT_NEAR(found.position.x, 1.9, 0.11) << height << ' ' << ticks;
        } else {
          EXPECT_TRUE(is_at(found, {found.position.x, 0.75, 1})) << height << ' ' << ticks;
          EXPECT_LT(found.position.x, 0.65) << height << ' ' << ticks;
        }
      }
    }
  }
}

TEST_P(Walking, StairsAreClimbedAlongAWall) {
  add_floor();
  for (int step = 1; step <= 8; ++step) add_block({0.25 * step, 0, -2}, {20, 0.1875 * step, 2});
  add_block({-9, 0, 0.5}, {20, 9, 1});
  for (const Shape& shape : walkers) {
    for (const int ticks : {80, 1}) {
      Mover mover(shape, {{-1, 0.75, 0}});
      const Slide found = walk(mover, Vec3{5, -2, 1} / ticks, ticks, person);
      EXPECT_TRUE(is_at(found, {found.position.x, 2.25, 0.125})) << ticks;
      EXPECT_GT(found.position.x, 3) << ticks;
    }
  }
}

TEST_P(Walking, ALowCeilingForbidsAStep) {
  add_floor();
  add_block({1, 0, -9}, {9, 0.25, 9});
  add_block({-9, 1.625, -9}, {9, 2, 9});
  EXPECT_TRUE(is_at(go(walkers[1], {{0, 0.75, 0}}, {2, -1, 0}, person), {0.625, 0.75, 0}));
}

TEST_P(Walking, UpMayBeAnyDirectionAndAStepNeedsNoSlopeLimit) {
  add_block({-9, -9, -1}, {9, 9, 0});
  add_block({1, -9, 0}, {9, 9, 0.25});
  const Slide found =
      go(Box{{0.5, 0.5, 0.5}}, {{0, 0, 0.5}}, {3, 1, 0}, {.up = {0, 0, 2}, .step_height = 0.3});
  EXPECT_TRUE(is_at(found, {3, 1, 0.75}));
  EXPECT_TRUE(found.on_ground && found.ground_body == 1);
}

}  // namespace
}  // namespace abut::test
