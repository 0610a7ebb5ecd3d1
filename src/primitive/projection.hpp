#pragma once

#include <optional>

#include "abut/geometry.hpp"
#include "number/double_double.hpp"

// Least squares in twice the working precision: see docs/mesh-method.md. Vectors must be scaled so
// that no component exceeds a few units.
namespace abut::detail {

/// `scale * (to - from)` without rounding, for a power of two.
WideVec exact_span(const Vec3& from, const Vec3& to, double scale);

/// w = s u + t v + residual, with the residual perpendicular to u and v.
struct Projection {
  double s = 0;
  double t = 0;
  Vec3 residual;
  double distance = 0;
};

Projection project_on_point(const WideVec& w);

/// Nothing unless 0 <= s <= 1.
std::optional<Projection> project_on_edge(const WideVec& w, const WideVec& u);

enum class Region { triangle, parallelogram };

/// Nothing unless the foot lies in the region that u and v span, and that has an area.
std::optional<Projection> project_on_region(const WideVec& w, const WideVec& u, const WideVec& v,
                                            Region region);

}  // namespace abut::detail
