#include "shape/topology.hpp"

#include <algorithm>
#include <cstdint>
#include <numeric>

// Near faces come one after another, while the vertices' numbers may be in any order. So each pass
// follows either the given faces or the numbers, and reaches across only to store: on a large hull
// that misses the cache, but nothing waits for it.
namespace abut::detail {

namespace {

/// Fills `source`. Returns the faces in vertex numbers, each turned to start at its least.
IndexLists number_vertices(Index point_count, const IndexLists& faces, Topology& hull) {
  std::vector<Index> number(point_count);
  for (const Index point : faces.items()) number[point] = 1;
  for (Index point = 0; point < point_count; ++point) {
    if (number[point] == 0) continue;
    number[point] = static_cast<Index>(hull.source.size());
    hull.source.push_back(point);
  }
  std::vector<Index> corners(faces.items().size());
  std::vector<Index> starts(faces.size() + 1);
  for (Index face = 0; face < faces.size(); ++face) {
    const std::span<const Index> points = faces[face];
    std::size_t i = std::ranges::min_element(points) - points.begin();
    starts[face + 1] = starts[face] + static_cast<Index>(points.size());
    for (Index place = starts[face]; place < starts[face + 1]; ++place) {
      corners[place] = number[points[i]];
      i = (i + 1) * static_cast<std::size_t>(i + 1 < points.size());
    }
  }
  return {std::move(corners), std::move(starts)};
}

/// Fills `neighbours`, `vertex_edges` and the edges' vertices. Returns the edge that leaves each of
/// the faces' corners.
std::vector<Index> link_vertices(const IndexLists& faces, Topology& hull) {
  // One side of a face leaves a vertex for each of its neighbours.
  std::vector<Index> starts(hull.source.size() + 1);
  for (const Index vertex : faces.items()) ++starts[vertex + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());

  // Each side's end, above its place among the faces' corners.
  std::vector<std::uint64_t> sides(starts.back());
  std::vector<Index> filled = starts;
  for (Index face = 0, place = 0; face < faces.size(); ++face) {
    const std::span<const Index> corners = faces[face];
    for (std::size_t i = 0; i < corners.size(); ++i, ++place) {
      const std::uint64_t to = corners[i + 1 < corners.size() ? i + 1 : 0];
      sides[filled[corners[i]]++] = to << 32 | place;
    }
  }

  std::vector<Index> neighbours(sides.size());
  std::vector<Index> edges(sides.size());
  std::vector<Index> edge_at(sides.size());
  hull.edges.reserve(sides.size() / 2);
  filled = starts;
  for (Index vertex = 0; vertex < hull.source.size(); ++vertex) {
    std::sort(sides.begin() + starts[vertex], sides.begin() + starts[vertex + 1]);
    for (Index i = starts[vertex]; i < starts[vertex + 1]; ++i) {
      const Index to = neighbours[i] = static_cast<Index>(sides[i] >> 32);
      // The lower neighbours have entered their edges already.
      if (to > vertex) {
        edges[i] = edges[filled[to]++] = static_cast<Index>(hull.edges.size());
        hull.edges.push_back({.vertices = {vertex, to}});
      }
      edge_at[static_cast<Index>(sides[i])] = edges[i];
    }
  }
  hull.neighbours = {std::move(neighbours), starts};
  hull.vertex_edges = {std::move(edges), std::move(starts)};
  return edge_at;
}

/// Fills `face_vertices`, `face_edges` and the edges' faces. The faces are put in the order of
/// their first edges.
void link_faces(const IndexLists& faces, std::span<const Index> edge_at, Topology& hull) {
  // For each edge that starts a face: first its size, and then its number.
  std::vector<Index> started(hull.edges.size());
  for (std::size_t face = 0, place = 0; face < faces.size(); place += faces[face++].size())
    started[edge_at[place]] = static_cast<Index>(faces[face].size());
  std::vector<Index> starts(faces.size() + 2);
  Index count = 0;
  for (Index& entry : started) {
    starts[count + 1] = starts[count] + entry;
    count += static_cast<Index>(std::exchange(entry, count) != 0);
  }
  starts.pop_back();

  std::vector<Index> vertices(edge_at.size());
  std::vector<Index> edges(edge_at.size());
  for (Index given = 0, place = 0; given < faces.size(); ++given) {
    const std::span<const Index> corners = faces[given];
    const Index face = started[edge_at[place]];
    for (std::size_t i = 0; i < corners.size(); ++i, ++place) {
      const Index to = corners[i + 1 < corners.size() ? i + 1 : 0];
      vertices[starts[face] + i] = corners[i];
      edges[starts[face] + i] = edge_at[place];
      hull.edges[edge_at[place]].faces[static_cast<int>(to < corners[i])] = face;
    }
  }
  hull.face_vertices = {std::move(vertices), starts};
  hull.face_edges = {std::move(edges), std::move(starts)};
}

}  // namespace

Topology topology_of_faces(Index point_count, int dimension, IndexLists faces) {
  Topology hull{.dimension = dimension};
  faces = number_vertices(point_count, faces, hull);
  link_faces(faces, link_vertices(faces, hull), hull);
  return hull;
}

Topology topology_of_ends(Index a, Index b) {
  if (a == b) return {.source = {a}, .vertex_edges = {{}, {0, 0}}, .neighbours = {{}, {0, 0}}};
  return {.dimension = 1,
          .source = {std::min(a, b), std::max(a, b)},
          .edges = {{.vertices = {0, 1}}},
          .vertex_edges = {{0, 0}, {0, 1, 2}},
          .neighbours = {{1, 0}, {0, 1, 2}}};
}

}  // namespace abut::detail
