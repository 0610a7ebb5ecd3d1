#include "shape/polytope.hpp"

#include <algorithm>

#include "math/vec.hpp"
#include "number/double_double.hpp"
#include "number/dyadic.hpp"
#include "shape/hull.hpp"

namespace abut::detail {

namespace {

// Below this sine between two sides, their rounded cross product may be off by many ulps.
constexpr double least_sine = 0.25;

// Double-doubles will do, unless the sine is below 2^-45.
Vec3 thin_normal(const Vec3& a, const Vec3& b, const Vec3& c) {
  const auto from_a = [&](const Vec3& p) {
    const DoubleDouble scale = {unit_scale(max_abs(p - a))};
    return WideVec{scale * exact_sum(p.x, -a.x), scale * exact_sum(p.y, -a.y),
                   scale * exact_sum(p.z, -a.z)};
  };
  if (std::min(max_abs(b - a), max_abs(c - a)) > 0x1p-500) {
    const WideVec wide = cross(from_a(b), from_a(c));
    const Vec3 close = {wide.x.high, wide.y.high, wide.z.high};
    if (max_abs(close) > 0x1p-45) return normalized(close);
  }
  return normalized(rounded_direction(cross(exactly(b) - exactly(a), exactly(c) - exactly(a))));
}

Vec3 face_normal(std::span<const Vec3> vertices, std::span<const Index> corners) {
  const auto spread = [&](std::size_t third) {
    return vertices[corners[third * corners.size() / 3]];
  };
  for (std::size_t apex = 0; apex < 3; ++apex) {
    const Vec3 u = spread((apex + 1) % 3) - spread(apex);
    const Vec3 v = spread((apex + 2) % 3) - spread(apex);
    const Vec3 s = unit_scale(max_abs(u)) * u;
    const Vec3 t = unit_scale(max_abs(v)) * v;
    const Vec3 normal = cross(s, t);
    if (norm(normal) > least_sine * norm(s) * norm(t)) return normalized(normal);
  }
  return thin_normal(spread(0), spread(1), spread(2));
}

// If every edge is along the axis or level, and two faces are level, they are a right prism's ends.
std::optional<std::array<Index, 2>> find_end_faces(const Polytope& hull, int axis) {
  const auto height = [&](Index vertex) { return coordinate(hull.vertices[vertex], axis); };
  const auto is_square = [&](const Edge& edge) {
    const Vec3 step = hull.vertices[edge.vertices[1]] - hull.vertices[edge.vertices[0]];
    return coordinate(step, axis) == 0 || step == coordinate(step, axis) * unit_axis(axis);
  };
  if (!std::ranges::all_of(hull.edges, is_square)) return std::nullopt;
  std::array<Index, 2> ends{};
  int count = 0;
  for (Index face = 0; face < hull.face_vertices.size(); ++face) {
    const std::span<const Index> corners = hull.face_vertices[face];
    if (height(corners[0]) != height(corners[1]) || height(corners[0]) != height(corners[2])) {
      continue;
    }
    ends[coordinate(hull.normals[face], axis) > 0 ? 1 : 0] = face;
    ++count;
  }
  return count == 2 ? std::optional(ends) : std::nullopt;
}

}  // namespace

Polytope make_polytope(std::span<const Vec3> points) {
  Polytope hull{hull_topology(DoublePoints(points))};
  hull.vertices.reserve(hull.source.size());
  hull.normals.reserve(hull.face_vertices.size());
  for (const Index point : hull.source)
    hull.vertices.push_back(without_negative_zero(points[point]));
  for (std::size_t face = 0; face < hull.face_vertices.size(); ++face) {
    const bool is_back = hull.dimension == 2 && face == 1;
    hull.normals.push_back(without_negative_zero(
        is_back ? -hull.normals[0] : face_normal(hull.vertices, hull.face_vertices[face])));
  }
  for (int axis = 0; axis < 3; ++axis) hull.end_faces[axis] = find_end_faces(hull, axis);
  return hull;
}

}  // namespace abut::detail
