#pragma once

#include "primitive/simplex_distance.hpp"

namespace abut::detail {

/// The bits of `distance_within`, several times sooner: it finds no closest point, and calls the
/// kernel only if it cannot prove how that rounds.
double point_distance_within(const Vec3& point, const Corners<3>& facet, double reach);

}  // namespace abut::detail
