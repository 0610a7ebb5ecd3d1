#include "shape/hull.hpp"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "abut/error.hpp"
#include "abut/shape.hpp"
#include "math/checks.hpp"
#include "math/vec.hpp"
#include "shape/quickhull.hpp"

namespace abut::detail {

namespace {

using Polygon = std::vector<Index>;

// In lexicographic order, with only the first of equal points.
std::vector<Index> sorted_distinct(const PointSet& points) {
  std::vector<std::pair<double, Index>> keyed;
  keyed.reserve(points.size());
  for (Index i = 0; i < points.size(); ++i) keyed.emplace_back(points.approximate(i).x, i);
  const auto precedes = [&](const auto& a, const auto& b) {
    return a.first != b.first ? a.first < b.first : points.precedes(a.second, b.second);
  };
  std::ranges::stable_sort(keyed, precedes);
  std::vector<Index> order;
  order.reserve(keyed.size());
  for (std::size_t i = 0; i < keyed.size(); ++i) {
    if (i == 0 || precedes(keyed[i - 1], keyed[i])) order.push_back(keyed[i].second);
  }
  return order;
}

// A point that passes an exact test: if it does, the one that seems to pass by most. Of equal
// points it is the first.
template <class Margin, class Passes>
std::optional<Index> find_far(Index count, const Margin& margin, const Passes& passes) {
  std::pair<double, Index> farthest = {0, 0};
  for (Index point = 0; point < count; ++point) {
    if (const double far = margin(point); far > farthest.first) farthest = {far, point};
  }
  if (passes(farthest.second)) return farthest.second;
  for (Index point = 0; point < count; ++point) {
    if (passes(point)) return point;
  }
  return std::nullopt;
}

// The corners of sorted, coplanar points. Collinear points give their ends.
Polygon monotone_chain(const PointSet& points, std::vector<Index> order, int axis) {
  Polygon corners;
  for (int chain = 0; chain < 2; ++chain) {
    const std::size_t least = corners.size() + 2;
    for (const Index point : order) {
      while (corners.size() >= least &&
             points.turn(corners[corners.size() - 2], corners.back(), point, axis) <= 0) {
        corners.pop_back();
      }
      corners.push_back(point);
    }
    corners.pop_back();
    std::ranges::reverse(order);
  }
  return corners;
}

}  // namespace

void require_point_count(std::size_t count, const std::string& field) {
  if (count == 0) throw InvalidInput(field, "is empty");
  if (count > max_hull_points) {
    throw InvalidInput(field, "has more than " + std::to_string(max_hull_points) + " points");
  }
}

void require_points(std::span<const Vec3> points, const std::string& field) {
  require_point_count(points.size(), field);
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (is_coordinate(points[i])) continue;
    require_coordinate(points[i], field + "[" + std::to_string(i) + "]");
  }
}

int viewing_axis(const PointSet& points, Index a, Index b, Index c) {
  int axis = 0;
  while (axis < 3 && points.turn(a, b, c, axis) == 0) ++axis;
  return axis;
}

std::vector<Index> flat_hull(const PointSet& points, int axis) {
  const std::vector<Index> order = sorted_distinct(points);
  return order.size() == 1 ? order : monotone_chain(points, order, axis);
}

Topology hull_topology(const PointSet& points) {
  const Index count = points.size();
  Index a = 0;
  Index b = 0;
  for (Index point = 1; point < count; ++point) {
    if (points.precedes(point, a)) a = point;
    if (points.precedes(b, point)) b = point;
  }
  if (a == b || count == 2) return topology_of_ends(a, b);

  const Vec3 origin = points.approximate(a);
  const auto offset = [&](Index point) { return points.approximate(point) - origin; };
  const Vec3 length = offset(b);
  const auto c = find_far(
      count, [&](Index point) { return max_abs(cross(length, offset(point))); },
      [&](Index point) { return viewing_axis(points, a, b, point) < 3; });
  if (!c) return topology_of_ends(a, b);

  const Vec3 normal = cross(length, offset(*c));
  const auto d = find_far(
      count, [&](Index point) { return std::abs(dot(normal, offset(point))); },
      [&](Index point) {
        return point != a && point != b && point != *c && points.side(a, b, *c, point) != 0;
      });
  if (d) return topology_of_faces(count, 3, solid_hull_faces(points, {a, b, *c, *d}));

  Polygon outline = flat_hull(points, viewing_axis(points, a, b, *c));
  IndexLists faces;
  faces.push_back(outline);
  std::ranges::reverse(outline);
  faces.push_back(outline);
  return topology_of_faces(count, 2, std::move(faces));
}

void require_convex_footprint(const PointSet& footprint) {
  constexpr int y_axis = 1;
  const Polygon corners = flat_hull(footprint, y_axis);
  const std::size_t count = corners.size();
  if (count < 3) return;
  const auto is_on = [&](std::size_t edge, Index point) {
    return footprint.turn(corners[edge % count], corners[(edge + 1) % count], point, y_axis) == 0;
  };
  // Each step of the path must keep to one edge: that of the step before, or one next to it.
  std::size_t edge = 0;
  for (Index step = 0; step < footprint.size(); ++step) {
    const Index from = (corners[0] + step) % footprint.size();
    const Index to = (from + 1) % footprint.size();
    const std::array choices = {edge, edge + 1, edge + count - 1};
    const auto found = std::ranges::find_if(
        choices, [&](std::size_t choice) { return is_on(choice, from) && is_on(choice, to); });
    if (found == choices.end()) {
      throw InvalidInput("footprint", "is not convex: the side from point " + std::to_string(from) +
                                          " to point " + std::to_string(to) +
                                          " (counted from 0) cuts through the outline's hull");
    }
    edge = *found % count;
  }
}

}  // namespace abut::detail
