#pragma once

#include <array>
#include <cmath>
#include <vector>

#include "abut/mesh_distance.hpp"
#include "support/meshes.hpp"

// Ordinary geometry on which a tree of boxes rules out little, at any size.
namespace abut::test {

struct PosedPair {
  Mesh a;
  Pose pose_a;
  Mesh b;
  Pose pose_b;
};

/// The steps of a square grid that has about `facets` when a cell has `per_cell`.
inline int grid_steps(int facets, int per_cell) {
  return std::max(static_cast<int>(std::lround(std::sqrt(1.0 * facets / per_cell))), 1);
}

/// The unit square in the plane z = 0.
inline Mesh sheet_mesh(int facets) {
  const int steps = grid_steps(facets, 2);
  return grid_mesh(steps, steps, [](double u, double v) { return Vec3{u, v, 0}; });
}

/// The same, each facet as long as it is.
inline Mesh strips_mesh(int facets) {
  return grid_mesh(facets / 2, 1, [](double u, double v) { return Vec3{u, v, 0}; });
}

/// A cube about the origin, with a grid on each face.
inline Mesh fine_cube_mesh(double half, int facets) {
  const int steps = grid_steps(facets, 12);
  const auto face = [&](int axis, double side) {
    return grid_mesh(steps, steps, [&](double u, double v) {
      const std::array<double, 3> at = {side * half, (2 * u - 1) * half, (2 * v - 1) * half};
      return Vec3{at[axis], at[(axis + 1) % 3], at[(axis + 2) % 3]};
    });
  };
  return joined({face(0, 1), face(0, -1), face(1, 1), face(1, -1), face(2, 1), face(2, -1)});
}

/// A cylinder's side about Z, each facet as long as it is.
inline Mesh tube_mesh(double radius, double length, int facets) {
  return grid_mesh(facets / 2, 1, [&](double u, double v) {
    return Vec3{radius * on_circle(u).x, radius * on_circle(u).y, length * v};
  });
}

/// Slivers from the unit circle to a point on its axis: a disc, or a cone's side.
inline Mesh fan_mesh(double height, int facets) {
  const auto rim = [&](int i) {
    const Vec2 at = on_circle(1.0 * i / facets);
    return Vec3{at.x, at.y, 0};
  };
  std::vector<Triangle> triangles(facets);
  for (int i = 0; i < facets; ++i) triangles[i] = {{rim(i), rim(i + 1), {0, 0, height}}};
  return Mesh(triangles);
}

/// The solid that a closed outline of (radius, z) sweeps about Z, in slivers as CAD programs export
/// it.
inline Mesh lathe_mesh(const std::vector<Vec2>& outline, int sides) {
  std::vector<Triangle> facets;
  for (std::size_t k = 0; k < outline.size(); ++k) {
    const Vec2& low = outline[k];
    const Vec2& high = outline[(k + 1) % outline.size()];
    const auto at = [&](const Vec2& ring, int i) {
      const Vec2 way = on_circle(1.0 * i / sides);
      return Vec3{ring.x * way.x, ring.x * way.y, ring.y};
    };
    for (int i = 0; i < sides && low.x > 0; ++i)
      facets.push_back({{at(low, i), at(low, i + 1), at(high, i + 1)}});
    for (int i = 0; i < sides && high.x > 0; ++i)
      facets.push_back({{at(low, i), at(high, i + 1), at(high, i)}});
  }
  return Mesh(facets);
}

inline Mesh rod_mesh(double radius, double from, double to, int sides) {
  return lathe_mesh({{0, from}, {radius, from}, {radius, to}, {0, to}}, sides);
}

inline Mesh bush_mesh(double bore, double radius, double from, double to, int sides) {
  return lathe_mesh({{bore, from}, {radius, from}, {radius, to}, {bore, to}}, sides);
}

/// As a binary STL file holds it.
inline Mesh in_single_precision(const Mesh& mesh) {
  std::vector<Vec3> vertices;
  for (const auto& [x, y, z] : mesh.vertices())
    vertices.push_back({static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)});
  return {vertices, {mesh.facets().begin(), mesh.facets().end()}};
}

inline PosedPair at_rest(const Mesh& a, const Mesh& b, const Pose& b_in_a = {}) {
  return {a, {}, b, b_in_a};
}

/// Both meshes moved together, so that no face is square to an axis.
inline PosedPair turned(const Mesh& a, const Mesh& b, const Pose& b_in_a = {},
                        const Vec3& position = {1, 2, 3}) {
  const Pose both = {position, {7, 3, 2, 1}};
  return {a, both, b, compose(both, b_in_a)};
}

inline PosedPair saved_as_floats(const PosedPair& pair) {
  return at_rest(in_single_precision(pair.a.moved(pair.pose_a)),
                 in_single_precision(pair.b.moved(pair.pose_b)));
}

