#include "solid/solid.hpp"

#include <algorithm>

#include "runtime/strict_floats.hpp"

namespace abut::detail {

namespace {

// Some of a mesh's shells as one, each wound by its turn. `hole_area` is what they show singly, and
// `volume` has only a sign: positive if they face away from their common middle.
template <class Chosen>
Shell sum_of(const Solid& solid, const Chosen& is_chosen) {
  const std::vector<Shell>& list = solid.shells.list;
  Shell sum = {0};
  for (std::size_t i = 0; i < list.size(); ++i) {
    if (solid.lumps[i] != Solid::open_lump || !is_chosen(list[i])) continue;
    sum.area += list[i].area;
    sum.hole_area += norm(list[i].facing);
    sum.facing = sum.facing + solid.turns[i] * list[i].facing;
    sum.bounds = merged(sum.bounds, list[i].bounds);
  }
  for (std::size_t i = 0; i < list.size(); ++i) {
    if (solid.lumps[i] != Solid::open_lump || !is_chosen(list[i])) continue;
    const Vec3 arm = centre(list[i].bounds) - centre(sum.bounds);
    sum.volume += solid.turns[i] * dot(list[i].facing, arm);
  }
  return sum;
}

}  // namespace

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

// Shells that close each other's holes are turned outward together, as one shell would be. Two bins
// side by side are not.
void Solid::turn_loose_shells_outward() {
  const auto is_loose = [](const Shell& shell) { return !shell.is_nearly_closed(); };
  const Shell loose = sum_of(*this, is_loose);
  if (!(10 * norm(loose.facing) < loose.area && 5 * loose.hole_area > loose.area)) return;
  if (loose.volume >= 0) return;
  Bounds common = loose.bounds;
  for (const Shell& shell : shells.list) {
    if (is_loose(shell) && !shell.is_flat() && shell.has_border) {
      if (shell.volume > 0) return;
      common = {max(common.min, shell.bounds.min), min(common.max, shell.bounds.max)};
    }
  }
  if (!overlap(common, common)) return;
  for (std::size_t i = 0; i < lumps.size(); ++i) {
    if (lumps[i] == open_lump && is_loose(shells.list[i])) turns[i] = -1;
  }
}

// A terrain encloses nothing, nor does a bin. Flat shells may, if enough of them face all ways.
bool Solid::open_lump_encloses(Inside declared) {
  const Shell all = sum_of(*this, [](const Shell&) { return true; });
  const Shell flats = sum_of(*this, [](const Shell& shell) { return shell.is_flat(); });
  const bool flats_enclose = 2 * norm(flats.facing) < flats.area && flats.volume > 0 &&
                             std::ranges::count_if(shells.list, &Shell::is_flat) >= 4;
  bool encloses = flats_enclose || (declared == Inside::solid && all.area > 0);
  for (std::size_t i = 0; i < lumps.size(); ++i)
    encloses |= lumps[i] == open_lump && turns[i] * shells.list[i].volume > 0;
  if (!encloses) return false;
  is_doubtful = declared != Inside::solid && norm(all.facing) > 0.55 * all.area;
  open_bounds = all.bounds;
  return true;
}

Solid::Solid(const Mesh& mesh) : shells(find_shells(mesh)) {
  const MeshData& data = MeshData::of(mesh);
  orient_shells(data.inside);
  turn_loose_shells_outward();
  has_inside = open_lump_encloses(data.inside);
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
  if (!covers.empty()) lids.emplace(covers, MeshOptions{.threads = {1}, .inside = Inside::sheet});
}

const BoundsTree& Solid::shell_tree() const {
  return shell_tree_.get([&] {
    std::vector<BoundsTree::Item> items;
    std::vector<Bounds> boxes;
    for (std::uint32_t i = 0; i < shells.list.size(); ++i)
      items.push_back({centre(boxes.emplace_back(shells.list[i].bounds)), i});
    return BoundsTree(std::move(items), boxes);
  });
}

const Solid& Solid::of(const Mesh& mesh) {
  return MeshData::of(mesh).solid.get([&] {
    const StrictFloats strict;
    return Solid(mesh);
  });
}

}  // namespace abut::detail
