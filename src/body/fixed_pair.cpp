#include "body/fixed_pair.hpp"

#include <algorithm>

#include "body/envelope.hpp"
#include "body/exact_gap.hpp"
#include "convex/q32/contact.hpp"
#include "mesh/fixed_mesh_data.hpp"
#include "mesh/mesh_data.hpp"
#include "runtime/cancel.hpp"

namespace abut::detail {
namespace {

bool is_degenerate(fixed::BodyRef body) {
  return body.shape && FixedShapeData::of(*body.shape).is_degenerate;
}

// In units of 2^-50 raw. Distances that agree in those have normals that round alike, or are tied.
Int128 fine_distance(const FixedPiece& a, const FixedPiece& b, const fixed::Vec3& normal) {
  const ExactGap pair(a, b);
  const auto [distance, per] = pair.gap(pair.optimum(twin_of(normal)));
  return nearest_integer({0x1p50 * distance, per});
}

bool has_corner_in(const TwinnedBody& side, std::uint32_t facet, const TwinnedBody& mesh) {
  cancellation_point();
  const Pose pose = twin_of(side.pose, mesh.pose.position);
  const auto is_inside = [&](const Vec3& corner) {
    return lies_inside(corner, pose, *mesh.twin.mesh, mesh.twin_pose.rotation);
  };
  if (side.twin.mesh) return std::ranges::any_of(side.twin.mesh->triangle(facet).points, is_inside);
  return std::ranges::any_of(FixedShapeData::of(*side.body.shape).polytope.vertices, is_inside);
}

}  // namespace

TwinnedBody::TwinnedBody(fixed::BodyRef given, const fixed::Pose& at, const fixed::Vec3& origin)
    : body(given),
      pose(at),
      twin(body.mesh ? BodyRef(FixedMeshData::of(*body.mesh).twin) : twin_of(*body.shape)),
      twin_pose(twin_of(at, origin)),
      tree(body.mesh ? MeshData::of(*twin.mesh).tree : envelope_tree(*twin.shape),
           twin_pose.rotation.matrix(), twin_pose.position.vec()) {}

fixed::Relation FixedPair::relation() const {
  using fixed::Relation;
  if (is_degenerate(a.body)) return Relation::degenerate;
  SearchLimit limit = {error()};
  if (!may_reach(a.tree, b.tree, limit.reach)) return Relation::separated;
  std::vector<FacetPair> touching;
  const auto visit = [&](std::uint32_t facet_b, std::uint32_t facet_a) {
    cancellation_point();
    const Relation each = relation_of(a.piece(facet_a), b.piece(facet_b));
    if (each == Relation::touching) touching.push_back({facet_a, facet_b});
    if (each == Relation::overlapping) limit.reach = -1;
  };
  search_pairs(b.tree, a.tree, SearchOrder::depth_first, limit, std::cref(visit));
  if (limit.reach < 0) return Relation::overlapping;

  const Relation found = touching.empty() ? Relation::separated : Relation::touching;
  if (a.body.shape && (found == Relation::separated || has_volume(*a.body.shape)))
    return lies_inside(*a.body.shape, a.pose, *b.body.mesh, b.pose) ? Relation::overlapping : found;
  return is_inside_uncrossed(touching) ? Relation::overlapping : found;
}

// A mesh or a flat shape can be inside with no facet crossed. Where turning rounds the twins, they
// show only an overlap that is deeper than that, and the corners of what touches show the rest.
bool FixedPair::is_inside_uncrossed(std::span<const FacetPair> touching) const {
  const auto is_exact = [](const TwinnedBody& side) {
    return side.body.shape || side.twin_pose.rotation == Rotation{};
  };
  const double slack = is_exact(a) && is_exact(b) && error() < 1 ? 0 : exit_error();
  if (closer_than(a.twin, a.twin_pose, b.twin, b.twin_pose, -slack)) return true;
  return slack > 0 && std::ranges::any_of(touching, [&](const FacetPair& facets) {
           return has_corner_in(a, facets[0], b) || (a.body.mesh && has_corner_in(b, facets[1], a));
         });
}

std::vector<std::uint32_t> FixedPair::facets_met() const {
  std::vector<std::uint32_t> met;
  if (is_degenerate(a.body) || !may_reach(a.tree, b.tree, error())) return met;
  const auto visit = [&](std::uint32_t facet, std::uint32_t) {
    cancellation_point();
    if (relation_of(a.piece(0), b.piece(facet)) != fixed::Relation::separated) met.push_back(facet);
  };
  search_pairs(b.tree, a.tree, SearchOrder::depth_first, {error()}, std::cref(visit));
  std::ranges::sort(met);
  return met;
}

// Ascending: the pairs of pieces that rounding cannot tell from the nearest.
std::vector<FixedPair::FacetPair> FixedPair::nearest_candidates() const {
  std::vector<std::pair<double, FacetPair>> offered;
  SearchLimit limit = {infinity};
  double most = infinity;
  const auto visit = [&](std::uint32_t facet_b, std::uint32_t facet_a) {
    cancellation_point();
    const PieceTwin first(a.piece(facet_a), b.pose.position);
    const PieceTwin second(b.piece(facet_b), b.pose.position);
    const double distance = proximity_of(first.view(), second.view()).distance;
    most = std::min(most, distance + 0x1p6 * error());
    limit.reach = std::max(most, error());
    if (distance <= most) offered.push_back({distance, {facet_a, facet_b}});
  };
  search_pairs(b.tree, a.tree, SearchOrder::best_first, limit, std::cref(visit));
  std::vector<FacetPair> pairs;
  for (const auto& [distance, facets] : offered) {
    if (distance <= most) pairs.push_back(facets);
  }
  std::ranges::sort(pairs);
  return pairs;
}

fixed::Proximity FixedPair::nearest() const {
  std::optional<fixed::Proximity> best;
  const auto fine = [&](const fixed::Proximity& of) {
    return fine_distance(a.piece(of.facet_a), b.piece(of.facet_b), of.normal);
  };
  for (const auto& [facet_a, facet_b] : nearest_candidates()) {
    cancellation_point();
    const fixed::Proximity found = proximity_of(a.piece(facet_a), b.piece(facet_b));
    if (best && found.distance > best->distance) continue;
    if (!best || found.distance < best->distance ||
        (found.normal != best->normal && fine(found) < fine(*best)))
      best = found;
  }
  return best.value();
}

fixed::Relation relation_of(fixed::BodyRef a, const fixed::Pose& pose_a, fixed::BodyRef b,
                            const fixed::Pose& pose_b) {
  if (b.mesh) return FixedPair(a, pose_a, *b.mesh, pose_b).relation();
  if (a.mesh) return FixedPair(b, pose_b, *a.mesh, pose_a).relation();
  if (is_degenerate(a) || is_degenerate(b)) return fixed::Relation::degenerate;
  return relation_of(piece_of(a, pose_a), piece_of(b, pose_b));
}

fixed::Proximity proximity_of(const FixedPiece& a, const FixedPiece& b) {
  fixed::Proximity found = fixed_proximity_of(FixedShapeData::of(a.exact_shape()), *a.pose,
                                              FixedShapeData::of(b.exact_shape()), *b.pose, {});
  found.facet_a = a.facet;
  found.facet_b = b.facet;
  return found;
}

}  // namespace abut::detail
