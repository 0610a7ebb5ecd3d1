#pragma once

#include <utility>
#include <vector>

#include "abut/mesh.hpp"
#include "tree/box_tree.hpp"
#include "tree/closest_pair.hpp"

namespace abut::detail {

struct MeshData {
  std::vector<Vec3> vertices;
  std::vector<Facet> facets;
  BoxTree tree;

  MeshData(std::vector<Vec3> points, std::vector<Facet> indices, Threads threads)
      : vertices(std::move(points)), facets(std::move(indices)), tree(vertices, facets, threads) {}

  static const MeshData& of(const Mesh& mesh) { return *mesh.data_; }
  static const std::shared_ptr<const MeshData>& owner_of(const Mesh& mesh) { return mesh.data_; }

  [[nodiscard]] Triangle triangle(std::size_t facet) const {
    const auto [a, b, c] = facets[facet];
    return {{vertices[a], vertices[b], vertices[c]}};
  }
};

/// It refers to both arguments.
inline PlacedFacets<3> place(const Mesh& mesh, const Pose& pose) {
  const MeshData& data = MeshData::of(mesh);
  return {data.vertices, data.facets, data.tree, pose.rotation.matrix(), pose.position.vec()};
}

}  // namespace abut::detail
