#pragma once

#include "solid/placed_solid.hpp"

namespace abut::detail {

/// Whether some point of `intruder` lies deeper than `depth` in `host`, as `only_grazes` measures
/// it. Both have an inside, and `depth` is positive.
bool reaches_deeper_than(const PlacedSolid& intruder, const PlacedSolid& host, double depth);

}  // namespace abut::detail
