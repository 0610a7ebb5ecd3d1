#include "solid/solid.hpp"

#include <algorithm>

#include "runtime/strict_floats.hpp"

namespace abut::detail {

void Solid::orient_shells(Inside declared) {
  const std::vector<Shell>& list = shells.list;
  std::vector<bool> is_open(list.size());
  is_hollow.resize(list.size());
  for (std::uint32_t i = 0; i < list.size(); ++i) {
    const Shell& shell = list[i];
    if (shell.is_repeat || declared == Inside::sheet) {
      turns.push_back(0);
      continue;
    }
    const bool is_cavity = shell.outer != i;
    const bool is_turned_out = shell.is_nearly_closed() || declared == Inside::solid;
    turns.push_back(is_turned_out && (shell.volume < 0) != is_cavity ? -1 : 1);
    if (is_cavity) is_hollow[shell.outer] = true;
    if (shell.has_border) is_open[shell.outer] = true;
  }
  for (const Shell& shell : list)
    lumps.push_back(is_open[shell.outer] && !shell.is_repeat ? open_lump : shell.outer);
}

// A terrain encloses nothing, nor does a bin. Flat shells may do so together.
bool Solid::open_lump_encloses(const MeshData& mesh) {
  Shell flats = {0};
  Shell all = {0};
  bool has_solid_shell = false;
  for (std::uint32_t i = 0; i < shells.list.size(); ++i) {
    const Shell& shell = shells.list[i];
    if (lumps[i] != open_lump) continue;
    has_solid_shell |= turns[i] * shell.volume > 0;
    all.area += shell.area;
    all.facing = all.facing + turns[i] * shell.facing;
    all.bounds = merged(all.bounds, shell.bounds);
    if (!shell.is_flat()) continue;
    flats.area += shell.area;
    flats.facing = flats.facing + shell.facing;
    flats.bounds = merged(flats.bounds, shell.bounds);
  }
  for (std::uint32_t i = 0; i < shells.list.size(); ++i) {
    const Shell& shell = shells.list[i];
    if (lumps[i] != open_lump || !shell.is_flat()) continue;
    flats.volume += dot(shell.facing, centre(shell.bounds) - centre(flats.bounds));
  }
  const bool is_declared = mesh.inside == Inside::solid && all.area > 0;
  if (!is_declared && !has_solid_shell && (flats.is_flat() || flats.volume <= 0)) return false;
  is_doubtful = !is_declared && norm(all.facing) > 0.55 * all.area;
  open_bounds = all.bounds;
  return true;
}

Solid::Solid(const Mesh& mesh) : shells(find_shells(mesh)) {
  const MeshData& data = MeshData::of(mesh);
  orient_shells(data.inside);
  has_inside = open_lump_encloses(data);
  for (std::uint32_t i = 0; i < lumps.size(); ++i) {
    if (lumps[i] == open_lump && !has_open_lump()) {
      turns[i] = 0;
      lumps[i] = i;
    }
    has_inside |= turns[i] * shells.list[i].volume != 0;
  }

  std::vector<BorderEdge> edges;
  for (BorderEdge edge : shells.border) {
    const std::uint32_t shell = shells.facet_shell[edge.facet];
    is_closed &= shells.list[shell].is_repeat || (edge.is_sewn && edge.is_tight);
    if (turns[shell] < 0) std::swap(edge.from, edge.to);
    if (turns[shell] != 0) edges.push_back(edge);
  }
  border = Border(data, edges);

  std::vector<Triangle> covers;
  for (const auto& [lid, shell] : std::exchange(shells.lids, {})) {
    if (turns[shell] != 0) covers.push_back(lid);
  }
  if (!covers.empty()) lids.emplace(covers, MeshOptions{.threads = {1}});
}

const Solid& Solid::of(const Mesh& mesh) {
  return MeshData::of(mesh).solid.get([&] {
    const StrictFloats strict;
    return Solid(mesh);
  });
}

}  // namespace abut::detail
