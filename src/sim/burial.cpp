#include "sim/burial.hpp"

#include "abut/probes.hpp"
#include "abut/proximity.hpp"
#include "sim/contacts.hpp"

namespace abut::detail::dynamics {
namespace {

/// How many of the facets that cut a body offer their normals as its way out.
constexpr std::size_t most_ways = 32;

// The body is clear once it has moved `depth` along `direction`.
struct WayOut {
  Vec3 direction;
  double depth = infinity;
};

// `corners` are those to get past, relative to the body's position.
WayOut way_past(const Piece& body, const Vec3& direction, std::span<const Vec3> corners) {
  double top = -infinity;
  for (const Vec3& corner : corners) top = std::max(top, dot(direction, corner));
  return {direction, top + body.height(-direction)};
}

// Along the best of the normals of the facets that cut the body, toward the side of `middle`.
WayOut way_through_facets(const WorldData& world, Index mesh, Index body,
                          std::span<const Index> facets, const Vec3& middle) {
  const Entry& entry = world.entries[body];
  const Vec3& position = world.movers[body].position;
  std::vector<Vec3> corners;
  bool is_deep = false;
  for (const Index facet : facets) {
    const auto [shape, pose] = world.piece(mesh, facet).placed_at(world.movers[mesh].position);
    const Proximity found = proximity(*entry.body.shape(), world.pose(body), shape, pose);
    if (found.relation != Relation::overlapping) continue;
    is_deep = is_deep || found.distance < -entry.contact_distance;
    for (const Vec3& corner : std::get<Triangle>(shape.description()).points) {
      corners.push_back(corner - position);
    }
  }
  WayOut best;
  if (!is_deep) return best;
  const std::size_t stride = 3 * (corners.size() / (3 * most_ways) + 1);
  for (std::size_t i = 0; i < corners.size(); i += stride) {
    const Vec3 face = cross(corners[i + 1] - corners[i], corners[i + 2] - corners[i]);
    if (face == Vec3{}) continue;
    const bool is_in_front = dot(face, middle - position - corners[i]) >= 0;
    const WayOut way = way_past(world.piece(body), normalized(is_in_front ? face : -face), corners);
    if (way.depth < best.depth) best = way;
  }
  return best;
}

}  // namespace

std::optional<WholePair> burial(const WorldData& world, Index mesh, Index body,
                                std::span<const Index> facets) {
  const Body& ground = world.entries[mesh].body;
  const Vec3& position = world.movers[body].position;
  const Vec3 middle = to_world(world.pose(body), world.entries[body].core->centre);
  WayOut way;
  if (ground.is_closed() && locate(ground, world.pose(mesh), middle) == Location::inside) {
    const Vec3 exit = closest_surface_point(ground, world.pose(mesh), middle).closest;
    const std::array corners = {exit - position};
    if (exit != middle) way = way_past(world.piece(body), normalized(exit - middle), corners);
  }
  const bool is_inside = way.depth < infinity;
  if (!is_inside) way = way_through_facets(world, mesh, body, facets, middle);
  if (way.depth == infinity) return {};

  WholePair whole = make_pair_of(world, std::min(mesh, body), std::max(mesh, body), no_facet);
  Pair& pair = whole.pair;
  pair.buried = pair.touching = pair.touched_at_start = true;
  pair.enclosed = is_inside;
  pair.target = rest_ratio * pair.contact_distance;
  pair.plane.normal = pair.a == body ? way.direction : -way.direction;
  pair.plane.offset = dot(pair.plane.normal, world.between(pair)) + way.depth;
  return whole;
}

bool heeds_facet(const WorldData& world, const Pair& buried, Index facet) {
  if (buried.enclosed) return false;
  const Pieces pieces = {world.piece(buried.a, facet), world.piece(buried.b, facet)};
  return pieces.plane_along(buried.plane.normal).offset > buried.plane.offset + buried.target;
}

}  // namespace abut::detail::dynamics
