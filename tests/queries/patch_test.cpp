#include <gtest/gtest.h>

#include <tuple>
#include <vector>

#include "abut/flat_patch.hpp"
#include "convex/random_pairs.hpp"
#include "fixed/exact_fixed.hpp"
#include "support/allocations.hpp"
#include "support/checks.hpp"
#include "support/small_stack.hpp"

namespace abut {
namespace {

using namespace detail;
using test::number;
using test::vec;

// Unit squares in y = 0 from -reach to reach, each cut in two, in mixed winding.
template <class Keep>
std::vector<Triangle> tiles(int reach, const Keep& keep) {
  std::vector<Triangle> triangles;
  for (int i = -reach; i < reach; ++i) {
    for (int j = -reach; j < reach; ++j) {
      const auto at = [&](double x, double z) { return Vec3{i + x, 0, j + z}; };
      if (!keep(i, j)) continue;
      triangles.push_back({{at(0, 0), at(1, 0), at(1, 1)}});
      triangles.push_back({{at(0, 0), at(0, 1), at(1, 1)}});
    }
  }
  return triangles;
}

std::vector<Triangle> floor_with_hole() {
  return tiles(4, [](int i, int j) { return i != 0 || j != 0; });
}

fixed::FlatPatch in_fixed(const std::vector<Triangle>& triangles) {
  std::vector<fixed::Triangle> list;
  list.reserve(triangles.size());
  for (const auto& [p] : triangles) list.push_back({{vec(p[0]), vec(p[1]), vec(p[2])}});
  return fixed::FlatPatch(list);
}

fixed::Pose in_fixed(const Pose& pose) {
  const auto [w, x, y, z] = pose.rotation.quaternion();
  return {vec(pose.position.vec()), fixed::Quaternion{number(w), number(x), number(y), number(z)}};
}

const Rotation tip_down = {0, 1, 0, 0};

TEST(FlatPatch, AConeMeetsNoInnerEdge) {
  const FlatPatch floor(floor_with_hole());
  const Shape cone = Cone{0.125, 2};
  const Pose pose = {{-2, 0.5, -2}, tip_down};
  const PatchContact found = patch_contact(cone, pose, floor, {}).value_or(PatchContact{});
  EXPECT_TRUE(found.is_face_exit);
  EXPECT_EQ(found.distance, -0.5);
  EXPECT_EQ(found.normal, (Vec3{0, 1, 0}));
  EXPECT_EQ(found.point_b, (Vec3{-2, 0, -2}));
  // Alone, a triangle there would push it sideways.
  EXPECT_GT(proximity(cone, pose, floor_with_hole()[found.triangle], {}).distance, -0.1);
}

TEST(FlatPatch, AHoleIsNotFilled) {
  const fixed::FlatPatch floor = in_fixed(floor_with_hole());
  const fixed::Shape cone = fixed::Cone{number(0.125), number(2)};
  const auto at = [&](Fixed64 x) {
    return patch_contact(cone, {{x, number(0.5), number(0.5)}, fixed::Quaternion{{}, {1}}}, floor,
                         {});
  };
  EXPECT_FALSE(at(number(0.5)));
  // The hole is exactly one depth away, and then one raw unit nearer.
  EXPECT_TRUE(at(number(-0.5)).value_or(fixed::PatchContact{}).is_face_exit);
  const auto near_hole = at(number(-0.5) + Fixed64{1}).value_or(fixed::PatchContact{});
  EXPECT_FALSE(near_hole.is_face_exit);
  EXPECT_EQ(near_hole.contact.relation, fixed::Relation::overlapping);
}

TEST(FlatPatch, EqualExitsGoUpWithTheBaseAsWitness) {
  const auto found = patch_contact(fixed::Cone{number(1), number(2)}, {vec(-2, 0, -2)},
                                   in_fixed(floor_with_hole()), {})
                         .value_or(fixed::PatchContact{});
  EXPECT_EQ(found.contact.normal, vec(0, 1, 0));
  EXPECT_EQ(found.contact.anchor_a.terms[0], vec(0, -1, 0));
}

TEST(FlatPatch, AFaceExitIsTheContactWithTheWholePolygon) {
  const FlatPatch floor(tiles(2, [](int, int) { return true; }));
  const Shape whole = Box{{2, 0, 2}};
  test::Random random(1);
  int certified = 0;
  for (int trial = 0; trial < 600; ++trial) {
    const auto pair = test::random_pair(random, static_cast<test::Style>(trial % 3));
    const Pose pose_b = {{}, pair.pose_b.rotation};
    const Pose pose_a = {
        pose_b.to_world({random.uniform(-2.5, 2.5), random.uniform(-1, 1), random.uniform(-2, 2)}),
        pair.pose_a.rotation};
    const auto found = patch_contact(pair.a, pose_a, floor, pose_b);
    const Proximity expected = proximity(pair.a, pose_a, whole, pose_b);
    ASSERT_EQ(found.has_value(), expected.relation != Relation::separated);
    if (!found) continue;
    EXPECT_GE(found->distance, expected.distance - 1e-11);
    if (!found->is_face_exit) continue;
    ++certified;
    EXPECT_NEAR(found->distance, expected.distance, 1e-11);
    EXPECT_LT(norm(found->point_a - found->point_b - found->distance * found->normal), 1e-11);
    EXPECT_TRUE(closer_than(Point{}, {found->point_a}, pair.a, pose_a, 1e-11));
  }
  EXPECT_GT(certified, 100);
}

TEST(FlatPatch, AFixedFaceExitHasTheBitsOfTheWholePolygonsContact) {
  const fixed::FlatPatch floor = in_fixed(tiles(2, [](int, int) { return true; }));
  const fixed::Shape whole = fixed::Box{vec(2, 0, 2)};
  test::Random random(2);
  int certified = 0;
  for (int trial = 0; trial < 300; ++trial) {
    const fixed::Shape cone = fixed::Cone{number(random.uniform(0.1, 1)),
                                          number(random.uniform(1, 3)), vec(random.direction())};
    const fixed::Pose pose_a = in_fixed(random.pose(1.5));
    const fixed::Pose pose_b = in_fixed(random.pose(0.1));
    std::optional<fixed::PatchContact> found;
    EXPECT_EQ(test::allocations_in([&] { found = patch_contact(cone, pose_a, floor, pose_b); }), 0);
    const fixed::Contact expected = contact(cone, pose_a, whole, pose_b);
    ASSERT_EQ(found.has_value(), expected.in_contact());
    if (!found || !found->is_face_exit) continue;
    ++certified;
    EXPECT_EQ(found->contact, expected);
  }
  EXPECT_GT(certified, 50);
}

TEST(FlatPatch, WithoutACertificateItIsTheFirstOfTheDeepestTriangles) {
  const std::vector<Triangle> triangles = floor_with_hole();
  const fixed::FlatPatch floor = in_fixed(triangles);
  for (const double radius : {0.6, 1.5}) {
    for (const double sunk : {0.0, 0.125, 0.375}) {
      const fixed::Shape cone = fixed::Cone{number(radius), number(1)};
      const fixed::Pose pose = {vec(0.5, 0.5 - sunk, 0.5)};
      fixed::PatchContact expected;
      for (std::size_t i = 0; i < triangles.size(); ++i) {
        const auto& p = triangles[i].points;
        const fixed::Contact one =
            contact(cone, pose, fixed::Triangle{{vec(p[0]), vec(p[1]), vec(p[2])}}, {});
        if (std::tuple(one.relation, one.depth) >
            std::tuple(expected.contact.relation, expected.contact.depth)) {
          expected = {false, i, one};
        }
      }
      EXPECT_EQ(patch_contact(cone, pose, floor, {}).value_or(fixed::PatchContact{}), expected);
    }
  }
}

TEST(FlatPatch, ATieInAFrameOf64BitsNeedsNoHeapAndLittleStack) {
  std::vector<Triangle> triangles = floor_with_hole();
  for (Triangle& triangle : triangles) {
    for (Vec3& corner : triangle.points) corner = corner + Vec3{0.5, -0.5, -0.5};
  }
  const fixed::FlatPatch floor = in_fixed(triangles);
  test::Random random(4);
  const auto part = [&] { return Fixed64{static_cast<std::int64_t>(random.bits())}; };
  for (int trial = 0; trial < 5; ++trial) {
    const fixed::Pose frame = {{part(), part(), part()},
                               fixed::Quaternion{part(), part(), part(), part()}};
    // The first cone's apex is exactly one depth from the hole, and the second leans toward it.
    for (const double lean : {0.0, 0.1}) {
      const fixed::Shape cone = fixed::Cone{number(0.125), number(2), vec(lean, -1, 0)};
      std::optional<fixed::PatchContact> found;
      test::on_small_stack([&] {
        EXPECT_EQ(test::allocations_in([&] { found = patch_contact(cone, frame, floor, frame); }),
                  0);
      });
      EXPECT_EQ(found ? found->is_face_exit : lean != 0, lean == 0);
    }
  }
}

TEST(FlatPatch, NoShorterMoveClearsACertifiedContactNearHoles) {
  test::Random random(3);
  const auto triangles = tiles(3, [&](int, int) { return random.integer(0, 5) != 0; });
  const FlatPatch floor(triangles);
  const Shape cone = Cone{0.1, 2};
  int certified = 0;
  for (int trial = 0; trial < 300; ++trial) {
    const Pose pose = {{random.uniform(-3, 3), random.uniform(-1, 1), random.uniform(-3, 3)},
                       random.rotation()};
    const auto found = patch_contact(cone, pose, floor, {});
    for (int move = 0; found && found->is_face_exit && move < 10; ++move, ++certified) {
      const Pose moved = {pose.position.vec() + 0.999 * found->distance * random.direction(),
                          pose.rotation};
      EXPECT_TRUE(std::ranges::any_of(
          triangles, [&](const Triangle& t) { return intersects(cone, moved, t, {}); }));
    }
  }
  EXPECT_GT(certified, 200);
}

TEST(FlatPatch, RefusesTrianglesThatAreNotOnePlane) {
  std::vector<Triangle> triangles = floor_with_hole();
  triangles[5].points[1].y = 5e-324;
  EXPECT_EQ(test::refused_field([&] { return FlatPatch(triangles); }), "triangles[5]");
  EXPECT_EQ(test::refused_field([] { return FlatPatch(std::vector<Triangle>(2)); }), "triangles");
  EXPECT_EQ(test::refused_field([] { return FlatPatch(std::vector<Triangle>{}); }), "triangles");
}

}  // namespace
}  // namespace abut
