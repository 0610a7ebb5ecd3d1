#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace abut::detail {

using Index = std::uint32_t;

/// Lists of indices, stored end to end.
class IndexLists {
 public:
  IndexLists() = default;
  /// List i runs from starts[i] to starts[i + 1].
  IndexLists(std::vector<Index> items, std::vector<Index> starts)
      : items_(std::move(items)), starts_(std::move(starts)) {}

  [[nodiscard]] std::size_t size() const { return starts_.size() - 1; }
  [[nodiscard]] std::span<const Index> operator[](std::size_t list) const {
    return {items_.data() + starts_[list], items_.data() + starts_[list + 1]};
  }
  /// All the lists' items.
  [[nodiscard]] std::span<const Index> items() const { return items_; }

  void push_back(std::span<const Index> list) {
    items_.insert(items_.end(), list.begin(), list.end());
    starts_.push_back(static_cast<Index>(items_.size()));
  }

 private:
  std::vector<Index> items_;
  std::vector<Index> starts_ = {0};
};

struct Edge {
  /// The smaller index first.
  std::array<Index, 2> vertices{};
  /// The boundary of faces[0] runs from vertices[0] to vertices[1], and that of faces[1] back.
  /// Unused below dimension 2.
  std::array<Index, 2> faces{};
};

/// The exact face structure of a convex hull. Every vertex is a strict corner, every edge is a real
/// crease and every face is a whole polygon. A flat polygon has two faces, back to back.
///
/// The order depends only on the points' order: vertices as given (the first of equal ones), edges
/// by their vertices, and faces by their corner lists, each of which starts at its least vertex.
struct Topology {
  /// 0 for a point, 1 for a segment, 2 for a polygon, 3 for a solid.
  int dimension = 0;
  /// Each vertex's index among the points that the hull was made of.
  std::vector<Index> source;
  std::vector<Edge> edges;
  /// Each face's vertices, anticlockwise from outside.
  IndexLists face_vertices;
  /// Each face's edges: edge i leaves corner i.
  IndexLists face_edges;
  /// Each vertex's edges, ascending, and the vertices at their other ends.
  IndexLists vertex_edges;
  IndexLists neighbours;
};

/// From a closed surface's faces, in any order, whose corners are indices of points.
Topology topology_of_faces(Index point_count, int dimension, IndexLists faces);

/// A segment between two points, or one point if they are the same.
Topology topology_of_ends(Index a, Index b);

}  // namespace abut::detail
