#pragma once

#include <vector>

#include "abut/geometry.hpp"

namespace abut::detail {

/// `intersection` for finite triangles.
std::vector<Vec3> common_part(const Triangle& a, const Triangle& b);

}  // namespace abut::detail
