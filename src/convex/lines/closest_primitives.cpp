#include <algorithm>
#include <limits>
#include <span>
#include <utility>
#include <variant>

#include "abut/lines.hpp"
#include "convex/exact/approximate.hpp"
#include "convex/faces/projection.hpp"
#include "convex/lines/straight.hpp"
#include "math/bounds.hpp"
#include "predicate/orientation.hpp"
#include "runtime/strict_floats.hpp"
#include "shape/hull.hpp"

namespace abut {

using namespace detail;

namespace {

constexpr std::size_t stack_bytes = std::size_t{64} << 10;

using Points = std::span<const Vec3>;

// None for a line or ray.
Points corners_of(const Primitive& primitive) {
  return std::visit(
      [](const auto& kind) -> Points {
        if constexpr (requires { kind.points; }) return kind.points;
        if constexpr (requires { kind.x; }) return {&kind, 1};
        return {};
      },
      primitive);
}

// A point or segment is one degenerate face.
std::size_t face_count(Points simplex) { return simplex.size() == 4 ? 4 : 1; }

Triangle face_of(Points simplex, std::size_t face) {
  const auto at = [&](std::size_t i) { return simplex[(face + i) % simplex.size()]; };
  return {{at(0), at(1), at(2)}};
}

// A flat tetrahedron is covered by its faces.
bool encloses(Points simplex, const Vec3& point) {
  if (simplex.size() < 4) return false;
  for (std::size_t face = 0; face < 4; ++face) {
    const auto [a, b, c] = face_of(simplex, face).points;
    if (side(a, b, c, point) * side(a, b, c, simplex[(face + 3) % 4]) <= 0) return false;
  }
  return true;
}

ClosestPoints swapped(const ClosestPoints& found) {
  return {found.distance, found.point_b, found.point_a};
}

void keep_nearer(ClosestPoints& best, const ClosestPoints& other) {
  if (other.distance < best.distance) best = other;
}

ClosestPoints between_simplices(Points a, Points b) {
  if (encloses(b, a[0])) return {0, a[0], a[0]};
  if (encloses(a, b[0])) return {0, b[0], b[0]};
  ClosestPoints best = {.distance = infinity};
  for (std::size_t i = 0; i < face_count(a); ++i) {
    for (std::size_t j = 0; j < face_count(b) && best.distance > 0; ++j) {
      keep_nearer(best, closest_points(face_of(a, i), face_of(b, j)));
    }
  }
  return best;
}

// `gap` is the difference of the points, in a form that does not cancel.
void offer(ClosestPoints& best, const FractionVec& a, const FractionVec& b,
           const FractionVec& gap) {
  const bool meet = is_zero(gap.numerator);
  const double distance =
      meet ? 0 : std::max(safe_norm(approximate(gap)), std::numeric_limits<double>::denorm_min());
  if (distance >= best.distance) return;
  best.distance = distance;
  best.point_a = approximate(a);
  best.point_b = meet ? best.point_a : approximate(b);
}

void offer_foot(ClosestPoints& best, const RealVec& point, const Straight& straight,
                bool point_is_a) {
  const Real one = point.x.owner().number(1);
  const RealVec offset = point - straight.origin;
  const Fraction t = {dot(offset, straight.step), squared_norm(straight.step)};
  FractionVec foot = {straight.origin, one};
  FractionVec gap = {offset, one};
  if (sign(t.denominator) > 0 && straight.holds(t)) {
    foot = straight.at(t);
    gap = {reject(offset, straight.step), t.denominator};
  } else if (sign(t.numerator) > 0) {
    foot.numerator = straight.origin + straight.step;
    gap.numerator = offset - straight.step;
  }
  const FractionVec given = {point, one};
  offer(best, point_is_a ? given : foot, point_is_a ? foot : given, gap);
}

// The closest points are on the common normal, or else one is an end. Of two parallel lines, either
// origin will do.
void offer_straights(ClosestPoints& best, const Straight& a, const Straight& b) {
  const Reals::Scope scope(a.origin.x.owner());
  const RealVec normal = cross(a.step, b.step);
  if (!is_zero(normal)) {
    const RealVec offset = b.origin - a.origin;
    const Real area = squared_norm(normal);
    const Fraction s = {dot(cross(offset, b.step), normal), area};
    const Fraction t = {dot(cross(offset, a.step), normal), area};
    if (a.holds(s) && b.holds(t)) {
      offer(best, a.at(s), b.at(t), {dot(offset, normal) * normal, area});
      return;
    }
  }
  offer_foot(best, a.origin, b, true);
  offer_foot(best, b.origin, a, false);
  if (b.has_end) offer_foot(best, b.origin + b.step, a, false);
}

// Offers the point's foot on the triangle's plane, if that is in the triangle.
void offer_face(ClosestPoints& best, const RealVec& point, const Triangle& triangle) {
  Reals& reals = point.x.owner();
  const Reals::Scope scope(reals);
  const RealTriangle corners = exact_triangle(reals, triangle);
  const RealVec normal = normal_of(corners);
  const FractionVec given = {point, reals.number(1)};
  if (is_zero(normal) || !projects_into(given, corners)) return;
  const FractionVec drop = {dot(normal, corners[0] - point) * normal, squared_norm(normal)};
  offer(best, given, given + drop, drop);
}

std::optional<Vec3> piercing(const Straight& straight, const Triangle& triangle) {
  Reals& reals = straight.origin.x.owner();
  const Reals::Scope scope(reals);
  const RealTriangle corners = exact_triangle(reals, triangle);
  const RealVec normal = normal_of(corners);
  const Real slope = dot(normal, straight.step);
  const int heading = sign(slope);
  if (heading == 0) return std::nullopt;
  for (std::size_t i = 0; i < 3; ++i) {
    const RealVec moment = cross(corners[i] - straight.origin, corners[(i + 1) % 3] - corners[i]);
    if (sign(dot(moment, straight.step)) == -heading) return std::nullopt;
  }
  const Real height = dot(normal, corners[0] - straight.origin);
  const Fraction t = heading > 0 ? Fraction{height, slope} : Fraction{-height, -slope};
  return straight.holds(t) ? std::optional(approximate(straight.at(t))) : std::nullopt;
}

Straight straight_of(Reals& reals, const Primitive& primitive) {
  const auto* ray = std::get_if<Ray>(&primitive);
  return ray != nullptr ? Straight::of(reals, *ray)
                        : Straight::of(reals, std::get<Line>(primitive));
}

// `a` is a line or ray.
ClosestPoints from_straight(const Primitive& a, const Primitive& b) {
  StackReals<stack_bytes> numbers;
  const Straight straight = straight_of(numbers.reals, a);
  const Points simplex = corners_of(b);
  ClosestPoints best = {.distance = infinity};
  if (simplex.empty()) {
    offer_straights(best, straight, straight_of(numbers.reals, b));
    return best;
  }
  const auto* ray = std::get_if<Ray>(&a);
  if (ray != nullptr && encloses(simplex, ray->origin)) return {0, ray->origin, ray->origin};
  for (std::size_t face = 0; simplex.size() > 2 && face < face_count(simplex); ++face) {
    const Triangle triangle = face_of(simplex, face);
    if (ray != nullptr) offer_face(best, straight.origin, triangle);
    if (best.distance == 0) return best;
    if (const auto point = piercing(straight, triangle)) return {0, *point, *point};
  }
  if (simplex.size() == 1) offer_foot(best, exactly(numbers.reals, simplex[0]), straight, false);
  for (std::size_t i = 0; i < simplex.size(); ++i) {
    for (std::size_t j = 0; j < i && best.distance > 0; ++j) {
      offer_straights(best, straight,
                      Straight::of(numbers.reals, Segment{{simplex[j], simplex[i]}}));
    }
  }
  return best;
}

}  // namespace

ClosestPoints closest_points(const Primitive& a, const Primitive& b) {
  const StrictFloats strict;
  const Points corners_a = corners_of(a);
  const Points corners_b = corners_of(b);
  if (!corners_a.empty()) require_points(corners_a, "a");
  if (!corners_b.empty()) require_points(corners_b, "b");
  if (corners_a.empty()) return from_straight(a, b);
  return corners_b.empty() ? swapped(from_straight(b, a)) : between_simplices(corners_a, corners_b);
}

}  // namespace abut
