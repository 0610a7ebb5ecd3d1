#pragma once

#include <string_view>

#include "convex/random_pairs.hpp"

namespace abut::test {

/// The pair's scale: both bounding radii and the distance between the positions.
double scale_of(const PosedPair& pair);

/// What is wrong with an answer, or nothing. It reads the shapes' descriptions, not their cores.
///
/// The witnesses prove a gap to be the least. Of a depth they prove that it is attained and
/// stationary, and `random` supplies some directions that must not beat it.
std::string_view fault_in(const Proximity& found, const PosedPair& pair, Random& random);

/// The gap along a unit direction from b toward a. None is above the signed distance.
double distance_along(const PosedPair& pair, const Vec3& n);

}  // namespace abut::test
