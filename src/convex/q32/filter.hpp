#pragma once

#include "abut/fixed_contact.hpp"
#include "shape/fixed_shape_data.hpp"

namespace abut::detail::floating {

/// Fills `contact`, which comes in as its default, if floating point can prove every bit of it:
/// that the minimum is unique, and how each number rounds. Otherwise `hint` gets a guess at the
/// normal, or stays as it is. Callers hold StrictFloats.
bool filter_contact(const FixedShapeData& a, const fixed::Pose& pose_a, const FixedShapeData& b,
                    const fixed::Pose& pose_b, fixed::Contact& contact, Vec3& hint);

}  // namespace abut::detail::floating
