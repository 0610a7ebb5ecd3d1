// Sends each pair of bodies to the code for its kinds.

#include <utility>

#include "abut/body.hpp"
#include "convex/query.hpp"
#include "math/checks.hpp"
#include "mesh/grazing.hpp"
#include "mesh/mesh_shape.hpp"
#include "mesh/solid_relation.hpp"
#include "runtime/strict_floats.hpp"

namespace abut {

using namespace detail;

namespace {

std::optional<Separation> swapped(std::optional<Separation> found) {
  if (!found) return found;
  std::swap(found->point_a, found->point_b);
  std::swap(found->facet_a, found->facet_b);
  if (found->relation == BodyRelation::a_inside_b) {
    found->relation = BodyRelation::b_inside_a;
  } else if (found->relation == BodyRelation::b_inside_a) {
    found->relation = BodyRelation::a_inside_b;
  }
  return found;
}

std::optional<Separation> separation_of_shapes(const BodyView& a, const BodyView& b, double limit) {
  const Proximity found = proximity_of(a, b);
  const double gap = clearance_of(found);
  if (gap > limit) return std::nullopt;
  constexpr std::array relations = {BodyRelation::separated, BodyRelation::touching,
                                    BodyRelation::overlapping};
  return Separation{relations[static_cast<std::size_t>(found.relation)],
                    false,
                    gap,
                    gap,
                    found.point_a,
                    found.point_b};
}

// For bodies whose insides meet, of which `a` is a closed mesh.
bool overlap_deeper_than(const PlacedSolid& a, const Body& b, const Pose& pose_b, double depth) {
  if (b.shape()) {
    const MeshAndShape pair(a, b, pose_b);
    return pair.has_facet_deeper_than(depth) || a.locate(pair.centre()) == Location::inside;
  }
  const PlacedSolid other(b, pose_b);
  return reaches_deeper_than(a, other, depth) || reaches_deeper_than(other, a, depth);
}

}  // namespace

std::optional<Separation> separation_within(const Body& a, const Pose& pose_a, const Body& b,
                                            const Pose& pose_b, double limit) {
  const StrictFloats strict;
  if (!(limit >= 0)) return std::nullopt;
  if (a.shape() && b.shape())
    return separation_of_shapes({*a.shape(), pose_a}, {*b.shape(), pose_b}, limit);
  if (a.shape()) return swapped(separation_within(b, pose_b, a, pose_a, limit));
  const PlacedSolid mesh(a, pose_a);
  if (b.shape()) return MeshAndShape(mesh, b, pose_b).separation(limit);
  return separation_of(mesh, PlacedSolid(b, pose_b), limit);
}

Separation separation(const Body& a, const Pose& pose_a, const Body& b, const Pose& pose_b) {
  return separation_within(a, pose_a, b, pose_b, infinity).value();
}

bool collides(const Body& a, const Pose& pose_a, const Body& b, const Pose& pose_b) {
  const StrictFloats strict;
  if (a.shape() && b.shape())
    return compare_distance({*a.shape(), pose_a}, {*b.shape(), pose_b}, 0) <= 0;
  if (a.shape()) return collides(b, pose_b, a, pose_a);
  const PlacedSolid mesh(a, pose_a);
  return b.shape() ? MeshAndShape(mesh, b, pose_b).collide()
                   : collide(mesh, PlacedSolid(b, pose_b));
}

bool only_grazes(const Body& a, const Pose& pose_a, const Body& b, const Pose& pose_b,
                 double tolerance) {
  const StrictFloats strict;
  require_length(tolerance, "tolerance");
  if (a.shape() && b.mesh()) return only_grazes(b, pose_b, a, pose_a, tolerance);
  const std::optional<Separation> found = separation_within(a, pose_a, b, pose_b, tolerance);
  if (!found || found->distance > tolerance) return false;
  if (found->relation == BodyRelation::separated || found->relation == BodyRelation::touching)
    return true;
  if (tolerance == 0 || !a.is_closed() || !b.is_closed()) return false;
  if (a.shape())
    return compare_distance({*a.shape(), pose_a}, {*b.shape(), pose_b}, -tolerance) >= 0;
  return !overlap_deeper_than(PlacedSolid(a, pose_a), b, pose_b, tolerance);
}

}  // namespace abut
