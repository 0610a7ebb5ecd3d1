// `fixed::proximity` and `fixed::contacts` for any two bodies. Where a mesh is met, the twins
// choose the exits, by the rules of doubles. Each is then found again among the exits of single
// pieces, which are exact.

#include <algorithm>
#include <tuple>

#include "abut/proximity.hpp"
#include "body/exact_gap.hpp"
#include "body/fixed_pair.hpp"
#include "contact/mesh_exits.hpp"
#include "convex/q32/contact.hpp"
#include "math/fixed_values.hpp"
#include "number/fixed_rounding.hpp"
#include "runtime/parallel.hpp"
#include "runtime/strict_floats.hpp"
#include "solid/placed_solid.hpp"

namespace abut::detail {
namespace {

/// Unit normals that differ by less are one: that of a facet's plane, and any other.
constexpr double plane_match = 0x1p-34;
constexpr double exit_match = 0x1p-14;
/// Of the facets round a point, no more are tried.
constexpr std::size_t most_facets_tried = 16;

fixed::Proximity exchanged(fixed::Proximity found) {
  std::swap(found.anchor_a, found.anchor_b);
  std::swap(found.facet_a, found.facet_b);
  found.normal = -found.normal;
  return found;
}

fixed::Anchor anchor_near(const TwinnedBody& side, const Vec3& point) {
  const Vec3 local = side.twin_pose.to_local(point);
  const fixed::Vec3 first = from_twin(local);
  return {side.pose,
          {first, max_abs(local) < 0x1p63 ? fixed::Vec3{} : from_twin(local - twin_of(first))}};
}

/// Rounds an exit of a pair's twins.
class ExitRounder {
 public:
  ExitRounder(const FixedPair& pair, const Proximity& exit) : pair_(pair), exit_(exit) {}

  [[nodiscard]] fixed::Proximity rounded() const {
    if (const auto found = of_pieces(pair_.a.piece(exit_.facet_a), pair_.b.piece(exit_.facet_b)))
      return *found;
    const std::vector<FixedPiece> pieces_b = pieces_at(pair_.b, exit_.point_b);
    for (const FixedPiece& a : pieces_at(pair_.a, exit_.point_a)) {
      for (const FixedPiece& b : pieces_b) {
        if (a.facet == exit_.facet_a && b.facet == exit_.facet_b) continue;
        if (const auto found = of_pieces(a, b)) return *found;
      }
    }
    return from_doubles();
  }

  [[nodiscard]] fixed::Proximity from_doubles() const {
    const bool overlaps = exit_.relation == Relation::overlapping;
    const double depth = overlaps ? -exit_.distance : 0;
    return {.relation = overlaps ? fixed::Relation::overlapping : fixed::Relation::touching,
            .distance = -from_twin({depth, 0, 0}).x,
            .distance_is_clamped = depth >= 0x1p63,
            .normal = from_twin(0x1p32 * exit_.normal),
            .anchor_a = anchor_near(pair_.a, exit_.point_a),
            .anchor_b = anchor_near(pair_.b, exit_.point_b),
            .facet_a = exit_.facet_a,
            .facet_b = exit_.facet_b};
  }

 private:
  [[nodiscard]] std::vector<FixedPiece> pieces_at(const TwinnedBody& side,
                                                  const Vec3& point) const {
    const Vec3 world = point + twin_of(pair_.b.pose.position);
    std::vector<FixedPiece> pieces;
    add_pieces_near(side.body, side.pose,
                    grown({world, world}, pair_.exit_error() + 0x1p-46 * max_abs(world)), pieces);
    pieces.resize(std::min(pieces.size(), most_facets_tried));
    return pieces;
  }

  [[nodiscard]] std::optional<fixed::Proximity> if_it_matches(const fixed::Proximity& found) const {
    const double depth = std::min(-exit_.distance, 0x1p63);
    const bool matches =
        found.relation != fixed::Relation::separated &&
        std::abs(static_cast<double>(found.distance.raw) + depth) <= pair_.exit_error() + 0.5 &&
        max_abs(0x1p-32 * twin_of(found.normal) - exit_.normal) <= exit_match;
    return matches ? std::optional(found) : std::nullopt;
  }

