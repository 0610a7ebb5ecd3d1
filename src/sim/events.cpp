#include "sim/events.hpp"

#include <utility>

#include "abut/sweep.hpp"
#include "sim/paths.hpp"

namespace abut::detail::dynamics {
namespace {

// Exact. `place` is where each body is taken to be.
bool meet_at(const WorldData& world, const Pair& pair, Vec3 Mover::*place) {
  const Vec3& a = world.movers[pair.a].*place;
  const Vec3& b = world.movers[pair.b].*place;
  const Entry& of_a = world.entries[pair.a];
  const Entry& of_b = world.entries[pair.b];
  return !(pair.plane.gap(a - b) > 0) &&
         collides(of_a.body, {a, of_a.rotation}, of_b.body, {b, of_b.rotation});
}

// `between` goes straight from `from` to `to`.
bool crosses_shape(WorldData& world, Index i, const Vec3& from, const Vec3& to) {
  Pair& pair = world.pairs[i];
  if (pair.plane.gap(from) > 0 && pair.plane.gap(to) > 0) return false;
  SimplexCache& features = world.caches[i].features;
  const PiecePair pieces = world.pieces(pair);
  pair.plane = pieces.best_plane(from, pair.plane, features);
  const double least = std::min(0.5 * pair.plane.gap(from), 1e-6 * pair.contact_distance);
  return least > 0 && pair.plane.gap(to) < least &&
         pieces.meet_on_path(from, to, least, pair.plane, features);
}

// The body's position goes straight from `from` to `to`. A mesh is fixed.
bool crosses_mesh(const WorldData& world, Index mesh, Index body, const Vec3& from,
                  const Vec3& to) {
  const Entry& entry = world.entries[body];
  const Motion move = {{from, entry.rotation}, {to, entry.rotation}};
  const Motion stay = {world.pose(mesh), world.pose(mesh)};
  const FirstContact found =
      first_contact(entry.body, move, world.entries[mesh].body, stay, {.tolerance = 0});
  return found.outcome != SweepOutcome::clear;
}

// Whether the body met the sensor as they moved. It may have been placed in it, and left at once.
bool met_on_way(WorldData& world, Index i, Index sensor, Index body) {
  const Pair& pair = world.pairs[i];
  const bool is_shape = world.entries[sensor].core != nullptr;
  const int side = body == pair.a ? 0 : 1;
  // A sweep of a mesh tests its start by itself.
  return (is_shape && meet_at(world, pair, &Mover::start)) ||
         any_leg(world, pair, [&](const Positions& from, const Positions& to) {
           if (from[0] - from[1] == to[0] - to[1]) return false;
           return is_shape ? crosses_shape(world, i, from[0] - from[1], to[0] - to[1])
                           : crosses_mesh(world, sensor, body, from[side], to[side]);
         });
}

void report_impacts(WorldData& world, const std::vector<Impact>& impacts) {
  const auto key = [](const sim::Event& event) {
    return std::tie(event.a, event.b, event.time, event.normal);
  };
  for (const Impact& impact : impacts) {
    sim::Event event = impact.event;
    event.time = std::min(event.time, world.time());
    event.normal = without_negative_zero(event.normal);
    // Facets of one plane share an impact.
    if (!world.events.empty() && key(world.events.back()) == key(event)) {
      world.events.back().impulse += event.impulse;
    } else {
      world.events.push_back(event);
    }
  }
  std::ranges::stable_sort(world.events, {}, &sim::Event::time);
}

void report_missing(WorldData& world, sim::EventKind kind, const std::vector<IdPair>& these,
                    const std::vector<IdPair>& from) {
  std::vector<IdPair> missing;
  std::ranges::set_difference(these, from, std::back_inserter(missing));
  for (const auto& [a, b] : missing) world.events.push_back({kind, a, b, world.time()});
}

void report_contacts(WorldData& world) {
  if (!world.touched_is_stale && std::ranges::none_of(world.movers, &Mover::has_changed_contact)) {
    return;
  }
  std::vector<IdPair> touched;
  touched.reserve(world.touched.size());
  const Pair* last = nullptr;
  for (const Pair& pair : world.pairs) {
    if (!pair.touching || pair.senses || (last && last->a == pair.a && last->b == pair.b)) continue;
    touched.push_back({world.entries[pair.a].id, world.entries[pair.b].id});
    last = &pair;
  }
  report_missing(world, sim::EventKind::contact_begun, touched, world.touched);
  report_missing(world, sim::EventKind::contact_ended, world.touched, touched);
  world.touched = std::move(touched);
  world.touched_is_stale = false;
}

void report_sensors(WorldData& world) {
  std::vector<IdPair> sensed;
  std::vector<IdPair> visited = world.sensed;
  for (const Index i : world.clusters.sensing) {
    Pair& pair = world.pairs[i];
    const Index sensor = world.entries[pair.a].properties.sensor ? pair.a : pair.b;
    const Index body = sensor == pair.a ? pair.b : pair.a;
    const IdPair ids = {world.entries[sensor].id, world.entries[body].id};
    pair.touching = meet_at(world, pair, &Mover::position);
    if (pair.touching) sensed.push_back(ids);
    if (pair.touching || met_on_way(world, i, sensor, body)) visited.push_back(ids);
  }
  std::ranges::sort(sensed);
  std::ranges::sort(visited);
  visited.erase(std::unique(visited.begin(), visited.end()), visited.end());
  report_missing(world, sim::EventKind::sensor_entered, visited, world.sensed);
  report_missing(world, sim::EventKind::sensor_left, visited, sensed);
  world.sensed = std::move(sensed);
}

}  // namespace

void report_events(WorldData& world, const std::vector<Impact>& impacts) {
  world.events.clear();
  report_impacts(world, impacts);
  report_contacts(world);
  report_sensors(world);
}

}  // namespace abut::detail::dynamics
