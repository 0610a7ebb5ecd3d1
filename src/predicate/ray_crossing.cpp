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

}  // namespace

RayCrossing cross_along_x(const Vec3& origin, const Triangle& triangle) {
  if (contains(bounds_of(triangle), {origin, origin}) &&
      meet(Segment{{origin, origin}}, triangle)) {
    return RayCrossing::starts_on;
  }
  const auto& [a, b, c] = triangle.points;
  const int facing = nudged_turn(a, b, origin);
  const bool crosses = facing != 0 && nudged_turn(b, c, origin) == facing &&
                       nudged_turn(c, a, origin) == facing && side(a, b, c, origin) == -facing;
  return crosses ? RayCrossing::crosses : RayCrossing::misses;
}

}  // namespace abut::detail
