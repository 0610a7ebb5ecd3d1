#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "abut/abut.hpp"
#include "support/meshes.hpp"
#include "support/random.hpp"

namespace abut::test {
namespace {

/// The batch holds `single` of each item, and not always the same.
template <class Answers, class Item, class Single>
void expect_singles(const Answers& batch, const std::vector<Item>& items, const Single& single) {
  ASSERT_EQ(batch.size(), items.size());
  for (std::size_t i = 0; i < items.size(); ++i) EXPECT_TRUE(batch[i] == single(items[i])) << i;
  EXPECT_LT(std::count(batch.begin(), batch.end(), batch[0]), std::ssize(batch));
}

template <class Make>
auto drawn(const Make& make) {
  Random random(1);
  std::vector<decltype(make(random))> items;
  while (items.size() < 60) items.push_back(make(random));
  return items;
}

const std::vector<Pose> poses = drawn([](Random& random) { return random.pose(2); });
const std::vector<Pose> still = {{.position = {0, 0.25, 0}}};
const Shape box = Box{.half_extents = {1, 0.5, 0.25}};
const Shape drum = Cylinder{.radius = 0.5, .height = 2};

TEST(Batches, OfShapes) {
  expect_singles(manifold_batch(box, poses, drum, still, 0.1), poses, [](const Pose& at) {
    return manifold(box, at, drum, still[0], proximity(box, at, drum, still[0]), 0.1);
  });
  const std::vector<Triangle> floor = {{{Vec3{-3, 0, -3}, {3, 0, -3}, {0, 0, 4}}}};
  const FlatPatch patch(floor);
  expect_singles(patch_contact_batch(box, poses, patch, still), poses,
                 [&](const Pose& at) { return patch_contact(box, at, patch, still[0]); });
  const GjkOptions few = {.max_iterations = 3};
  expect_singles(gjk_distance_batch(box, still, drum, poses, few), poses,
                 [&](const Pose& at) { return gjk_distance(box, still[0], drum, at, few); });
  expect_singles(gjk_signed_distance_batch(box, still, drum, poses), poses,
                 [](const Pose& at) { return gjk_signed_distance(box, still[0], drum, at); });
  EXPECT_THROW(static_cast<void>(manifold_batch(box, poses, box, std::span(poses).first(2))),
               InvalidInput);
}

TEST(Batches, OfLines) {
  const auto check = [](const auto& lines) {
    expect_singles(crossing_batch(lines, drum, still[0]), lines,
                   [](const auto& line) { return crossing(line, drum, still[0]); });
  };
  check(drawn([](Random& random) { return Line{random.point(), random.direction()}; }));
  check(drawn([](Random& random) { return Ray{random.point(), random.direction()}; }));
  check(drawn([](Random& random) { return Segment{{random.point(), random.point()}}; }));
}

TEST(Batches, OfBodies) {
  const Body a(cube_mesh());
  const Body b(drum);
  expect_singles(only_grazes_batch(a, poses, b, still, 0.3), poses,
                 [&](const Pose& at) { return only_grazes(a, at, b, still[0], 0.3); });
  const auto moves = drawn([](Random& random) { return Motion{random.pose(5), random.pose()}; });
  const SweepOptions coarse = {.tolerance = 0.01};
  expect_singles(first_contact_batch(a, moves, b, std::vector<Motion>(1), coarse), moves,
                 [&](const Motion& move) { return first_contact(a, move, b, {}, coarse); });
}

TEST(Batches, OfCurves) {
  const Curve a({Loop{{{0, 0}, {1, 0}, {0, 1}}}});
  const Curve b({Loop{{{0, 0}, {2, 1}}, false}});
  const auto at = drawn([](Random& random) {
    return Pose2({random.uniform(-2, 2), random.uniform(-2, 2)}, random.uniform(0, 6));
  });
  const std::vector<Pose2> rest(1);
  expect_singles(distance_batch(a, at, b, rest), at,
                 [&](const Pose2& p) { return distance(a, p, b, {}); });
  expect_singles(distance_below_batch(a, at, b, rest, 0.5), at,
                 [&](const Pose2& p) { return distance_below(a, p, b, {}, 0.5); });
  expect_singles(closer_than_batch(a, at, b, rest, 0.5), at,
                 [&](const Pose2& p) { return closer_than(a, p, b, {}, 0.5); });
  expect_singles(intersects_batch(a, at, b, rest), at,
                 [&](const Pose2& p) { return intersects(a, p, b, {}); });
}

TEST(Batches, InFixedPoint) {
  const auto point = [](double x, double y, double z) {
    return fixed::Vec3{Fixed64::from_double(x), Fixed64::from_double(y), Fixed64::from_double(z)};
  };
  const fixed::Shape a = fixed::Box{point(1, 0.5, 0.25)};
  const fixed::Shape b = fixed::Sphere{Fixed64::from_double(1)};
  const std::vector<fixed::Triangle> floor = {
      {{point(-3, 0, -3), point(3, 0, -3), point(0, 0, 4)}}};
  const fixed::FlatPatch patch(floor);
  const auto at = drawn([&](Random& random) {
    const Vec3 p = random.point();
    return fixed::Pose{point(p.x, p.y, p.z)};
  });
  const std::vector<fixed::Pose> rest(1);
  const fixed::Vec3 down = point(0, -1, 0);
  expect_singles(contact_batch(a, at, b, rest), at,
                 [&](const fixed::Pose& p) { return contact(a, p, b, {}); });
  expect_singles(manifold_batch(a, at, b, rest), at,
                 [&](const fixed::Pose& p) { return manifold(a, p, b, {}); });
  expect_singles(patch_contact_batch(a, at, patch, rest), at,
                 [&](const fixed::Pose& p) { return patch_contact(a, p, patch, {}); });
  expect_singles(support_contact_batch(b, at, down, floor[0], rest), at,
                 [&](const fixed::Pose& p) { return support_contact(b, p, down, floor[0], {}); });
}

}  // namespace
}  // namespace abut::test
