#pragma once

#include "abut/cad.hpp"
#include "abut/threads.hpp"

namespace abut::detail {

/// Removes each open surface that lies within a solid of its own product, as a drawn thread does,
/// and adds a note. Whatever meets such a surface meets the solid.
void drop_covered_surfaces(cad::Model& model, Threads threads);

}  // namespace abut::detail
