#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "abut/bounding.hpp"
#include "abut/proximity.hpp"
#include "abut/world.hpp"
#include "math/bounds.hpp"

// Judges a world by the public queries alone, and none of the simulator's own pairs or planes.
namespace abut::test {

inline const sim::Properties fixed_body = {.motion = sim::Motion::fixed};

inline void run(sim::World& world, int steps) {
  for (int i = 0; i < steps; ++i) world.step({1});
}

inline Vec3 position(const sim::World& world, BodyId id) { return world.pose(id).position.vec(); }

inline bool overlap(const sim::World& world, BodyId a, BodyId b) {
  const Body body_a = world.body(a);
  const Body body_b = world.body(b);
  if (body_a.shape() && body_b.shape()) {
    return closer_than(*body_a.shape(), world.pose(a), *body_b.shape(), world.pose(b), 0);
  }
  const auto found = separation_within(body_a, world.pose(a), body_b, world.pose(b), 0);
  return found && found->relation > BodyRelation::touching;
}

/// The pairs that overlap, by the exact test. Unless `among_fixed` is set, one body moves.
inline std::vector<std::array<BodyId, 2>> overlaps(const sim::World& world,
                                                   bool among_fixed = false) {
  const std::vector<BodyId> ids = world.ids();
  std::vector<Bounds> boxes;
  for (const BodyId id : ids) {
    const Body body = world.body(id);
    boxes.push_back(body.shape() ? bounds(*body.shape(), world.pose(id))
                                 : detail::grown({}, detail::infinity));
  }
  const auto is_fixed = [&](BodyId id) { return world.properties(id).motion == fixed_body.motion; };
  std::vector<std::array<BodyId, 2>> found;
  for (const auto& [i, j] : overlapping_pairs(boxes)) {
    if (!among_fixed && is_fixed(ids[i]) && is_fixed(ids[j])) continue;
    if (overlap(world, ids[i], ids[j])) found.push_back({ids[i], ids[j]});
  }
  return found;
}

inline bool all_asleep(const sim::World& world) {
  return std::ranges::all_of(world.ids(), [&](BodyId id) {
    return world.is_asleep(id) || world.properties(id).motion == fixed_body.motion;
  });
}

/// How far `World::energy` can be from the true energy, because semi-implicit Euler's velocities
/// are half a step older than its positions.
inline double integrator_error(const sim::World& world) {
  const sim::Settings settings = world.settings();
  const double kick = detail::norm(settings.gravity) * settings.time_step;
  double error = 0;
  for (const BodyId id : world.ids()) {
    const sim::Properties body = world.properties(id);
    if (body.motion == fixed_body.motion) continue;
    error += 0.5 * body.mass * kick * (detail::norm(body.velocity) + kick);
  }
  return error;
}

struct Watch {
  std::size_t overlaps = 0;
  /// The largest rise of the energy above an earlier one plus that one's error, in units of its own
  /// error. Up to 1 is the integrator's doing.
  double energy_rise = 0;
  /// The first step after which all were asleep, or zero.
  int asleep_at = 0;
};

inline Watch watch(sim::World& world, int steps) {
  Watch seen;
  double ceiling = world.energy() + integrator_error(world);
  for (int step = 1; step <= steps; ++step) {
    world.step({1});
    seen.overlaps += overlaps(world, step == 1).size();
    const double error = integrator_error(world);
    seen.energy_rise = std::max(seen.energy_rise, (world.energy() - ceiling) / error);
    ceiling = std::min(ceiling, world.energy() + error);
    if (seen.asleep_at == 0 && all_asleep(world)) seen.asleep_at = step;
  }
  return seen;
}

}  // namespace abut::test
