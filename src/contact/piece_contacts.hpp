#pragma once

#include <vector>

#include "abut/mesh_contact.hpp"

namespace abut::detail {

/// The manifolds of convex pieces of two bodies, where their surfaces come within `margin`. `b` is
/// a mesh. With `only_apart`, what already meets is left out.
std::vector<PatchContact> contacts_of_pieces(BodyRef a, const Pose& pose_a, BodyRef b,
                                             const Pose& pose_b, double margin, bool only_apart);

}  // namespace abut::detail
