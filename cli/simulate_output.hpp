#pragma once

#include "abut/world.hpp"

namespace abut::cli {

void print_scenarios(bool as_json);
void print_world(const sim::World& world, bool as_json);

/// Those of the last step, one on a line.
void print_events(const sim::World& world, bool as_json);

}  // namespace abut::cli
