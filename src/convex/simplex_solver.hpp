#pragma once

#include <array>
#include <bit>

#include "math/vec.hpp"

namespace abut::detail {

using SimplexSlots = std::array<Vec3, 4>;

/// The point of a simplex nearest to the origin.
struct SimplexNearest {
  /// Zero if all four slots are in use. On a triangle it lies along the normal, so its direction
  /// stays good when it is short.
  Vec3 point;
  /// By slot: positive inside `mask`, zero outside, and summing to one up to rounding.
  std::array<double, 4> weights{};
  /// Bit i is set if slot i is needed.
  unsigned mask = 0;
};

namespace simplex {

// `newest` is a slot that the answer is known to use, or `no_slot`.
inline constexpr int no_slot = -1;

inline SimplexNearest on_vertex(const SimplexSlots& v, int i) {
  SimplexNearest found{.point = v[i], .mask = 1U << i};
  found.weights[i] = 1;
  return found;
}

inline SimplexNearest on_segment(const SimplexSlots& v, int i, int j) {
  const Vec3 edge = v[j] - v[i];
  const double from_i = -dot(v[i], edge);
  const double from_j = dot(v[j], edge);
  if (!(from_i > 0)) return on_vertex(v, i);
  if (!(from_j > 0)) return on_vertex(v, j);
  const double share = from_i / (from_i + from_j);
  SimplexNearest found{.point = v[i] + share * edge, .mask = (1U << i) | (1U << j)};
  found.weights[i] = from_j / (from_i + from_j);
  found.weights[j] = share;
  return found;
}

inline void keep_nearer(SimplexNearest& best, const SimplexNearest& other) {
  if (best.mask == 0 || squared_norm(other.point) < squared_norm(best.point)) best = other;
}

inline SimplexNearest on_triangle(const SimplexSlots& v, int i, int j, int k, int newest) {
  const Vec3 ij = v[j] - v[i];
  const Vec3 jk = v[k] - v[j];
  const Vec3 ki = v[i] - v[k];
  const Vec3 normal = cross(ki, ij);
  const double area_i = dot(normal, cross(v[j], jk));
  const double area_j = dot(normal, cross(v[k], ki));
  const double area_k = dot(normal, cross(v[i], ij));
  SimplexNearest found;
  if (area_i > 0 && area_j > 0 && area_k > 0) {
    const double total = area_i + area_j + area_k;
    found.point = (dot(normal, v[i]) / squared_norm(normal)) * normal;
    found.weights[i] = area_i / total;
    found.weights[j] = area_j / total;
    found.weights[k] = area_k / total;
    found.mask = (1U << i) | (1U << j) | (1U << k);
    return found;
  }
  if (!(area_i > 0) && i != newest) found = on_segment(v, j, k);
  if (!(area_j > 0) && j != newest) keep_nearer(found, on_segment(v, k, i));
  if (!(area_k > 0) && k != newest) keep_nearer(found, on_segment(v, i, j));
  if (found.mask != 0) return found;
  // Rounding has left the newest vertex with nothing to add.
  return on_segment(v, i == newest ? k : i, j == newest ? k : j);
}

inline SimplexNearest on_tetrahedron(const SimplexSlots& v, int newest) {
  const Vec3 a = v[0] - v[3];
  const Vec3 b = v[1] - v[3];
  const Vec3 c = v[2] - v[3];
  const Vec3 bc = cross(b, c);
  const double whole = dot(a, bc);
  const double sign = whole < 0 ? 1 : -1;
  const std::array<double, 4> volumes = {sign * dot(v[3], bc), sign * dot(v[3], cross(c, a)),
                                         sign * dot(v[3], cross(a, b)),
                                         -sign * dot(v[0], cross(v[1] - v[0], v[2] - v[0]))};
  // The volumes of a tetrahedron this flat are rounding noise, so all its faces are tried.
  const double size = max_abs(a) * max_abs(b) * max_abs(c);
  const bool flat = !(std::abs(whole) > 64 * epsilon * size);
  SimplexNearest found;
  if (!flat && volumes[0] > 0 && volumes[1] > 0 && volumes[2] > 0 && volumes[3] > 0) {
    const double total = volumes[0] + volumes[1] + volumes[2] + volumes[3];
    for (int i = 0; i < 4; ++i) found.weights[i] = volumes[i] / total;
    found.mask = 0xf;
    return found;
  }
  const auto face_opposite = [&](int i) {
    return on_triangle(v, (i + 1) & 3, (i + 2) & 3, (i + 3) & 3, newest);
  };
  for (int i = 0; i < 4; ++i) {
    if (i != newest && (flat || !(volumes[i] > 0))) keep_nearer(found, face_opposite(i));
  }
  return found.mask != 0 ? found : face_opposite(newest);
}

}  // namespace simplex

/// The nearest point to the origin on the hull of the slots in `mask`, which is not empty. The
/// points may repeat or be collinear or coplanar; their fourth powers must be within range.
///
/// If one slot was just added as a GJK step adds it, naming it as `newest` saves work.
inline SimplexNearest nearest_on_simplex(const SimplexSlots& points, unsigned mask,
                                         int newest = simplex::no_slot) {
  if (mask == 0xf) return simplex::on_tetrahedron(points, newest);
  const unsigned second = mask & (mask - 1);
  const unsigned third = second & (second - 1);
  const int i = std::countr_zero(mask);
  if (second == 0) return simplex::on_vertex(points, i);
  const int j = std::countr_zero(second);
  if (third == 0) return simplex::on_segment(points, i, j);
  return simplex::on_triangle(points, i, j, std::countr_zero(third), newest);
}

}  // namespace abut::detail
