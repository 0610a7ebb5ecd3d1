#pragma once

#include <optional>
#include <span>

#include "sim/state.hpp"

namespace abut::detail::dynamics {

/// If a body was placed deep in a mesh's surface or inside it, the one pair that leads it out. The
/// facets' own ways out would disagree. `facets` are all those near the body.
std::optional<WholePair> burial(const WorldData& world, Index mesh, Index body,
                                std::span<const Index> facets);

/// Whether a facet is still an obstacle to a body on its way out.
bool heeds_facet(const WorldData& world, const Pair& buried, Index facet);

}  // namespace abut::detail::dynamics
