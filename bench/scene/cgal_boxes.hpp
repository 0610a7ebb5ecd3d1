#pragma once

#include <cstddef>
#include <span>

#include "abut/geometry.hpp"

namespace abut::bench {

/// The number of pairs of boxes that meet.
std::size_t count_with_cgal(std::span<const Bounds> frame, std::ptrdiff_t cutoff);

}  // namespace abut::bench
