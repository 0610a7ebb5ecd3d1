#pragma once

#include "abut/fixed_contact.hpp"
#include "abut/geometry.hpp"
#include "shape/fixed_shape_data.hpp"

// The exact stage for shapes in Q32.32. Callers hold a StrictFloats.
namespace abut::detail::exact {

/// `hint` is a guess at the normal, of any length, or zero. It never changes the answer.
fixed::Contact contact(const FixedShapeData& a, const fixed::Pose& pose_a, const FixedShapeData& b,
                       const fixed::Pose& pose_b, const Vec3& hint = {});

/// The same answer by trying every candidate, with no shortcut and no culling. For tests.
fixed::Contact contact_exhaustively(const FixedShapeData& a, const fixed::Pose& pose_a,
                                    const FixedShapeData& b, const fixed::Pose& pose_b);

}  // namespace abut::detail::exact
