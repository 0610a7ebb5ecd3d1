#pragma once

#include "mesh/solid.hpp"

namespace abut::detail {

/// Whether some point of `intruder` lies deeper than `depth` in `host`, as `only_grazes` measures
/// it. Both are closed, and `depth` is positive.
bool reaches_deeper_than(const PlacedSolid& intruder, const PlacedSolid& host, double depth);

}  // namespace abut::detail
