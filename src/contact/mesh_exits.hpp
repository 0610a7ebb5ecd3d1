#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "abut/mesh_contact.hpp"

namespace abut::detail {

/// `contacts`, with the shape as `a`.
/// `met` lists, ascending, the facets that the shape meets, if the caller knows them.
std::vector<PatchContact> exits_from_mesh(BodyRef shape, const Pose& shape_pose, BodyRef mesh,
                                          const Pose& mesh_pose,
                                          std::span<const std::uint32_t> met = {});

}  // namespace abut::detail
