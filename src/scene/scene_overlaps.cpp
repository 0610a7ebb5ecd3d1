#include "abut/scene_overlaps.hpp"

#include <algorithm>

#include "runtime/parallel.hpp"
#include "scene/images.hpp"

namespace abut {

std::vector<SceneOverlap> overlaps(const Scene& scene, const std::optional<ExitOptions>& exits,
                                   Threads threads) {
  std::vector<SceneOverlap> found;
  for (const ScenePair& pair : scene.pairs_within(0, threads)) {
    if (pair.proximity.relation == Relation::overlapping)
      found.push_back({pair.a, pair.b, {}, pair.proximity, pair.shift});
  }
  detail::parallel_for(found.size(), 1, threads, [&](std::size_t i) {
    SceneOverlap& pair = found[i];
    const Body a = scene.body(pair.a);
    const Body b = scene.body(pair.b);
    const Pose pose_b = detail::shifted(scene.pose(pair.b), pair.shift);
    pair.overlap = overlap(a, scene.pose(pair.a), b, pose_b);
    if (!exits) return;
    pair.proximity = a.cloud() || b.cloud()
                         ? proximity(a, scene.pose(pair.a), b, pose_b)
                         : shortest_exit(a, scene.pose(pair.a), b, pose_b, *exits);
  });
  std::ranges::stable_sort(found, std::ranges::greater{}, [](const SceneOverlap& pair) {
    return std::pair(pair.overlap.volume, pair.overlap.intrusion);
  });
  return found;
}

}  // namespace abut
