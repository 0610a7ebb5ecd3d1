#include "predicate/ray_triangle.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "math/vec.hpp"
#include "number/dyadic.hpp"
#include "predicate/orientation.hpp"
#include "predicate/triangle_relation.hpp"

namespace abut::detail {
namespace {

// (u × v) · w, where each vector is off by at most one rounding.
struct Volume {
  double value;
  double error;

  Volume(const Vec3& u, const Vec3& v, const Vec3& w)
      : value(dot(cross(u, v), w)),
        error(27 * epsilon * (max_abs(u) * max_abs(v) + underflow_loss) * max_abs(w) +
              underflow_loss) {}

  [[nodiscard]] bool is_positive() const { return value > error; }
  [[nodiscard]] bool is_negative() const { return value < -error; }
  [[nodiscard]] bool is_accurate() const { return 0x1p-41 * std::abs(value) > error; }
};

void keep_least(std::optional<double>& least, const Dyadic& numerator, const Dyadic& denominator) {
  if (numerator.sign() * denominator.sign() < 0) return;
  const double t = rounded_quotient(numerator, denominator);
  least = std::min(least.value_or(t), t);
}

// For a ray from zero in the triangle's plane, which starts outside it: the first edge that it
// meets.
std::optional<double> first_edge(const DyadicVec& direction,
                                 const std::array<DyadicVec, 3>& corners) {
  std::optional<double> least;
  for (std::size_t i = 0; i < 3; ++i) {
    const DyadicVec& p = corners[i];
    const DyadicVec& q = corners[(i + 1) % 3];
    const DyadicVec aside_p = cross(direction, p);
    const DyadicVec aside_q = cross(direction, q);
    const DyadicVec across = aside_q - aside_p;
    if (dot(aside_p, aside_p).sign() == 0)
      keep_least(least, dot(p, direction), dot(direction, direction));
    if (dot(aside_p, q).sign() == 0 && dot(aside_p, aside_q).sign() < 0) {
      keep_least(least, dot(cross(p, q), across), dot(across, across));
    }
  }
  return least;
}

std::optional<RayMeeting> exact_meeting(const Vec3& origin, const Vec3& direction,
                                        const Triangle& triangle) {
  const DyadicVec along = exactly(direction);
  std::array<DyadicVec, 3> corners;
  for (std::size_t i = 0; i < 3; ++i) corners[i] = exactly(triangle.points[i]) - exactly(origin);
  const DyadicVec normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
  const Dyadic approach = dot(normal, along);
  std::optional<double> t;
  if (approach.sign() == 0) {
    t = meet(Segment{{origin, origin}}, triangle) ? 0 : first_edge(along, corners);
    return t ? std::optional(RayMeeting{*t, {}}) : std::nullopt;
  }
  for (std::size_t i = 0; i < 3; ++i) {
    if (dot(cross(corners[i], corners[(i + 1) % 3]), along).sign() == -approach.sign())
      return std::nullopt;
  }
  keep_least(t, dot(normal, corners[0]), approach);
  return t ? std::optional(RayMeeting{*t, rounded_direction(normal)}) : std::nullopt;
}

}  // namespace

std::optional<RayMeeting> first_meeting(const Vec3& origin, const Vec3& direction,
                                        const Triangle& triangle) {
  const auto& [a, b, c] = triangle.points;
  const std::array sides = {Volume(a - origin, b - a, direction),
                            Volume(b - origin, c - b, direction),
                            Volume(c - origin, a - c, direction)};
  const auto positive = std::ranges::count_if(sides, &Volume::is_positive);
  const auto negative = std::ranges::count_if(sides, &Volume::is_negative);
  if (positive > 0 && negative > 0) return std::nullopt;
  if (positive + negative == 3) {
    const Volume height(b - a, c - a, a - origin);
    const Volume approach(b - a, c - a, direction);
    if (height.is_accurate() && approach.is_accurate()) {
      if ((height.value < 0) != (approach.value < 0)) return std::nullopt;
      return RayMeeting{height.value / approach.value, cross(b - a, c - a)};
    }
  }
  return exact_meeting(origin, direction, triangle);
}

}  // namespace abut::detail
