#pragma once

#include <array>

#include "shape/point_set.hpp"

namespace abut::detail {

/// The faces of the hull of the points. Each is a whole polygon: its strict corners, anticlockwise
/// from outside. Of equal points only the first counts, and `seed` are four such, not coplanar.
IndexLists solid_hull_faces(const PointSet& points, std::array<Index, 4> seed);

}  // namespace abut::detail
