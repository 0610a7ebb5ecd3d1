#include "shape/hull.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <string>
#include <tuple>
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
  std::vector<Index> order(points.size());
  std::iota(order.begin(), order.end(), Index{0});
  std::ranges::stable_sort(order, [&](Index a, Index b) { return points.precedes(a, b); });
  const auto equal = [&](Index a, Index b) { return !points.precedes(a, b); };
  order.erase(std::unique(order.begin(), order.end(), equal), order.end());
  return order;
}

// A point that passes an exact test: if it does, the one that seems to pass by most.
template <class Margin, class Passes>
std::optional<Index> find_far(std::span<const Index> order, const Margin& margin,
                              const Passes& passes) {
  const Index farthest = *std::ranges::max_element(order, {}, margin);
  if (passes(farthest)) return farthest;
  const auto found = std::ranges::find_if(order, passes);
  return found == order.end() ? std::nullopt : std::optional(*found);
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

// Fills `source`, and rewrites the faces in vertex numbers and in their canonical order.
void number_vertices(Index point_count, std::vector<Polygon>& faces, Topology& hull) {
  std::vector<Index> number(point_count);
  for (const Polygon& face : faces) {
    for (const Index point : face) number[point] = 1;
  }
  for (Index point = 0; point < point_count; ++point) {
    if (number[point] == 0) continue;
    number[point] = static_cast<Index>(hull.source.size());
    hull.source.push_back(point);
  }
  for (Polygon& face : faces) {
    for (Index& corner : face) corner = number[corner];
    std::rotate(face.begin(), std::ranges::min_element(face), face.end());
  }
  std::ranges::sort(faces);
}

void link_edges(std::vector<Polygon>& faces, Topology& hull) {
  struct Side {
    std::array<Index, 2> ends;
    bool backward;
    Index face;
    Index place;
  };
  std::vector<Side> sides;
  for (Index face = 0; face < faces.size(); ++face) {
    hull.face_vertices.push_back(faces[face]);
    for (Index place = 0; place < faces[face].size(); ++place) {
      const Index from = faces[face][place];
      const Index to = faces[face][(place + 1) % faces[face].size()];
      sides.push_back({{std::min(from, to), std::max(from, to)}, to < from, face, place});
    }
  }
  std::ranges::sort(sides, {}, [](const Side& side) {
    return std::tuple(side.ends[0], side.ends[1], side.backward);
  });
  for (Index i = 0; i < sides.size(); ++i) {
    faces[sides[i].face][sides[i].place] = i / 2;
    if (i % 2 == 1) hull.edges.push_back({sides[i].ends, {sides[i - 1].face, sides[i].face}});
  }
  for (const Polygon& edges : faces) hull.face_edges.push_back(edges);
}

void link_vertices(Topology& hull) {
  std::vector<std::vector<Index>> lists(hull.source.size());
  for (Index edge = 0; edge < hull.edges.size(); ++edge) {
    for (const Index end : hull.edges[edge].vertices) lists[end].push_back(edge);
  }
  for (Index vertex = 0; vertex < lists.size(); ++vertex) {
    hull.vertex_edges.push_back(lists[vertex]);
    for (Index& item : lists[vertex]) {
      const auto [low, high] = hull.edges[item].vertices;
      item = low == vertex ? high : low;
    }
    hull.neighbours.push_back(lists[vertex]);
  }
}

Topology from_faces(Index point_count, int dimension, std::vector<Polygon> faces) {
  Topology hull{.dimension = dimension};
  number_vertices(point_count, faces, hull);
  link_edges(faces, hull);
  link_vertices(hull);
  return hull;
}

Topology from_ends(Index a, Index b) {
  Topology hull{.source = {std::min(a, b)}};
  if (a != b) {
    hull.dimension = 1;
    hull.source.push_back(std::max(a, b));
    hull.edges.push_back({.vertices = {0, 1}});
  }
  link_vertices(hull);
  return hull;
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
  const std::vector<Index> order = sorted_distinct(points);
  const Index a = order.front();
  const Index b = order.back();
  if (order.size() <= 2) return from_ends(a, b);

  const auto offset = [&](Index point) {
    return points.approximate(point) - points.approximate(a);
  };
  const auto c = find_far(
      order, [&](Index point) { return max_abs(cross(offset(b), offset(point))); },
      [&](Index point) { return viewing_axis(points, a, b, point) < 3; });
  if (!c) return from_ends(a, b);

  const Vec3 normal = cross(offset(b), offset(*c));
  const auto d = find_far(
      order, [&](Index point) { return std::abs(dot(normal, offset(point))); },
      [&](Index point) {
        return point != a && point != b && point != *c && points.side(a, b, *c, point) != 0;
      });
  if (d) return from_faces(points.size(), 3, solid_hull_faces(points, order, {a, b, *c, *d}));

  const Polygon front = monotone_chain(points, order, viewing_axis(points, a, b, *c));
  return from_faces(points.size(), 2, {front, {front.rbegin(), front.rend()}});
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
