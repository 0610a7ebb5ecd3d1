#include "abut/bodies.hpp"

#include <algorithm>
#include <map>

#include "math/disjoint_sets.hpp"
#include "mesh/submesh.hpp"
#include "runtime/strict_floats.hpp"
#include "solid/solid.hpp"

namespace abut {

using namespace detail;

namespace {

// Faces that were meshed one by one share only their corners. A stray facet hangs on an edge.
// Says which shells it joined.
std::vector<bool> join_flat_shells(const MeshData& mesh, const Shells& shells,
                                   DisjointSets& bodies) {
  std::map<std::pair<std::size_t, std::uint32_t>, std::uint32_t> first_at;
  std::vector<bool> is_joined(shells.list.size());
  const auto join = [&](std::uint32_t a, std::uint32_t b) {
    bodies.join(a, b);
    is_joined[a] = is_joined[b] = true;
  };
  for (const BorderEdge& edge : shells.border) {
    const std::uint32_t shell = shells.facet_shell[edge.facet];
    const std::uint32_t other =
        first_at.try_emplace({mesh.part_of(edge.facet), edge.from}, shell).first->second;
    if (other != shell && (shells.list[shell].is_flat() || shells.list[other].is_flat()))
      join(shell, other);
  }
  for (const BorderEdge& edge : shells.border) {
    const std::uint32_t shell = shells.facet_shell[edge.facet];
    if (edge.neighbour == no_facet || is_joined[shell] || !shells.list[shell].is_flat()) continue;
    if (mesh.part_of(edge.facet) == mesh.part_of(edge.neighbour))
      join(shell, shells.facet_shell[edge.neighbour]);
  }
  return is_joined;
}

// A wall between two cells belongs to one of their shells, and closes the other.
void join_walled_shells(const MeshData& mesh, const Shells& shells, DisjointSets& bodies) {
  std::vector<bool> is_bare(shells.list.size());
  for (const BorderEdge& edge : shells.border) {
    if (edge.is_sewn) continue;
    if (edge.neighbour == no_facet || mesh.part_of(edge.facet) != mesh.part_of(edge.neighbour) ||
        shells.list[shells.facet_shell[edge.neighbour]].has_border)
      is_bare[shells.facet_shell[edge.facet]] = true;
  }
  for (const BorderEdge& edge : shells.border) {
    const std::uint32_t shell = shells.facet_shell[edge.facet];
    if (!edge.is_sewn && !is_bare[shell] && !shells.list[shell].is_flat())
      bodies.join(shell, shells.facet_shell[edge.neighbour]);
  }
}

// The open shells of a part that close each other's holes are one body, however wide their gaps:
// flat ones that face all ways, or a cup and its lids.
void join_loose_faces(const MeshData& mesh, const Shells& shells,
                      const std::vector<bool>& is_joined, DisjointSets& bodies) {
  std::map<std::size_t, std::vector<std::uint32_t>> faces_by_part;
  for (std::uint32_t i = 0; i < shells.list.size(); ++i) {
    const Shell& shell = shells.list[i];
    if (shell.has_border && !shell.is_nearly_closed() && !shell.is_repeat && !is_joined[i])
      faces_by_part[mesh.part_of(shell.first_facet)].push_back(i);
  }
  for (const auto& [part, faces] : faces_by_part) {
    Vec3 facing;
    double shown = 0;
    std::size_t cups = 0;
    for (const std::uint32_t face : faces) {
      facing = facing + shells.list[face].facing;
      shown += norm(shells.list[face].facing);
      cups += shells.list[face].is_flat() ? 0 : 1;
    }
    if (cups > 1 || (cups == 0 && faces.size() < 4) || 3 * norm(facing) >= shown) continue;
    for (const std::uint32_t face : faces) bodies.join(faces[0], face);
  }
}

}  // namespace

Bodies find_bodies(const Mesh& mesh, Threads /*threads*/) {
  const StrictFloats strict;
  const Shells& shells = Solid::of(mesh).shells;
  DisjointSets sets;
  sets.reset(shells.list.size());
  for (std::uint32_t i = 0; i < shells.list.size(); ++i) sets.join(i, shells.list[i].outer);
  const std::vector<bool> is_joined = join_flat_shells(MeshData::of(mesh), shells, sets);
  join_walled_shells(MeshData::of(mesh), shells, sets);
  join_loose_faces(MeshData::of(mesh), shells, is_joined, sets);

  Bodies bodies = {sets.number(), shells.facet_shell};
  for (std::uint32_t& label : bodies.facet_body) label = sets.set_of(label);
  return bodies;
}

std::vector<Mesh> split_bodies(const Mesh& mesh, Threads threads) {
  const Bodies bodies = find_bodies(mesh, threads);
  return submeshes(mesh, facets_by_group(bodies.facet_body, bodies.count), threads);
}

}  // namespace abut
