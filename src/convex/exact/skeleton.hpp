#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "convex/exact/solid.hpp"

namespace abut::detail::exact {

/// Every shape is a polytope, its *skeleton*, grown by nothing, a ball or a disc. A cone has the
/// disc at vertex 0 alone. This is the skeleton's graph, and what grows it; sizes of zero are
/// already accounted for.
///
/// A round shape's skeleton is a point, a segment or a rectangle: bit i of a vertex's index says
/// at which end of `spans[i]` it is.
class Skeleton {
 public:
  enum class Span : std::uint8_t { along_axis, along_y };

  explicit Skeleton(const Solid& solid);

  [[nodiscard]] Index size() const;
  [[nodiscard]] std::span<const Index> neighbours(Index vertex) const;
  /// Anticlockwise from outside.
  [[nodiscard]] std::span<const Index> face(Index index) const;

  /// Calls `visit` with the index of each face that has this corner.
  template <class Visit>
  void for_faces_at(Index vertex, const Visit& visit) const {
    if (topology_ == nullptr) {
      for (Index index = 0; index < 2 && span_count == 2; ++index) visit(index);
    } else if (topology_->dimension >= 2) {
      for (const Index edge : topology_->vertex_edges[vertex]) {
        const Edge& ends = topology_->edges[edge];
        visit(ends.faces[ends.vertices[0] == vertex ? 0 : 1]);
      }
    }
  }

  /// A face with this corner that has both of these neighbours of it as corners.
  [[nodiscard]] Index face_with(Index vertex, Index first, Index second) const;

  /// The span that joins two neighbours of a round shape.
  [[nodiscard]] Span span_between(Index a, Index b) const { return spans[(a ^ b) >> 1]; }

  [[nodiscard]] bool is_rim(Index vertex) const { return has_disc && !(has_apex && vertex == 1); }

  std::array<Span, 2> spans{};
  Index span_count = 0;
  bool has_disc = false;
  bool has_apex = false;
  /// The direction of the disc's axis.
  Span disc_axis = Span::along_axis;

 private:
  const Topology* topology_;
};

}  // namespace abut::detail::exact
