#include "sim/cells.hpp"

namespace abut::detail::dynamics {
namespace {

/// Of a body's radius: the room in a new cell. More makes more pairs, and less renews them sooner.
constexpr double cell_share = 0.1;

// The cap on the pairs that fast bodies may bring into a step.
constexpr std::size_t least_pair_budget = 262144;
constexpr std::size_t pairs_per_body = 128;
constexpr int most_shortenings = 256;

// How many pairs these bodies are in, going by a sample of them.
std::size_t estimated_pairs(const WorldData& world, std::span<const Index> bodies) {
  std::vector<Bounds> sample;
  const std::size_t stride = bodies.size() / 32 + 1;
  for (std::size_t i = 0; i < bodies.size(); i += stride)
    sample.push_back(range_of(world, bodies[i]));
  std::size_t count = 0;
  for (Index i = 0; i < world.movers.size(); ++i) {
    const Bounds range = range_of(world, i);
    count += std::ranges::count_if(sample, [&](const Bounds& box) { return overlap(box, range); });
  }
  return count * stride;
}

}  // namespace

double leeway(const Entry& entry, const Vec3& move) {
  return 0.5 * std::min(max_abs(move), cell_share * entry.radius);
}

void fit_cells(WorldData& world) {
  // Gives a new cell to each body that will not keep this share of a new cell's room.
  const auto refit = [&](double kept_share) {
    bool any = false;
    for (std::size_t i = 0; i < world.movers.size(); ++i) {
      Mover& body = world.movers[i];
      if (!body.is_awake()) continue;
      const double room = cell_share * world.entries[i].radius;
      const Vec3 move = world.settings.time_step * body.velocity;
      // Position correction needs a little room too.
      const Bounds needed =
          grown(merged({body.position, body.position}, limited(body.position + move)),
                world.entries[i].contact_distance);
      double steps_ahead = max_abs(move) < 0.5 * room ? 8 : 2;
      if (max_abs(move) > world.entries[i].radius) steps_ahead = 1;
      const Bounds fresh = grown(merged(needed, limited(body.position + steps_ahead * move)), room);
      const bool is_loose = kept_share > 0 && max_abs(body.cell.max - body.cell.min) >
                                                  2 * max_abs(fresh.max - fresh.min);
      const double kept = std::max(kept_share * room, leeway(world.entries[i], move));
      if (contains(body.cell, grown(needed, kept)) && !is_loose) continue;
      body.cell = fresh;
      body.cell_changed = any = true;
    }
    return any;
  };
  // One new cell costs a new search for pairs, so those that would soon be due come with it.
  if (refit(0)) refit(0.5);
}

bool grow_cells(WorldData& world, std::span<const Index> bodies, double time_left) {
  bool any = false;
  for (const Index i : bodies) {
    Mover& body = world.movers[i];
    if (contains(body.cell, {body.goal, body.goal})) continue;
    // What has turned it once may do so again.
    const double room = 0.5 * std::max(time_left * norm(body.velocity - body.start_velocity),
                                       max_abs(gaps(body.cell, {body.goal, body.goal})));
    const Bounds way = merged({body.goal, body.goal}, body.position + time_left * body.velocity);
    body.cell = merged(body.cell, grown(way, room + world.entries[i].contact_distance));
    body.cell_changed = body.must_replan = any = true;
  }
  return any;
}

void shorten_cells(WorldData& world) {
  const std::size_t budget = least_pair_budget + pairs_per_body * world.movers.size();
  for (int round = 0; round < most_shortenings; ++round) {
    std::vector<Index> fast;
    for (Index i = 0; i < world.movers.size(); ++i) {
      const Mover& body = world.movers[i];
      const Entry& entry = world.entries[i];
      if (body.cell_changed &&
          max_abs(body.cell.max - body.cell.min) > 8 * (entry.radius + entry.contact_distance)) {
        fast.push_back(i);
      }
    }
    if (fast.size() * world.movers.size() <= budget || estimated_pairs(world, fast) <= budget) {
      return;
    }
    for (const Index i : fast) {
      Mover& body = world.movers[i];
      body.is_confined = true;
      body.cell = {0.5 * (body.cell.min + body.start), 0.5 * (body.cell.max + body.start)};
      body.cell = merged(body.cell, body.start);
    }
  }
}

}  // namespace abut::detail::dynamics
