#include "sim/contacts.hpp"

#include <utility>

namespace abut::detail::dynamics {
namespace {

void refit(const WorldData& world, Pair& pair, CloseUp& close_up, const Vec3& between) {
  pair.plane = world.pieces(pair).best_plane(between, pair.plane, close_up.features);
  close_up.fitted_at = between;
}

void refresh(const WorldData& world, Pair& pair, CloseUp& close_up) {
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
  if (gap <= limit && max_abs(between - close_up.fitted_at) > trusted_within) {
    refit(world, pair, close_up, between);
    gap = pair.plane.gap(between);
  }
  pair.touching = gap <= (pair.touching ? limit : arrival_ratio * limit);
  pair.target = std::max(pair.target, std::min(gap, rest_ratio * limit));
}

// A moving body's contact with a fixed one.
struct Footing {
  Index body = 0;
  double gap = 0;
  Index pair = 0;
  bool acted = false;

  [[nodiscard]] auto key() const { return std::tuple(body, gap, pair); }
};

// Whether the ground of `pair` lies behind the plane of the body's nearer contact, as the next
// tile or facet of a floor does. Its own normal may lean over an edge that is no obstacle.
bool is_behind(const WorldData& world, const Pair& pair, const Pair& nearer) {
  const bool same_side = world.movers[pair.a].is_fixed() == world.movers[nearer.a].is_fixed();
  const Vec3 normal = same_side ? nearer.plane.normal : -nearer.plane.normal;
  if (dot(normal, pair.plane.normal) <= 0) return false;
  const Plane plane = world.pieces(pair).plane_along(normal);
  const double gap = nearer.plane.gap(world.between(nearer));
  const double allowance = 0.5 * std::max(gap, least_gap_ratio * pair.contact_distance);
  return max_abs(plane.normal - normal) < 0x1p-40 &&
         plane.gap(world.between(pair)) >= gap - allowance;
}

void choose_footings(WorldData& world, std::vector<Footing>& footings) {
  std::ranges::sort(footings, {}, &Footing::key);
  std::vector<Index> chosen;
  for (std::size_t i = 0; i < footings.size(); ++i) {
    if (i > 0 && footings[i].body != footings[i - 1].body) chosen.clear();
    Pair& pair = world.pairs[footings[i].pair];
    pair.acts = std::ranges::none_of(
        chosen, [&](Index nearer) { return is_behind(world, pair, world.pairs[nearer]); });
    if (pair.acts) chosen.push_back(footings[i].pair);
  }
}

}  // namespace

void derive_pair(const WorldData& world, WholePair& whole) {
  Pair& pair = whole.pair;
  const Entry& a = world.entries[pair.a];
  const Entry& b = world.entries[pair.b];
  const sim::Material& of_a = a.properties.material;
  const sim::Material& of_b = b.properties.material;
  pair.senses = a.properties.sensor || b.properties.sensor;
  pair.contact_distance = std::min(a.contact_distance, b.contact_distance);
  whole.close_up.material = {std::max(of_a.restitution, of_b.restitution),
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
  whole.close_up.fitted_at = between;
  if (pair.senses || world.is_whole_mesh(pair)) return whole;
  if (pair.plane.gap(between) <= limit) refit(world, pair, whole.close_up, between);
  // Bodies that were placed close together stay so.
  const double gap = pair.plane.gap(between);
  pair.target = std::clamp(std::abs(gap), least_gap_ratio * limit, rest_ratio * limit);
  pair.touching = pair.touched_at_start = gap <= limit;
  return whole;
}

bool refresh_contacts(WorldData& world, std::span<const Index> pairs, std::vector<Index>& acting) {
  std::vector<Footing> footings;
  bool any_new = false;
  acting.clear();
  for (const Index i : pairs) {
    Pair& pair = world.pairs[i];
    const bool touched = pair.touching;
    refresh(world, pair, world.close_ups[i]);
    if (pair.touching != touched) {
      world.movers[world.movers[pair.a].is_fixed() ? pair.b : pair.a].has_changed_contact = true;
    }
    const bool acted = std::exchange(pair.acts, pair.touching);
    if (!pair.touching) {
      if (acted) world.close_ups[i].load = {};
      continue;
    }
    acting.push_back(i);
    const bool a_is_fixed = world.movers[pair.a].is_fixed();
    if ((a_is_fixed || world.movers[pair.b].is_fixed()) && !pair.struck && !pair.buried) {
      // Of facets that tie, the one that bears the load keeps it.
      const double favour = acted ? 1e-6 * pair.contact_distance : 0;
      const double gap = pair.plane.gap(world.between(pair));
      footings.push_back({a_is_fixed ? pair.b : pair.a, gap - favour, i, acted});
    } else {
      any_new = any_new || !acted || pair.struck;
    }
  }
  choose_footings(world, footings);
  bool any_spared = false;
  for (const Footing& footing : footings) {
    Pair& pair = world.pairs[footing.pair];
    any_new = any_new || (pair.acts && !footing.acted);
    if (!pair.acts) world.close_ups[footing.pair].load = {};
    any_spared = any_spared || !pair.acts;
  }
  if (any_spared) std::erase_if(acting, [&](Index i) { return !world.pairs[i].acts; });
  return any_new;
}

bool collides_on_way(WorldData& world, Index i) {
  Pair& pair = world.pairs[i];
  CloseUp& close_up = world.close_ups[i];
  const Vec3 to = world.movers[pair.a].goal - world.movers[pair.b].goal;
  const double most = 0.5 * least_gap_ratio * pair.contact_distance;
  if (pair.plane.gap(to) >= most) return false;
  const Vec3 from = world.between(pair);
  const double least = std::min(0.5 * pair.plane.gap(from), most);
  if (!(least > 0)) return false;
  const Vec3 normal = pair.plane.normal;
  const bool collides =
      world.pieces(pair).meet_on_path(from, to, least, pair.plane, close_up.features);
  // The new plane is the best somewhere along the path, so the next refresh must not trust it.
  if (pair.plane.normal != normal) close_up.fitted_at = {max_coordinate, 0, 0};
  return collides;
}

}  // namespace abut::detail::dynamics
