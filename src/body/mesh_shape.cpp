#include "body/mesh_shape.hpp"

#include "abut/bounding.hpp"
#include "abut/tessellate.hpp"
#include "body/envelope.hpp"
#include "solid/relation.hpp"

namespace abut::detail {
namespace {

constexpr Pose at_rest;

// The part of a half-space that is nearest to, or holds, any point of the mesh.
std::optional<BoxTree> slab_under(const PlacedSolid& mesh, const BodyView& shape) {
  if (!shape.core().is_half_space()) return std::nullopt;
  const Vec3& up = shape.core().round.axis;
  const Vec3 middle = shape.pose().to_local(mesh.placed.centre);
  const double rounding = 0x1p-44 * (max_abs(middle) + max_abs(shape.pose().position.vec()));
  const double size = 2 * (mesh.placed.tree.radius + mesh.placed.rounding + rounding);
  const Vec3 u = perpendicular(up);
  const double drop = std::max(dot(middle, up) + size - rounding, 0.0);
  return BoxTree(Envelope{middle - drop * up, u, cross(up, u), {size, size, size}});
}

}  // namespace

MeshAndShape::MeshAndShape(const PlacedSolid& mesh, const Shape& shape, const Pose& pose)
    : mesh_(mesh),
      source_(shape),
      shape_(shape, pose),
      slab_(slab_under(mesh, shape_)),
      envelope_(slab_ ? *slab_ : envelope_tree(shape), pose.rotation.matrix(), pose.position.vec()),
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

std::optional<std::uint32_t> MeshAndShape::first_entering_facet() const {
  ClosestPair first = {{0}};
  search_pairs(mesh_.placed, envelope_, SearchOrder::best_first, first, [&](auto facet, auto) {
    if (facet < first.facet_a && compare_facet(facet, 0) < 0) first.offer(0, facet, 0);
  });
  return first.is_found() ? std::optional(first.facet_a) : std::nullopt;
}

ClosestPair MeshAndShape::nearest_facet(double reach, bool takes_any) const {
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
    limit = takes_any && best.is_found() ? SearchLimit{-1} : padded();
  };
  search_pairs(mesh_.placed, envelope_, SearchOrder::best_first, limit, std::cref(visit));
  return best;
}

std::uint32_t MeshAndShape::lowest_facet() const {
  const Rotation& rotation = shape_.pose().rotation;
  const Vec3 up = rotation.matrix() * shape_.core().round.axis;
  const Vec3 below = mesh_.placed.centre - (2 * mesh_.placed.tree.radius + error_) * up;
  const Vec3 limit = {max_coordinate, max_coordinate, max_coordinate};
  return MeshAndShape(mesh_, source_, {min(max(below, -limit), limit), rotation})
      .nearest_facet(infinity)
      .facet_a;
}

MeshDistance MeshAndShape::distance_at(const ClosestPair& nearest) const {
  const TriangleCore triangle(mesh_.triangle(nearest.facet_a));
  Proximity found = proximity_of({triangle, at_rest}, shape_);
  if (found.relation == Relation::overlapping)
    found.point_a = found.point_b = common_point({triangle, at_rest}, shape_, found);
  return {nearest.reach, nearest.reach == 0, nearest.facet_a, 0, found.point_a, found.point_b};
}

// For a shape that some facet enters: whether more than buried walls do.
bool MeshAndShape::passes_the_outer_surface(const MeshDistance& meeting) const {
  if (!contains(world_bounds(mesh_.placed), grown(bounds(source_, shape_.pose()), -error_)))
    return true;
  const auto facet = static_cast<std::uint32_t>(meeting.facet_a);
  if (mesh_.is_exposed(facet, meeting.point_a, meeting.point_a)) return true;
  return MeshAndShape(mesh_.outer_surface(), source_, shape_.pose()).has_facet_with_sign(0, -1);
}

bool MeshAndShape::has_volume() const {
  return slab_ || shape_.core().ball > 0 || shape_.core().inner_radius > 0;
}

RationalPoint MeshAndShape::exactly_placed(const Vec3& local) const {
  return exactly_turned(shape_.pose().rotation, exactly(local), shape_.pose().position.vec());
}

// For a shape that no facet enters or comes within `free_radius` of.
Location MeshAndShape::locate_middle(double free_radius) const {
  const Core& core = shape_.core();
  if (free_radius + core.ball + core.inner_radius > error_)
    return mesh_.locate(to_world(shape_.pose(), core.centre));
  const bool has_exact_corner = !has_volume() && core.has_vertices() && core.centre != Vec3{};
  return mesh_.locate(exactly_placed(has_exact_corner ? core.vertices[0] : core.centre));
}

