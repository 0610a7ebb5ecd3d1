#pragma once

#include "body/mesh_shape.hpp"

// Bodies that touch at `point` have one normal there, though their facets may have many. It is the
// one, from B toward A, whose plane parts the bodies best near the point.
namespace abut::detail {

Vec3 touching_normal(const MeshAndShape& pair, const Vec3& point);

/// `of_facets` is the normal of two facets that touch there.
Vec3 touching_normal(const PlacedSolid& a, const PlacedSolid& b, const Vec3& point,
                     const Vec3& of_facets);

}  // namespace abut::detail
