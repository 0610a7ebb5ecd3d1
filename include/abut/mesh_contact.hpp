#pragma once

#include <span>
#include <vector>

#include "abut/body.hpp"
#include "abut/export.hpp"
#include "abut/flat_patch.hpp"
#include "abut/mesh.hpp"
#include "abut/pose.hpp"
#include "abut/shape.hpp"

namespace abut {

/// Where two bodies meet, for a solver. It is empty exactly when their surfaces' `distance` is
/// above `margin`; a contact that is still apart has a positive distance. Normals point from `b`
/// toward `a`, and point_a - point_b = distance * normal.
///
/// A shape and a mesh, in either order, have one contact for each direction in which the shape must
/// move to leave the mesh, ordered by `triangle`: a facet that holds the mesh's point. A flat or
/// concave edge, a seam and a buried wall give no normal of their own, and a solid pushes outward
/// only. `is_face_exit` says that the normal is that facet's. docs/contacts.md has the rules.
///
/// Two shapes have the points of their `manifold`. Two meshes, or a mesh and a half-space, have
/// those of convex pieces of them, and `triangle` is of the last mesh.
/// Throws InvalidInput if `margin` is negative or not finite.
[[nodiscard]] ABUT_API std::vector<PatchContact> contacts(BodyRef a, const Pose& pose_a, BodyRef b,
                                                          const Pose& pose_b, double margin = 0);

/// A batch, as in abut/body.hpp.
[[nodiscard]] ABUT_API std::vector<std::vector<PatchContact>> contacts_batch(
    BodyRef a, std::span<const Pose> poses_a, BodyRef b, std::span<const Pose> poses_b,
    double margin = 0, Threads threads = {});

}  // namespace abut
