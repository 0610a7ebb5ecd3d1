#include "solid/cavities.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "mesh/submesh.hpp"
#include "predicate/triangle_relation.hpp"
#include "solid/border.hpp"
#include "tree/ray_search.hpp"

namespace abut::detail {
namespace {

// Finds the smallest shell around a shell.
class ShellNesting {
 public:
  ShellNesting(const Mesh& mesh, const Shells& shells)
      : mesh_(mesh),
        shells_(shells),
        placed_(place(mesh, at_rest_)),
        facets_(facets_by_group(shells.facet_shell, shells.list.size())) {
    for (std::uint32_t i = 0; i < shells.list.size(); ++i) {
      if (shells.list[i].hole_area > 0 && shells.list[i].volume != 0) holed_.push_back(i);
    }
  }

  // A ray out of the shell meets the innermost of those around it first, unless it finds a hole.
  [[nodiscard]] std::optional<std::uint32_t> parent_of(std::uint32_t index) {
    const Shell& shell = shells_.list[index];
    const Vec3 start = farthest_corner(index);
    const double longest = placed_.placed.tree.bounds.max.x - start.x;
    const double size = std::max(max_abs(shell.bounds.max - shell.bounds.min), 0x1p-20 * longest);
    std::set<std::uint32_t> tried;
    for (double length = 0x1p-11 * size;; length *= 16) {
      std::vector<std::tuple<double, std::uint32_t, std::uint32_t>> around;
      const auto consider = [&](std::uint32_t other) {
        if (!may_hold(shells_.list[other], shell) || !tried.insert(other).second) return;
        // Of two copies, a cavity belongs to the one that it follows.
        around.emplace_back(std::abs(shells_.list[other].volume), index - other, other);
      };
      const Segment ray = {{start, start + Vec3{length, 0, 0}}};
      search_ray(placed_.placed, start, {1, 0, 0}, length, [&](std::uint32_t facet) {
        const std::uint32_t other = shells_.facet_shell[facet];
        if (other != index && meet(ray, Triangle{placed_.corners(facet)})) consider(other);
      });
      if (!around.empty() || length > longest) std::ranges::for_each(holed_, consider);
      std::ranges::sort(around);
      for (const auto& [volume, apart, other] : around) {
        if (!is_outside(start, other) && lies_in(index, other)) return other;
      }
      if (length > longest) return std::nullopt;
    }
  }

 private:
  // Along x, so that a ray from it misses the shells within.
  [[nodiscard]] Vec3 farthest_corner(std::uint32_t index) const {
    Vec3 farthest = {-infinity, 0, 0};
    for (const std::uint32_t facet : facets_[index]) {
      for (const Vec3& corner : placed_.corners(facet)) {
        if (corner.x > farthest.x) farthest = corner;
      }
    }
    return farthest;
  }

  static bool may_hold(const Shell& outer, const Shell& inner) {
    return !outer.is_repeat && (outer.is_nearly_closed() || outer.volume > 0) &&
           std::abs(inner.volume) < (1 - 1e-9) * std::abs(outer.volume) &&
           contains(outer.bounds, inner.bounds);
  }

  bool is_outside(const Vec3& point, std::uint32_t index) {
    const Shell& shell = shells_.list[index];
    const FacePoint start = beside(point);
    bool is_on = false;
    double winding = 0;
    const double length = (1 + 2 * epsilon) * (shell.bounds.max.x - point.x);
    search_ray(placed_.placed, point, start.direction(), length, [&](std::uint32_t facet) {
      if (shells_.facet_shell[facet] != index) return;
      const Triangle triangle = {placed_.corners(facet)};
      is_on |= holds(triangle, point);
      winding += shells_.facet_sign[facet] * winding_beside(start, triangle).ahead;
    });
    if (shell.has_border) {
      const auto first_of = [&](std::uint32_t least) {
        return std::ranges::lower_bound(shells_.border, least, {}, [&](const BorderEdge& edge) {
          return shells_.facet_shell[edge.facet];
        });
      };
      const std::span edges(first_of(index), first_of(index + 1));
      const Border& border = borders_.try_emplace(index, MeshData::of(mesh_), edges).first->second;
      winding = border.winding(placed_, start, winding);
    }
    return !is_on && std::abs(winding) <= 0.5;
  }

  // For a shell with a corner in `outer`. It may touch that, but not pass through it.
  bool lies_in(std::uint32_t index, std::uint32_t outer) {
    const Mesh inner = submesh(mesh_, facets_[index], {1});
    SearchLimit limit = {0};
    bool touches = false;
    search_pairs(place(inner, at_rest_).placed, placed_.placed, SearchOrder::depth_first, limit,
                 [&](auto i, auto j) {
                   if (shells_.facet_shell[j] != outer) return;
                   const TriangleRelation relation =
                       relation_of(inner.triangle(i), {placed_.corners(j)});
                   touches |= relation != TriangleRelation::disjoint;
                   if (relation == TriangleRelation::crossing) limit.reach = -1;
                 });
    if (limit.reach < 0) return false;
    return (!touches && shells_.list[outer].hole_area == 0) ||
           std::ranges::none_of(inner.vertices(),
                                [&](const Vec3& vertex) { return is_outside(vertex, outer); });
  }

  const Mesh& mesh_;
  const Shells& shells_;
  Pose at_rest_;
  PlacedFacets<3> placed_;
  std::vector<std::vector<std::uint32_t>> facets_;
  std::vector<std::uint32_t> holed_;
  std::map<std::uint32_t, Border> borders_;
};

// A cavity that a body fills exactly looks two-sided, and counts as filled.
bool is_cavity_of(const MeshData& mesh, const Shell& shell, const Shell& parent) {
  const bool is_own_part = !shell.spans_parts && !parent.spans_parts &&
                           mesh.part_of(shell.first_facet) != mesh.part_of(parent.first_facet);
  return (shell.volume < 0) != (parent.volume < 0) && !is_own_part &&
         (parent.is_two_sided || !shell.is_two_sided);
}

}  // namespace

void find_cavities(const Mesh& mesh, Shells& shells) {
  std::vector<std::uint32_t> largest_first;
  for (std::uint32_t i = 0; i < shells.list.size(); ++i) {
    if (shells.list[i].volume != 0 && !shells.list[i].is_repeat) largest_first.push_back(i);
  }
  std::ranges::stable_sort(largest_first, std::greater(),
                           [&](std::uint32_t i) { return std::abs(shells.list[i].volume); });

  // A parent is larger than its children, so it is settled before them.
  std::optional<ShellNesting> nesting;
  std::array<bool, 2> has_larger = {false, false};
  for (const std::uint32_t index : largest_first) {
    Shell& shell = shells.list[index];
    has_larger[shell.volume < 0 ? 0 : 1] = true;
    if (!has_larger[shell.volume < 0 ? 1 : 0] || !shell.is_nearly_closed()) continue;
    if (!nesting) nesting.emplace(mesh, shells);
    const std::optional<std::uint32_t> parent = nesting->parent_of(index);
    if (!parent || shells.list[*parent].outer != *parent) continue;
    if (is_cavity_of(MeshData::of(mesh), shell, shells.list[*parent])) shell.outer = *parent;
  }
}

}  // namespace abut::detail
