#pragma once

#include <vector>

#include "abut/fixed_mesh.hpp"
#include "abut/fixed_shape.hpp"
#include "fixed/exact_fixed.hpp"

// Meshes, shapes and poses for the tests of worlds in Q32.32.
namespace abut::test {

inline constexpr fixed::Vec3 fixed_up = {{}, Fixed64::one(), {}};

/// Squares of side 1 round the origin, facing up, with heights of up to `roughness` either way.
inline fixed::Mesh fixed_floor(std::uint32_t side, double roughness = 0) {
  Random random(side);
  std::vector<fixed::Vec3> vertices;
  std::vector<Facet> facets;
  for (std::uint32_t i = 0; i <= side; ++i) {
    for (std::uint32_t k = 0; k <= side; ++k) {
      vertices.push_back(
          vec(i - side / 2.0, random.uniform(-roughness, roughness), k - side / 2.0));
      if (i == side || k == side) continue;
      const std::uint32_t corner = i * (side + 1) + k;
      facets.push_back({corner, corner + 1, corner + side + 2});
      facets.push_back({corner, corner + side + 2, corner + side + 1});
    }
  }
  return {vertices, facets};
}

inline fixed::Triangle facet_of(const fixed::Mesh& mesh, std::size_t facet) {
  const auto [a, b, c] = mesh.facets()[facet];
  return {{mesh.vertices()[a], mesh.vertices()[b], mesh.vertices()[c]}};
}

inline fixed::Rotation any_turn(Random& random) {
  const auto [w, x, y, z] = random.rotation().quaternion();
  return fixed::Quaternion{number(w), number(x), number(y), number(z)};
}

inline constexpr int solid_kinds = 9;

/// One of the shapes that have a volume. It holds the origin, and its lengths are about `size`.
inline fixed::Shape any_solid(Random& random, int kind, double size = 1) {
  const Fixed64 a = number(size * random.uniform(0.2, 0.5));
  const Fixed64 b = number(size * random.uniform(0.2, 0.5));
  const Fixed64 c = number(size * random.uniform(0.2, 0.5));
  const fixed::Vec3 axis = random.integer(0, 1) == 0 ? fixed_up : vec(random.direction());
  switch (kind % solid_kinds) {
    case 0:
      return fixed::Sphere{a};
    case 1:
      return fixed::Box{{a, b, c}};
    case 2:
      return fixed::Capsule{a, b, axis};
    case 3:
      return fixed::Cylinder{a, b, axis};
    case 4:
      return fixed::Cone{a, b, axis};
    case 5:
      return fixed::CircleSlab{a, b};
    case 6:
      return fixed::CapsuleSlab{a, b, c, vec(3, 0, random.uniform(-4, 4))};
    case 7:
      return fixed::Prism{{{a, {}}, {-b, c}, {-b, -a}}, c};
    default:
      return fixed::Hull{{{a, a, b}, {-b, -c, a}, {-a, b, -c}, {c, -a, -b}}};
  }
}

}  // namespace abut::test
