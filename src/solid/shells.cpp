#include "solid/shells.hpp"

#include <algorithm>
#include <map>

#include "math/disjoint_sets.hpp"
#include "predicate/triangle_relation.hpp"
#include "solid/cavities.hpp"

namespace abut::detail {
namespace {

// Adds up a shell's area and volume, in the tree's unit.
class ShellMeasure {
 public:
  ShellMeasure(const MeshData& mesh, const Shell& shell)
      : scale_(1 / mesh.tree.unit), apex_(mesh.vertices[mesh.facets[shell.first_facet][0]]) {}

  // Gives the triangle's area along its normal, which `sign` turns.
  Vec3 add(const Triangle& triangle, int sign, Shell& shell) {
    const auto& [a, b, c] = triangle.points;
    const std::array spans = {scale_ * (a - apex_), scale_ * (b - a), scale_ * (c - a)};
    const Vec3 area = 0.5 * sign * cross(spans[1], spans[2]);
    shell.volume += dot(spans[0], area) / 3;
    volume_error += epsilon * (4 * max_abs(spans[0]) * max_abs(spans[1]) * max_abs(spans[2]) +
                               std::abs(shell.volume));
    return area;
  }

  double volume_error = 0;
  // The area that is wound as the first facet is, less the rest.
  double majority = 0;

