#include "sim/upkeep.hpp"

#include "abut/bounding.hpp"
#include "shape/shape_data.hpp"
#include "sim/cells.hpp"

namespace abut::detail::dynamics {
namespace {

/// Of a body's radius: the most that its contact distance may be.
constexpr double contact_share = 0.05;

Bounds turned_extent(const Entry& entry) {
  const Pose turn = {.rotation = entry.rotation};
  if (const Shape* shape = entry.body.shape()) return bounds(*shape, turn);
  const Bounds own = entry.body.mesh()->bounds();
  const auto& [x, y, z] = entry.rotation.matrix();
  const Vec3 half = Matrix3{abs(x), abs(y), abs(z)} * (0.5 * (own.max - own.min));
  const Vec3 middle = to_world(turn, centre(own));
  return padded({middle - half, middle + half}, 0);
}

void drop_removed(WorldData& world) {
  if (std::ranges::none_of(world.movers, &Mover::removed)) return;
  const auto is_removed = [&](BodyId id) {
    const Index place = place_of(world, id);
    return place < world.movers.size() && world.movers[place].removed;
  };
  std::erase_if(world.excluded,
                [&](const IdPair& ids) { return is_removed(ids[0]) || is_removed(ids[1]); });
  std::vector<Index> places(world.movers.size());
  Index kept = 0;
  for (Index i = 0; i < places.size(); ++i) {
    if (world.movers[i].removed) continue;
    if (kept != i) {
      world.movers[kept] = world.movers[i];
      world.entries[kept] = std::move(world.entries[i]);
    }
    places[i] = kept++;
  }
  world.movers.resize(kept);
  world.entries.erase(world.entries.begin() + kept, world.entries.end());
  for (Pair& pair : world.pairs) {
    pair.a = places[pair.a];
    pair.b = places[pair.b];
  }
}

}  // namespace

Index place_of(const WorldData& world, BodyId id) {
  return static_cast<Index>(std::ranges::lower_bound(world.entries, id, {}, &Entry::id) -
                            world.entries.begin());
}

void place_body(WorldData& world, Index body) {
  Entry& entry = world.entries[body];
  const Shape* shape = entry.body.shape();
  entry.core = shape ? &ShapeData::of(*shape).prepared.core() : nullptr;
  entry.extent = turned_extent(entry);
  entry.radius = 0.5 * max_abs(entry.extent.max - entry.extent.min);
  entry.contact_distance = world.settings.contact_distance;
  // A point away from its frame's origin has a box as large as its rounding.
  const double least = std::max(0x1p-40 * max_abs(entry.extent), 1 / sim::max_magnitude);
  if (const double most = contact_share * entry.radius; most >= least) {
    entry.contact_distance = std::min(entry.contact_distance, most);
  }

  Mover& mover = world.movers[body];
  const bool is_fixed = entry.properties.motion == sim::Motion::fixed;
  mover = {.position = mover.position,
           .goal = mover.position,
           .velocity = mover.velocity,
           .inverse_mass = is_fixed ? 0 : 1 / entry.properties.mass,
           .cell = {mover.position, mover.position},
           .resting_place = mover.position};
}

void derive_link(const WorldData& world, Link& link) {
  link.a = place_of(world, link.distance.a);
  link.b = place_of(world, link.distance.b);
  link.anchors = world.entries[link.a].rotation.matrix() * link.distance.anchor_a -
                 world.entries[link.b].rotation.matrix() * link.distance.anchor_b;
}

void tidy(WorldData& world) {
  if (std::ranges::none_of(world.movers, &Mover::placed)) return;
  const auto is_void = [&](const auto& joined) {
    return world.movers[joined.a].placed || world.movers[joined.b].placed;
  };
  const auto wake_both = [&](const auto& joined) {
    world.movers[joined.a].wake();
    world.movers[joined.b].wake();
  };
  std::size_t kept = 0;
  for (std::size_t i = 0; i < world.pairs.size(); ++i) {
    const Pair& pair = world.pairs[i];
    if (!is_void(pair)) {
      world.pairs[kept] = pair;
      world.caches[kept++] = world.caches[i];
    } else if (pair.touching && !pair.senses) {
      wake_both(pair);
    }
  }
  world.pairs.resize(kept);
  world.caches.resize(kept);
  std::erase_if(world.links, [&](const Link& link) {
    if (is_severed(world, link)) wake_both(link);
    return is_severed(world, link);
  });
  drop_removed(world);
  for (Link& link : world.links) {
    derive_link(world, link);
    if (is_void(link)) wake_both(link);
  }
  world.clusters_are_stale = true;
}

}  // namespace abut::detail::dynamics
