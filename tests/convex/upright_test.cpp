#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <cstdint>
#include <cstdlib>

#include "abut/fixed_proximity.hpp"
#include "convex/exact/upright.hpp"
#include "convex/q32/contact.hpp"
#include "support/random.hpp"

namespace abut::fixed {
namespace {

using detail::FixedShapeData;

constexpr std::int64_t unit = Fixed64::one().raw;

struct UprightPair {
  Shape a;
  Pose pose_a;
  Shape b;
  Pose pose_b;

  [[nodiscard]] Proximity exactly() const {
    return detail::exact::proximity(FixedShapeData::of(a), pose_a, FixedShapeData::of(b), pose_b);
  }
  bool filter(Proximity& found) const {
    abut::Vec3 hint;
    return detail::floating::filter_proximity(FixedShapeData::of(a), pose_a, FixedShapeData::of(b),
                                              pose_b, {}, found, hint);
  }
};

/// Draws shapes that share an axis. On a lattice, sizes and places are a few steps, and so tie.
class UprightDrawer {
 public:
  UprightDrawer(std::uint64_t seed, std::int64_t step, bool is_lattice)
      : random_(seed), step_(step), is_lattice_(is_lattice) {}

  /// Adds triangles and hulls that are no prisms.
  bool has_slopes = false;

  UprightPair pair() {
    const Shape a = shape();
    UprightPair p = {a, {{place(), place(), place()}, yaw()}, chance(4) ? a : shape(), {{}, yaw()}};
    if (chance(3)) p.pose_a.position.y = {};
    if (chance(20)) p.pose_a.position = {{}, place(), {}};
    if (chance(4)) p.pose_b.rotation = p.pose_a.rotation;
    if (chance(8)) p.pose_a.rotation = product(p.pose_a.rotation, {0, 1, 0, 0});
    if (chance(4)) turn_world(p);
    return p;
  }

 private:
  bool chance(int in) { return random_.integer(1, in) == 1; }
  Fixed64 steps(int least, int most) {
    const std::int64_t rest = is_lattice_ ? 0 : static_cast<std::int64_t>(random_.bits() % step_);
    return {random_.integer(least, most) * step_ + rest};
  }
  Fixed64 size() { return steps(1, 4); }
  Fixed64 place() { return steps(-4, 3); }

  static Rotation product(const Rotation& outer, const std::array<std::int64_t, 4>& inner) {
    const auto [w, x, y, z] = outer.quaternion();
    const auto [a, b, c, d] = inner;
    return Quaternion{{w.raw * a - x.raw * b - y.raw * c - z.raw * d},
                      {w.raw * b + x.raw * a + y.raw * d - z.raw * c},
                      {w.raw * c - x.raw * d + y.raw * a + z.raw * b},
                      {w.raw * d + x.raw * c - y.raw * b + z.raw * a}};
  }

  /// Lays Y along another axis, or tilts both shapes alike.
  void turn_world(UprightPair& p) {
    const bool is_tilt = chance(3);
    const Rotation turn = Quaternion{{1}, {is_tilt ? 2 : 0}, {}, {chance(2) ? 1 : -1}};
    const Rotation world = chance(2) ? turn : product(turn, {1, 1, 0, 0});
    p.pose_a.position = world.rotate(p.pose_a.position);
    for (Pose* pose : {&p.pose_a, &p.pose_b}) {
      const auto [w, x, y, z] = pose->rotation.quaternion();
      pose->rotation = is_tilt ? world : product(world, {w.raw, x.raw, y.raw, z.raw});
    }
    if (is_tilt && !is_lattice_) p.pose_a.position.x += size();
  }

  Rotation yaw() {
    if (chance(is_lattice_ ? 5 : 2)) return Rotation::from_yaw({random_.integer(0, 1 << 30) * 25L});
    return Quaternion{{1}, {}, {random_.integer(-1, 1)}, {}};
  }