 private:
  double scale_;
  Vec3 apex_;
};

Shells number_shells(const MeshData& mesh, Seams& seams) {
  Shells shells = {.facet_shell = std::move(seams.roots), .border = std::move(seams.border)};
  shells.facet_sign.resize(mesh.facets.size());
  for (std::uint32_t facet = 0; facet < mesh.facets.size(); ++facet) {
    const std::uint32_t root = shells.facet_shell[facet];
    const auto count = static_cast<std::uint32_t>(shells.list.size());
    if (root / 2 == facet) shells.list.push_back({.first_facet = facet, .outer = count});
    shells.facet_shell[facet] = root / 2 == facet ? count : shells.facet_shell[root / 2];
    shells.facet_sign[facet] = root % 2 == 0 ? 1 : -1;
  }
  return shells;
}

void measure_facets(const MeshData& mesh, Shells& shells, std::span<ShellMeasure> measures) {
  std::vector<bool> has_seed(shells.list.size());
  for (std::uint32_t facet = 0; facet < mesh.facets.size(); ++facet) {
    const std::uint32_t index = shells.facet_shell[facet];
    Shell& shell = shells.list[index];
    const Triangle triangle = mesh.triangle(facet);
    const Vec3 area = measures[index].add(triangle, shells.facet_sign[facet], shell);
    const double size = norm(area);
    measures[index].majority += shells.facet_sign[facet] * size;
    shell.area += size;
    shell.facing = shell.facing + area;
    shell.bounds = merged(shell.bounds, bounds_of(triangle));
    shell.spans_parts |= mesh.part_of(facet) != mesh.part_of(shell.first_facet);
    if (has_seed[index] || !view_of(triangle)) continue;
    has_seed[index] = true;
    shell.seed = facet;
  }
}

void follow_majority(Shells& shells, std::span<const ShellMeasure> measures) {
  for (std::size_t i = 0; i < shells.list.size(); ++i) {
    if (measures[i].majority >= 0) continue;
    shells.list[i].volume = -shells.list[i].volume;
    shells.list[i].facing = -shells.list[i].facing;
  }
  for (std::size_t facet = 0; facet < shells.facet_sign.size(); ++facet) {
    std::int8_t& sign = shells.facet_sign[facet];
    if (measures[shells.facet_shell[facet]].majority < 0) sign = sign > 0 ? -1 : 1;
  }
  for (BorderEdge& edge : shells.border) {
    if (shells.facet_sign[edge.facet] < 0) std::swap(edge.from, edge.to);
    shells.list[shells.facet_shell[edge.facet]].has_border = true;
  }
  std::ranges::stable_sort(shells.border, {},
                           [&](const BorderEdge& edge) { return shells.facet_shell[edge.facet]; });
}

// The edges that are not sewn, in sets that are joined by vertices within one shell.
std::vector<std::vector<BorderEdge>> find_holes(const Shells& shells) {
  std::vector<BorderEdge> edges = shells.border;
  std::erase_if(edges, [](const BorderEdge& edge) { return edge.is_sewn; });
  DisjointSets sets;
  sets.reset(edges.size());
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> first_at;
  for (std::uint32_t i = 0; i < edges.size(); ++i) {
    for (const std::uint32_t end : {edges[i].from, edges[i].to})
      sets.join(i,
                first_at.try_emplace({shells.facet_shell[edges[i].facet], end}, i).first->second);
  }
  std::vector<std::vector<BorderEdge>> holes(sets.number());
  for (std::uint32_t i = 0; i < edges.size(); ++i) holes[sets.set_of(i)].push_back(edges[i]);
  return holes;
}

void cover_holes(const MeshData& mesh, Shells& shells, std::span<ShellMeasure> measures) {
  for (const std::vector<BorderEdge>& hole : find_holes(shells)) {
    const Vec3& start = mesh.vertices[hole[0].from];
    Vec3 sum;
    for (const BorderEdge& edge : hole) sum = sum + (mesh.vertices[edge.from] - start);
    const Vec3 middle = start + sum / static_cast<double>(hole.size());
    const std::uint32_t index = shells.facet_shell[hole[0].facet];
    Vec3 area;
    for (const BorderEdge& edge : hole) {
      const Triangle lid = {{middle, mesh.vertices[edge.to], mesh.vertices[edge.from]}};
      area = area + measures[index].add(lid, 1, shells.list[index]);
      shells.lids.emplace_back(lid, index);
    }
    shells.list[index].hole_area += norm(area);
  }
}

// A shell repeats another if each of its facets lies on that one, unless it is a whole copy that is
// wound the same way or is a part of its own.
void find_repeats(const MeshData& mesh, std::span<const std::uint32_t> twins, Shells& shells) {
  constexpr std::uint32_t none = no_facet;
  std::vector<std::uint32_t> covers;
  for (const Shell& shell : shells.list) {
    const std::uint32_t twin = twins[shell.seed];
    covers.push_back(twin == no_facet ? none : shells.facet_shell[twin]);
  }
  for (std::size_t facet = 0; facet < twins.size(); ++facet) {
    std::uint32_t& cover = covers[shells.facet_shell[facet]];
    const bool is_covered = twins[facet] != no_facet && shells.facet_shell[twins[facet]] == cover;
    if (!is_covered && cover != none && view_of(mesh.triangle(facet))) cover = none;
  }
  const auto normal = [&](std::uint32_t facet) {
    const auto [a, b, c] = mesh.triangle(facet).points;
    return shells.facet_sign[facet] * cross((b - a) / mesh.tree.unit, (c - a) / mesh.tree.unit);
  };
  for (std::uint32_t i = 0; i < covers.size(); ++i) {
    if (covers[i] == none || covers[i] == i) continue;
    Shell& shell = shells.list[i];
    Shell& cover = shells.list[covers[i]];
    const bool is_whole = std::abs(shell.area - cover.area) <= 1e-6 * cover.area;
    const bool is_backward = dot(normal(shell.seed), normal(twins[shell.seed])) < 0;
    const bool is_one_part = mesh.part_of(shell.seed) == mesh.part_of(twins[shell.seed]);
    shell.is_repeat = is_whole ? is_backward && is_one_part && covers[i] < i
                               : shell.has_border && shell.area < cover.area;
    cover.is_two_sided |= shell.is_repeat && is_whole;
    if (shell.is_repeat && is_one_part) shell.outer = covers[i];
  }
}

}  // namespace

Shells find_shells(const Mesh& mesh) {
  const MeshData& data = MeshData::of(mesh);
  Seams seams = find_seams(data);
  Shells shells = number_shells(data, seams);
  std::vector<ShellMeasure> measures;
  for (const Shell& shell : shells.list) measures.emplace_back(data, shell);
  measure_facets(data, shells, measures);
  follow_majority(shells, measures);
  cover_holes(data, shells, measures);
  for (std::size_t i = 0; i < measures.size(); ++i) {
    Shell& shell = shells.list[i];
    if (shell.is_flat() || std::abs(shell.volume) <= measures[i].volume_error) shell.volume = 0;
  }
  if (!seams.twins.empty()) find_repeats(data, seams.twins, shells);
  find_cavities(mesh, shells);
  return shells;
}

}  // namespace abut::detail
