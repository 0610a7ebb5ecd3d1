// What only one kind of number has, the ends of the ranges, and bad input.

#include <array>
#include <limits>

#include "slide/worked.hpp"
#include "support/meshes.hpp"

namespace abut::test {
namespace {

using namespace detail;

TEST(SlideInDoubles, HalfSpacesEllipsoidsAndCloudsServe) {
  const Shape egg = Ellipsoid{{0.3, 0.9, 0.4}};
  EXPECT_TRUE(is_at(slide(egg, {{0, 2, 0}}, {1, -3, 2}, HalfSpace{}), {1, 0.9, 2}));
  EXPECT_TRUE(
      is_at(slide(egg, {{0, 2, 0}}, {1, -3, 2}, box_mesh({-4, -1, -4}, {4, 0, 4})), {1, 0.9, 2}));
  const PointCloud posts({{1, 0, 0.8}, {1, 0, -0.8}, {9, 9, 9}}, 0.5);
  EXPECT_TRUE(is_at(slide(Sphere{0.5}, {}, {5, 0, 0}, posts, {{1, 0, 0}}), {1.4, 0, 0}));
}

TEST(SlideInDoubles, AnyScaleAndPlaceWillDo) {
  for (const double unit : {1e-150, 1e-9, 1e80}) {
    const Slide found = slide(Sphere{unit}, {unit * Vec3{0, 3, 0}}, unit * Vec3{2, -5, 0},
                              box_mesh(unit * Vec3{-9, -1, -9}, unit * Vec3{9, 0, 9}));
    EXPECT_TRUE(is_at(found, unit * Vec3{2, 1, 0}, 1e-7 * unit));
  }
  const Vec3 far = {6e6, 4e6, -5e6};
  const Pose above = {far + Vec3{0.5, 3, 0.5}};
  EXPECT_TRUE(is_at(slide(Sphere{1}, above, {0.25, -1e30, 0}, cube_mesh(), {far}),
                    far + Vec3{0.5, 2, 0.5}));
}

TEST(SlideInDoubles, ASceneLeavesOutTheMoverAndWhatIsExcludedWithIt) {
  const Shape ball = Sphere{0.5};
  Scene scene;
  const BodyId self = scene.add("self", ball);
  scene.exclude(self, scene.add("ghost", ball, {{2, 0, 0}}));
  const BodyId wall = scene.add("wall", ball, {{4, 0, 0}});
  const Slide found = slide(ball, {}, {9, 0, 0}, scene, self);
  EXPECT_TRUE(is_at(found, {3, 0, 0}));
  EXPECT_EQ(found.body, wall);

  const std::array moves = {Vec3{9, 0, 0}, Vec3{0, 9, 0}};
  EXPECT_EQ(slide_batch(ball, std::array{Pose{}}, moves, scene, std::array{self}),
            (std::vector{found, Slide{.position = moves[1]}}));
  scene.set_period({10, 0, 0});
  EXPECT_TRUE(is_at(slide(ball, {}, {-9, 0, 0}, scene, self), {-5, 0, 0}));
}

TEST(SlideInDoubles, BadInputIsRefusedByName) {
  const Shape ball = Sphere{1};
  const auto refused = [&](const Vec3& move, const SlideOptions& options) {
    return refused_field([&] { return slide(ball, {}, move, HalfSpace{}, {}, options); });
  };
  EXPECT_EQ(refused({std::numeric_limits<double>::quiet_NaN(), 0, 0}, {}), "move");
  EXPECT_EQ(refused({}, {.up = {}}), "up");
  EXPECT_EQ(refused({}, {.max_slope = 45}), "max_slope");
  EXPECT_EQ(refused({}, {.step_height = -1}), "step_height");
  EXPECT_EQ(refused_field([&] { return slide(HalfSpace{}, {}, {}, ball); }), "shape");
  EXPECT_EQ(refused_field([&] { return slide(ball, {}, {}, Scene{}, 0); }), "id");
  EXPECT_EQ(refused_field([&] {
              return slide_batch(ball, std::vector<Pose>(2), std::vector<Vec3>(3), ball);
            }),
            "moves");
}

constexpr std::int64_t one = Fixed64::one().raw;
constexpr std::int64_t most = Fixed64::max().raw;

fixed::Vec3 raws(std::int64_t x, std::int64_t y, std::int64_t z) { return {{x}, {y}, {z}}; }

TEST(SlideInQ32, TheAnswerIsTheSameAtTheEndsOfTheRange) {
  const fixed::Shape ball = fixed::Sphere{{one / 2}};
  const auto slid_from = [&](const fixed::Vec3& origin) {
    const fixed::Mesh ramp(
        {origin + raws(-9 * one, -3 * one, -9 * one), origin + raws(9 * one, 3 * one, 1),
         origin + raws(-9 * one, -3 * one, 9 * one)},
        {{0, 2, 1}});
    return fixed::slide(ball, {origin + raws(1, one, 3)}, raws(one + 1, -2 * one, 7), ramp)
               .position -
           origin;
  };
  const fixed::Vec3 near = slid_from({});
  EXPECT_GT(near.y.raw, 0);
  EXPECT_EQ(slid_from(raws(most - 10 * one, 10 * one - most, most - 9 * one)), near);
}

TEST(SlideInQ32, AMoveMayCrossTheRangeAndSaturatesAtItsEnd) {
  const fixed::Shape ball = fixed::Sphere{{one}};
  const fixed::Scene nothing;
  EXPECT_EQ(fixed::slide(ball, {raws(-most, most - 5, 3)}, raws(most - 1, 9, -most + 2), nothing)
                .position,
            raws(-1, most, 5 - most));

  const fixed::Shape wall = fixed::Box{raws(one, 99 * one, 99 * one)};
  const fixed::Slide far =
      fixed::slide(ball, {raws(-most, 0, 0)}, raws(most, 0, 0), wall, {raws(-9 * one, 0, 0)});
  EXPECT_TRUE(far.hit && !far.stuck);
  EXPECT_LE(far.position.x.raw, -11 * one);
  EXPECT_GT(far.position.x.raw, -11 * one - one / 8);

  // This ramp would turn the ball out of the range.
  const fixed::Pose tilted = {raws(0, most - 3 * one, 0), fixed::Quaternion{{5}, {}, {}, {-2}}};
  const fixed::Slide high =
      fixed::slide(ball, {raws(-9 * one, most - one, 0)}, raws(40 * one, 0, 0), wall, tilted);
  EXPECT_FALSE(high.stuck);
  EXPECT_EQ(fixed::contact(ball, {high.position}, wall, tilted).relation,
            fixed::Relation::separated);
  EXPECT_LT(high.position.x.raw, 2 * one);
}

TEST(SlideInQ32, ShapesOfAFewRawUnitsStayOutOfTheGround) {
  const fixed::Shape floor =
      fixed::Triangle{{raws(-900, 0, -900), raws(0, 7, 900), raws(900, 3, -900)}};
  for (std::int64_t radius = 0; radius < 20; ++radius) {
    const fixed::Shape ball = fixed::Sphere{{radius}};
    fixed::Pose pose = {raws(0, 40, 0)};
    for (int tick = 0; tick < 40; ++tick) {
      pose.position = fixed::slide(ball, pose, raws(3, -tick, 1), floor).position;
      ASSERT_GT(pose.position.y.raw, 4);
      ASSERT_NE(fixed::contact(ball, pose, floor, {}).relation, fixed::Relation::overlapping);
    }
  }
}

TEST(SlideInQ32, AFilterChoosesTheGround) {
  const fixed::Shape ball = fixed::Sphere{{one}};
  fixed::Scene scene;
  const fixed::BodyId self = scene.add(ball);
  scene.add(ball, {raws(3 * one, 0, 0)}, 1);
  const fixed::BodyId wall = scene.add(ball, {raws(6 * one, 0, 0)});
  const std::array filters = {fixed::Filter{1, self}, fixed::Filter{.skip = self}};
  const auto found = fixed::slide_batch(ball, std::array{fixed::Pose{}},
                                        std::array{raws(9 * one, 0, 0)}, scene, filters);
  EXPECT_EQ(found.at(0).body, wall);
  EXPECT_NEAR(found.at(0).position.x.to_double(), 4, 1e-7);
  EXPECT_NEAR(found.at(1).position.x.to_double(), 1, 1e-7);
}

}  // namespace
}  // namespace abut::test
