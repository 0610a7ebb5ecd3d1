#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "tree/box_tree.hpp"

namespace abut::detail {

/// A facet in the tree's frame.
using FloatTriangle = std::array<std::array<float, 3>, 3>;

/// Gives each of up to eight facets the box in its own slot.
void fit_facet_boxes(std::span<const FloatTriangle> facets, BoxNode& node);

/// Fits one slot's box around all the facets.
void fit_group_box(std::span<const FloatTriangle> facets, BoxNode& node, std::size_t slot);

}  // namespace abut::detail