  [[nodiscard]] std::optional<fixed::Proximity> of_pieces(const FixedPiece& a,
                                                          const FixedPiece& b) const {
    std::optional<fixed::Proximity> found = through_plane(a, b, 1);
    if (!found) found = through_plane(b, a, -1);
    if (!found) found = if_it_matches(proximity_of(a, b));
    if (!found) found = as_they_part(a, b);
    if (found) std::tie(found->facet_a, found->facet_b) = std::pair(a.facet, b.facet);
    return found;
  }

  // The exit of `piece` from the plane of `facet`. `side` is -1 if that is the pair's `a`.
  [[nodiscard]] std::optional<fixed::Proximity> through_plane(const FixedPiece& piece,
                                                              const FixedPiece& facet,
                                                              double side) const {
    if (facet.shape) return std::nullopt;
    const Vec3 outward = side * exit_.normal;
    const Vec3 rough = unit_normal(facet.twin_triangle(pair_.b.pose.position).points);
    if (max_abs(cross(rough, outward)) > exit_match) return std::nullopt;
    const ExactGap pieces(piece, facet);
    const std::vector<Vec3> normals = pieces.face_normals();
    // A small facet far from the origin has a vague normal in doubles.
    const double match =
        plane_match + 4 * max_abs(cross(rough, normals.empty() ? rough : normals[0]));
    const auto face = std::ranges::find_if(
        normals, [&](const Vec3& normal) { return max_abs(normal - outward) <= match; });
    if (face == normals.end()) return std::nullopt;
    const exact::Candidate along = pieces.along_face(face - normals.begin());
    return exit_along({side * along.direction, along.length}, pieces.gap(along));
  }

  // An exit need not be the shortest from its pieces. Where a face or two edges set its direction,
  // that is the same just beyond it.
  [[nodiscard]] std::optional<fixed::Proximity> as_they_part(const FixedPiece& a,
                                                             const FixedPiece& b) const {
    using Kind = exact::Site::Kind;
    const fixed::Vec3 move = from_twin((pair_.exit_error() + 4 - exit_.distance) * exit_.normal);
    const ExactGap pieces(a, b, move, Fixed64::one());
    const exact::Candidate along = pieces.optimum(exit_.normal);
    const auto [flatter, other] = std::minmax(along.sites[0].kind, along.sites[1].kind);
    if (flatter >= Kind::ridge && other == Kind::cell) return std::nullopt;
    const auto [gap, per] = pieces.gap(along);
    const Real gained = dot(along.direction, exactly(pieces.reals(), move));
    return exit_along({along.direction, along.length},
                      {gap * along.length - gained * per, per * along.length});
  }

  [[nodiscard]] std::optional<fixed::Proximity> exit_along(const FractionVec& normal,
                                                           const Fraction& distance) const {
    const auto& [gap, per] = distance;
    const int apart = sign(gap);
    if (apart > 0) return std::nullopt;
    fixed::Proximity found = from_doubles();
    found.relation = apart < 0 ? fixed::Relation::overlapping : fixed::Relation::touching;
    found.distance = -saturated(nearest_integer({-gap, per}));
    found.distance_is_clamped = sign(gap + exactly(gap.owner(), Fixed64::max()) * per) < 0;
    found.normal = nearest_fixed({0x1p32 * normal.numerator, normal.denominator});
    return if_it_matches(found);
  }

