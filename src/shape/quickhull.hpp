#pragma once

#include <array>
#include <span>

#include "shape/point_set.hpp"

namespace abut::detail {

/// The faces of the hull of the distinct points `chosen`, of which `seed` are not coplanar. Each is
/// a whole polygon: its strict corners, anticlockwise from outside.
IndexLists solid_hull_faces(const PointSet& points, std::span<const Index> chosen,
                            std::array<Index, 4> seed);

}  // namespace abut::detail
