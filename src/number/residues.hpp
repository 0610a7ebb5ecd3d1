#pragma once

#include <span>

#include "number/real.hpp"

// Exact questions about numbers in the ring, in memory that does not depend on their length.
namespace abut::detail {

/// An extent that holds for each of these numbers, of which one at least is not zero.
Extent extent_of(std::span<const Real> numbers);

bool vanishes_in_ring(Real x);

}  // namespace abut::detail