  Vec3 level_axis() {
    return {{random_.integer(-1, 0) * 2 + 1}, {}, {random_.integer(0, 2) / 2 * 3}};
  }

  Shape shape() {
    const Fixed64 r = size();
    const Fixed64 s = size();
    const Fixed64 t = size();
    const Vec3 axis = {{}, {chance(5) ? -3 : 1}, {}};
    switch (random_.integer(has_slopes ? -3 : 0, has_slopes ? 4 : 10)) {
      case 0:
        return Capsule{r, s + t, axis};
      case 1:
        return Cylinder{r, s, axis};
      case 2:
        return Cone{r, s + t, axis};
      case 8:
        return CircleSlab{r, s};
      case 4:
        return CapsuleSlab{r, s, t, level_axis()};
      case 5:
        return Prism{{{-r, {}}, {{}, -s}, {r, -s}, {r + t, {}}, {{}, t}}, size()};
      case 6:
        return Triangle{{{{-r, t, {}}, {{}, t, s}, {t, t, chance(2) ? -s : s + s + s}}}};
      case 7:
        return chance(2) ? Shape(Sphere{r}) : Shape(Capsule{r, s + t, level_axis()});
      case -1:  // A wall, whose third corner is over an end or the middle.
        return Triangle{{{{-r, place(), -s},
                          {r, -t, s},
                          chance(2) ? Vec3{r, t + t, s} : Vec3{{}, t + t + t, {}}}}};
      case -2:  // A ramp.
        return Triangle{{{{-r, t, -s}, {r, t, chance(2) ? -s : s}, {t, -t, s + s + s}}}};
      case -3:  // A wedge with a level ridge and a vertical edge.
        return Hull{{{-r, t, -s}, {r, t, {}}, {r, -t, {}}, {{}, -s - t, r + s}}};
      default:
        return Box{{r, s, t}};
    }
  }

