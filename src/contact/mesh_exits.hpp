#pragma once

#include <vector>

#include "abut/mesh_contact.hpp"

namespace abut::detail {

/// `contacts`, with the shape as `a`.
std::vector<PatchContact> exits_from_mesh(BodyRef shape, const Pose& shape_pose, BodyRef mesh,
                                          const Pose& mesh_pose);

}  // namespace abut::detail
