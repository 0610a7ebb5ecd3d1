#include "abut/bodies.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "mesh/shells.hpp"
#include "mesh/submesh.hpp"
#include "predicate/ray_crossing.hpp"
#include "predicate/triangle_relation.hpp"
#include "runtime/strict_floats.hpp"
#include "tree/ray_search.hpp"

namespace abut {

using namespace detail;

namespace {

constexpr std::uint32_t no_shell = max_facets;

double size_of(const Shell& shell) { return std::abs(shell.volume); }

// A ray along X from within the shell's bounds has left them by then.
double length_of(const Shell& shell) {
  return (1 + 2 * epsilon) * (shell.bounds.max.x - shell.bounds.min.x);
}

// Finds, for a shell that has a volume, the smallest shell around it.
class Nesting {
 public:
  Nesting(const Mesh& mesh, const Shells& shells)
      : mesh_(mesh),
        data_(MeshData::of(mesh)),
        shells_(shells),
        placed_(place(mesh, at_rest_)),
        facets_(facets_by_group(shells.facet_shell, shells.list.size())) {}

  // No larger shell is longer than `length` along X.
  [[nodiscard]] std::uint32_t parent_of(std::uint32_t shell, double length) const {
    std::vector<std::pair<double, std::uint32_t>> around;
    const Vec3 start = data_.triangle(facets_[shell][0]).points[0];
    for (const auto& [other, place] : locate(start, length)) {
      if (place.is_outside() || size(other) <= size(shell)) continue;
      if (contains(shells_.list[other].bounds, shells_.list[shell].bounds))
        around.emplace_back(size(other), other);
    }
    std::sort(around.begin(), around.end());
    for (const auto& [volume, other] : around) {
      if (stays_inside(shell, other)) return other;
    }
    return no_shell;
  }

 private:
  [[nodiscard]] double size(std::uint32_t shell) const { return size_of(shells_.list[shell]); }

  struct ShellPlace {
    bool is_on = false;
    bool crosses_oddly = false;

    [[nodiscard]] bool is_outside() const { return !is_on && !crosses_oddly; }
  };

  // A point's place in each shell that its ray comes near. It is right for those that end within
  // `length`.
  [[nodiscard]] std::map<std::uint32_t, ShellPlace> locate(const Vec3& point, double length) const {
    std::map<std::uint32_t, ShellPlace> places;
    search_ray(placed_.placed, point, {1, 0, 0}, length, [&](std::uint32_t facet) {
      const std::optional<int> winding = winding_along_x(point, data_.triangle(facet));
      ShellPlace& place = places[shells_.facet_shell[facet]];
      place.is_on |= !winding;
      place.crosses_oddly ^= winding.value_or(0) != 0;
    });
    return places;
  }

  // Given one vertex that is not outside. The shell may touch `outer`, but not pass through it.
  [[nodiscard]] bool stays_inside(std::uint32_t shell, std::uint32_t outer) const {
    const Mesh inner = submesh(mesh_, facets_[shell], {1});
    SearchLimit limit = {0};
    bool touches = false;
    search_pairs(place(inner, at_rest_).placed, placed_.placed, SearchOrder::depth_first, limit,
                 [&](auto i, auto j) {
                   if (shells_.facet_shell[j] != outer) return;
                   const TriangleRelation relation =
                       relation_of(inner.triangle(i), data_.triangle(j));
                   touches |= relation != TriangleRelation::disjoint;
                   if (relation == TriangleRelation::crossing) limit.reach = -1;
                 });
    if (!touches || limit.reach < 0) return !touches;
    return std::ranges::none_of(inner.vertices(), [&](const Vec3& vertex) {
      return locate(vertex, length_of(shells_.list[outer]))[outer].is_outside();
    });
  }

  const Mesh& mesh_;
  const MeshData& data_;
  const Shells& shells_;
  Pose at_rest_;
  PlacedFacets<3> placed_;
  std::vector<std::vector<std::uint32_t>> facets_;
};

// For each shell, the outer shell of its body.
std::vector<std::uint32_t> outer_shells(const Mesh& mesh, const Shells& shells, Threads threads) {
  std::vector<std::uint32_t> outer(shells.list.size());
  std::iota(outer.begin(), outer.end(), 0);
  const auto [least, most] = std::ranges::minmax(shells.list, {}, &Shell::volume);
  if (least.volume >= 0 || most.volume <= 0) return outer;

  std::vector<std::uint32_t> largest_first = outer;
  std::ranges::stable_sort(largest_first, std::greater(),
                           [&](std::uint32_t shell) { return size_of(shells.list[shell]); });

  // Only a shell after one that is wound the other way can be a cavity.
  std::vector<std::pair<std::uint32_t, double>> searches;
  bool any_outward = false;
  bool any_inward = false;
  double longest = 0;
  for (const std::uint32_t index : largest_first) {
    const Shell& shell = shells.list[index];
    if (shell.volume == 0) break;
    const bool is_inward = shell.volume < 0;
    if (is_inward ? any_outward : any_inward) searches.emplace_back(index, longest);
    any_inward |= is_inward;
    any_outward |= !is_inward;
    longest = std::max(longest, length_of(shell));
  }

  const Nesting nesting(mesh, shells);
  std::vector<std::uint32_t> parents(outer.size(), no_shell);
  parallel_for(searches.size(), 1, threads, [&](std::size_t i) {
    const auto [shell, length] = searches[i];
    parents[shell] = nesting.parent_of(shell, length);
  });

  // A parent is larger than its children, so it is settled before them.
  for (const std::uint32_t shell : largest_first) {
    const std::uint32_t parent = parents[shell];
    if (parent == no_shell || outer[parent] != parent) continue;
    if ((shells.list[shell].volume < 0) != (shells.list[parent].volume < 0)) outer[shell] = parent;
  }
  return outer;
}

}  // namespace

Bodies find_bodies(const Mesh& mesh, Threads threads) {
  const StrictFloats strict;
  Shells shells = find_shells(MeshData::of(mesh));
  const std::vector<std::uint32_t> outer = outer_shells(mesh, shells, threads);

  Bodies bodies = {.facet_body = std::move(shells.facet_shell)};
  std::vector<std::uint32_t> numbers(outer.size(), no_shell);
  for (std::uint32_t& label : bodies.facet_body) {
    std::uint32_t& number = numbers[outer[label]];
    if (number == no_shell) number = static_cast<std::uint32_t>(bodies.count++);
    label = number;
  }
  return bodies;
}

std::vector<Mesh> split_bodies(const Mesh& mesh, Threads threads) {
  const Bodies bodies = find_bodies(mesh, threads);
  return submeshes(mesh, facets_by_group(bodies.facet_body, bodies.count), threads);
}

}  // namespace abut
