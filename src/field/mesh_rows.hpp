#pragma once

#include "field/nodes.hpp"
#include "solid/placed_solid.hpp"

namespace abut::detail {

/// Sets the marks of the nodes that `locate` finds inside to 1, by one exact ray for each row.
void mark_by_rows(const PlacedSolid& mesh, const Nodes& nodes, Marks& marks);

}  // namespace abut::detail