// A shape without volume can slip through a mesh's edges, and so lie on both sides of it.
Places MeshAndShape::locate_cells() const {
  const Mesh outline = tessellate(source_, 256);
  const Core& core = shape_.core();
  // Only an outline that is made of the shape's own numbers is exact.
  const bool is_exact = !ShapeData::of(source_).polytope.vertices.empty() ||
                        (core.has_vertices() && max_abs(core.direction) == 1);
  Places places;
  for (std::size_t i = 0; i < outline.facets().size(); ++i) {
    const auto [a, b, c] = outline.triangle(i).points;
    const std::array corners = {exactly_placed(a), exactly_placed(b), exactly_placed(c)};
    const Triangle rounded = {{corners[0].rounded, corners[1].rounded, corners[2].rounded}};
    for (const Cell& cell :
         cut_into_cells(corners, mesh_.triangles(mesh_.facets_near(rounded, error_)))) {
      const RationalPoint middle = cell.middle();
      if (is_exact || !mesh_.nearest_facet(middle.rounded, error_).is_found())
        places.add(mesh_.locate(middle));
    }
  }
  return places;
}

// For a shape that the outer surface does not enter.
Places MeshAndShape::locate_shape(double free_radius, bool touches) const {
  if (slab_ || !may_reach(mesh_.placed, envelope_, 0)) return {.outside = true};
  Places places;
  if (touches && !has_volume()) {
    places = locate_cells();
  } else {
    places.add(locate_middle(free_radius));
  }
  if (!mesh_.solid().lids) return places;
  const Places through = look_through_holes(
      mesh_, {bounds(source_, shape_.pose()), to_world(shape_.pose(), shape_.core().centre), error_,
              [&](const PlacedSolid& lids) {
                return MeshAndShape(lids, source_, shape_.pose()).intersect();
              },
              [&](const Vec3& point) { return surface_point_of(shape_, point).closest; }});
  return {places.inside || through.inside, places.outside || through.outside};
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

// The cover over a nested shape ends at the outer surface.
MeshDistance MeshAndShape::cover(const MeshDistance& nearest) const {
  if (mesh_.is_exposed(static_cast<std::uint32_t>(nearest.facet_a), nearest.point_a,
                       nearest.point_b))
    return nearest;
  const PlacedSolid surface = mesh_.outer_surface();
  const MeshAndShape outer(surface, source_, shape_.pose());
  MeshDistance found = outer.distance_at(outer.nearest_facet(infinity));
  found.facet_a = mesh_.source_of(static_cast<std::uint32_t>(found.facet_a));
  return found;
}

std::optional<Separation> MeshAndShape::separation(double limit) const {
  ClosestPair nearest = nearest_facet(limit);
  const bool meet = nearest.is_found() && nearest.reach == 0;
  std::optional<std::uint32_t> entering;
  if (meet)
    entering = compare_facet(nearest.facet_a, 0) < 0 ? nearest.facet_a : first_entering_facet();
  if (entering) {
    if (std::optional<Separation> nested = mesh_within_shape()) return nested;
    const MeshDistance meeting = distance_at({{0, *entering, 0}});
    if (passes_the_outer_surface(meeting)) {
      Separation found =
          separation_at(*entering == nearest.facet_a ? meeting : distance_at(nearest));
      found.relation = BodyRelation::overlapping;
      return found;
    }
  }
  const Places places = locate_shape(nearest.reach, meet);
  if (!nearest.is_found()) {
    if (!places.inside) return std::nullopt;
    nearest = nearest_facet(infinity);
  }

  // Only a copy of the shape has it inside and yet lies within it.
  const bool is_nested = places.inside && !places.outside && !(meet && mesh_within_shape());
  Separation found = separation_at(is_nested ? cover(distance_at(nearest)) : distance_at(nearest));
  if (places.inside || entering) {
    found.relation = is_nested ? BodyRelation::b_inside_a : BodyRelation::overlapping;
  } else {
    found.relation = meet ? BodyRelation::touching : BodyRelation::separated;
    found.clearance = found.distance;
  }
  if (!slab_ && may_reach(mesh_.placed, envelope_, 0)) note_estimate(mesh_, found);
  return found;
}

}  // namespace abut::detail
