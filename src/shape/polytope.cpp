#include "shape/polytope.hpp"

#include "math/vec.hpp"
#include "predicate/dyadic_vec.hpp"
#include "shape/hull.hpp"

namespace abut::detail {

namespace {

// Below this sine between two sides, their rounded cross product may be off by many ulps.
constexpr double least_sine = 0.25;

Vec3 exact_normal(const Vec3& a, const Vec3& b, const Vec3& c) {
  const DyadicVec normal = cross(exactly(b) - exactly(a), exactly(c) - exactly(a));
  Dyadic size;
  for (const Dyadic& part : normal) size = part.sign() < 0 ? size - part : size + part;
  return normalized({rounded_quotient(normal[0], size), rounded_quotient(normal[1], size),
                     rounded_quotient(normal[2], size)});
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
  return exact_normal(spread(0), spread(1), spread(2));
}

}  // namespace

Polytope make_polytope(std::span<const Vec3> points) {
  Polytope hull{hull_topology(DoublePoints(points))};
  for (const Index point : hull.source)
    hull.vertices.push_back(without_negative_zero(points[point]));
  for (std::size_t face = 0; face < hull.face_vertices.size(); ++face) {
    const bool is_back = hull.dimension == 2 && face == 1;
    hull.normals.push_back(without_negative_zero(
        is_back ? -hull.normals[0] : face_normal(hull.vertices, hull.face_vertices[face])));
  }
  return hull;
}

}  // namespace abut::detail
