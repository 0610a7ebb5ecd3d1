#include "predicate/ray_crossing.hpp"

#include "math/bounds.hpp"
#include "predicate/orientation.hpp"
#include "predicate/triangle_relation.hpp"

namespace abut::detail {
namespace {

// The turn to the point moved by (0, ε, ε²). Zero only for an edge that is seen end on.
int nudged_turn(const Vec3& from, const Vec3& to, const Vec3& point) {
  if (const int sign = turn_about(0, from, to, point)) return sign;
  if (from.z != to.z) return from.z > to.z ? 1 : -1;
  if (from.y != to.y) return to.y > from.y ? 1 : -1;
  return 0;
}

// The way that the triangle turns, if `turn_to(from, to)` puts a point inside it, and otherwise 0.
template <class Turn>
int facing_around(const Triangle& triangle, const Turn& turn_to) {
  const auto& [a, b, c] = triangle.points;
  const int facing = turn_to(a, b);
  return facing != 0 && turn_to(b, c) == facing && turn_to(c, a) == facing ? facing : 0;
}

// The sign of an affine function at the point.
template <class Sign>
int sign_at(const FacePoint& point, const Sign& sign_of) {
  for (const Vec3& term : point.points) {
    if (const int sign = sign_of(term)) return sign;
  }
  return 0;
}

}  // namespace

std::optional<int> winding_along_x(const Vec3& origin, const Triangle& triangle) {
  if (contains(bounds_of(triangle), {origin, origin}) && meet(Segment{{origin, origin}}, triangle))
    return std::nullopt;
  const int facing = facing_around(
      triangle, [&](const Vec3& from, const Vec3& to) { return nudged_turn(from, to, origin); });
  const auto& [a, b, c] = triangle.points;
  return facing != 0 && side(a, b, c, origin) == -facing ? facing : 0;
}

WindingSteps winding_beside(const FacePoint& point, const Triangle& triangle) {
  const int facing = facing_around(triangle, [&](const Vec3& from, const Vec3& to) {
    return sign_at(point, [&](const Vec3& term) { return turn_about(point.axis, from, to, term); });
  });
  if (facing == 0) return {};
  const OrientedPlane plane(triangle.points[0], triangle.points[1], triangle.points[2]);
  const int height = facing * sign_at(point, [&](const Vec3& term) { return plane.side(term); });
  return {height < 0 ? facing : 0, height <= 0 ? facing : 0};
}

}  // namespace abut::detail
