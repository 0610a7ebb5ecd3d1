#include "sim/contacts.hpp"

#include <utility>

#include "sim/ground_contacts.hpp"
#include "sim/paths.hpp"

namespace abut::detail::dynamics {
namespace {

void refit(const WorldData& world, Pair& pair, PairCache& cache, const Vec3& between) {
  pair.plane = world.pieces(pair).best_plane(between, pair.plane, cache.features);
  cache.fitted_at = between;
}

void refresh(const WorldData& world, Pair& pair, PairCache& cache) {
  const Vec3 between = world.between(pair);
  const double limit = pair.contact_distance;
  double gap = pair.plane.gap(between);
  // Something else may have stopped a body before it got there.
  if (gap > limit) pair.struck = false;
  if (pair.struck || pair.buried) {
    pair.touching = true;
    return;
  }
  const double trusted_within = gap > 0 ? least_gap_ratio * limit : 0;
  if (gap <= limit && max_abs(between - cache.fitted_at) > trusted_within) {
    refit(world, pair, cache, between);
    gap = pair.plane.gap(between);
  }
  pair.touching = gap <= (pair.touching ? limit : arrival_ratio * limit);
  pair.target = std::max(pair.target, std::min(gap, rest_ratio * limit));
}

// A collision is looked for down to this gap: well below the least at which bodies are kept.
double collision_gap(const Pair& pair) { return 0.125 * least_gap_ratio * pair.contact_distance; }

}  // namespace

void derive_pair(const WorldData& world, WholePair& whole) {
  Pair& pair = whole.pair;
  const Entry& a = world.entries[pair.a];
  const Entry& b = world.entries[pair.b];
  const sim::Material& of_a = a.properties.material;
  const sim::Material& of_b = b.properties.material;
  pair.senses = a.properties.sensor || b.properties.sensor;
  pair.contact_distance = std::min(a.contact_distance, b.contact_distance);
  whole.cache.material = {std::max(of_a.restitution, of_b.restitution),
                          std::sqrt(of_a.friction * of_b.friction)};
  if (!world.is_whole_mesh(pair)) pair.plane = world.pieces(pair).plane_along(pair.plane.normal);
}

WholePair make_pair_of(const WorldData& world, Index a, Index b, Index facet) {
  WholePair whole = {{.a = a, .b = b, .facet = facet}};
  Pair& pair = whole.pair;
  const Vec3 between = world.between(pair);
  if (between != Vec3{}) pair.plane.normal = normalized(between);
  derive_pair(world, whole);
  const double limit = pair.contact_distance;
  if (pair.senses || world.is_whole_mesh(pair)) return whole;
  // At one place every way out ties with another, which only the exact stage could settle.
  const Vec3 nudge = between == Vec3{} ? 0x1p-14 * limit * Vec3{1, 3, 2} : Vec3{};
  if (pair.plane.gap(between) <= limit) refit(world, pair, whole.cache, between + nudge);
  whole.cache.fitted_at = between;
  // Bodies that were placed close together stay so.
  const double gap = pair.plane.gap(between);
  pair.target = std::clamp(std::abs(gap), least_gap_ratio * limit, rest_ratio * limit);
  pair.touching = gap <= limit;
  return whole;
}

void refit_plane(WorldData& world, Index i) {
  refit(world, world.pairs[i], world.caches[i], world.between(world.pairs[i]));
}

bool refresh_contacts(WorldData& world, std::span<const Index> pairs, std::vector<Index>& acting) {
  std::vector<GroundContact> grounded;
  bool any_new = false;
  acting.clear();
  for (const Index i : pairs) {
    Pair& pair = world.pairs[i];
    const bool touched = pair.touching;
    refresh(world, pair, world.caches[i]);
    if (pair.touching != touched) world.movers[world.mover_of(pair)].has_changed_contact = true;
    const bool acted = std::exchange(pair.acts, pair.touching);
    if (!pair.touching) {
      if (acted) world.caches[i].impulse = {};
      continue;
    }
    acting.push_back(i);
    if ((world.movers[pair.a].is_fixed() || world.movers[pair.b].is_fixed()) && !pair.buried) {
      grounded.push_back({world.mover_of(pair), i, acted});
    } else {
      any_new = any_new || !acted || pair.struck;
    }
  }
  choose_ground_contacts(world, grounded);
  bool any_spared = false;
  for (const GroundContact& contact : grounded) {
    const Pair& pair = world.pairs[contact.pair];
    any_new = any_new || (pair.acts && (!contact.acted || pair.struck));
    if (!pair.acts) world.caches[contact.pair].impulse = {};
    any_spared = any_spared || !pair.acts;
  }
  if (any_spared) std::erase_if(acting, [&](Index i) { return !world.pairs[i].acts; });
  return any_new;
}

bool collides_on_way(WorldData& world, Index i) {
  Pair& pair = world.pairs[i];
  PairCache& cache = world.caches[i];
  const Vec3 to = world.movers[pair.a].goal - world.movers[pair.b].goal;
  if (pair.plane.gap(to) >= collision_gap(pair)) return false;
  const Vec3 from = world.between(pair);
  const double least = std::min(0.5 * pair.plane.gap(from), collision_gap(pair));
  if (!(least > 0)) return false;
  const Vec3 normal = pair.plane.normal;
  const bool collides =
      world.pieces(pair).meet_on_path(from, to, least, pair.plane, cache.features);
  if (pair.plane.normal != normal) cache.forget_fit();
  return collides;
}

bool paths_may_cross(const WorldData& world, Index i) {
  const Pair& pair = world.pairs[i];
  const double least = collision_gap(pair);
  Plane plane = pair.plane;
  SimplexCache features = world.caches[i].features;
  return any_leg(world, pair, [&](const Positions& starts, const Positions& ends) {
    const Vec3 from = starts[0] - starts[1];
    const Vec3 to = ends[0] - ends[1];
    if (plane.gap(from) >= least && plane.gap(to) >= least) return false;
    const PiecePair pieces = world.pieces(pair);
    plane = pieces.best_plane(from, plane, features);
    return !(plane.gap(from) >= least) || pieces.meet_on_path(from, to, least, plane, features);
  });
}

}  // namespace abut::detail::dynamics
