#pragma once

#include <cstddef>
#include <cstdint>

#include "abut/scene.hpp"

namespace abut::cli {

/// How a report sorts, counts and colours pairs, the gravest first.
enum class Severity : std::uint8_t { nested, overlapping, grazing, touching, separated };

inline constexpr std::size_t severity_count = 5;

/// A pair in a report.
struct Finding : ScenePair {
  /// Whether it is within the tolerance, if one was given.
  bool grazes = false;

  /// Exact touching needs no tolerance to excuse it, so it keeps its name.
  [[nodiscard]] Severity severity() const {
    if (separation.relation == BodyRelation::touching) return Severity::touching;
    if (grazes) return Severity::grazing;
    if (separation.relation == BodyRelation::separated) return Severity::separated;
    return separation.relation == BodyRelation::overlapping ? Severity::overlapping
                                                            : Severity::nested;
  }
};

}  // namespace abut::cli
