#pragma once

#include <cstdint>
#include <functional>

#include "solid/placed_solid.hpp"

namespace abut::detail {

/// Calls `visit`, until it gives false, on every pair of facets that meet and on a few others. With
/// `skips_level`, it leaves out those that lie in one plane square to a coordinate axis.
void search_contacts(
    const PlacedSolid& a, const PlacedSolid& b, bool skips_level,
    const std::function<bool(std::uint32_t facet_a, std::uint32_t facet_b)>& visit);

}  // namespace abut::detail
