#include "sim/ground_contacts.hpp"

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
  world.caches[i].fitted_at = world.between(pair);
  return true;
}

std::pair<Shape, Pose> ground_of(const WorldData& world, const Pair& pair) {
  return world.exact_piece(has_ground_first(world, pair) ? pair.a : pair.b, pair.facet);
}

// Whether the pair touches at an edge that the ground of a nearer pair makes concave.
bool is_at_inner_edge(const WorldData& world, const Pair& pair,
                      std::span<const GroundContact> nearer) {
  const Vec3 normal = ground_normal(world, pair);
  const double gap = pair.plane.gap(world.between(pair));
  std::optional<Vec3> point;
  return !pair.struck && gap > 0 && std::ranges::any_of(nearer, [&](const GroundContact& contact) {
    const Pair& other = world.pairs[contact.pair];
    // A piece that hid the normal would be nearer by more than rounding, and on the same side.
    if (contact.gap > gap - 2e-6 * pair.contact_distance) return false;
    if (dot(normal, ground_normal(world, other)) <= 0) return false;
    if (!point) {
      const auto [shape, pose] = ground_of(world, pair);
      const Shape& body = *world.entries[contact.body].body.shape();
      point = proximity(body, world.pose(contact.body), shape, pose).point_b;
    }
    const auto [shape, pose] = ground_of(world, other);
    return hides_normal({shape, pose}, *point, normal,
                        0.1 * least_gap_ratio * pair.contact_distance);
  });
}

// Those of one body, nearest first.
void choose_among(WorldData& world, std::span<GroundContact> grounded) {
  const auto key = [](const GroundContact& contact) {
    return std::pair(contact.gap, contact.pair);
  };
  for (GroundContact& contact : grounded) {
    const Pair& pair = world.pairs[contact.pair];
    const Vec3 between = world.between(pair);
    SimplexCache features = world.caches[contact.pair].features;
    const Plane plane =
        pair.struck ? world.pieces(pair).best_plane(between, pair.plane, features) : pair.plane;
    // Of facets that tie, the one that bears the load keeps it.
    contact.gap = plane.gap(between) - (contact.acted ? 1e-6 * pair.contact_distance : 0);
  }
  std::ranges::sort(grounded, {}, key);
  std::size_t chosen = 0;
  for (GroundContact& contact : grounded) {
    Pair& pair = world.pairs[contact.pair];
    const auto covers = [&](const GroundContact& nearer) {
      return world.pairs[nearer.pair].acts &&
             give_place(world, contact.pair, world.pairs[nearer.pair]);
    };
    if (std::ranges::any_of(grounded.first(chosen), covers)) continue;
    if (is_at_inner_edge(world, pair, {grounded.data(), &contact})) {
      pair.acts = pair.touching = false;
      world.movers[contact.body].has_changed_contact = true;
      continue;
    }
    // A body that lies exactly on a seam is as near to the side of a tile as to the top of the
    // next.
    for (const GroundContact& nearer : grounded.first(chosen)) {
      if (nearer.gap > contact.gap - 2e-6 * pair.contact_distance)
        give_place(world, nearer.pair, pair);
    }
    std::swap(contact, grounded[chosen++]);
  }
}

}  // namespace

void choose_ground_contacts(WorldData& world, std::vector<GroundContact>& grounded) {
  std::ranges::sort(grounded, {}, [](const GroundContact& f) { return std::pair(f.body, f.pair); });
  for (std::size_t begin = 0, end = 0; begin < grounded.size(); begin = end) {
    while (end < grounded.size() && grounded[end].body == grounded[begin].body) ++end;
    if (end - begin > 1) choose_among(world, std::span(grounded).subspan(begin, end - begin));
  }
}

}  // namespace abut::detail::dynamics
