#include "sim/sleep.hpp"

#include "sim/constraints.hpp"
#include "sim/freedom.hpp"

namespace abut::detail::dynamics {
namespace {

/// A body is still while it stays within this many contact distances of one place.
constexpr double stillness = 0.1;
constexpr double seconds_to_sleep = 0.5;

// What the constraints that bear a load leave free: to each body by its place, and last to the
// island as a whole.
std::vector<Freedom> freedoms_in(const WorldData& world, const Group& island) {
  std::vector<Freedom> freedoms(island.bodies.size() + 1);
  const auto hold = [&](const auto& joined, const Vec3& normal, bool sticks) {
    for (const Index body : {joined.a, joined.b}) {
      const Mover& mover = world.movers[body];
      Freedom& freedom = mover.is_fixed() ? freedoms.back() : freedoms[mover.place];
      if (sticks) freedom.block_all();
      freedom.block(normal);
    }
  };
  for (const Index i : island.acting) {
    const PairCache& cache = world.caches[i];
    const double grip = (1 - 0x1p-30) * cache.material.friction * cache.impulse.normal;
    if (cache.impulse.normal == 0) continue;
    hold(world.pairs[i], world.pairs[i].plane.normal, norm(cache.impulse.tangent) < grip);
  }
  for (const Index i : island.links) {
    const Link& link = world.links[i];
    if (link.impulse.normal == 0) continue;
    const Vec3 span = world.movers[link.a].position - world.movers[link.b].position + link.anchors;
    hold(link, span == Vec3{} ? span : normalized(span), link.distance.max_length == 0);
  }
  return freedoms;
}

}  // namespace

bool time_stillness(WorldData& world, std::span<const Index> bodies) {
  bool any_drowsy = false;
  for (const Index i : bodies) {
    Mover& body = world.movers[i];
    if (body.asleep) continue;
    const double room = stillness * world.entries[i].contact_distance;
    body.still_time += world.settings.time_step;
    if (max_abs(body.position - body.resting_place) > room ||
        max_abs(body.velocity) * world.settings.time_step > room) {
      body.resting_place = body.position;
      body.still_time = 0;
    }
    any_drowsy = any_drowsy || body.still_time >= seconds_to_sleep;
  }
  return any_drowsy;
}

void sleep_if_at_rest(WorldData& world, const Group& island) {
  const auto is_asleep = [&](Index i) { return world.movers[i].asleep; };
  const auto is_drowsy = [&](Index i) {
    return is_asleep(i) || world.movers[i].still_time >= seconds_to_sleep;
  };
  if (!std::ranges::all_of(island.bodies, is_drowsy)) return;
  if (std::ranges::all_of(island.bodies, is_asleep)) return;

  // Nothing would stop a body along a free direction, however slowly it moves or gathers speed.
  take_places(world, island);
  const std::vector<Freedom> freedoms = freedoms_in(world, island);
  for (const Index i : island.bodies) {
    const Mover& body = world.movers[i];
    const double tolerance = speed_tolerance(world.settings, world.entries[i].contact_distance);
    for (const Freedom* freedom : {&freedoms[body.place], &freedoms.back()}) {
      if (max_abs(freedom->part_of(body.velocity)) > tolerance) return;
      if (max_abs(freedom->part_of(body.fall)) > tolerance) return;
    }
  }
  for (const Index i : island.bodies) {
    Mover& body = world.movers[i];
    body.asleep = true;
    body.velocity = body.fall = {};
  }
}

}  // namespace abut::detail::dynamics
