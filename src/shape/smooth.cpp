#include "shape/smooth.hpp"

namespace abut::detail {
namespace {

/// Of the largest number. Smaller ones are raised to it, which leaves no degenerate case.
constexpr double negligible_part = 0x1p-60;

/// Each step gains at least half, from no less than the square of `negligible_part`.
constexpr int most_normal_steps = 256;

}  // namespace

// The normal is along p_i / (r_i² + t), for the greatest t at which the vector w_i = r_i p_i /
// (r_i² + t) is a unit one. 1 / |w| is concave in t, so Newton's method rises to it from below.
Vec3 smooth_normal(const Vec3& radii, const Vec3& point) {
  const double scale = unit_scale(std::max(max_abs(radii), max_abs(point)));
  const Vec3 floor = {negligible_part, negligible_part, negligible_part};
  const Vec3 r = max(scale * radii, floor);
  const Vec3 p = max(scale * abs(point), floor);
  // Counting t from minus the least square keeps its digits where the point is near the middle.
  const double least = std::min({r.x, r.y, r.z});
  const Vec3 excess = stretched(r - Vec3{least, least, least}, r + Vec3{least, least, least});
  const Vec3 pull = stretched(r, p);
  double t = std::max({pull.x - excess.x, pull.y - excess.y, pull.z - excess.z});
  Vec3 inverse;
  for (int step = 0; step < most_normal_steps; ++step) {
    inverse = {1 / (excess.x + t), 1 / (excess.y + t), 1 / (excess.z + t)};
    const Vec3 w = stretched(pull, inverse);
    const double next = t + (norm(w) - 1) * squared_norm(w) / dot(w, stretched(w, inverse));
    if (!(next > t)) break;
    t = next;
  }
  const Vec3 n = normalized(stretched(p, inverse));
  const auto part = [](double size, double side) {
    return size < 4 * epsilon ? 0 : side < 0 ? -size : size;
  };
  return {part(n.x, point.x), part(n.y, point.y), part(n.z, point.z)};
}

}  // namespace abut::detail
