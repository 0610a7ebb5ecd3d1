#pragma once

#include <optional>

#include "abut/body.hpp"
#include "mesh/solid.hpp"

namespace abut::detail {

/// `separation_within` for two meshes. The method is in docs/solids.md.
std::optional<Separation> separation_of(const PlacedSolid& a, const PlacedSolid& b, double limit);

bool collide(const PlacedSolid& a, const PlacedSolid& b);

}  // namespace abut::detail
