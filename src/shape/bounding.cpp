#include "abut/bounding.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "math/bounds.hpp"
#include "runtime/strict_floats.hpp"
#include "shape/hull.hpp"
#include "shape/shape_data.hpp"

namespace abut {

using namespace detail;

namespace {

constexpr double least = std::numeric_limits<double>::denorm_min();

double sum_rounded_up(double a, double b) {
  const double sum = a + b;
  return sum - a < b || sum - b < a ? std::nextafter(sum, infinity) : sum;
}

bool is_along_an_axis(const Vec3& a) { return (a.x == 0) + (a.y == 0) + (a.z == 0) >= 2; }

// Then its matrix only permutes and negates, and is exact.
bool keeps_the_axes(const Rotation& rotation) {
  const auto [w, x, y, z] = rotation.quaternion();
  const double largest = std::max(std::abs(w), max_abs(Vec3{x, y, z}));
  int used = 0;
  for (const double part : {w, x, y, z}) {
    if (part != 0 && std::abs(part) != largest) return false;
    used += static_cast<int>(part != 0);
  }
  return used != 3;
}

// Whether `reach_along` is free of rounding in the directions of the shape's own axes.
bool is_square_to_the_axes(const Anatomy& shape) {
  return is_along_an_axis(shape.axis) && shape.length / 2 * 2 == shape.length;
}

double reach_along(const Core& core, const Vec3& n) {
  if (core.has_discs()) {
    const Round& round = core.round;
    const double up = round.half_height * dot(n, round.axis);
    const double out = round.radius * norm(cross(round.axis, n));
    if (round.has_apex) return std::max(up, out - up);
    return sum_rounded_up(std::abs(up) + round.half_length * std::abs(dot(n, round.along)), out);
  }
  return sum_rounded_up(core_height(core, n), core.ball);
}

}  // namespace

Bounds bounds(const Shape& shape, const Pose& pose) {
  const StrictFloats strict;
  const ShapeData& data = ShapeData::of(shape);
  const Core& core = data.prepared.core();
  const bool is_exact = keeps_the_axes(pose.rotation) && is_square_to_the_axes(data.anatomy);
  const double margin = is_exact ? 0 : 24 * epsilon * core.reach + 8 * least;
  const auto top = [&](double sign, int axis) {
    const Vec3 n = sign * pose.rotation.matrix()[axis];
    const double base = sign * coordinate(pose.position.vec(), axis);
    if (!core.is_half_space()) return sum_rounded_up(base, reach_along(core, n) + margin);
    return is_exact && n == core.round.axis ? base : infinity;
  };
  return {without_negative_zero({-top(-1, 0), -top(-1, 1), -top(-1, 2)}),
          without_negative_zero({top(1, 0), top(1, 1), top(1, 2)})};
}

Bounds bounds(std::span<const Vec3> points) {
  const StrictFloats strict;
  require_points(points, "points");
  Bounds box = empty_bounds;
  for (const Vec3& point : points) box = merged(box, without_negative_zero(point));
  return box;
}

}  // namespace abut