  const FixedPair& pair_;
  const Proximity& exit_;
};

// An exit is tried two raw units farther on, which must be next to nothing beside the shape.
bool can_try_exits(const FixedPair& pair) {
  return pair.a.body.shape && pair.a.tree.tree.radius >= 0x1p24;
}

bool ends_overlap(const FixedPair& pair, const fixed::Proximity& exit) {
  const double length = 2 - static_cast<double>(exit.distance.raw);
  const fixed::Pose beyond = {
      from_twin(0x1p-32 * length * twin_of(exit.normal), pair.a.pose.position),
      pair.a.pose.rotation};
  return relation_of(pair.a.body, beyond, pair.b.body, pair.b.pose) != fixed::Relation::overlapping;
}

fixed::Proximity proximity_to_mesh(const FixedPair& pair) {
  const fixed::Relation relation = pair.relation();
  if (relation == fixed::Relation::degenerate) return {relation};
  if (relation == fixed::Relation::separated) return pair.nearest();
  const bool tries_exits = relation == fixed::Relation::overlapping && can_try_exits(pair);
  if (tries_exits) {
    // No exit from a mesh is shorter than that from its deepest facet, which is mostly enough.
    const fixed::Proximity found = pair.nearest();
    if (found.relation == fixed::Relation::overlapping && ends_overlap(pair, found)) return found;
  }
  const Proximity exit = proximity(pair.a.twin, pair.a.twin_pose, pair.b.twin, pair.b.twin_pose);
  const ExitRounder rounder(pair, exit);
  fixed::Proximity found = rounder.rounded();
  // In a corner, one facet's exit can be very near the true one, and leave the shape in the wall.
  if (const fixed::Proximity rough = rounder.from_doubles();
      tries_exits && rough.normal != found.normal && !ends_overlap(pair, found) &&
      ends_overlap(pair, rough))
    found = rough;
  found.relation = relation;
  if (relation == fixed::Relation::touching) found.distance = {};
  return found;
}

std::vector<fixed::Proximity> rounded_contacts(const FixedPair& pair) {
  std::vector<fixed::Proximity> found;
  const std::vector<std::uint32_t> met = pair.facets_met();
  if (met.empty()) return found;
  for (const PatchContact& each :
       exits_from_mesh(pair.a.twin, pair.a.twin_pose, pair.b.twin, pair.b.twin_pose, met)) {
    Proximity exit = {each.relation, each.distance, each.normal, each.point_a, each.point_b};
    exit.facet_b = static_cast<std::uint32_t>(each.triangle);
    found.push_back(ExitRounder(pair, exit).rounded());
  }
  std::ranges::stable_sort(found, {}, &fixed::Proximity::facet_b);
  return found;
}

}  // namespace
}  // namespace abut::detail

namespace abut::fixed {

using namespace detail;

Proximity proximity(BodyRef a, const Pose& pose_a, BodyRef b, const Pose& pose_b) {
  const StrictFloats strict;
  if (b.mesh) return proximity_to_mesh({a, pose_a, *b.mesh, pose_b});
  if (a.mesh) return exchanged(proximity_to_mesh({b, pose_b, *a.mesh, pose_a}));
  return fixed_proximity_of(FixedShapeData::of(*a.shape), pose_a, FixedShapeData::of(*b.shape),
                            pose_b, {});
}

std::vector<Proximity> contacts(BodyRef a, const Pose& pose_a, BodyRef b, const Pose& pose_b) {
  const StrictFloats strict;
  if (a.shape && b.mesh) return rounded_contacts({a, pose_a, *b.mesh, pose_b});
  if (a.mesh && b.shape) {
    std::vector<Proximity> found = rounded_contacts({b, pose_b, *a.mesh, pose_a});
    std::ranges::transform(found, found.begin(), exchanged);
    return found;
  }
  const Relation relation = relation_of(a, pose_a, b, pose_b);
  if (relation == Relation::separated || relation == Relation::degenerate) return {};
  return {proximity(a, pose_a, b, pose_b)};
}

std::vector<Proximity> proximity_batch(BodyRef a, std::span<const Pose> poses_a, BodyRef b,
                                       std::span<const Pose> poses_b, Threads threads) {
  return map_poses<Proximity>(poses_a, poses_b, a.shape && b.shape ? 16 : 1, threads,
                              [&](const Pose& p, const Pose& q) { return proximity(a, p, b, q); });
}

std::vector<std::vector<Proximity>> contacts_batch(BodyRef a, std::span<const Pose> poses_a,
                                                   BodyRef b, std::span<const Pose> poses_b,
                                                   Threads threads) {
  return map_poses<std::vector<Proximity>>(
      poses_a, poses_b, 4, threads,
      [&](const Pose& p, const Pose& q) { return contacts(a, p, b, q); });
}

}  // namespace abut::fixed