struct AwkwardCase {
  const char* name;
  /// With about this many facets in each mesh.
  PosedPair (*make)(int facets);
};

inline const std::vector<AwkwardCase> awkward_cases = {
    {"sheets 0.1 apart",
     [](int n) {
       const Mesh sheet = sheet_mesh(n);
       return at_rest(sheet, sheet, {{0, 0, 0.1}});
     }},
    {"sheets 0.1 apart, turned",
     [](int n) {
       const Mesh sheet = sheet_mesh(n);
       return turned(sheet, sheet, {{0, 0, 0.1}});
     }},
    {"sheets 30 apart, unlike grids, turned",
     [](int n) {
       return turned(sheet_mesh(n), sheet_mesh(n * 4 / 5), {{0.25, 0.013, 30}});
     }},
    {"sheets 1e-9 apart, unlike grids, turned",
     [](int n) {
       return turned(sheet_mesh(n), sheet_mesh(n * 4 / 5), {{0.25, 0.013, 1e-9}});
     }},
    {"sheets 1 apart, turned, saved as floats",
     [](int n) {
       const Mesh sheet = sheet_mesh(n);
       return saved_as_floats(turned(sheet, sheet, {{0, 0, 1}}));
     }},
    {"sheets 0.1 apart, turned, 1e6 from the origin",
     [](int n) {
       const Mesh sheet = sheet_mesh(n);
       return turned(sheet, sheet, {{0, 0, 0.1}}, {1e6, -1e6, 1e6});
     }},
    {"a cube centred in a cube, turned",
     [](int n) { return turned(fine_cube_mesh(1, n), fine_cube_mesh(0.75, n)); }},
    {"a torus against itself",
     [](int n) {
       const Mesh torus = torus_mesh(1, 0.3, grid_steps(n, 4));
       return turned(torus, torus);
     }},
    {"concentric spheres",
     [](int n) {
       return at_rest(sphere_mesh(1, grid_steps(n, 4)), sphere_mesh(0.9, grid_steps(n, 4)));
     }},
    {"concentric spheres, one turned",
     [](int n) {
       return at_rest(sphere_mesh(1, grid_steps(n, 4)), sphere_mesh(0.5, grid_steps(n, 4)),
                      {.rotation = {7, 3, 2, 1}});
     }},
    {"slivers: a shaft in its bore, turned",
     [](int n) { return turned(tube_mesh(1, 10, n), tube_mesh(0.99, 10, n)); }},
    {"slivers: shafts side by side, turned",
     [](int n) {
       const Mesh tube = tube_mesh(1, 10, n);
       return turned(tube, tube, {{2.1, 0.2, 1}});
     }},
    {"slivers: discs face to face, turned",
     [](int n) {
       const Mesh disc = fan_mesh(0, n);
       return turned(disc, disc, {{0, 0, 0.1}, {9, 0, 0, 1}});
     }},
    {"slivers: discs off centre, turned",
     [](int n) {
       const Mesh disc = fan_mesh(0, n);
       return turned(disc, disc, {{0.3, 0.2, 0.1}, {9, 0, 0, 1}});
     }},
    {"slivers: discs off centre, turned, saved as floats",
     [](int n) {
       const Mesh disc = fan_mesh(0, n);
       return saved_as_floats(turned(disc, disc, {{0.3, 0.2, 0.1}, {9, 0, 0, 1}}));
     }},
    {"slivers: strips along each other, turned",
     [](int n) {
       return turned(strips_mesh(n), strips_mesh(n * 4 / 5), {{0.25, 0.013, 0.1}});
     }},
    {"slivers: strips across each other, turned",
     [](int n) {
       const Mesh strips = strips_mesh(n);
       return turned(strips, strips, {{1.1, 0.1, 0.1}, {1, 0, 0, 1}});
     }},
    {"slivers: cones tip to tip, their gap halfway between two doubles",
     [](int n) {
       return at_rest(fan_mesh(0.1, n), fan_mesh(-1, n), {{0, 0, 1.4}});
     }},
    {"slivers: cones tip to tip, turned",
     [](int n) {
       return turned(fan_mesh(1, n), fan_mesh(-1, n), {{0, 0, 2.1}});
     }},
    {"a sphere by a torus, 1e6 from the origin", [](int n) {
       const Pose far = {{1e6, -1e6, 1e6}, {7, 3, 2, 1}};
       return at_rest(torus_mesh(1, 0.3, grid_steps(n, 4)).moved(far),
                      sphere_mesh(0.5, grid_steps(n, 4)).moved(compose(far, {{0.1, 0, 0.2}})));
     }}};

}  // namespace abut::test
