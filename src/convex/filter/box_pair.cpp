#include <array>
#include <cmath>

#include "convex/filter/certificate.hpp"
#include "convex/filter/solvers.hpp"

// The sum of two boxes is the sum of six segments, so its face normals are their cross products.
// The base's segments lie along the axes, which makes the mixed products exact.
namespace abut::detail::floating {
namespace {

/// Edges whose cross product has a smaller square are parallel, to far below rounding.
constexpr double parallel_square = 0x1p-200;

using Triple = std::array<double, 3>;

Triple triple(const Vec3& v) { return {v.x, v.y, v.z}; }

constexpr Matrix3 own_axes = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

/// The first three are the base's faces, the next three the other's, and the rest pairs of edges.
constexpr std::size_t first_edge_pair = 6;

Vec3 face_normal(const Pair& pair, std::size_t face) {
  if (face < first_edge_pair) return face < 3 ? own_axes[face] : pair.axes[face - 3];
  return unit_or_up(cross(own_axes[face / 3 - 2], pair.axes[face % 3]));
}

/// The face of M with the least h, either way along its normal. The value is h |h|.
Least least_face(const Pair& pair) {
  const Vec3& base = pair.base.vertices[7];
  const Vec3& other = pair.other.vertices[7];
  const Triple a = triple(base);
  const Triple b = triple(other);
  const Triple t = triple(pair.shift);
  const std::array<Triple, 3> m = {triple(pair.axes[0]), triple(pair.axes[1]),
                                   triple(pair.axes[2])};
  Least least;
#pragma GCC unroll 3
  for (std::size_t i = 0; i < 3; ++i) {
    const double h = a[i] + dot(other, abs({m[0][i], m[1][i], m[2][i]})) - std::abs(t[i]);
    least.take(i, h * std::abs(h));
  }
#pragma GCC unroll 3
  for (std::size_t j = 0; j < 3; ++j) {
    const double h = b[j] + dot(base, abs(pair.axes[j])) - std::abs(dot(pair.shift, pair.axes[j]));
    least.take(3 + j, h * std::abs(h));
  }
#pragma GCC unroll 9
  for (std::size_t edges = 0; edges < 9; ++edges) {
    const std::size_t k = (edges / 3 + 1) % 3;
    const std::size_t l = (edges / 3 + 2) % 3;
    const Triple& edge = m[edges % 3];
    const auto width = [&](const Triple& v) { return std::abs(edge[k] * v[l] - edge[l] * v[k]); };
    const std::size_t p = (edges + 1) % 3;
    const std::size_t q = (edges + 2) % 3;
    const double h = a[k] * std::abs(edge[l]) + a[l] * std::abs(edge[k]) + b[p] * width(m[p]) +
                     b[q] * width(m[q]) - width(t);
    const double square = edge[k] * edge[k] + edge[l] * edge[l];
    if (square > parallel_square) least.take(first_edge_pair + edges, h * std::abs(h) / square);
  }
  return least;
}

/// Takes in each corner of a box, given by its centre and half edges, by four times its squared
/// distance from the box of the given half extents about the origin.
void take_corners(const Vec3& centre, const Matrix3& edges, const Vec3& half, std::size_t first,
                  Least& least) {
#pragma GCC unroll 8
  for (std::size_t i = 0; i < 8; ++i) {
    const auto step = [&](std::size_t axis) {
      return (i >> axis & 1) != 0 ? edges[axis] : -edges[axis];
    };
    const Vec3 over = abs(centre + step(2) + step(1) + step(0)) - half;
    least.take(first + i, squared_norm(over + abs(over)));
  }
}

/// The nearest pair of a corner of one box and any point of the other.
bool certify_nearest_corner(const Pair& pair, BestDirection& search, CoreContact& contact) {
  const Vec3& a = pair.base.vertices[7];
  const Vec3& b = pair.other.vertices[7];
  const Matrix3& m = pair.axes;
  const Matrix3 back = transposed(m);
  const Vec3 shift = pair.other_vector(pair.shift);
  Least least;
  take_corners(pair.shift, {b.x * m[0], b.y * m[1], b.z * m[2]}, a, 0, least);
  take_corners(shift, {a.x * back[0], a.y * back[1], a.z * back[2]}, b, 8, least);

  Witnesses points;
  if (least.place < 8) {
    points.on_mirror = pair.mirror_point(pair.other.vertices[least.place]);
    points.on_base = max(min(-points.on_mirror, a), -a);
    search.normal = unit_or_up(-points.on_mirror - points.on_base);
  } else {
    points.on_base = pair.base.vertices[least.place - 8];
    const Vec3 target = -(pair.other_vector(points.on_base) + shift);
    const Vec3 near = max(min(target, b), -b);
    points.on_mirror = pair.mirror_point(near);
    search.normal = pair.mirror_vector(unit_or_up(target - near));
  }
  return certify_with(pair, search, points, contact);
}

}  // namespace

[[gnu::flatten]] double least_face_height(const Pair& pair) { return least_face(pair).value; }

[[gnu::flatten]] bool solve_boxes(const Pair& pair, CoreContact& contact) {
  const Least face = least_face(pair);
  const Vec3 normal = face_normal(pair, face.place);
  BestDirection search(pair);
  search.offer(std::copysign(1.0, -dot(normal, pair.shift)) * normal,
               std::copysign(std::sqrt(std::abs(face.value)), face.value));
  if (search.value >= -search.slack) {
    search.complete();
    return certify(pair, search, contact);
  }
  // Boxes that are apart are nearest between two edges, which is a face of M, or at a corner.
  return (face.place >= first_edge_pair && certify_quickly(pair, search, contact)) ||
         certify_nearest_corner(pair, search, contact);
}

}  // namespace abut::detail::floating
