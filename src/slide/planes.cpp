#include "slide/planes.hpp"

namespace abut::detail::sliding {
namespace {

/// A sine below this is rounding.
constexpr double least_sine = 0x1p-50;

bool breaks_plane(const Plane& plane, const Vec3& point, const Vec3& target) {
  return plane.gap(point) < -4 * least_sine * std::max(max_abs(point), max_abs(target));
}

}  // namespace

// If the answer for some planes is behind the next, the answer for them all lies on that one.
std::optional<Vec3> Polyhedron::nearest(const Vec3& target) const {
  std::optional<Vec3> point = target;
  for (std::size_t i = 0; i < count_ && point; ++i) {
    if (breaks_plane(planes_[i], *point, target)) point = nearest_on(i, target);
  }
  return point;
}

// The same within one plane, and then within its crease with another, for the planes before each.
std::optional<Vec3> Polyhedron::nearest_on(std::size_t plane, const Vec3& target) const {
  const Vec3& normal = planes_[plane].normal;
  const Vec3 foot = target - planes_[plane].gap(target) * normal;
  Vec3 point = foot;
  for (std::size_t j = 0; j < plane; ++j) {
    if (!breaks_plane(planes_[j], point, target)) continue;
    const Vec3 slant = across(planes_[j].normal, normal);
    const double sine = norm(slant);
    if (sine < least_sine) return std::nullopt;
    const Vec3 inward = slant / sine;
    const Vec3 crease = cross(normal, inward);
    point = foot - (planes_[j].gap(foot) / sine) * inward;
    for (std::size_t k = 0; k < j; ++k) {
      if (!breaks_plane(planes_[k], point, target)) continue;
      const double rate = dot(planes_[k].normal, crease);
      if (std::abs(rate) < least_sine) return std::nullopt;
      point = point - (planes_[k].gap(point) / rate) * crease;
    }
    for (std::size_t k = 0; k < j; ++k) {
      if (breaks_plane(planes_[k], point, target)) return std::nullopt;
    }
  }
  return point;
}

}  // namespace abut::detail::sliding
