#include <optional>
#include <string>

#include "abut/bodies.hpp"
#include "abut/error.hpp"
#include "mesh/mesh_data.hpp"
#include "mesh/submesh.hpp"
#include "runtime/strict_floats.hpp"
#include "scene/broad_phase.hpp"

namespace abut {

using namespace detail;

std::vector<ClosePair> close_pairs(std::span<const Mesh> meshes, std::span<const Pose> poses,
                                   double cutoff, Threads threads) {
  const StrictFloats strict;
  if (poses.size() != meshes.size()) {
    throw InvalidInput("poses", "there are " + std::to_string(poses.size()) + " for " +
                                    std::to_string(meshes.size()) + " meshes");
  }
  if (reach_below(cutoff, "cutoff") < 0) return {};
  std::vector<Bounds> boxes;
  for (std::size_t i = 0; i < meshes.size(); ++i)
    boxes.push_back(world_bounds(place(meshes[i], poses[i]).placed));

  const std::vector<IndexPair> candidates = pairs_of_boxes_within(boxes, cutoff);
  return collect_present<ClosePair>(candidates.size(), threads, [&](std::size_t i) {
    const auto [a, b] = candidates[i];
    const std::optional<MeshDistance> found =
        distance_below(meshes[a], poses[a], meshes[b], poses[b], cutoff);
    return found ? std::optional(ClosePair{a, b, *found}) : std::nullopt;
  });
}

std::vector<ClosePair> close_pairs(std::span<const Mesh> meshes, double cutoff, Threads threads) {
  return close_pairs(meshes, std::vector<Pose>(meshes.size()), cutoff, threads);
}

std::vector<ClosePair> close_pairs(const Mesh& mesh, double cutoff, Threads threads) {
  const Bodies bodies = find_bodies(mesh, threads);
  const auto facets = facets_by_group(bodies.facet_body, bodies.count);
  std::vector<ClosePair> pairs = close_pairs(submeshes(mesh, facets, threads), cutoff, threads);
  for (auto& [a, b, closest] : pairs) {
    closest.facet_a = facets[a][closest.facet_a];
    closest.facet_b = facets[b][closest.facet_b];
  }
  return pairs;
}

}  // namespace abut
