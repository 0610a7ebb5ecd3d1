#pragma once

#include <string_view>

#include "mesh/mesh_data.hpp"
#include "tree/moving_box.hpp"

namespace abut::detail {

/// A mesh on its way. Each vertex and each edge belongs to the first facet that has it, so that a
/// search over pairs of facets meets each pair of primitives once.
struct SweptMesh {
  /// Throws InvalidInput for `field` if `target` does not suit the mesh.
  SweptMesh(const Mesh& mesh, std::span<const Vec3> target, std::string_view field);

  /// The largest coordinate, at either time, from the middle of `other` at that time.
  [[nodiscard]] double reach_from(const SweptMesh& other) const;

  /// Sets `points` and `boxes`, in those coordinates times `scale`.
  void fit_boxes(const SweptMesh& other, double scale);

  template <std::size_t N>
  [[nodiscard]] MovingBox box_of(const std::array<std::uint32_t, N>& vertices) const {
    MovingBox box = {points[vertices[0]], points[vertices[0]]};
    for (std::size_t i = 1; i < N; ++i)
      box = joined(box, {points[vertices[i]], points[vertices[i]]});
    return box;
  }

  /// A bit for each corner, and for the edge opposite each.
  struct Owned {
    std::uint8_t corners;
    std::uint8_t edges;
  };

  const MeshData& data;
  std::vector<Vec3> end;
  Bounds end_bounds = empty_bounds;
  /// By the first of the vertices that are equal at both times.
  std::vector<Facet> facets;
  std::vector<Owned> owned;
  std::vector<MovingPoint> points;
  /// For each box of the mesh's tree.
  std::vector<MovingBox> boxes;
};

inline std::array<std::uint32_t, 2> edge_opposite(const Facet& facet, std::size_t corner) {
  return {facet[corner == 0 ? 1 : 0], facet[corner == 2 ? 1 : 2]};
}

}  // namespace abut::detail
