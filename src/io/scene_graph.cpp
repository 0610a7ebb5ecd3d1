#include "io/scene_graph.hpp"

#include <utility>

#include "io/text.hpp"
#include "math/checks.hpp"
#include "runtime/cancel.hpp"

namespace abut::detail::io {

namespace {

constexpr std::size_t max_placed_nodes = 10'000'000;

/// A node as one path from the root places it.
struct Placement {
  const SceneNode* node = nullptr;
  Affine to_world;
  std::string_view name;
  std::size_t next_child = 0;
};

// Depth first, in the file's order.
template <class Visit>
void for_each_placed_mesh(const Input& input, std::span<const SceneNode> nodes,
                          const Visit& visit) {
  std::vector<Placement> path = {{&nodes[0]}};
  for (std::size_t count = 0; !path.empty();) {
    Placement& parent = path.back();
    if (parent.next_child == parent.node->children.size()) {
      path.pop_back();
      continue;
    }
    if (path.size() > max_scene_depth) {
      input.fail("its nodes are more than {} deep, or one contains itself", max_scene_depth);
    }
    if (++count > max_placed_nodes) {
      input.fail("it places more than the limit of {} nodes and meshes", max_placed_nodes);
    }
    const Instance& child = parent.node->children[parent.next_child++];
    const SceneNode& node = nodes[child.node];
    const Affine outer = child.is_in_world ? child.transform : parent.to_world * child.transform;
    path.push_back({&node, outer * node.transform, node.name.empty() ? parent.name : node.name});
    if (node.facet_count > 0) visit(path.back());
  }
}

class Placer {
 public:
  Placer(const Input& input, const MeshFile& meshes, MeshBuilder& world)
      : input_(input), meshes_(meshes), world_(world), placed_(meshes.vertices.size()) {}

  void add(const Placement& placement) {
    ++serial_;
    world_.start_part(placement.name);
    const Matrix3& rows = placement.to_world.linear;
    const bool mirrors = dot(rows[0], cross(rows[1], rows[2])) < 0;
    const SceneNode& node = *placement.node;
    for (Facet facet : std::span(meshes_.facets).subspan(node.first_facet, node.facet_count)) {
      for (std::uint32_t& corner : facet) corner = place(corner, placement.to_world);
      if (mirrors) std::swap(facet[1], facet[2]);
      cancellation_point(world_.facet_count());
      world_.add_facet(facet);
    }
  }

 private:
  struct Placed {
    std::uint32_t serial = 0;
    std::uint32_t vertex = 0;
  };

  std::uint32_t place(std::uint32_t vertex, const Affine& to_world) {
    Placed& placed = placed_[vertex];
    if (placed.serial == serial_) return placed.vertex;
    const Vec3 point = without_negative_zero(to_world * meshes_.vertices[vertex]);
    if (!is_coordinate(point)) {
      input_.fail("a transform puts facet {} at no number, or beyond the limit of {}",
                  world_.facet_count(), max_coordinate);
    }
    placed = {serial_, world_.shared_vertex(point)};
    return placed.vertex;
  }

  const Input& input_;
  const MeshFile& meshes_;
  MeshBuilder& world_;
  /// For each vertex of the meshes, what the latest placement that used it made of it.
  std::vector<Placed> placed_;
  std::uint32_t serial_ = 0;
};

}  // namespace

Affine Affine::from_columns(std::span<const double> numbers, std::size_t stride) {
  const auto column = [&](std::size_t i) { return vector_at(numbers, i * stride); };
  return {transposed({column(0), column(1), column(2)}), column(3)};
}

MeshFile flatten(Sources& sources, const MeshFile& meshes, std::span<const SceneNode> nodes) {
  const Input& input = sources.input();
  // All is counted before anything is made, so that a file past a limit is refused quickly.
  std::size_t facets = 0;
  for_each_placed_mesh(input, nodes, [&](const Placement& placement) {
    facets += placement.node->facet_count;
    if (facets > max_facets) input.fail("it places more than the limit of {} facets", max_facets);
    sources.spend(1, sizeof(MeshPart) + std::min(placement.name.size(), max_name_bytes));
    // A closed mesh has a vertex for every two facets.
    sources.spend(placement.node->facet_count, sizeof(Facet) + sizeof(Vec3) / 2);
  });
  MeshBuilder world(input);
  world.reserve(std::min(meshes.vertices.size(), facets), facets);
  Placer placer(input, meshes, world);
  for_each_placed_mesh(input, nodes, [&](const Placement& placement) { placer.add(placement); });
  return std::move(world).finish(meshes.format);
}

}  // namespace abut::detail::io
