#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "abut/fixed_manifold.hpp"
#include "fixed/exact_fixed.hpp"
#include "support/allocations.hpp"
#include "support/checks.hpp"
#include "support/small_stack.hpp"

namespace abut::fixed {
namespace {

using test::exact;
using test::number;
using test::RationalVec;
using test::vec;

void expect_on_box(const Manifold& found, const std::vector<Vec3>& expected) {
  std::vector<Vec3> points;
  for (const AnchorPair& pair : found) points.push_back(pair.b.terms[0]);
  EXPECT_TRUE(std::ranges::is_permutation(points, expected)) << testing::PrintToString(points);
}

TEST(FixedManifold, IsTheExtremesOfDiscAndRectangle) {
  const Shape deck = Box{vec(4, 1, 10)};
  const auto standing = [&](double radius, double x, double z) {
    return manifold(Cylinder{number(radius), number(2)}, {vec(x, 1.75, z)}, deck, {});
  };
  expect_on_box(standing(1, 1, 2), {vec(0, 1, 2), vec(2, 1, 2), vec(1, 1, 1), vec(1, 1, 3)});
  expect_on_box(standing(20, 0, 0),
                {vec(4, 1, 10), vec(-4, 1, 10), vec(4, 1, -10), vec(-4, 1, -10)});
  expect_on_box(standing(5, 7, 0), {vec(4, 1, 4), vec(4, 1, -4), vec(2, 1, 0)});
  for (const AnchorPair& pair : standing(5, 7, 0))
    EXPECT_EQ(pair.b.offset_from(pair.a), vec(0, 0.25, 0));
}

TEST(FixedManifold, HasNoPointsForOtherFeatures) {
  const Shape cube = Box{vec(1, 1, 1)};
  const Shape drum = Cylinder{number(1), number(2)};
  for (const Manifold& found :
       {manifold(drum, {vec(1.9, 0, 0)}, cube, {}), manifold(cube, {vec(0, 1.9, 0)}, cube, {}),
        manifold(drum, {vec(0, 1.9, 0), Quaternion{Fixed64::max(), {1}}}, cube, {}),
        manifold(Cylinder{{}, number(2)}, {vec(0, 1.9, 0)}, cube, {})}) {
    EXPECT_EQ(found.primary.relation, Relation::overlapping);
    EXPECT_EQ(found.count, 0);
  }
  EXPECT_EQ(manifold(drum, {vec(0, 3, 0)}, cube, {}).count, 0);
}

TEST(FixedManifold, AnOddHeightPutsTheCapAtHalfARawUnit) {
  const Manifold found =
      manifold(Box{{{10}, {10}, {10}}}, {}, Cylinder{{2}, {7}}, {{{}, {12}, {}}});
  EXPECT_EQ(found.primary.depth.raw, 2);
  ASSERT_EQ(found.count, 4);
  for (const AnchorPair& pair : found) EXPECT_EQ(pair.b.terms[0].y.raw, -4);
}

TEST(FixedManifold, PointsAreMatchedAndOnBothFacesInAnyFrame) {
  test::Random random(1);
  int points = 0;
  for (int trial = 0; trial < 300; ++trial) {
    const double size = trial % 3 == 0 ? 5e8 : 1;
    const auto part = [&] { return random.integer(-300, 300) * 2LL + 1; };
    const std::int64_t w = part(), x = part(), y = part(), z = part(), c = part(), s = part();
    const Pose box_pose = {vec(random.point()), Quaternion{{w}, {x}, {y}, {z}}};
    // The same turn after a yaw, so that the axes stay exactly parallel.
    const Quaternion yawed = {{w * c - y * s}, {x * c - z * s}, {y * c + w * s}, {z * c + x * s}};
    const Vec3 local = vec(size * random.uniform(-1.5, 1.5), size * (trial % 2 == 0 ? 1.99 : -1.99),
                           size * random.uniform(-1.5, 1.5));
    const Pose drum_pose = {box_pose.position + box_pose.rotation.rotate(local), yawed};
    const Fixed64 radius = number(size * random.uniform(0.8, 1.6));
    const Shape box = Box{vec(size, size, size)};
    const Shape drum = CircleSlab{radius, number(size)};
    Manifold found;
    test::on_small_stack([&] {
      EXPECT_EQ(test::allocations_in([&] { found = manifold(box, box_pose, drum, drum_pose); }), 0);
    });
    const RationalVec exit = test::turned(box_pose.rotation, {0, exact(found.primary.depth), 0});
    for (const auto& [a, b] : found) {
      ++points;
      EXPECT_EQ(abs(a.terms[0].y), number(size));
      EXPECT_EQ(b.terms[0].y, -a.terms[0].y);
      EXPECT_LE(std::max(abs(a.terms[0].x), abs(a.terms[0].z)), number(size));
      EXPECT_LE(length({b.terms[0].x, {}, b.terms[0].z}), radius + Fixed64{1});
      const RationalVec error = exact(a) - exact(b) - exit * (trial % 2 == 0 ? 1 : -1);
      EXPECT_LT(test::root(error.dot(error)), exact(Fixed64{2}));
    }
  }
  EXPECT_GT(points, 900);
}

TEST(SupportContact, ProjectsTheChosenPointOfACone) {
  const Shape cone = Cone{number(1), number(2)};
  const Triangle floor = {{vec(-4, 0, -4), vec(4, 0, -4), vec(0, 0, 4)}};
  const Pose sunk = {vec(0, 0.75, 0)};
  const Contact rim = support_contact(cone, sunk, vec(3, -9, 0), floor, {}).value_or(Contact{});
  EXPECT_EQ(rim, (Contact{Relation::overlapping,
                          number(0.25),
                          false,
                          vec(0, 1, 0),
                          {sunk, {vec(1, -1, 0)}},
                          {{}, {vec(1, 0, 0)}}}));
  const Contact apex = support_contact(cone, sunk, vec(0, 1, 0), floor, {}).value_or(Contact{});
  EXPECT_EQ(apex.depth, number(1.75));
  EXPECT_EQ(apex.normal, vec(0, -1, 0));

  // The shapes overlap, but this point of the rim is beside the triangle.
  const Pose aside = {vec(1.5, 0.75, 0)};
  EXPECT_TRUE(contact(cone, aside, floor, {}).in_contact());
  EXPECT_FALSE(support_contact(cone, aside, vec(3, -9, 0), floor, {}));
  EXPECT_FALSE(support_contact(cone, {{{}, number(1) + Fixed64{1}}}, vec(0, -1, 0), floor, {}));
  EXPECT_FALSE(support_contact(cone, sunk, vec(0, -1, 0), Triangle{}, {}));
  EXPECT_EQ(test::refused_field([&] { return support_contact(cone, {}, {}, floor, {}); }),
            "direction");
}

}  // namespace
}  // namespace abut::fixed
