#pragma once

#include <vector>

#include "abut/export.hpp"
#include "abut/flat_patch.hpp"
#include "abut/mesh.hpp"
#include "abut/pose.hpp"
#include "abut/shape.hpp"

namespace abut {

/// One contact for each plane in which the shape meets facets, in the order of the first such
/// facet.
///
/// Facets that are exactly coplanar count as one FlatPatch, so a shape that slides over a flat
/// floor meets none of its inner edges. `triangle` is a facet of the mesh. Facets without area are
/// ignored. To keep patches flat, the mesh is turned exactly here, as a shape is, and not rounded.
[[nodiscard]] ABUT_API std::vector<PatchContact> contacts(const Shape& a, const Pose& pose_a,
                                                          const Mesh& b, const Pose& pose_b);

}  // namespace abut
