#pragma once

#include <vector>

#include "sim/state.hpp"

namespace abut::detail::dynamics {

/// An impact, and a moving body that was in it.
struct Impact {
  sim::Event event;
  Index body = 0;
};

/// Lists the events of the step that has just been taken: these impacts, the contacts that began
/// and ended, and what the sensors met.
void report_events(WorldData& world, const std::vector<Impact>& impacts);

}  // namespace abut::detail::dynamics
