#include "convex/exact/skeleton.hpp"

#include <algorithm>

namespace abut::detail::exact {
namespace {

constexpr std::array<std::array<Index, 2>, 4> rectangle_neighbours = {
    {{1, 2}, {0, 3}, {3, 0}, {2, 1}}};
constexpr std::array<std::array<Index, 4>, 2> rectangle_faces = {{{0, 1, 3, 2}, {0, 2, 3, 1}}};

}  // namespace

Skeleton::Skeleton(const Solid& solid) : topology_(solid.topology) {
  if (solid.length.rounded != 0) spans[span_count++] = Span::along_axis;
  if (solid.half_thickness.rounded != 0) spans[span_count++] = Span::along_y;
  has_disc = !solid.anatomy.has_ball && solid.radius.rounded != 0;
  has_apex = solid.anatomy.has_apex && has_disc && span_count == 1;
  if (solid.anatomy.is_slab) disc_axis = Span::along_y;
}

Index Skeleton::size() const {
  return topology_ != nullptr ? static_cast<Index>(topology_->source.size()) : 1U << span_count;
}

std::span<const Index> Skeleton::neighbours(Index vertex) const {
  if (topology_ != nullptr) return topology_->neighbours[vertex];
  return {rectangle_neighbours[vertex].data(), span_count};
}

std::span<const Index> Skeleton::face(Index index) const {
  if (topology_ != nullptr) return topology_->face_vertices[index];
  return rectangle_faces[index];
}

Index Skeleton::face_with(Index vertex, Index first, Index second) const {
  // Both faces of a polygon have them, and which corner was found must not decide.
  if (topology_ == nullptr || topology_->dimension == 2) return 0;
  const auto faces_toward = [&](Index neighbour) {
    const std::span<const Index> around = neighbours(vertex);
    const auto place = std::ranges::find(around, neighbour) - around.begin();
    return topology_->edges[topology_->vertex_edges[vertex][place]].faces;
  };
  const std::array<Index, 2> these = faces_toward(first);
  const std::array<Index, 2> those = faces_toward(second);
  return these[0] == those[0] || these[0] == those[1] ? these[0] : these[1];
}

}  // namespace abut::detail::exact
