#include "sim/footings.hpp"

#include <optional>

#include "contact/seams.hpp"

namespace abut::detail::dynamics {
namespace {

bool has_ground_first(const WorldData& world, const Pair& pair) {
  return world.movers[pair.a].is_fixed();
}

// From the ground toward the body.
Vec3 ground_normal(const WorldData& world, const Pair& pair) {
  return has_ground_first(world, pair) ? -pair.plane.normal : pair.plane.normal;
}

// If the ground of `pair` lies behind the plane of the body's other contact, as the next tile or
// facet of a floor does, that plane as one of `pair`.
std::optional<Plane> covering_plane(const WorldData& world, const Pair& pair, const Pair& other) {
  const Vec3 up = ground_normal(world, other);
  const Vec3 normal = has_ground_first(world, pair) ? -up : up;
  const Plane plane = world.pieces(pair).plane_along(normal);
  const double gap = other.plane.gap(world.between(other));
  const double allowance = 0.5 * std::max(gap, least_gap_ratio * pair.contact_distance);
  if (max_abs(plane.normal - normal) >= 0x1p-40) return {};
  if (!(plane.gap(world.between(pair)) >= gap - allowance)) return {};
  return plane;
}

// The pair takes the other's plane, so that it is no obstacle.
bool give_place(WorldData& world, Index i, const Pair& other) {
  Pair& pair = world.pairs[i];
  const std::optional<Plane> plane = covering_plane(world, pair, other);
  if (!plane) return false;
  pair.plane = *plane;
  pair.acts = pair.struck = false;
  world.close_ups[i].fitted_at = world.between(pair);
  return true;
}

std::pair<Shape, Pose> ground_of(const WorldData& world, const Pair& pair) {
  const Index ground = has_ground_first(world, pair) ? pair.a : pair.b;
  return world.piece(ground, pair.facet).placed_at(world.movers[ground].position);
}

// Whether the pair touches at an edge that the ground of a nearer pair makes concave.
bool is_at_inner_edge(const WorldData& world, const Pair& pair, std::span<const Footing> nearer) {
  const Vec3 normal = ground_normal(world, pair);
  const double gap = pair.plane.gap(world.between(pair));
  std::optional<Vec3> point;
  return !pair.struck && gap > 0 && std::ranges::any_of(nearer, [&](const Footing& footing) {
    const Pair& other = world.pairs[footing.pair];
    // A piece that hid the normal would be nearer by more than rounding, and on the same side.
    if (footing.gap > gap - 2e-6 * pair.contact_distance) return false;
    if (dot(normal, ground_normal(world, other)) <= 0) return false;
    if (!point) {
      const auto [shape, pose] = ground_of(world, pair);
      const Shape& body = *world.entries[footing.body].body.shape();
      point = proximity(body, world.pose(footing.body), shape, pose).point_b;
    }
    const auto [shape, pose] = ground_of(world, other);
    return hides_normal({shape, pose}, *point, normal,
                        0.1 * least_gap_ratio * pair.contact_distance);
  });
}

// Those of one body, nearest first.
void choose_among(WorldData& world, std::span<Footing> footings) {
  const auto key = [](const Footing& footing) { return std::pair(footing.gap, footing.pair); };
  for (Footing& footing : footings) {
    const Pair& pair = world.pairs[footing.pair];
    const Vec3 between = world.between(pair);
    Features features = world.close_ups[footing.pair].features;
    const Plane plane =
        pair.struck ? world.pieces(pair).best_plane(between, pair.plane, features) : pair.plane;
    // Of facets that tie, the one that bears the load keeps it.
    footing.gap = plane.gap(between) - (footing.acted ? 1e-6 * pair.contact_distance : 0);
  }
  std::ranges::sort(footings, {}, key);
  std::size_t chosen = 0;
  for (Footing& footing : footings) {
    Pair& pair = world.pairs[footing.pair];
    const auto covers = [&](const Footing& nearer) {
      return world.pairs[nearer.pair].acts &&
             give_place(world, footing.pair, world.pairs[nearer.pair]);
    };
    if (std::ranges::any_of(footings.first(chosen), covers)) continue;
    if (is_at_inner_edge(world, pair, {footings.data(), &footing})) {
      pair.acts = pair.touching = false;
      world.movers[footing.body].has_changed_contact = true;
      continue;
    }
    // A body that lies exactly on a seam is as near to the side of a tile as to the top of the
    // next.
    for (const Footing& nearer : footings.first(chosen)) {
      if (nearer.gap > footing.gap - 2e-6 * pair.contact_distance)
        give_place(world, nearer.pair, pair);
    }
    std::swap(footing, footings[chosen++]);
  }
}

}  // namespace

void choose_footings(WorldData& world, std::vector<Footing>& footings) {
  std::ranges::sort(footings, {}, [](const Footing& f) { return std::pair(f.body, f.pair); });
  for (std::size_t begin = 0, end = 0; begin < footings.size(); begin = end) {
    while (end < footings.size() && footings[end].body == footings[begin].body) ++end;
    if (end - begin > 1) choose_among(world, std::span(footings).subspan(begin, end - begin));
  }
}

}  // namespace abut::detail::dynamics
