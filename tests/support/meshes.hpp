#pragma once

#include <cmath>
#include <initializer_list>
#include <numbers>
#include <ostream>
#include <vector>

#include "abut/mesh_distance.hpp"
#include "math/vec.hpp"
#include "support/checks.hpp"

namespace abut {

inline std::ostream& operator<<(std::ostream& out, const MeshDistance& d) {
  return out << d.point_a << ' ' << d.point_b << ' ' << d.distance << " at " << d.facet_a << ", "
             << d.facet_b;
}

namespace test {

/// Wound outward, two facets a side: -x, +x, -y, +y, -z, +z.
inline Mesh box_mesh(const Vec3& low, const Vec3& high) {
  std::vector<Vec3> corners(8);
  for (unsigned i = 0; i < 8; ++i) {
    corners[i] = {((i & 1) != 0 ? high : low).x, ((i & 2) != 0 ? high : low).y,
                  ((i & 4) != 0 ? high : low).z};
  }
  return {corners,
          {{0, 4, 6},
           {0, 6, 2},
           {1, 3, 7},
           {1, 7, 5},
           {0, 1, 5},
           {0, 5, 4},
           {2, 6, 7},
           {2, 7, 3},
           {0, 2, 3},
           {0, 3, 1},
           {4, 5, 7},
           {4, 7, 6}}};
}

inline Mesh cube_mesh(double low = 0, double high = 1) {
  return box_mesh({low, low, low}, {high, high, high});
}

/// `surface(u, v)` over the unit square.
template <class Surface>
Mesh grid_mesh(int columns, int rows, const Surface& surface) {
  std::vector<Triangle> triangles;
  const auto at = [&](int i, int j) { return surface(1.0 * i / columns, 1.0 * j / rows); };
  for (int i = 0; i < columns; ++i) {
    for (int j = 0; j < rows; ++j) {
      triangles.push_back({{at(i, j), at(i + 1, j), at(i + 1, j + 1)}});
      triangles.push_back({{at(i, j), at(i + 1, j + 1), at(i, j + 1)}});
    }
  }
  return Mesh(triangles);
}

/// The point at a fraction of a full turn. The last is the first, so surfaces close.
inline Vec2 on_circle(double turn) {
  const double angle = 2 * std::numbers::pi * (turn == 1 ? 0 : turn);
  return {std::cos(angle), std::sin(angle)};
}

/// About Z, closed and wound outward, with 4 `steps`² facets. Those at the poles are degenerate.
inline Mesh sphere_mesh(double radius, int steps) {
  return grid_mesh(2 * steps, steps, [&](double u, double v) {
    const double ring = v == 1 ? 0 : radius * on_circle(v / 2).y;
    return Vec3{ring * on_circle(u).x, ring * on_circle(u).y, -radius * on_circle(v / 2).x};
  });
}

/// About Z, closed and wound outward, with 4 `steps`² facets.
inline Mesh torus_mesh(double radius, double tube, int steps) {
  return grid_mesh(2 * steps, steps, [&](double u, double v) {
    const double ring = radius + tube * on_circle(v).x;
    return Vec3{ring * on_circle(u).x, ring * on_circle(u).y, tube * on_circle(v).y};
  });
}

inline std::vector<Triangle> triangles_of(const Mesh& mesh) {
  std::vector<Triangle> triangles(mesh.facets().size());
  for (std::size_t i = 0; i < triangles.size(); ++i) triangles[i] = mesh.triangle(i);
  return triangles;
}

inline Mesh joined(std::initializer_list<Mesh> meshes) {
  std::vector<Triangle> triangles;
  for (const Mesh& mesh : meshes) {
    for (const Triangle& triangle : triangles_of(mesh)) triangles.push_back(triangle);
  }
  return Mesh(triangles);
}

inline Mesh inside_out(const Mesh& mesh) {
  std::vector<Triangle> triangles = triangles_of(mesh);
  for (Triangle& triangle : triangles) std::swap(triangle.points[1], triangle.points[2]);
  return Mesh(triangles);
}

}  // namespace test
}  // namespace abut
