#include <gtest/gtest.h>

#include <cmath>
#include <iostream>

#include "abut/closest_points.hpp"
#include "support/checks.hpp"
#include "support/random.hpp"
#include "support/rational.hpp"

namespace abut::test {
namespace {

using namespace detail;

double longest_edge(std::span<const Vec3> a, std::span<const Vec3> b) {
  double longest = 0;
  for (const auto& points : {a, b}) {
    for (std::size_t i = 0; i < points.size(); ++i)
      longest = std::max(longest, norm(points[i] - points[(i + 1) % points.size()]));
  }
  return longest;
}

// Checks the documented bound and both witnesses. Returns the error in units of εL, L being the
// longest edge.
double checked_error(const ClosestPoints& found, std::span<const Vec3> a, std::span<const Vec3> b) {
  const double length = longest_edge(a, b);
  const mpq_class square = exact_squared_distance(a, b);
  const double error = root_error(found.distance, square);
  EXPECT_LE(error,
            (std::nextafter(found.distance, INFINITY) - found.distance) / 2 + 0x1p-96 * length);
  EXPECT_EQ(found.distance == 0, square == 0);
  const double tolerance = 4 * epsilon * (length + max_abs(found.point_a) + max_abs(found.point_b));
  EXPECT_LE(distance_error(0, {&found.point_a, 1}, a), tolerance);
  EXPECT_LE(distance_error(0, {&found.point_b, 1}, b), tolerance);
  EXPECT_NEAR(norm(found.point_a - found.point_b), found.distance, tolerance);
  return error / (epsilon * length);
}

double power_of_ten(Random& random, double low, double high) {
  return std::pow(10, random.uniform(low, high));
}

TEST(ClosestPoints, WorkedCases) {
  const Triangle face = {{{{0, 0, 0}, {4, 0, 0}, {0, 4, 0}}}};
  EXPECT_EQ(closest_points(Vec3{1, 2, 0.1}, face), (ClosestPoints{0.1, {1, 2, 0.1}, {1, 2, 0}}));
  EXPECT_EQ(closest_points(Vec3{1, -3, 4}, face), (ClosestPoints{5, {1, -3, 4}, {1, 0, 0}}));
  EXPECT_EQ(closest_points(Vec3{7, -4, 0}, face), (ClosestPoints{5, {7, -4, 0}, {4, 0, 0}}));
  EXPECT_EQ(closest_points(Vec3{1, 1, 5e-324}, face).distance, 5e-324);
  const Segment post = {{{{1, 1, -1}, {1, 1, 3}}}};
  EXPECT_EQ(closest_points(post, face), (ClosestPoints{0, {1, 1, 0}, {1, 1, 0}}));
  EXPECT_EQ(closest_points(post, Segment{{{{-2, 3, 2}, {2, 3, 2}}}}),
            (ClosestPoints{2, {1, 1, 2}, {1, 3, 2}}));
  EXPECT_EQ(closest_points(Vec3{4, 5, 0}, post), (ClosestPoints{5, {4, 5, 0}, {1, 1, 0}}));
  EXPECT_EQ(refused_field([&] { return closest_points(Vec3{NAN, 0, 0}, face); }), "a");
}

TEST(ClosestPoints, NearlyParallelSegments) {
  Random random(1);
  double worst = 0;
  for (int i = 0; i < 4000 && !HasFailure(); ++i) {
    const Vec3 along = random.direction();
    const Vec3 tilted =
        along + power_of_ten(random, -15, 0) * normalized(cross(along, random.direction()));
    const Vec3 meeting = random.point(i % 2 == 0 ? 1 : 1e-3);
    const Vec3 beside = meeting + power_of_ten(random, -17, 0) * random.direction();
    const Segment a = {
        {meeting - random.uniform(0, 1) * along, meeting + random.uniform(0.5, 1) * along}};
    const Segment b = {
        {beside - random.uniform(-0.2, 1) * tilted, beside + random.uniform(-0.2, 1) * tilted}};
    worst = std::max(worst, checked_error(closest_points(a, b), a.points, b.points));
  }
  std::cout << "segment-segment: worst error " << worst << " εL\n";
  EXPECT_LE(worst, 0.62);
}

TEST(ClosestPoints, PointsNearNeedles) {
  Random random(2);
  double worst = 0;
  for (int i = 0; i < 4000 && !HasFailure(); ++i) {
    const Vec3 tip = random.point();
    const Vec3 along = random.direction();
    const Vec3 across = (i % 2 == 0 ? 1e-8 : power_of_ten(random, -17, 0)) *
                        normalized(cross(along, random.direction()));
    Triangle needle = {
        {tip, tip + along, tip + (i % 3 == 0 ? 1 : random.uniform(0, 1)) * along + across}};
    std::rotate(needle.points.begin(), needle.points.begin() + random.integer(0, 2),
                needle.points.end());
    const Vec3 point = tip + random.uniform(-0.2, 1.2) * along + random.uniform(-0.5, 1) * across +
                       power_of_ten(random, -17, 0) *
                           (i % 5 == 0 ? random.direction() : normalized(cross(along, across)));
    worst =
        std::max(worst, checked_error(closest_points(point, needle), {&point, 1}, needle.points));
  }
  std::cout << "point-triangle: worst error " << worst << " εL\n";
  EXPECT_LE(worst, 33);
}

Triangle mapped(const Triangle& t, const auto& map) {
  return {{map(t.points[0]), map(t.points[1]), map(t.points[2])}};
}

TEST(ClosestPoints, TrianglesInGeneralNearlyCoplanarAndOnALattice) {
  Random random(3);
  for (int i = 0; i < 1800 && !HasFailure(); ++i) {
    const Pose pose = i % 4 == 0 ? Pose{} : random.pose();
    const double height = power_of_ten(random, -17, 0);
    const auto corner = [&](const Vec3&) {
      const Vec3 p = random.point();
      if (i % 3 == 0) return pose.to_world({std::round(2 * p.x), std::round(p.y), std::round(p.z)});
      return pose.to_world({p.x, p.y, i % 3 == 1 ? p.z : height * p.z});
    };
    const Triangle a = mapped({}, corner);
    const Triangle b = mapped({}, corner);
    const ClosestPoints found = closest_points(a, b);
    checked_error(found, a.points, b.points);
    EXPECT_NEAR(closest_points(b, a).distance, found.distance, 0x1p-94) << i;

    const double scale = std::ldexp(1.0, random.integer(-800, 320));
    const auto scaled = [&](const Vec3& p) { return scale * p; };
    EXPECT_EQ(closest_points(mapped(a, scaled), mapped(b, scaled)).distance, scale * found.distance)
        << i;
  }
}

}  // namespace
}  // namespace abut::test
