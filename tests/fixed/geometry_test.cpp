#include <gtest/gtest.h>

#include <cmath>

#include "abut/fixed_shape.hpp"
#include "fixed/exact_fixed.hpp"
#include "shape/fixed_shape_data.hpp"
#include "support/allocations.hpp"
#include "support/checks.hpp"

namespace abut::fixed {
namespace {

using test::any_raw;
using test::exact;
using test::nearest;
using test::RationalVec;
using test::vec;

Vec3 any_vec(test::Random& random) { return {any_raw(random), any_raw(random), any_raw(random)}; }

Rotation any_rotation(test::Random& random) {
  const auto [x, y, z] = any_vec(random);
  return Quaternion{{any_raw(random).raw | 1}, x, y, z};
}

std::optional<Vec3> if_it_fits(const RationalVec& a) {
  for (const mpq_class& part : {a.x, a.y, a.z}) {
    if (!test::nearest_raw(part).fits_slong_p()) return std::nullopt;
  }
  return nearest(a);
}

TEST(FixedVec, EachResultIsRoundedOnce) {
  test::Random random(1);
  for (int trial = 0; trial < 3000; ++trial) {
    const Vec3 a = any_vec(random);
    const Vec3 b = any_vec(random);
    const Rotation rotation = any_rotation(random);
    const mpq_class size = test::root(exact(a).dot(exact(a)));
    ASSERT_EQ(dot(a, b), nearest(exact(a).dot(exact(b))));
    ASSERT_EQ(cross(a, b), nearest(exact(a).cross(exact(b))));
    ASSERT_EQ(length(a), nearest(size));
    ASSERT_EQ(normalized(a), size == 0 ? a : nearest(exact(a) * (1 / size)));
    ASSERT_EQ(rotation.rotate(a), nearest(test::turned(rotation, exact(a))));
  }
}

TEST(FixedRotation, AQuarterYawTakesXToZExactly) {
  const Rotation quarter = Rotation::from_yaw(Fixed64::pi() / Fixed64::from_integer(2));
  EXPECT_EQ(quarter.rotate(vec(1e9, 0, 0)), vec(0, 0, 1e9));
  EXPECT_EQ(inverse(quarter).rotate(vec(0, 0, 1e9)), vec(1e9, 0, 0));
  EXPECT_EQ(compose(quarter, quarter), Rotation::from_yaw(Fixed64::pi()));
  const Rotation about_x = Quaternion{{1}, {1}};
  EXPECT_EQ(compose(quarter, about_x).rotate(vec(0, 1, 0)), vec(-1, 0, 0));
  EXPECT_EQ(Rotation::from_yaw({}), Rotation{});
  EXPECT_EQ(test::refused_field([] { return Rotation(Quaternion{.w = {}}); }), "quaternion");
}

TEST(FixedRotation, YawMatchesThePlatformsSineOverTheWholeRange) {
  test::Random random(2);
  for (int trial = 0; trial < 3000; ++trial) {
    const Fixed64 angle = Fixed64::from_double(any_raw(random).to_double() * 0.999);
    const Quaternion q = Rotation::from_yaw(angle).quaternion();
    ASSERT_NEAR(q.w.to_double(), std::cos(angle.to_double() / 2), 0.501 * 0x1p-32);
    ASSERT_NEAR(q.y.to_double(), -std::sin(angle.to_double() / 2), 0.501 * 0x1p-32);
  }
}

TEST(Anchor, OperationsMatchRationalsOrSayThatTheyDoNotFit) {
  test::Random random(3);
  int fitting = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    const auto any_anchor = [&] {
      return Anchor{{any_vec(random), any_rotation(random)}, {any_vec(random), any_vec(random)}};
    };
    const Anchor a = any_anchor();
    const Anchor b = any_anchor();
    const Vec3 way = any_vec(random);
    const RationalVec offset = exact(a) - exact(b);
    ASSERT_EQ(a.world_point(), if_it_fits(exact(a)));
    ASSERT_EQ(a.offset_from(b), if_it_fits(offset));
    ASSERT_EQ(a.in_frame(b.frame),
              if_it_fits(test::turned(b.frame.rotation, exact(a) - exact(b.frame.position), -1)));
    const auto along = if_it_fits({offset.dot(exact(way)), 0, 0});
    ASSERT_EQ(a.offset_along(b, way), along ? std::optional(along->x) : std::nullopt);
    ASSERT_EQ(test::allocations_in([&] { return a.offset_along(b, way); }), 0);
    fitting += static_cast<int>(a.offset_from(b).has_value());
  }
  EXPECT_GT(fitting, 200);
}

TEST(Anchor, OffsetsSurviveWhereTheWorldPointDoesNot) {
  const Pose edge = {{Fixed64::max()}};
  const Anchor far = {edge, {vec(5, 0, 0)}};
  EXPECT_EQ(far.world_point(), std::nullopt);
  EXPECT_EQ(far.offset_from({edge, {vec(2, 1, 0)}}), vec(3, -1, 0));
}

TEST(FixedShape, HullsSeeEveryRawUnit) {
  // Doubles are 1024 raw units apart here.
  constexpr std::int64_t far = std::int64_t{1} << 62;
  Hull cube;
  for (int i = 0; i < 27; ++i)
    cube.points.push_back({{far + i % 3}, {far + i / 3 % 3}, {far + i / 9}});
  const Shape shape = cube;
  const auto& hull = detail::FixedShapeData::of(shape).polytope;
  EXPECT_EQ(hull.source, (std::vector<detail::Index>{0, 2, 6, 8, 18, 20, 24, 26}));
  EXPECT_EQ(hull.normals.at(0), (abut::Vec3{0, -1, 0}));

  const auto outline = [&](std::int64_t dent) {
    const Prism prism = {{{{-far}, {far}}, {{0}, {far - dent}}, {{far}, {far}}, {}}, {1}};
    return test::refused_field([&] { return Shape(prism); });
  };
  EXPECT_EQ(outline(0), "accepted");
  EXPECT_EQ(outline(1), "footprint");
  EXPECT_EQ(test::refused_field([] { return Shape(Cone{{1}, {-1}}); }), "height");
}

}  // namespace
}  // namespace abut::fixed
