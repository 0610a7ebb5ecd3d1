#pragma once

#include "abut/geometry.hpp"

namespace abut::detail {

enum class RayCrossing { misses, crosses, starts_on };

/// Whether the ray from `origin` along +X crosses the triangle. Exact. The ray is moved aside by an
/// infinitesimal, the same for every triangle, so it meets no edge: a point off a closed surface is
/// inside it if and only if the crossings are odd in number.
RayCrossing cross_along_x(const Vec3& origin, const Triangle& triangle);

}  // namespace abut::detail
