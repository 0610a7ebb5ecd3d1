#include <gtest/gtest.h>

#include <cmath>
#include <cstdlib>

#include "convex/fixed_pairs.hpp"
#include "convex/q32/contact.hpp"
#include "convex/random_pairs.hpp"

namespace abut::test {
namespace {

using namespace detail;

struct FixedPair {
  FixedPair(const PosedPair& pair, double factor)
      : a(to_fixed(pair.a, factor)),
        pose_a(to_fixed(pair.pose_a, factor)),
        b(to_fixed(pair.b, factor)),
        pose_b(to_fixed(pair.pose_b, factor)) {}

  bool filter(fixed::Proximity& contact) const {
    Vec3 hint;
    return floating::filter_proximity(FixedShapeData::of(a), pose_a, FixedShapeData::of(b), pose_b,
                                      {}, contact, hint);
  }

  [[nodiscard]] fixed::Proximity exactly() const {
    return exact::proximity(FixedShapeData::of(a), pose_a, FixedShapeData::of(b), pose_b);
  }

  fixed::Shape a;
  fixed::Pose pose_a;
  fixed::Shape b;
  fixed::Pose pose_b;
};

/// How many of the pairs the filter leaves to the exact stage.
int compare_with_exact_stage(Style style, double factor, int count, std::uint64_t seed) {
  Random random(seed);
  int unsure = 0;
  for (int i = 0; i < count; ++i) {
    PosedPair pair = random_pair(random, style);
    const Proximity found = pair.query();
    const double side = i % 3 == 0 ? 1 : -1;
    if (found.distance > 0)
      slide(found, std::ldexp(side, -random.integer(2, side > 0 ? 12 : 20)), pair);
    const FixedPair rounded(pair, factor);
    fixed::Proximity contact;
    if (rounded.filter(contact)) {
      EXPECT_TRUE(contact == rounded.exactly()) << factor << " times " << pair.json();
    } else {
      ++unsure;
    }
  }
  return unsure;
}

/// Each repetition by --gtest_repeat with --gtest_shuffle draws other pairs.
std::uint64_t seed(int stream) {
  return 16 * GTEST_FLAG_GET(shuffle) * testing::UnitTest::GetInstance()->random_seed() + stream;
}

TEST(FixedFilter, AnswersNearlyAllGenericPairsAsTheExactStageDoes) {
  EXPECT_LT(compare_with_exact_stage(Style::generic, 1, 1500, seed(1)), 30);
}

TEST(FixedFilter, RoundsLargeShapesByItsSecondTier) {
  EXPECT_LT(compare_with_exact_stage(Style::generic, 0x1p14, 700, seed(2)), 20);
}

TEST(FixedFilter, IsRightOrUnsureOnTiesAndDegenerateShapes) {
  compare_with_exact_stage(Style::aligned, 1, 1000, seed(3));
  compare_with_exact_stage(Style::aligned, 0x1p-29, 500, seed(4));
  compare_with_exact_stage(Style::aligned, 0x1p14, 500, seed(5));
  compare_with_exact_stage(Style::degenerate, 0x1p4, 700, seed(6));
}

TEST(FixedFilter, LeavesTwoEqualExitsToTheExactStage) {
  const FixedPair pair({Point{}, {{0.5, 0.5, 0.125}, {}}, Box{{1, 1, 1}}, {}}, 1);
  fixed::Proximity contact;
  EXPECT_FALSE(pair.filter(contact));
}

TEST(FixedFilter, RoundsAnOddHeightsCapToEven) {
  const Shape drum = Cylinder{.radius = 1, .height = 1 + 0x3p-32};
  const FixedPair pair({Sphere{0.5}, {{1.1, 0.8, 0.3}, {}}, drum, {}}, 1);
  fixed::Proximity contact;
  ASSERT_TRUE(pair.filter(contact));
  EXPECT_EQ(contact.anchor_b.terms[0].y.raw, (std::int64_t{1} << 31) + 2);
}

}  // namespace
}  // namespace abut::test
