#include "predicate/orientation.hpp"

#include "predicate/dyadic_vec.hpp"

namespace abut::detail {

// Both begin with the zeros that real parts are full of: shared vertices, and faces square to an
// axis.

int exact_turn(const Vec2& a, const Vec2& b, const Vec2& c) {
  if (((a.x == b.x || a.y == c.y) && (a.y == b.y || a.x == c.x)) || b == c) return 0;
  const Dyadic x(a.x);
  const Dyadic y(a.y);
  return ((Dyadic(b.x) - x) * (Dyadic(c.y) - y) - (Dyadic(b.y) - y) * (Dyadic(c.x) - x)).sign();
}

int exact_side(const Vec3& a, const Vec3& b, const Vec3& c, const Vec3& d) {
  for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
    if (a.*axis == b.*axis && a.*axis == c.*axis && a.*axis == d.*axis) return 0;
  }
  if (a == b || a == c || a == d || b == c || b == d || c == d) return 0;
  const DyadicVec origin = exactly(a);
  return dot(cross(exactly(b) - origin, exactly(c) - origin), exactly(d) - origin).sign();
}

}  // namespace abut::detail
