#pragma once

#include <cstdint>
#include <vector>

#include "abut/export.hpp"
#include "abut/mesh.hpp"

namespace abut::detail {

/// In order, exactly the posed facets that meet a box a little larger than this world box.
/// It is exported for abut::sim.
ABUT_API std::vector<std::uint32_t> facets_meeting(const Mesh& mesh, const Pose& pose,
                                                   const Bounds& box);

}  // namespace abut::detail
