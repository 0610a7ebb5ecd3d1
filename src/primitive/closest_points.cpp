#include "abut/closest_points.hpp"

#include "math/checks.hpp"
#include "primitive/simplex_distance.hpp"
#include "runtime/strict_floats.hpp"

namespace abut {
namespace {

template <std::size_t N, std::size_t M>
ClosestPoints checked_closest(const detail::Corners<N>& a, const detail::Corners<M>& b) {
  const detail::StrictFloats strict;
  for (const Vec3& point : a) detail::require_coordinate(point, "a");
  for (const Vec3& point : b) detail::require_coordinate(point, "b");
  return detail::closest(a, b);
}

}  // namespace

ClosestPoints closest_points(const Vec3& a, const Segment& b) {
  return checked_closest(std::array{a}, b.points);
}
ClosestPoints closest_points(const Vec3& a, const Triangle& b) {
  return checked_closest(std::array{a}, b.points);
}
ClosestPoints closest_points(const Segment& a, const Segment& b) {
  return checked_closest(a.points, b.points);
}
ClosestPoints closest_points(const Segment& a, const Triangle& b) {
  return checked_closest(a.points, b.points);
}
ClosestPoints closest_points(const Triangle& a, const Triangle& b) {
  return checked_closest(a.points, b.points);
}

}  // namespace abut
