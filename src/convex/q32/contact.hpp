#pragma once

#include "abut/fixed_proximity.hpp"
#include "convex/upright/upright.hpp"
#include "shape/fixed_shape_data.hpp"

// The stages of `fixed::contact` and `fixed::proximity`. Callers hold StrictFloats.
namespace abut::detail {

using FixedWants = upright::Wants;

/// Runs the floating-point stage, and the exact one only if that is unsure.
fixed::Proximity fixed_proximity_of(const FixedShapeData& a, const fixed::Pose& pose_a,
                                    const FixedShapeData& b, const fixed::Pose& pose_b,
                                    FixedWants wants);

inline fixed::Relation fixed_relation(int sign_of_distance) {
  if (sign_of_distance == 0) return fixed::Relation::touching;
  return sign_of_distance > 0 ? fixed::Relation::separated : fixed::Relation::overlapping;
}

/// For an answer without a gap.
inline fixed::Contact contact_of(const fixed::Proximity& found) {
  return {found.relation, {-found.distance.raw}, found.distance_is_clamped,
          found.normal,   found.anchor_a,        found.anchor_b};
}

}  // namespace abut::detail

namespace abut::detail::floating {

/// Fills `found`, which comes in as its default, if floating point can prove every bit of it.
/// Otherwise `hint` gets a guess at the normal, or stays as it is.
bool filter_proximity(const FixedShapeData& a, const fixed::Pose& pose_a, const FixedShapeData& b,
                      const fixed::Pose& pose_b, FixedWants wants, fixed::Proximity& found,
                      Vec3& hint);

}  // namespace abut::detail::floating

namespace abut::detail::exact {

/// `hint` is a guess at the normal, of any length, or zero. It never changes the answer, and nor
/// does `culls`, which tests turn off to try every candidate.
fixed::Proximity proximity(const FixedShapeData& shape_a, const fixed::Pose& pose_a,
                           const FixedShapeData& shape_b, const fixed::Pose& pose_b,
                           FixedWants wants = {}, const Vec3& hint = {}, bool culls = true);

}  // namespace abut::detail::exact
