#pragma once

#include "sim/state.hpp"

namespace abut::detail::dynamics {

/// Advances the world by one time step. The caller holds StrictFloats.
void take_step(WorldData& world, Threads threads);

}  // namespace abut::detail::dynamics