  test::Random random_;
  std::int64_t step_;
  bool is_lattice_;
};

/// The share of pairs that are left to the exact stage. The others must have its answer.
double share_left(std::int64_t step, bool is_lattice, int count, bool has_slopes = false) {
  // Each repetition by --gtest_repeat with --gtest_shuffle draws other pairs.
  const int seed = GTEST_FLAG_GET(shuffle) * testing::UnitTest::GetInstance()->random_seed();
  UprightDrawer drawer(seed + step, step, is_lattice);
  drawer.has_slopes = has_slopes;
  int left = 0;
  for (int i = 0; i < count && !testing::Test::HasFailure(); ++i) {
    const UprightPair pair = drawer.pair();
    if (Proximity found; pair.filter(found)) {
      EXPECT_TRUE(found == pair.exactly()) << "step " << step << ", pair " << i;
    } else {
      ++left;
    }
  }
  return static_cast<double>(left) / count;
}

TEST(Upright, NearlyAllPairsGetTheExactAnswerWithoutTheExactStage) {
  EXPECT_LT(share_left(unit / 3, false, 2000), 0.02);
}

TEST(Upright, LargeShapesGetItFromDoubleDoubles) {
  EXPECT_LT(share_left(unit << 12, false, 1000), 0.03);
}

TEST(Upright, TiesAreSettledAsTheExactStageDoes) {
  for (const std::int64_t step : {unit / 4, unit / 5, std::int64_t{1}}) {
    EXPECT_LT(share_left(step, true, 1000), 0.1);
  }
}

TEST(Upright, WallsAndLevelEdgesOfOtherHullsGetItToo) {
  EXPECT_LT(share_left(unit / 3, false, 1500, true), 0.1);
  share_left(unit / 4, true, 1000, true);
}

// Each raw value is taken as a number of tenths, which few doubles hold exactly.
abut::Shape in_tenths(const Shape& shape) {
  const auto tenths = [](Fixed64 x) { return 0.1 * static_cast<double>(x.raw); };
  return abut::Shape(detail::in_doubles(shape.description(), tenths));
}

abut::Pose in_tenths(const Pose& pose) {
  const auto real = [](Fixed64 x) { return static_cast<double>(x.raw); };
  const auto [x, y, z] = pose.position;
  const Quaternion& q = pose.rotation.quaternion();
  return {{0.1 * real(x), 0.1 * real(y), 0.1 * real(z)},
          {real(q.w), real(q.x), real(q.y), real(q.z)}};
}

TEST(Upright, ShapesInDoublesGetTheSameBitsAsFromAllCandidates) {
  using namespace detail;
  const int seed = GTEST_FLAG_GET(shuffle) * testing::UnitTest::GetInstance()->random_seed();
  std::array drawers = {UprightDrawer(seed, 1, true), UprightDrawer(seed, 1000, false)};
  int solved = 0;
  for (int i = 0; i < 1500; ++i) {
    const UprightPair pair = drawers.at(i % 2).pair();
    const std::array shapes = {in_tenths(pair.a), in_tenths(pair.b)};
    const ShapeData& a = ShapeData::of(shapes[0]);
    const ShapeData& b = ShapeData::of(shapes[1]);
    const std::array poses = {in_tenths(pair.pose_a), in_tenths(pair.pose_b)};
    const auto found = exact::solve_upright(a, poses[0], b, poses[1]);
    if (!found) continue;
    ++solved;
    const exact::Answer slow = exact::solve_exhaustively(a, poses[0], b, poses[1]);
    ASSERT_TRUE(found->sign == slow.sign && found->distance == slow.distance &&
                found->normal == slow.normal && found->point_a == slow.point_a &&
                found->point_b == slow.point_b)
        << i;
    ASSERT_EQ(exact::compare_upright(a, poses[0], b, poses[1], 0), slow.sign) << i;
  }
  EXPECT_GT(solved, 1200);
}

TEST(FixedProximity, GivesTheGapOfShapesThatAreApart) {
  const Shape drum = Cylinder{{unit}, {2 * unit}};
  const Proximity found = proximity(drum, {{{5 * unit}, {6 * unit}, {}}}, drum, {});
  EXPECT_EQ(found.relation, Relation::separated);
  EXPECT_EQ(found.distance.raw, 5 * unit);
  EXPECT_EQ(found.normal, normalized({{3}, {4}, {}}));
  EXPECT_EQ(found.anchor_a.world_point(), (Vec3{{4 * unit}, {5 * unit}, {}}));
  EXPECT_EQ(found.anchor_b.world_point(), (Vec3{{unit}, {unit}, {}}));
}

TEST(FixedProximity, RoundsAHalfRawGapToEven) {
  const Shape floor = Box{{{9 * unit}, {unit}, {9 * unit}}};
  for (const auto& [lift, gap] : {std::pair{1, 0}, {2, 2}, {3, 2}, {4, 4}}) {
    const Proximity found = proximity(Cylinder{{unit}, {1}}, {{{}, {unit + lift}, {}}}, floor, {});
    EXPECT_EQ(found.relation, Relation::separated);
    EXPECT_EQ(found.distance.raw, gap);
  }
}

TEST(FixedProximity, ClampsAGapBeyondTheRange) {
  const auto gap = [](std::int64_t radius) {
    return proximity(Sphere{{radius}}, {{Fixed64::max(), {}, {}}}, Point{}, {{{-5}, {}, {}}});
  };
  EXPECT_EQ(gap(4).distance, Fixed64::max());
  EXPECT_TRUE(gap(4).distance_is_clamped);
  EXPECT_EQ(gap(5).distance, Fixed64::max());
  EXPECT_FALSE(gap(5).distance_is_clamped);
  EXPECT_EQ(gap(4).normal, (Vec3{{unit}, {}, {}}));
}

}  // namespace
}  // namespace abut::fixed
