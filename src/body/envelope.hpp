#pragma once

#include "abut/body.hpp"
#include "tree/box_tree.hpp"

namespace abut::detail {

/// A tree whose one facet holds a bounded shape. It is made on first use.
const BoxTree& envelope_tree(const Shape& shape);

/// A box that holds the body at this pose.
Bounds world_bounds(BodyRef body, const Pose& pose);

}  // namespace abut::detail
