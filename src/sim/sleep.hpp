#pragma once

#include <span>

#include "sim/state.hpp"

namespace abut::detail::dynamics {

/// Counts this step toward each body's time of stillness. Returns whether one has had enough.
bool time_stillness(WorldData& world, std::span<const Index> bodies);

/// Puts an island to sleep if all its bodies have long been still, and would stay so.
void sleep_if_at_rest(WorldData& world, const Group& island);

}  // namespace abut::detail::dynamics
