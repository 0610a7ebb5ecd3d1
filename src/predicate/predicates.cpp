#include "abut/predicates.hpp"

#include <initializer_list>

#include "math/checks.hpp"
#include "predicate/orientation.hpp"
#include "predicate/triangle_intersection.hpp"
#include "predicate/triangle_relation.hpp"
#include "runtime/strict_floats.hpp"

namespace abut {
namespace {

void require_finite_points(std::initializer_list<Vec3> points) {
  for (const Vec3& point : points) {
    for (const double value : {point.x, point.y, point.z}) {
      if (!std::isfinite(value)) detail::require_finite(value, "points");
    }
  }
}

void require_finite_points(const Triangle& a, const Triangle& b) {
  require_finite_points(
      {a.points[0], a.points[1], a.points[2], b.points[0], b.points[1], b.points[2]});
}

}  // namespace

int orient2d(const Vec2& a, const Vec2& b, const Vec2& c) {
  const detail::StrictFloats strict;
  require_finite_points({{a.x, b.x, c.x}, {a.y, b.y, c.y}});
  return detail::turn(a, b, c);
}

int orient3d(const Vec3& a, const Vec3& b, const Vec3& c, const Vec3& d) {
  const detail::StrictFloats strict;
  require_finite_points({a, b, c, d});
  return detail::side(a, b, c, d);
}

TriangleRelation classify(const Triangle& a, const Triangle& b) {
  const detail::StrictFloats strict;
  require_finite_points(a, b);
  return detail::relation_of(a, b);
}

std::vector<Vec3> intersection(const Triangle& a, const Triangle& b) {
  const detail::StrictFloats strict;
  require_finite_points(a, b);
  return detail::common_part(a, b);
}

}  // namespace abut
