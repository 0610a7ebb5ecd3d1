// Plain doubles guess the foot of the point. The distance to that guess, in double-doubles, exceeds
// the true one only by the square of the guess's error, which the residual's direction bounds. If
// all that is in doubt rounds to one double, so does the kernel's answer.

#include "primitive/point_distance.hpp"

#include <algorithm>
#include <optional>

#include "math/bounds.hpp"
#include "number/double_double.hpp"

namespace abut::detail {
namespace {

// The point a + s (b - a) + t (c - a), which is exactly in the facet. Unless it is within the face,
// t is zero; at a corner s is too.
struct Foot {
  const Vec3& a;
  const Vec3& b;
  const Vec3& c;
  double s;
  double t;
};

Foot guess_foot(const Vec3& point, const Corners<3>& facet) {
  const std::array edges = {facet[1] - facet[0], facet[2] - facet[1], facet[0] - facet[2]};
  const Vec3 normal = cross(edges[2], edges[0]);
  const Vec3 lever = cross(normal, point - facet[0]) / squared_norm(normal);
  const double s = -dot(edges[2], lever);
  const double t = -dot(edges[0], lever);
  if (std::min({s, t, 1 - (s + t)}) > 0) return {facet[0], facet[1], facet[2], s, t};

  std::array<double, 3> shares;
  std::array<double, 3> squares;
  for (std::size_t i = 0; i < 3; ++i) {
    const Vec3 offset = point - facet[i];
    shares[i] = std::min(std::max(dot(offset, edges[i]) / squared_norm(edges[i]), 0.0), 1.0);
    squares[i] = squared_norm(offset - shares[i] * edges[i]);
  }
  const std::size_t edge = std::ranges::min_element(squares) - squares.begin();
  const bool is_at_end = shares[edge] == 1;
  const std::size_t i = edge + (is_at_end ? 1 : 0);
  return {facet[i % 3], facet[(i + 1) % 3], facet[(i + 2) % 3], is_at_end ? 0 : shares[edge], 0};
}

// From the foot to the point.
WideVec residual_of(const Vec3& point, const Foot& foot) {
  const auto along = [&](double Vec3::*axis) {
    const auto step = [&](double share, const Vec3& to) {
      return DoubleDouble{-share} * exact_sum(to.*axis, -(foot.a.*axis));
    };
    const DoubleDouble offset = exact_sum(point.*axis, -(foot.a.*axis));
    if (foot.s == 0) return offset;
    return foot.t == 0 ? offset + step(foot.s, foot.b)
                       : sum_of(offset, step(foot.s, foot.b), step(foot.t, foot.c));
  };
  return {along(&Vec3::x), along(&Vec3::y), along(&Vec3::z)};
}

// A bound on how far the residual's square exceeds the least, or infinity.
double excess_of(const Vec3& residual, const Vec3& u, const Vec3& v, const Foot& foot) {
  const double rounding = 0x1p-100 * squared_norm(residual);
  // At least half the square of the residual's part along an edge.
  const auto skew = [&](const Vec3& edge) {
    return dot(residual, edge) * dot(residual, edge) / squared_norm(edge) + rounding;
  };
  if (foot.t != 0) {
    const double sides = squared_norm(u) * squared_norm(v);
    const double area = squared_norm(cross(u, v));
    return area > 0x1p-80 * sides + 0x1p-900 ? 8 * (skew(u) + skew(v)) * (sides / area) : infinity;
  }
  // An edge or a corner is nearest if the rest of the facet clearly leads away from the point.
  const double excess = foot.s == 0 ? 0 : 4 * skew(u);
  const auto recedes = [&](const Vec3& edge) {
    return dot(residual, edge) < 0 && skew(edge) > 16 * (excess + rounding);
  };
  return recedes(v) && (foot.s != 0 || recedes(u)) ? excess : infinity;
}

// A degenerate facet brings a NaN, which fails the last test.
[[gnu::flatten]] std::optional<double> proven_distance(const Vec3& point, const Corners<3>& facet) {
  const Foot foot = guess_foot(point, facet);
  const Vec3 u = foot.b - foot.a;
  const Vec3 v = foot.c - foot.a;
  const double size = max_abs(u) + max_abs(v) + max_abs(point - foot.a);
  if (size < 0x1p-100 || size > 0x1p100) return std::nullopt;
  const auto [x, y, z] = residual_of(point, foot);
  const DoubleDouble square = sum_of(x * x, y * y, z * z);
  // The first term is more than both this arithmetic and the kernel's can lose.
  const double doubt =
      0x1p-88 * size * std::sqrt(square.high) + excess_of({x.high, y.high, z.high}, u, v, foot);
  const double least = rounded_root({square.high, square.low - doubt});
  if (least != rounded_root({square.high, square.low + doubt})) return std::nullopt;
  return least;
}

}  // namespace

double point_distance_within(const Vec3& point, const Corners<3>& facet, double reach) {
  const std::optional<double> proven = proven_distance(point, facet);
  return proven ? *proven : distance_within(Corners<1>{point}, facet, reach);
}

}  // namespace abut::detail
