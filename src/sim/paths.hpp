#pragma once

#include <array>
#include <span>

#include "sim/state.hpp"

namespace abut::detail::dynamics {

/// Where a pair's two bodies are at one moment.
using Positions = std::array<Vec3, 2>;

/// Whether `holds(from, to)` for some leg of the pair's way from its starts to its goals. On a leg,
/// both bodies move straight.
template <class Holds>
bool any_leg(const WorldData& world, const Pair& pair, const Holds& holds) {
  const std::array bodies = {&world.movers[pair.a], &world.movers[pair.b]};
  std::array<std::span<const Waypoint>, 2> ahead = {world.turns[pair.a], world.turns[pair.b]};
  std::array<Waypoint, 2> last = {{{0, bodies[0]->start}, {0, bodies[1]->start}}};
  const auto next = [&](int k) {
    return ahead[k].empty() ? Waypoint{1, bodies[k]->goal} : ahead[k].front();
  };
  Positions from = {bodies[0]->start, bodies[1]->start};
  while (!ahead[0].empty() || !ahead[1].empty()) {
    const bool is_second = ahead[0].empty() || next(1).share_of_step < next(0).share_of_step;
    const int turning = is_second ? 1 : 0;
    const int other = 1 - turning;
    last[turning] = next(turning);
    ahead[turning] = ahead[turning].subspan(1);
    const double gone = last[turning].share_of_step - last[other].share_of_step;
    const double share =
        gone > 0 ? gone / (next(other).share_of_step - last[other].share_of_step) : 0;
    Positions to;
    to[turning] = last[turning].position;
    to[other] = last[other].position + share * (next(other).position - last[other].position);
    if (holds(from, to)) return true;
    from = to;
  }
  return holds(from, Positions{bodies[0]->goal, bodies[1]->goal});
}

}  // namespace abut::detail::dynamics
