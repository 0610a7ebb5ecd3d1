#pragma once

#include "abut/fixed_shape.hpp"
#include "abut/pose.hpp"
#include "abut/shape.hpp"

// The twin of a value in Q32.32 is the same in doubles that count raw units. It is exact while no
// raw value reaches 2^53, and otherwise rounded once. Twins search, and integers decide.
namespace abut::detail {

/// Of `point - origin`, which does not overflow.
Vec3 twin_of(const fixed::Vec3& point, const fixed::Vec3& origin = {});

/// With its position measured from `origin`, so that a far one costs no precision.
Pose twin_of(const fixed::Pose& pose, const fixed::Vec3& origin = {});

/// It is made on first use, and lasts as long as any copy of the shape.
const Shape& twin_of(const fixed::Shape& shape);

/// `origin + offset`, with the offset rounded to nearest-even. It saturates.
fixed::Vec3 from_twin(const Vec3& offset, const fixed::Vec3& origin = {});

}  // namespace abut::detail
