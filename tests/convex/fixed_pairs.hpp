#pragma once

#include "abut/fixed_contact.hpp"

#include "abut/pose.hpp"
#include "abut/shape.hpp"

namespace abut::test {

// Each number goes to the nearest Q32.32 one.

fixed::Shape to_fixed(const Shape& shape, double factor = 1);
fixed::Pose to_fixed(const Pose& pose, double factor = 1);

}  // namespace abut::test
