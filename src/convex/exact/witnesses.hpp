#pragma once

#include <array>

#include "convex/exact/pair.hpp"

namespace abut::detail::exact {

/// A point of A and one of B on the optimum's sites, with a - b = distance * normal exactly. Each
/// is given from its own shape's position, along the world's axes and in the input's units.
///
/// Where there is a choice, docs/exact-stage.md gives the rule.
std::array<FractionVec, 2> find_witnesses(const Pair& pair, const Candidate& optimum);

}  // namespace abut::detail::exact
