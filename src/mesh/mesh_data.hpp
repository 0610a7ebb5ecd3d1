#pragma once

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "abut/mesh_distance.hpp"
#include "runtime/lazy.hpp"
#include "tree/box_tree.hpp"
#include "tree/closest_pair.hpp"

namespace abut::detail {

struct PlainEdges;
struct RefitPlan;
struct Solid;

/// What the meshes that `with_vertices` makes of each other have in common.
struct MeshTopology {
  explicit MeshTopology(std::vector<Facet> indices) : facets(std::move(indices)) {}

  std::vector<Facet> facets;
  Lazy<PlainEdges> plain_edges;
};

struct MeshData {
  std::vector<Vec3> vertices;
  std::shared_ptr<const MeshTopology> topology;
  const std::vector<Facet>& facets = topology->facets;
  BoxTree tree;
  Inside inside;
  std::vector<std::uint32_t> part_starts;
  Lazy<Solid> solid;
  /// What the tree was refitted by, or null if it was built for these vertices.
  std::shared_ptr<const RefitPlan> inherited_plan;
  Lazy<std::shared_ptr<const RefitPlan>> own_plan;
  Lazy<BoxTree> rebuilt_tree;

  MeshData(std::vector<Vec3> points, std::vector<Facet> indices, const MeshOptions& options)
      : vertices(std::move(points)),
        topology(std::make_shared<const MeshTopology>(std::move(indices))),
        tree(vertices, facets, options.threads),
        inside(options.inside),
        part_starts(options.part_starts) {}

  MeshData(const MeshData& before, std::vector<Vec3> points, BoxTree fitted,
           std::shared_ptr<const RefitPlan> plan)
      : vertices(std::move(points)),
        topology(before.topology),
        tree(std::move(fitted)),
        inside(before.inside),
        part_starts(before.part_starts),
        inherited_plan(std::move(plan)) {}

  /// The tree that these vertices alone give, for an answer whose bits follow the boxes.
  [[nodiscard]] const BoxTree& fresh_tree() const {
    if (!inherited_plan) return tree;
    return rebuilt_tree.get([&] { return BoxTree(vertices, facets, {1}); });
  }

  static const MeshData& of(const Mesh& mesh) { return *mesh.data_; }
  static const std::shared_ptr<const MeshData>& owner_of(const Mesh& mesh) { return mesh.data_; }

  [[nodiscard]] std::size_t part_of(std::uint32_t facet) const {
    return std::ranges::upper_bound(part_starts, facet) - part_starts.begin();
  }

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

inline MeshDistance answer_at(const ClosestPair& pair, const PlacedFacets<3>& a,
                              const PlacedFacets<3>& b) {
  const ClosestPoints found = closest(a.corners(pair.facet_a), b.corners(pair.facet_b));
  return {found.distance, found.distance == 0, pair.facet_a,
          pair.facet_b,   found.point_a,       found.point_b};
}

}  // namespace abut::detail
