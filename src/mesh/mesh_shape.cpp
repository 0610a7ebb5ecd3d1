#include "mesh/mesh_shape.hpp"

#include <limits>

#include "math/checks.hpp"

namespace abut::detail {
namespace {

constexpr Pose at_rest;

// The part of a half-space that is nearest to, or holds, any point of the mesh.
std::optional<BoxTree> slab_under(const PlacedSolid& mesh, const BodyView& shape) {
  if (shape.core().kind != CoreKind::half_space) return std::nullopt;
  const Vec3& up = shape.core().round.axis;
  const Vec3 middle = shape.pose().to_local(mesh.placed.centre);
  const double rounding = 0x1p-44 * (max_abs(middle) + max_abs(shape.pose().position.vec()));
  const double size = 2 * (mesh.placed.tree.radius + mesh.placed.rounding + rounding);
  const Vec3 u = perpendicular(up);
  const double drop = std::max(dot(middle, up) + size - rounding, 0.0);
  return BoxTree(Envelope{middle - drop * up, u, cross(up, u), {size, size, size}});
}

bool has_volume(const Core& core) {
  return core.kind == CoreKind::half_space || core.ball > 0 || core.inner_radius > 0;
}

}  // namespace

SurfacePoint surface_point_of(const BodyView& shape, const Vec3& point) {
  static const Shape origin = Point{};
  // A posed mesh's vertex can be beyond the limit on positions.
  const Proximity found =
      is_coordinate(point)
          ? proximity_of({origin, Pose{point}}, shape)
          : proximity_of({TriangleCore(Triangle{{point, point, point}}), at_rest}, shape);
  constexpr std::array locations = {Location::outside, Location::on_surface, Location::inside};
  return {locations[static_cast<std::size_t>(found.relation)], found.distance, found.point_b};
}

double clearance_of(const Proximity& found) {
  if (found.relation != Relation::separated) return 0;
  return std::max(found.distance, std::numeric_limits<double>::denorm_min());
}

MeshAndShape::MeshAndShape(const PlacedSolid& mesh, const Body& shape, const Pose& pose)
    : mesh_(mesh),
      shape_(*shape.shape(), pose),
      slab_(slab_under(mesh, shape_)),
      envelope_(slab_ ? *slab_ : *BodyData::of(shape).envelope, pose.rotation.matrix(),
                pose.position.vec()),
      error_(0x1p9 * (mesh.placed.rounding + envelope_.rounding)) {}

Proximity MeshAndShape::facet_proximity(std::uint32_t facet) const {
  const TriangleCore triangle(mesh_.triangle(facet));
  return proximity_of({triangle, at_rest}, shape_);
}

int MeshAndShape::compare_facet(std::uint32_t facet, double limit) const {
  const TriangleCore triangle(mesh_.triangle(facet));
  return compare_distance({triangle, at_rest}, shape_, limit);
}

// Whether the sign of some facet's distance less `limit`, which is not positive, is at most `most`.
bool MeshAndShape::has_facet_with_sign(double limit, int most) const {
  if (!may_reach(mesh_.placed, envelope_, 0)) return false;
  SearchLimit search = {0};
  const auto visit = [&](std::uint32_t facet, std::uint32_t) {
    if (compare_facet(facet, limit) <= most) search.reach = -1;
  };
  search_pairs(mesh_.placed, envelope_, SearchOrder::depth_first, search, std::cref(visit));
  return search.reach < 0;
}

bool MeshAndShape::has_facet_deeper_than(double depth) const {
  return has_facet_with_sign(-depth, -1);
}

ClosestPair MeshAndShape::nearest_facet(double reach) const {
  ClosestPair best = {{reach}};
  // Meeting is exact, so a reach of zero needs no allowance.
  const auto padded = [&] {
    return best.reach > 0 ? SearchLimit{best.reach + error_} : SearchLimit(best);
  };
  SearchLimit limit = padded();
  if (!may_reach(mesh_.placed, envelope_, limit.reach)) return best;
  const auto visit = [&](std::uint32_t facet, std::uint32_t) {
    if (best.reach == 0) {
      if (facet < best.facet_a && compare_facet(facet, 0) <= 0) best.offer(0, facet, 0);
    } else {
      best.offer(clearance_of(facet_proximity(facet)), facet, 0);
    }
    limit = padded();
  };
  search_pairs(mesh_.placed, envelope_, SearchOrder::best_first, limit, std::cref(visit));
  return best;
}

// For a shape that no facet enters, and none comes within `free_radius` of. Its points are rounded
// here, so one counts only if it is still in the shape, or too near it for a facet to lie between.
MeshAndShape::Places MeshAndShape::locate_shape(double free_radius) const {
  if (slab_ || !may_reach(mesh_.placed, envelope_, 0)) return {.outside = true};
  if (!mesh_.data.closed) return {.outside = !mesh_.might_hold(centre())};

  Places places;
  const auto look_at = [&](const Vec3& point) {
    const Location location = mesh_.locate(point);
    const bool counts = free_radius > error_ || !mesh_.nearest_facet(point, error_).is_found() ||
                        surface_point_of(shape_, point).location != Location::outside;
    places.inside |= counts && location == Location::inside;
    places.outside |= counts && location == Location::outside;
    places.on_surface |= location == Location::on_surface;
  };
  look_at(centre());
  const bool is_in_one_place = free_radius > error_ || has_volume(shape_.core());
  if (is_in_one_place && (places.inside || places.outside)) return places;
  for (const Vec3& axis : at_rest.rotation.matrix()) {
    for (const double way : {1.0, -1.0})
      look_at(to_world(shape_.pose(), shape_support(shape_.core(), way * axis)));
  }
  return places;
}

// Depth in a convex shape is concave, so a facet is nearest to the shape's surface at a corner.
std::optional<Separation> MeshAndShape::mesh_within_shape() const {
  const auto is_outside = [&](const Vec3& corner) {
    return surface_point_of(shape_, corner).location == Location::outside;
  };
  // Most overlaps are not nested, and a sparse look shows it.
  for (std::size_t facet = 0; facet < mesh_.facets.size(); facet += mesh_.facets.size() / 16 + 1) {
    if (is_outside(mesh_.corners(facet)[0])) return std::nullopt;
  }
  Separation found = {.relation = BodyRelation::a_inside_b, .distance = infinity};
  std::vector<bool> is_seen(mesh_.vertices.size());
  for (std::size_t facet = 0; facet < mesh_.facets.size(); ++facet) {
    for (std::size_t i = 0; i < 3; ++i) {
      if (is_seen[mesh_.facets[facet][i]]) continue;
      is_seen[mesh_.facets[facet][i]] = true;
      const Vec3 corner = mesh_.corners(facet)[i];
      const SurfacePoint surface = surface_point_of(shape_, corner);
      if (surface.location == Location::outside) return std::nullopt;
      if (std::abs(surface.signed_distance) >= found.distance) continue;
      found = {BodyRelation::a_inside_b, false, 0, std::abs(surface.signed_distance), corner,
               surface.closest,          facet};
    }
  }
  return found;
}

std::optional<Separation> MeshAndShape::separation(double limit) const {
  ClosestPair nearest = nearest_facet(limit);
  const bool meet = nearest.is_found() && nearest.reach == 0;
  const bool enters = meet && (compare_facet(nearest.facet_a, 0) < 0 || has_facet_deeper_than(0));
  const Places places = enters ? Places{} : locate_shape(nearest.reach);
  if (!nearest.is_found()) {
    if (!places.inside) return std::nullopt;
    nearest = nearest_facet(infinity);
  }
  if (enters) {
    if (std::optional<Separation> nested = mesh_within_shape()) return nested;
  }

  const Proximity facet = facet_proximity(nearest.facet_a);
  Separation found = {.distance = nearest.reach,
                      .point_a = facet.point_a,
                      .point_b = facet.point_b,
                      .facet_a = nearest.facet_a};
  if (enters || (places.inside && places.outside)) {
    found.relation = BodyRelation::overlapping;
  } else if (places.inside) {
    // Only a copy of the shape has it inside and yet lies within it.
    found.relation =
        meet && mesh_within_shape() ? BodyRelation::overlapping : BodyRelation::b_inside_a;
  } else {
    found.relation = meet ? BodyRelation::touching : BodyRelation::separated;
    found.inside_unknown = (!places.outside && !places.on_surface) || (meet && !mesh_.data.closed);
    found.clearance = found.distance;
  }
  return found;
}

bool MeshAndShape::collide() const { return has_facet_with_sign(0, 0) || locate_shape(0).inside; }

}  // namespace abut::detail
