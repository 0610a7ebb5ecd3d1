// One triangle is clipped, in exact rationals, by half-spaces whose intersection is the other.

#include "predicate/triangle_intersection.hpp"

#include <algorithm>
#include <utility>

#include "math/bounds.hpp"
#include "number/dyadic.hpp"
#include "predicate/orientation.hpp"
#include "predicate/rational_point.hpp"

namespace abut::detail {
namespace {

// A convex polygon, or the ends of a segment, or a point: no corner comes twice.
using Outline = std::vector<RationalPoint>;

bool comes_before(const RationalPoint& a, const RationalPoint& b) {
  for (int axis = 0; axis < 3; ++axis) {
    if (const int sign = (a.scaled[axis] * b.weight - b.scaled[axis] * a.weight).sign()) {
      return sign < 0;
    }
  }
  return false;
}

bool has_area(const Triangle& t) { return !collinear(t.points[0], t.points[1], t.points[2]); }

Outline corners_of(const Triangle& triangle) {
  Outline corners;
  for (const Vec3& point : triangle.points) corners.emplace_back(point);
  if (has_area(triangle)) return corners;
  const auto [first, last] = std::minmax_element(corners.begin(), corners.end(), comes_before);
  return comes_before(*first, *last) ? Outline{*first, *last} : Outline{*first};
}

// Keeps the part with normal · (x - origin) >= 0.
void clip(Outline& corners, const DyadicVec& normal, const DyadicVec& origin) {
  const Dyadic level = dot(normal, origin);
  std::vector<Dyadic> heights;
  for (const RationalPoint& corner : corners)
    heights.push_back(dot(normal, corner.scaled) - level * corner.weight);

  Outline kept;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    if (heights[i].sign() >= 0) kept.push_back(corners[i]);
    const std::size_t next = (i + 1) % corners.size();
    const bool is_way_back = corners.size() == 2 && i == 1;
    if (is_way_back || heights[i].sign() * heights[next].sign() >= 0) continue;
    kept.push_back(zero_between(corners[i], heights[i], corners[next], heights[next]));
  }
  corners = std::move(kept);
}

void clip_to_plane(Outline& corners, const DyadicVec& normal, const DyadicVec& origin) {
  clip(corners, normal, origin);
  clip(corners, -normal, origin);
}

void clip_to_triangle(Outline& corners, const Outline& triangle) {
  const auto along = [&](std::size_t i) {
    return triangle[(i + 1) % 3].scaled - triangle[i].scaled;
  };
  const DyadicVec normal = cross(along(0), along(1));
  clip_to_plane(corners, normal, triangle[0].scaled);
  for (std::size_t i = 0; i < 3; ++i) clip(corners, cross(normal, along(i)), triangle[i].scaled);
}

// A segment, or a point, is the part of its line within its box.
void clip_to_segment(Outline& corners, const Outline& ends, const Bounds& box) {
  const DyadicVec along = ends.back().scaled - ends.front().scaled;
  for (const Vec3& axis : {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}}) {
    clip_to_plane(corners, cross(along, exactly(axis)), ends.front().scaled);
    clip(corners, exactly(axis), exactly(box.min));
    clip(corners, exactly(-axis), exactly(box.max));
  }
}

}  // namespace

std::vector<Vec3> common_part(const Triangle& a, const Triangle& b) {
  Outline corners = corners_of(a);
  const Outline window = corners_of(b);
  if (window.size() == 3) {
    clip_to_triangle(corners, window);
  } else {
    clip_to_segment(corners, window, bounds_of(b));
  }

  std::vector<Vec3> rounded;
  for (const RationalPoint& corner : corners) rounded.push_back(corner.rounded);
  return rounded;
}

}  // namespace abut::detail
