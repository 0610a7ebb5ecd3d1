#pragma once

#include "abut/mesh.hpp"

namespace abut::detail {

/// Whether `self_intersections` has a pair. It stops at the first.
bool intersects_itself(const Mesh& mesh, Threads threads);

}  // namespace abut::detail
