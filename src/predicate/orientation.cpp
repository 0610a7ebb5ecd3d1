#include "predicate/orientation.hpp"

#include <array>

#include "number/double_double.hpp"
#include "number/dyadic.hpp"

namespace abut::detail {
namespace {

/// The sign if double-doubles show it, else zero. Flat faces that were turned and rounded end here.
int side_in_double_doubles(const Vec3& a, const Vec3& b, const Vec3& c, const Vec3& d) {
  const auto from_a = [&](const Vec3& p) {
    return WideVec{exact_sum(p.x, -a.x), exact_sum(p.y, -a.y), exact_sum(p.z, -a.z)};
  };
  const double lengths = max_abs(b - a) + max_abs(c - a) + max_abs(d - a);
  if (!(lengths < 0x1p100)) return 0;
  const DoubleDouble volume = dot(cross(from_a(b), from_a(c)), from_a(d));
  // Each of the six terms passes through five operations, which lose less than 2^-102 each.
  const double error = 0x1p-95 * max_abs(b - a) * max_abs(c - a) * max_abs(d - a) + 0x1p-800;
  return (volume.high > error) - (volume.high < -error);
}

}  // namespace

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
  if (const int sign = side_in_double_doubles(a, b, c, d); sign != 0) return sign;
  const DyadicVec origin = exactly(a);
  return dot(cross(exactly(b) - origin, exactly(c) - origin), exactly(d) - origin).sign();
}

}  // namespace abut::detail
