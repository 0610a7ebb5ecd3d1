#include "shape/hull.hpp"

#include <algorithm>
#include <numeric>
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

// Sorts rows that start with a vertex, of which few start with the same.
template <class Row>
void sort_rows(std::vector<Row>& rows, std::size_t vertex_count) {
  std::vector<Index> ends(vertex_count + 1);
  for (const Row& row : rows) ++ends[row[0] + 1];
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<Row> sorted(rows.size());
  for (const Row& row : rows) sorted[ends[row[0]]++] = row;
  for (std::size_t vertex = 0; vertex < vertex_count; ++vertex) {
    std::sort(sorted.begin() + (vertex == 0 ? 0 : ends[vertex - 1]), sorted.begin() + ends[vertex]);
  }
  rows = std::move(sorted);
}

// Fills `source`, and writes the faces in vertex numbers and in their canonical order.
void number_vertices(Index point_count, const IndexLists& faces, Topology& hull) {
  std::vector<Index> number(point_count);
  for (Index face = 0; face < faces.size(); ++face) {
    for (const Index point : faces[face]) number[point] = 1;
  }
  for (Index point = 0; point < point_count; ++point) {
    if (number[point] == 0) continue;
    number[point] = static_cast<Index>(hull.source.size());
    hull.source.push_back(point);
  }
  // No two faces start with the same two corners.
  std::vector<std::array<Index, 4>> starts(faces.size());
  for (Index face = 0; face < faces.size(); ++face) {
    const std::span<const Index> corners = faces[face];
    const auto first = static_cast<Index>(std::ranges::min_element(corners) - corners.begin());
    starts[face] = {number[corners[first]], corners[(first + 1) % corners.size()], face, first};
  }
  sort_rows(starts, hull.source.size());
  Polygon corners;
  for (const auto& [least, second, face, first] : starts) {
    corners.assign(faces[face].begin(), faces[face].end());
    std::rotate(corners.begin(), corners.begin() + first, corners.end());
    for (Index& corner : corners) corner = number[corner];
    hull.face_vertices.push_back(corners);
  }
}

void link_edges(Topology& hull) {
  // The lower end, twice the higher one plus one if the side runs backward, the face, and the
  // side's place among all.
  std::vector<std::array<Index, 4>> sides;
  sides.reserve(2 * (hull.source.size() + hull.face_vertices.size()));
  for (Index face = 0; face < hull.face_vertices.size(); ++face) {
    const std::span<const Index> corners = hull.face_vertices[face];
    for (std::size_t i = 0; i < corners.size(); ++i) {
      const Index from = corners[i];
      const Index to = corners[i + 1 == corners.size() ? 0 : i + 1];
      sides.push_back({std::min(from, to), 2 * std::max(from, to) + (to < from ? 1 : 0), face,
                       static_cast<Index>(sides.size())});
    }
  }
  sort_rows(sides, hull.source.size());
  std::vector<Index> edge_at(sides.size());
  hull.edges.reserve(sides.size() / 2);
  for (Index i = 0; i < sides.size(); ++i) {
    const auto [low, high, face, place] = sides[i];
    edge_at[place] = i / 2;
    if (i % 2 == 1) hull.edges.push_back({{low, high / 2}, {sides[i - 1][2], face}});
  }
  std::span<const Index> rest = edge_at;
  for (Index face = 0; face < hull.face_vertices.size(); ++face) {
    hull.face_edges.push_back(rest.first(hull.face_vertices[face].size()));
    rest = rest.subspan(hull.face_vertices[face].size());
  }
}

void link_vertices(Topology& hull) {
  // A vertex, one of its edges, and the other end.
  std::vector<std::array<Index, 3>> links;
  links.reserve(2 * hull.edges.size());
  for (Index edge = 0; edge < hull.edges.size(); ++edge) {
    const auto [low, high] = hull.edges[edge].vertices;
    links.push_back({low, edge, high});
    links.push_back({high, edge, low});
  }
  sort_rows(links, hull.source.size());
  std::vector<Index> edges;
  std::vector<Index> neighbours;
  auto link = links.begin();
  for (Index vertex = 0; vertex < hull.source.size(); ++vertex) {
    edges.clear();
    neighbours.clear();
    for (; link != links.end() && (*link)[0] == vertex; ++link) {
      edges.push_back((*link)[1]);
      neighbours.push_back((*link)[2]);
    }
    hull.vertex_edges.push_back(edges);
    hull.neighbours.push_back(neighbours);
  }
}

Topology from_faces(Index point_count, int dimension, const IndexLists& faces) {
  Topology hull{.dimension = dimension};
  number_vertices(point_count, faces, hull);
  link_edges(hull);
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

  Polygon outline = monotone_chain(points, order, viewing_axis(points, a, b, *c));
  IndexLists faces;
  faces.push_back(outline);
  std::ranges::reverse(outline);
  faces.push_back(outline);
  return from_faces(points.size(), 2, faces);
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
