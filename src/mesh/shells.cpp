#include "mesh/shells.hpp"

#include <algorithm>
#include <numeric>

#include "math/disjoint_sets.hpp"
#include "mesh/weld.hpp"

namespace abut::detail {
namespace {

// The same number for equal points. A mesh has no negative zeros, so those have equal bits.
std::vector<std::uint32_t> number_points(std::span<const Vec3> points) {
  VertexWelder welder(points.size());
  std::vector<Vec3> distinct;
  distinct.reserve(points.size());
  std::vector<std::uint32_t> numbers(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) numbers[i] = welder.add(points[i], distinct);
  return numbers;
}

// A facet's use of an edge. The edge's lower vertex is its bucket.
struct EdgeUse {
  std::uint32_t high;
  // Twice the facet, plus one if it runs the edge from low to high.
  std::uint32_t packed;

  [[nodiscard]] std::uint32_t facet() const { return packed / 2; }
  [[nodiscard]] int direction() const { return packed % 2 != 0 ? 1 : -1; }
};

// Calls `visit(low, use)` for each edge between distinct vertices.
template <class Visit>
void for_each_edge(std::span<const Facet> facets, std::span<const std::uint32_t> welded,
                   const Visit& visit) {
  for (std::uint32_t facet = 0; facet < facets.size(); ++facet) {
    for (std::size_t i = 0; i < 3; ++i) {
      const std::uint32_t from = welded[facets[facet][i]];
      const std::uint32_t to = welded[facets[facet][(i + 1) % 3]];
      if (from != to)
        visit(std::min(from, to), EdgeUse{std::max(from, to), 2 * facet + (from < to ? 1 : 0)});
    }
  }
}

struct EdgeFaults {
  // A facet at each edge that is used an odd number of times.
  std::vector<std::uint32_t> at_borders;
  bool is_unbalanced = false;
};

EdgeFaults join_along_edges(std::span<const Facet> facets, std::span<const std::uint32_t> welded,
                            DisjointSets& groups) {
  std::vector<std::uint32_t> starts(welded.size() + 1);
  for_each_edge(facets, welded, [&](std::uint32_t low, const EdgeUse&) { ++starts[low]; });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<EdgeUse> uses(starts.back());
  for_each_edge(facets, welded,
                [&](std::uint32_t low, const EdgeUse& use) { uses[--starts[low]] = use; });

  EdgeFaults faults;
  for (std::size_t low = 0; low < welded.size(); ++low) {
    const auto end = uses.begin() + starts[low + 1];
    std::ranges::sort(uses.begin() + starts[low], end, {}, &EdgeUse::high);
    for (auto use = uses.begin() + starts[low]; use != end;) {
      const EdgeUse first = *use;
      int balance = 0;
      for (; use != end && use->high == first.high; ++use) {
        groups.join(first.facet(), use->facet());
        balance += use->direction();
      }
      if (balance % 2 != 0) faults.at_borders.push_back(first.facet());
      faults.is_unbalanced |= balance != 0;
    }
  }
  return faults;
}

void join_point_facets(std::span<const Facet> facets, std::span<const std::uint32_t> welded,
                       DisjointSets& groups) {
  std::vector<std::uint32_t> first_user(welded.size(), max_facets);
  for_each_edge(facets, welded, [&](std::uint32_t low, const EdgeUse& use) {
    for (const std::uint32_t end : {low, use.high})
      first_user[end] = std::min(first_user[end], use.facet());
  });
  for (std::uint32_t facet = 0; facet < facets.size(); ++facet) {
    const auto [a, b, c] = facets[facet];
    if (welded[a] != welded[b] || welded[a] != welded[c]) continue;
    if (first_user[welded[a]] == max_facets) first_user[welded[a]] = facet;
    groups.join(first_user[welded[a]], facet);
  }
}

void measure(const MeshData& mesh, Shells& shells) {
  const double scale = 1 / mesh.tree.unit;
  std::vector<double> errors(shells.list.size());
  for (std::size_t facet = 0; facet < mesh.facets.size(); ++facet) {
    Shell& shell = shells.list[shells.facet_shell[facet]];
    const Vec3& apex = mesh.vertices[mesh.facets[shell.first_facet][0]];
    const auto [a, b, c] = mesh.triangle(facet).points;
    const std::array spans = {scale * (a - apex), scale * (b - a), scale * (c - a)};
    shell.bounds = merged(shell.bounds, bounds_of(mesh.triangle(facet)));
    shell.volume += dot(spans[0], cross(spans[1], spans[2])) / 6;
    errors[shells.facet_shell[facet]] +=
        epsilon *
        (4 * max_abs(spans[0]) * max_abs(spans[1]) * max_abs(spans[2]) + std::abs(shell.volume));
  }
  for (std::size_t i = 0; i < errors.size(); ++i) {
    Shell& shell = shells.list[i];
    if (!shell.closed || std::abs(shell.volume) <= errors[i]) shell.volume = 0;
  }
}

}  // namespace

Shells find_shells(const MeshData& mesh) {
  const std::vector<std::uint32_t> welded = number_points(mesh.vertices);
  DisjointSets groups;
  groups.reset(mesh.facets.size());
  const EdgeFaults faults = join_along_edges(mesh.facets, welded, groups);
  join_point_facets(mesh.facets, welded, groups);
  const std::uint32_t count = groups.number();

  Shells shells = {.wound_alike = !faults.is_unbalanced};
  shells.list.reserve(count);
  shells.facet_shell.resize(mesh.facets.size());
  for (std::uint32_t facet = 0; facet < mesh.facets.size(); ++facet) {
    shells.facet_shell[facet] = groups.set_of(facet);
    if (groups.set_of(facet) == shells.list.size()) shells.list.push_back({facet});
  }
  for (const std::uint32_t facet : faults.at_borders)
    shells.list[shells.facet_shell[facet]].closed = false;
  measure(mesh, shells);
  return shells;
}

}  // namespace abut::detail
