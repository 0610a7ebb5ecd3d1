#pragma once

#include <map>
#include <span>

#include "sim/state.hpp"

namespace abut::detail::dynamics {

/// By the places of its two bodies.
using Burials = std::map<std::array<Index, 2>, WholePair>;

/// A body that was placed deep in the ground must leave all of it in one direction, where the ways
/// out of single facets and fixed bodies would disagree. These are the pairs that lead such bodies
/// out, from among the pairs of bodies that can meet.
Burials find_burials(const WorldData& world, std::span<const std::array<Index, 2>> near);

/// Whether a facet is still an obstacle to a body on its way out.
bool heeds_facet(const WorldData& world, const Pair& buried, Index facet);

}  // namespace abut::detail::dynamics
