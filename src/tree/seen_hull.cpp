#include "tree/seen_hull.hpp"

namespace abut::detail {

void SeenHull::see(const Corners<3>& facet, const Matrix3& frame, double way) {
  const std::array heights = {wide_dot(frame[2], facet[0]), wide_dot(frame[2], facet[1]),
                              wide_dot(frame[2], facet[2])};
  std::size_t top = way * heights[1].high > way * heights[0].high ? 1 : 0;
  if (way * heights[2].high > way * heights[top].high) top = 2;
  origin = facet[top];
  level = heights[top];
  count = 3;
  for (std::size_t i = 0; i < 3; ++i) {
    const Vec3 offset = facet[i] - origin;
    const double z = (heights[i] - level).high;
    corners[i] = {{dot(frame[0], offset), dot(frame[1], offset), z}, plain_rounding * std::abs(z)};
  }
}

void SeenHull::see(const Taper& taper, const Matrix3& frame) {
  Matrix3 axes;
  for (std::size_t i = 0; i < 3; ++i) {
    const Vec3& axis = taper.axes[i];
    axes[i] = {dot(frame[0], axis), dot(frame[1], axis), wide_dot(frame[2], axis).high};
  }
  const Vec3 slopes = abs({axes[0].z, axes[1].z, axes[2].z});
  origin = taper.origin;
  level = wide_dot(frame[2], origin);
  count = 0;
  if (taper.is_pointed) corners[count++] = {};
  for (const Taper::End& end : std::span(taper.ends).subspan(count)) {
    const double width = end.sides[1] - end.sides[0] + end.faces[1] - end.faces[0];
    for (const double side : end.sides) {
      for (const double face : end.faces) {
        const Vec3 own = {end.along, side, face + taper.shear * side};
        corners[count++] = {transposed_times(axes, own), plain_rounding * dot(slopes, abs(own)),
                            width};
      }
    }
  }
}

double SeenHull::safe_reach(const Vec3& direction) const {
  const double tilt = std::abs(direction.x) + std::abs(direction.y);
  double most = -infinity;
  for (const Corner& corner : std::span(corners).first(count)) {
    most = std::max(most, dot(direction, corner.at) + std::abs(direction.z) * corner.error +
                              plain_rounding * tilt * max_abs(corner.at));
  }
  return most;
}

}  // namespace abut::detail
