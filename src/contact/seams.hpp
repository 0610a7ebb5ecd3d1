#pragma once

#include "abut/export.hpp"
#include "convex/query.hpp"

namespace abut::detail {

/// A body of several convex pieces has a normal at a point only if every piece that holds the point
/// lies behind the plane there. So a flat or concave edge, or a seam, has no normal of its own.
///
/// Whether `neighbour` rules out the unit `normal` at `point`: it comes within `seam_width` of the
/// point, and rises beyond the plane from there. It is exported for abut::sim.
ABUT_API bool hides_normal(const BodyView& neighbour, const Vec3& point, const Vec3& normal,
                           double seam_width);

}  // namespace abut::detail
