#pragma once

#include <optional>
#include <vector>

#include "abut/export.hpp"
#include "abut/overlap.hpp"
#include "abut/scene.hpp"

namespace abut {

struct SceneOverlap {
  /// These two and `shift` are as in a ScenePair.
  BodyId a = 0;
  BodyId b = 0;
  Overlap overlap;
  /// With the exit of `a` if that was asked for, and otherwise as in a ScenePair.
  Proximity proximity;
  Vec3 shift;

  friend bool operator==(const SceneOverlap&, const SceneOverlap&) = default;
};

/// The pairs of a scene whose insides meet: by falling volume, then falling intrusion, then (a, b).
[[nodiscard]] ABUT_API std::vector<SceneOverlap> overlaps(
    const Scene& scene, const std::optional<ExitOptions>& exits = {}, Threads threads = {});

}  // namespace abut
