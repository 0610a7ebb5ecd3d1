#pragma once

#include "abut/clash.hpp"
#include "io/faceted_part.hpp"

namespace abut::detail {

/// One body of a pair, with the facets that it has by now.
struct PairMember {
  Body body;
  Pose pose;
  /// Null for a body that is exact as it is.
  const FacetedPart* part = nullptr;

  [[nodiscard]] double roughest() const { return part ? part->deflection() : 0; }
};

/// A pair is settled, with a finding or none, unless it asks for finer faces.
struct PairVerdict {
  /// Without the bodies' numbers.
  std::optional<Finding> finding;
  std::array<std::vector<std::size_t>, 2> rough_faces;
  std::optional<double> wanted_deflection;
};

/// It asks for finer faces only if `FacetedPart::can_refine` one of them.
PairVerdict judge_pair(const PairMember& a, const PairMember& b, double limit,
                       std::optional<double> tolerance);

}  // namespace abut::detail
