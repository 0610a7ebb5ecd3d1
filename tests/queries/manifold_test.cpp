#include "abut/manifold.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "abut/gradient.hpp"
#include "abut/tessellate.hpp"
#include "convex/random_pairs.hpp"
#include "math/trigonometry.hpp"
#include "math/vec.hpp"
#include "support/allocations.hpp"
#include "support/checks.hpp"

namespace abut {
namespace {

using namespace detail;

const Rotation on_its_side = {1, 0, 0, 1};

Manifold contacts(const Shape& a, const Pose& pose_a, const Shape& b, const Pose& pose_b = {},
                  double margin = 0) {
  return manifold(a, pose_a, b, pose_b, proximity(a, pose_a, b, pose_b), margin);
}

void expect_points(const Manifold& found, const std::vector<Vec3>& on_b) {
  ASSERT_EQ(found.count, on_b.size());
  for (const Vec3& expected : on_b) {
    const auto is_there = [&](const ContactPoint& p) { return norm(p.point_b - expected) < 1e-9; };
    EXPECT_TRUE(std::ranges::any_of(found, is_there)) << expected;
  }
}

double area(const Manifold& found) {
  double twice = 0;
  for (std::size_t i = 0; i < found.count; ++i) {
    twice += dot(cross(found.points[i].point_b, found.points[(i + 1) % found.count].point_b),
                 found.normal);
  }
  return twice / 2;
}

TEST(Manifold, FaceOnFaceIsTheCornersOfTheOverlap) {
  const Shape cube = Box{{1, 1, 1}};
  expect_points(contacts(cube, {{0, 2, 0}}, cube),
                {{-1, 1, -1}, {-1, 1, 1}, {1, 1, -1}, {1, 1, 1}});
  const Manifold shifted = contacts(cube, {{1.5, 1.875, 1}}, cube);
  expect_points(shifted, {{0.5, 1, 0}, {1, 1, 0}, {1, 1, 1}, {0.5, 1, 1}});
  for (const ContactPoint& point : shifted) EXPECT_EQ(point.distance, -0.125);
  expect_points(contacts(cube, {{0, 3, 0}}, HalfSpace{}),
                {{-1, 0, -1}, {-1, 0, 1}, {1, 0, -1}, {1, 0, 1}});
}

TEST(Manifold, CapOnFaceSpansTheDisc) {
  const Shape deck = Box{{4, 1, 4}};
  for (const Shape& shape :
       std::initializer_list<Shape>{Cylinder{1, 2}, Cone{1, 2}, CircleSlab{1, 1}}) {
    EXPECT_NEAR(area(contacts(shape, {{1, 1.9, 0}}, deck)), 2, 1e-9);
  }
  // Where the cap overhangs, two points are where its rim crosses the edge.
  const Manifold overhang = contacts(Cylinder{5, 2}, {{7, 2, 0}}, Box{{4, 1, 10}});
  EXPECT_EQ(overhang.count, 4);
  EXPECT_GE(area(overhang), 8);
  // The largest quadrilateral in this lens has an area of 0.001.
  EXPECT_GT(area(contacts(Cylinder{1, 2}, {{1.99, 2, 0}}, Cylinder{1, 2})), 0.0007);
  EXPECT_GE(area(contacts(CapsuleSlab{1, 4, 1}, {{0, 2, 0}}, deck)), 6 - 1e-9);
}

TEST(Manifold, SideOnFaceIsTheEndsOfALine) {
  const Shape deck = Box{{4, 1, 4}};
  expect_points(contacts(Cylinder{1, 2}, {{0, 2, 0}, on_its_side}, deck), {{-1, 1, 0}, {1, 1, 0}});
  expect_points(contacts(Capsule{1, 2}, {{3.5, 1.9, 0}, on_its_side}, deck),
                {{2.5, 1, 0}, {4, 1, 0}});
  expect_points(contacts(Capsule{1, 4}, {{2, 1, 0}}, Cylinder{1, 4}), {{1, -1, 0}, {1, 2, 0}});
  expect_points(contacts(Cone{3, 4}, {}, HalfSpace{{-4, -3, 0}}, {{0, 2, 0}}),
                {{0, 2, 0}, {3, -2, 0}});
  EXPECT_NEAR(area(contacts(CapsuleSlab{1, 4, 1}, {{0, 2, 0}, {1, 1, 0, 0}}, deck)), 8, 1e-9);
}

TEST(Manifold, APointContactIsTheWitnessesAlone) {
  EXPECT_EQ(contacts(Sphere{1}, {{0, 1.5, 0}}, Box{{1, 1, 1}}).count, 1);
  expect_points(contacts(Capsule{1, 4}, {{0, 0, 2}, on_its_side}, Capsule{1, 4}), {{0, 0, 1}});
  EXPECT_EQ(contacts(HalfSpace{}, {}, HalfSpace{}).count, 1);
}

TEST(Manifold, TheMarginAdmitsTheRaisedCornersOfATiltedBox) {
  const Shape cube = Box{{1, 1, 1}};
  const Pose tilted = {{0, 1.005, 0}, Rotation::from_axis_angle({0, 0, 1}, 0.01)};
  EXPECT_EQ(contacts(cube, tilted, HalfSpace{}).count, 2);
  EXPECT_EQ(contacts(cube, tilted, HalfSpace{}, {}, 0.02).count, 4);
  EXPECT_EQ(test::refused_field([&] { return contacts(cube, tilted, cube, {}, -1); }), "margin");
}

TEST(Manifold, IsTheSameAtAnyScale) {
  for (const double size : {0x1p-1000, 0x1p-200, 0x1p300}) {
    const Shape cube = Box{{size, size, size}};
    Manifold found = contacts(cube, {size * Vec3{1.5, 1.875, 1}}, cube);
    for (ContactPoint& point : found.points) point.point_b = point.point_b / size;
    expect_points(found, {{0.5, 1, 0}, {1, 1, 0}, {1, 1, 1}, {0.5, 1, 1}});
  }
}

TEST(Manifold, StaysOnASliverFace) {
  const Shape sliver = Triangle{{{{-1, 0, 0}, {1, 0, 0}, {0, 0, 1e-15}}}};
  expect_points(contacts(Box{{4, 1, 4}}, {{0, 1, 0}}, sliver), {{-1, 0, 0}, {1, 0, 0}});
  expect_points(contacts(Capsule{1, 8}, {{0, 1, 0}, on_its_side}, sliver), {{-1, 0, 0}, {1, 0, 0}});
}

TEST(Manifold, SpansAFaceOfManySides) {
  Prism drum = {.half_thickness = 1};
  for (int i = 0; i < 500; ++i) {
    const auto [sine, cosine] = sine_cosine(i * 0.01256);
    drum.footprint.push_back({cosine, sine});
  }
  EXPECT_GT(area(contacts(drum, {{0, 2, 0}}, Box{{4, 1, 4}})), 1.95);
}

// The hull of the shape's corners, turned and then rounded to `Number`.
template <class Number>
Shape turned_hull(const Shape& shape, const Pose& turn) {
  const Mesh mesh = tessellate(shape);
  Hull hull;
  for (const Vec3& corner : mesh.vertices()) {
    const auto [x, y, z] = turn.to_world(corner);
    hull.points.push_back({static_cast<Number>(x), static_cast<Number>(y), static_cast<Number>(z)});
  }
  return hull;
}

TEST(Manifold, SpansASideThatRoundingHasBrokenIntoFaces) {
  test::Random random(3);
  const Shape cube = Box{{1, 1, 1}};
  for (int trial = 0; trial < 40; ++trial) {
    const Pose turn = {{}, random.rotation()};
    const Pose back = inverse(turn);
    const Shape block = turned_hull<double>(cube, turn);
    expect_points(contacts(block, {{0.5, 1.875, 0.25}, back.rotation}, block, back),
                  {{-0.5, 1, -0.75}, {1, 1, -0.75}, {1, 1, 1}, {-0.5, 1, 1}});
    expect_points(contacts(Box{{0.125, 1, 0.125}}, {{0.75, 1.875, 0}}, block, back),
                  {{0.625, 1, -0.125}, {0.875, 1, -0.125}, {0.875, 1, 0.125}, {0.625, 1, 0.125}});
    const Shape drum = turned_hull<float>(Cylinder{1, 2}, turn);
    EXPECT_GT(area(contacts(drum, {{0, 1, 0}, back.rotation}, HalfSpace{}, {}, 1e-6)), 1.9);
  }
}

TEST(Manifold, EveryPointIsMatchedAndOnBothShapes) {
  test::Random random(1);
  std::array<int, 5> counts{};
  for (int trial = 0; trial < 3000; ++trial) {
    auto pair = test::random_pair(random, static_cast<test::Style>(trial % 3));
    if (trial % 2 == 0) test::slide(pair.query(), random.uniform(-0.01, 0.01), pair);
    SCOPED_TRACE(pair.json());
    const Proximity primary = pair.query();
    Manifold found;
    const auto spread = [&] {
      found = manifold(pair.a, pair.pose_a, pair.b, pair.pose_b, primary, 0.02);
    };
    EXPECT_EQ(test::allocations_in(spread), 0);
    ++counts.at(found.count);
    EXPECT_NEAR(found.points[0].distance, primary.distance, 1e-9);
    EXPECT_GE(area(found), -1e-12);
    for (const ContactPoint& point : found) {
      EXPECT_LT(norm(point.point_a - point.point_b - point.distance * found.normal), 1e-8);
      EXPECT_LE(point.distance, std::max(primary.distance, 0.0) + 0.02 + 1e-9);
      EXPECT_TRUE(closer_than(Point{}, {point.point_a}, pair.a, pair.pose_a, 1e-8));
      EXPECT_TRUE(closer_than(Point{}, {point.point_b}, pair.b, pair.pose_b, 1e-8));
    }
  }
  EXPECT_EQ(counts[0], 0);
  EXPECT_GT(std::min({counts[2], counts[3], counts[4]}), 20);
}

TEST(Gradient, MatchesCentralDifferences) {
  test::Random random(2);
  constexpr double step = 1e-6;
  for (int trial = 0; trial < 300; ++trial) {
    const auto pair = test::random_pair(random, test::Style::generic);
    const Pose pose_a = random.pose(1.5);
    const Pose pose_b = random.pose(1.5);
    const std::array<Vec3, 4> rates = {random.point(), random.point(), random.point(),
                                       random.point()};
    const auto distance_at = [&](double t) {
      const auto moved = [&](const Pose& pose, const Vec3& velocity, const Vec3& spin) {
        const Pose turn = {{}, Rotation::from_axis_angle(spin, t * norm(spin))};
        return Pose{pose.position.vec() + t * velocity, compose(turn, pose).rotation};
      };
      return proximity(pair.a, moved(pose_a, rates[0], rates[1]), pair.b,
                       moved(pose_b, rates[2], rates[3]))
          .distance;
    };
    const auto [a, b] =
        distance_gradient(pose_a, pose_b, proximity(pair.a, pose_a, pair.b, pose_b));
    EXPECT_NEAR(dot(a.linear, rates[0]) + dot(a.angular, rates[1]) + dot(b.linear, rates[2]) +
                    dot(b.angular, rates[3]),
                (distance_at(step) - distance_at(-step)) / (2 * step), 1e-5);
  }
}

TEST(Manifold, TwoManySidedFacesMeetInTheirLens) {
  Hull cone = {{{0, 0, 1}}};
  for (int i = 0; i < 1000; ++i) {
    const double angle = std::numbers::pi * i / 500;
    cone.points.push_back({std::cos(angle), std::sin(angle), 0});
  }
  const Shape shape = cone;
  const Pose pose = {{1, 0, 0.001}, {0, 1, 0, 0}};
  const Manifold found = manifold(shape, {}, shape, pose, proximity(shape, {}, shape, pose));
  ASSERT_EQ(found.count, 4);
  for (const ContactPoint& contact : found) {
    const auto [x, y, z] = contact.point_a;
    EXPECT_NEAR(std::max(std::hypot(x, y), std::hypot(x - 1, y)), 1, 1e-5);
  }
}

}  // namespace
}  // namespace abut
