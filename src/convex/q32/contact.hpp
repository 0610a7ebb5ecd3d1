#pragma once

#include "abut/fixed_proximity.hpp"
#include "shape/fixed_shape_data.hpp"

// The stages of `fixed::contact` and `fixed::proximity`. Callers hold StrictFloats.
namespace abut::detail {

/// How much of a `fixed::Proximity` is asked for. The rest may keep its default.
struct FixedWants {
  /// More than the relation, for shapes that are apart.
  bool gap = true;
  bool anchors = true;
};

/// Runs the floating-point stage, and the exact one only if that is unsure.
fixed::Proximity fixed_proximity_of(const FixedShapeData& a, const fixed::Pose& pose_a,
                                    const FixedShapeData& b, const fixed::Pose& pose_b,
                                    FixedWants wants);

}  // namespace abut::detail

namespace abut::detail::floating {

/// Fills `contact`, which comes in as its default, if floating point can prove every bit of it:
/// that the minimum is unique, and how each number rounds. Otherwise `hint` gets a guess at the
/// normal, or stays as it is.
bool filter_contact(const FixedShapeData& a, const fixed::Pose& pose_a, const FixedShapeData& b,
                    const fixed::Pose& pose_b, fixed::Contact& contact, Vec3& hint);

}  // namespace abut::detail::floating

namespace abut::detail::exact {

/// `hint` is a guess at the normal, of any length, or zero. It never changes the answer, and nor
/// does `culls`, which tests turn off to try every candidate.
fixed::Contact contact(const FixedShapeData& shape_a, const fixed::Pose& pose_a,
                       const FixedShapeData& shape_b, const fixed::Pose& pose_b,
                       const Vec3& hint = {}, bool culls = true);

fixed::Proximity proximity(const FixedShapeData& shape_a, const fixed::Pose& pose_a,
                           const FixedShapeData& shape_b, const fixed::Pose& pose_b,
                           FixedWants wants = {}, const Vec3& hint = {}, bool culls = true);

}  // namespace abut::detail::exact
