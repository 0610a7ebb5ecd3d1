#include "deform/swept_mesh.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

#include "mesh/positions.hpp"
#include "tree/fold_boxes.hpp"

namespace abut::detail {
namespace {

std::vector<Facet> welded_at_both_times(const MeshData& mesh, std::span<const Vec3> end) {
  const std::vector<std::uint32_t> at_start = first_equal_points(mesh.vertices);
  const bool are_distinct =
      std::ranges::adjacent_find(at_start, std::greater_equal()) == at_start.end();
  if (are_distinct) return mesh.facets;
  const std::vector<std::uint32_t> at_end = first_equal_points(end);
  std::vector<Vec3> keys(end.size());
  for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = {1.0 * at_start[i], 1.0 * at_end[i], 0};
  return renamed(mesh.facets, first_equal_points(keys));
}

std::vector<SweptMesh::Owned> owners_of(std::span<const Facet> facets, std::size_t vertex_count) {
  // The lower ends of the edges so far are listed by their higher ends.
  std::vector<std::uint32_t> starts(vertex_count + 1);
  for (const Facet& facet : facets) {
    for (std::size_t i = 0; i < 3; ++i) ++starts[std::ranges::max(edge_opposite(facet, i)) + 1];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<std::uint32_t> ends = starts;
  std::vector<std::uint32_t> lower(starts.back());
  std::vector<bool> has_owner(vertex_count);
  std::vector<SweptMesh::Owned> owned(facets.size());
  for (std::size_t facet = 0; facet < facets.size(); ++facet) {
    for (std::size_t i = 0; i < 3; ++i) {
      if (!has_owner[facets[facet][i]]) owned[facet].corners |= 1U << i;
      has_owner[facets[facet][i]] = true;
      const auto [low, high] = std::ranges::minmax(edge_opposite(facets[facet], i));
      const auto last = lower.begin() + ends[high];
      if (std::find(lower.begin() + starts[high], last, low) != last) continue;
      lower[ends[high]++] = low;
      owned[facet].edges |= 1U << i;
    }
  }
  return owned;
}

}  // namespace

SweptMesh::SweptMesh(const Mesh& mesh, std::span<const Vec3> target, std::string_view field)
    : data(MeshData::of(mesh)),
      end(checked_positions(mesh, {target.begin(), target.end()}, field)),
      facets(welded_at_both_times(data, end)),
      owned(owners_of(facets, end.size())) {
  for (const auto& [a, b, c] : facets)
    end_bounds = merged(end_bounds, bounds_of(std::array{end[a], end[b], end[c]}));
}

double SweptMesh::reach_from(const SweptMesh& other) const {
  const auto reach = [](const Bounds& box, const Bounds& from) {
    return max_abs(Bounds{box.min - centre(from), box.max - centre(from)});
  };
  return std::max(reach(data.tree.bounds, other.data.tree.bounds),
                  reach(end_bounds, other.end_bounds));
}

void SweptMesh::fit_boxes(const SweptMesh& other, double scale) {
  // A vertex that no facet uses may be anywhere.
  const auto seen = [&](const Vec3& point, const Bounds& from) {
    return min(max(scale * (point - centre(from)), {-2, -2, -2}), {2, 2, 2});
  };
  points.resize(end.size());
  for (std::size_t i = 0; i < end.size(); ++i)
    points[i] = moving_point(seen(data.vertices[i], other.data.tree.bounds),
                             seen(end[i], other.end_bounds));
  boxes = fold_boxes(
      data.tree, [&](std::uint32_t facet) { return box_of(facets[facet]); },
      [](const MovingBox& a, const MovingBox& b) { return joined(a, b); });
}

}  // namespace abut::detail
