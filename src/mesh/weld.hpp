#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "abut/geometry.hpp"

namespace abut::detail {

/// For each point, the index of the first point with equal coordinates.
std::vector<std::uint32_t> first_equal_points(std::span<const Vec3> points);

}  // namespace abut::detail
