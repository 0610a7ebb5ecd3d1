#pragma once

#include "abut/geometry.hpp"
#include "number/real_vec.hpp"
#include "number/rounding.hpp"

// Doubles near exact numbers. They cost far less than the nearest ones, unless digits cancel.
namespace abut::detail {

/// Within 2^-41 of its own size, or infinite.
double approximate(const Fraction& x);

/// Within 2^-41 of its largest component, or infinite.
Vec3 approximate(const FractionVec& a);

/// The unit vector of one that is not zero, within 2^-40.
Vec3 approximate_direction(const RealVec& a);

}  // namespace abut::detail
