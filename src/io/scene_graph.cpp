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
void for_each_placed_mesh(const Input& input, std::span<const SceneNode> nodes, Visit visit) {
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
  /// `world` has room for all facets. That may be the memory of `facets`, if none of them moves.
  Placer(const Input& input, std::span<const Vec3> vertices, std::span<const Facet> facets,
         MeshFile& world)
      : input_(input),
        vertices_(vertices),
        facets_(facets),
        world_(world),
        placed_(vertices.size()) {}

  void operator()(const Placement& placement) {
    const SceneNode& node = *placement.node;
    world_.parts.push_back({part_name(placement.name), next_, node.facet_count});
    const Affine& to_world = placement.to_world;
    const Matrix3& rows = to_world.linear;
    const bool mirrors = dot(rows[0], cross(rows[1], rows[2])) < 0;
    const std::size_t earlier = world_.vertices.size();
    const auto place = [&](std::uint32_t vertex) {
      if (placed_[vertex] <= earlier) placed_[vertex] = add_vertex(to_world * vertices_[vertex]);
      return placed_[vertex] - 1;
    };
    for (const auto& [a, b, c] : facets_.subspan(node.first_facet, node.facet_count)) {
      const Facet facet = {place(a), place(b), place(c)};
      cancellation_point(next_);
      world_.facets[next_++] = mirrors ? Facet{facet[0], facet[2], facet[1]} : facet;
    }
  }

 private:
  // Gives the new count.
  std::uint32_t add_vertex(const Vec3& point) {
    if (!is_coordinate(point)) {
      input_.fail("a transform puts facet {} at no number, or beyond the limit of {}", next_,
                  max_coordinate);
    }
    world_.vertices.push_back(without_negative_zero(point));
    return static_cast<std::uint32_t>(world_.vertices.size());
  }

  const Input& input_;
  std::span<const Vec3> vertices_;
  std::span<const Facet> facets_;
  MeshFile& world_;
  /// For each of `vertices_`, its latest copy in the world, counted from 1.
  std::vector<std::uint32_t> placed_;
  std::size_t next_ = 0;
};

// Keeps each distinct vertex once. `distinct` is memory to use for them.
void weld_vertices(MeshFile& file, std::vector<Vec3> distinct) {
  const std::vector<Vec3> all = std::move(file.vertices);
  distinct.clear();
  VertexWelder welder(all.size());
  std::vector<std::uint32_t> welded(all.size());
  for (std::size_t i = 0; i < all.size(); ++i) {
    constexpr std::size_t ahead = 16;
    if (i + ahead < all.size()) welder.expect(all[i + ahead]);
    welded[i] = welder.add(all[i], distinct);
  }
  if (distinct.size() < all.size()) {
    for (Facet& facet : file.facets) facet = {welded[facet[0]], welded[facet[1]], welded[facet[2]]};
  }
  distinct.shrink_to_fit();
  file.vertices = std::move(distinct);
}

}  // namespace

Affine Affine::from_columns(std::span<const double> numbers, std::size_t stride) {
  const auto column = [&](std::size_t i) { return vector_at(numbers, i * stride); };
  return {transposed({column(0), column(1), column(2)}), column(3)};
}

MeshFile flatten(Sources& sources, MeshFile meshes, std::span<const SceneNode> nodes) {
  const Input& input = sources.input();
  // All is counted before anything is made, so that a file past a limit is refused quickly.
  std::size_t facets = 0;
  bool stay_in_place = true;
  for_each_placed_mesh(input, nodes, [&](const Placement& placement) {
    stay_in_place = stay_in_place && placement.node->first_facet == facets;
    facets += placement.node->facet_count;
    if (facets > max_facets) input.fail("it places more than the limit of {} facets", max_facets);
    sources.spend(1, sizeof(MeshPart) + std::min(placement.name.size(), max_name_bytes));
    // A closed mesh has a vertex for every two facets.
    sources.spend(placement.node->facet_count, sizeof(Facet) + sizeof(Vec3) / 2);
  });
  if (facets == 0) input.fail("its scene has no facets");
  const std::span<const Facet> local = meshes.facets;
  MeshFile world = {.format = meshes.format};
  if (stay_in_place && facets == local.size()) world.facets.swap(meshes.facets);
  world.facets.resize(facets);
  world.vertices.reserve(meshes.vertices.size());
  for_each_placed_mesh(input, nodes, Placer(input, meshes.vertices, local, world));
  weld_vertices(world, std::move(meshes.vertices));
  drop_lone_part(world);
  return world;
}

}  // namespace abut::detail::io
