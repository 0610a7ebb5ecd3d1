#include "convex/q32/contact.hpp"

#include "convex/exact/optimum.hpp"
#include "convex/exact/witnesses.hpp"
#include "math/fixed_values.hpp"
#include "number/fixed_rounding.hpp"
#include "runtime/strict_floats.hpp"

namespace abut::detail::exact {
namespace {

fixed::Anchor anchor_of(const Body& body, const fixed::Pose& pose, const Site& site,
                        const RealVec& n, const FractionVec& arm) {
  const bool is_cell = site.kind == Site::Kind::cell;
  return nearest_anchor(pose, is_cell ? body.own_support(site.vertex, n) : body.in_own_frame(arm));
}

}  // namespace

fixed::Proximity proximity(const FixedShapeData& shape_a, const fixed::Pose& pose_a,
                           const FixedShapeData& shape_b, const fixed::Pose& pose_b,
                           FixedWants wants, const Vec3& hint, bool culls) {
  using fixed::Relation;
  if (shape_a.is_degenerate || shape_b.is_degenerate) return {Relation::degenerate};
  RoomyReals numbers;
  Reals& reals = numbers.reals;
  const Solid a = Solid::of(shape_a, pose_a);
  const Solid b = Solid::of(shape_b, pose_b);
  const Pair pair(reals, a, b);
  const Candidate optimum = find_optimum(pair, {.hint = hint, .culls = culls, .rounds = true});

  const auto [distance, per] = pair.distance(optimum.height);
  const int side = sign(distance);
  if (side > 0 && !wants.gap) return {Relation::separated};
  const Real size = side * distance;
  const Fixed64 length = saturated(nearest_integer({size, per}));
  fixed::Proximity found = {
      .relation = fixed_relation(side),
      .distance = {side * length.raw},
      .distance_is_clamped = sign(size - reals.integer(Fixed64::max().raw) * per) > 0,
      .normal = nearest_fixed({0x1p32 * optimum.direction, optimum.length})};
  if (!wants.anchors) return found;
  const auto [arm_a, arm_b] = find_witnesses(pair, optimum);
  found.anchor_a = anchor_of(pair.bodies[0], pose_a, optimum.sites[0], optimum.direction, arm_a);
  found.anchor_b = anchor_of(pair.bodies[1], pose_b, optimum.sites[1], optimum.direction, arm_b);
  return found;
}

}  // namespace abut::detail::exact

namespace abut::detail {

fixed::Proximity fixed_proximity_of(const FixedShapeData& a, const fixed::Pose& pose_a,
                                    const FixedShapeData& b, const fixed::Pose& pose_b,
                                    FixedWants wants) {
  fixed::Proximity found;
  Vec3 hint;
  if (!floating::filter_proximity(a, pose_a, b, pose_b, wants, found, hint)) {
    found = exact::proximity(a, pose_a, b, pose_b, wants, hint);
  }
  return found;
}

}  // namespace abut::detail

namespace abut::fixed {

Contact contact(const Shape& a, const Pose& pose_a, const Shape& b, const Pose& pose_b) {
  using namespace detail;
  const StrictFloats strict;
  return contact_of(fixed_proximity_of(FixedShapeData::of(a), pose_a, FixedShapeData::of(b), pose_b,
                                       {.gap = false}));
}

}  // namespace abut::fixed
