#include <gtest/gtest.h>

#include <cfenv>
#include <cmath>
#include <numbers>
#include <vector>

#include "abut/pose.hpp"
#include "math/trigonometry.hpp"
#include "support/checks.hpp"
#include "support/random.hpp"

namespace abut::test {
namespace {

using namespace detail;

TEST(Pose, AQuaternionOfAnySizeTurnsExactly) {
  for (const double size : {1.0, 0.7071, 1e300, 5e-324}) {
    const Pose pose{.position = {10, 20, 30}, .rotation = {size, size, 0, 0}};
    EXPECT_EQ(pose.to_world({1, 2, 3}), (Vec3{11, 17, 32})) << size;
    EXPECT_EQ(pose.to_local({11, 17, 32}), (Vec3{1, 2, 3})) << size;
  }
}

TEST(Pose, AxisAndAngleAreRightHanded) {
  const Pose pose{.rotation = Rotation::from_axis_angle({5, 5, 5}, 2 * std::numbers::pi / 3)};
  EXPECT_LT(norm(pose.to_world({1, 0, 0}) - Vec3{0, 1, 0}), 1e-15);
}

TEST(Pose, AMatrixThatPermutesAxesIsKeptExactly) {
  for (const Matrix4& rows : {Matrix4{{{0, -1, 0, 1}, {1, 0, 0, 2}, {0, 0, 1, 3}, {0, 0, 0, 1}}},
                              Matrix4{{{0, 0, 1, 0}, {1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 0, 1}}},
                              Matrix4{{{-1, 0, 0, 0}, {0, 0, 1, 0}, {0, 1, 0, 0}, {0, 0, 0, 1}}}}) {
    EXPECT_EQ(Pose::from_matrix(rows).matrix(), rows);
  }
}

TEST(Pose, MatrixComposeAndInverseAgreeWithMovingAPoint) {
  Random random(1);
  for (int i = 0; i < 1000; ++i) {
    const Pose p = random.pose();
    const Pose q = random.pose();
    const Vec3 x = random.point();
    EXPECT_LT(norm(Pose::from_matrix(p.matrix()).to_world(x) - p.to_world(x)), 4e-15);
    EXPECT_LT(norm(compose(p, q).to_world(x) - p.to_world(q.to_world(x))), 4e-15);
    EXPECT_LT(norm(inverse(p).to_world(p.to_world(x)) - x), 4e-15);
  }
}

TEST(Pose, BadInputNamesItsField) {
  EXPECT_EQ(refused_field([] { return Position(0, NAN, 0); }), "position");
  EXPECT_EQ(refused_field([] { return Position(0, 0, -1e101); }), "position");
  EXPECT_EQ(refused_field([] { return Rotation(0, 0, 0, 0); }), "quaternion");
  EXPECT_EQ(refused_field([] { return Rotation(1, INFINITY, 0, 0); }), "quaternion");
  EXPECT_EQ(refused_field([] { return Rotation::from_axis_angle({}, 1); }), "axis");
  EXPECT_EQ(refused_field([] { return Rotation::from_axis_angle({1, 0, 0}, 1e10); }), "angle");
  EXPECT_EQ(refused_field([] { return Pose2({0, 0}, NAN); }), "angle");
  EXPECT_EQ(refused_field([] { return Pose2::from_direction({}, {}); }), "direction");
  for (const Matrix4& rows : {Matrix4{{{2, 0, 0, 0}, {0, 2, 0, 0}, {0, 0, 2, 0}, {0, 0, 0, 1}}},
                              Matrix4{{{-1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}},
                              Matrix4{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {1, 2, 3, 1}}}}) {
    EXPECT_EQ(refused_field([&] { return Pose::from_matrix(rows); }), "matrix");
  }
}

TEST(Pose, TheHostsRoundingModeChangesNothingAndIsKept) {
  const auto moved = [] {
    return Pose{{0.1, 0.2, 0.3}, Rotation::from_axis_angle({1, 2, 3}, 0.7)}.to_world({1, 2, 3});
  };
  const Vec3 nearest = moved();
  std::fesetround(FE_UPWARD);
  const Vec3 upward = moved();
  const int mode = std::fegetround();
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(upward, nearest);
  EXPECT_EQ(mode, FE_UPWARD);
}

TEST(Pose, RowsGiveThePosesThatTheirPartsGive) {
  Random random(3);
  std::vector<PoseRow> rows = {{{-0.0, 1, 2}, {5e-324, 5e-324, 0, 0}}, {{}, {1e300, 0, -1e300, 0}}};
  for (int i = 0; i < 99; ++i) rows.push_back({random.point(9), random.rotation().quaternion()});
  rows[70].quaternion = {1e308, 1e308, 1e308, 0};
  std::vector<Pose> poses(rows.size());
  make_poses(rows, poses);
  for (std::size_t i = 0; i < rows.size(); ++i)
    EXPECT_EQ(poses[i], (Pose{rows[i].position, rows[i].quaternion})) << i;
  EXPECT_FALSE(std::signbit(poses[0].position.vec().x));

  for (const PoseRow& bad : {PoseRow{{}, {0, 0, 0, 0}}, PoseRow{{0, std::nan(""), 0}, {}}}) {
    rows[5] = bad;
    EXPECT_THROW(make_poses(rows, poses), InvalidInput);
  }
}

TEST(Pose2, TurnsAnticlockwiseThenMoves) {
  EXPECT_EQ(Pose2::from_direction({10, 20}, {0, 3}).to_world({1, 2}), (Vec2{8, 21}));
  EXPECT_NEAR(Pose2({0, 0}, std::numbers::pi / 6).to_world({2, 0}).y, 1, 1e-15);
}

TEST(SineCosine, AgreesWithExtendedPrecisionUpToTheLargestAngle) {
  Random random(2);
  for (const double reach : {1e-9, 1.0, 10.0, 1e4, max_angle}) {
    for (int i = 0; i < 4000; ++i) {
      const double angle = random.uniform(-reach, reach);
      const auto [sine, cosine] = sine_cosine(angle);
      ASSERT_LE(std::abs(sine - sinl(angle)), epsilon) << angle;
      ASSERT_LE(std::abs(cosine - cosl(angle)), epsilon) << angle;
    }
  }
}

}  // namespace
}  // namespace abut::test
