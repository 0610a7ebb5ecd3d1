#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

#include "abut/mesh.hpp"
#include "support/random.hpp"

namespace abut::test {

/// A terrain on a square of unit cells, from the origin, with two facets a cell. It has hills, flat
/// terraces with cliffs, and rubble. Its heights are exact in single precision and in Q32.32.
class Terrain {
 public:
  explicit Terrain(int side) : side_(side) {
    Random random(20);
    const auto wave = [](int i, int period) {
      return std::abs(4096 * (i % period) / period - 2048);
    };
    for (int z = 0; z <= side; ++z) {
      for (int x = 0; x <= side; ++x) {
        const int hill = wave(x, 17) + wave(z + x / 3, 23);
        const int kind = (x / 6 + z / 6) % 4;
        const int rubble = random.integer(0, kind == 1 ? 1024 : 200);
        const int y = kind == 0 ? hill - hill % 1024 : hill + rubble;
        vertices.push_back({1.0 * x, y / 1024.0, 1.0 * z});
        if (x == side || z == side) continue;
        facets.push_back({corner(x, z), corner(x + 1, z + 1), corner(x + 1, z)});
        facets.push_back({corner(x, z), corner(x, z + 1), corner(x + 1, z + 1)});
      }
    }
  }

  [[nodiscard]] int side() const { return side_; }

  /// For a point over the square.
  [[nodiscard]] double height(const Vec3& point) const {
    const int x = static_cast<int>(point.x);
    const int z = static_cast<int>(point.z);
    const double u = point.x - x;
    const double v = point.z - z;
    const double between = vertices[u > v ? corner(x + 1, z) : corner(x, z + 1)].y;
    return (1 - std::max(u, v)) * vertices[corner(x, z)].y + std::abs(u - v) * between +
           std::min(u, v) * vertices[corner(x + 1, z + 1)].y;
  }

  std::vector<Vec3> vertices;
  std::vector<Facet> facets;

 private:
  [[nodiscard]] std::uint32_t corner(int x, int z) const {
    return static_cast<std::uint32_t>(z * (side_ + 1) + x);
  }

  int side_;
};

inline constexpr double pen_width = 10;
inline constexpr double roof_height = 8;

/// Which of the pens of `fenced` a point is in.
inline std::array<double, 3> pen_of(const Vec3& point) {
  return {std::floor(point.x / pen_width), std::floor(point.z / pen_width),
          std::floor((point.x + point.z) / pen_width)};
}

/// The terrain under a roof, cut into three-cornered pens by fences without thickness. So whatever
/// passes through a facet ends in another pen, under the terrain or over the roof.
inline Mesh fenced(const Terrain& terrain) {
  std::vector<Vec3> vertices = terrain.vertices;
  std::vector<Facet> facets = terrain.facets;
  const auto add_sheet = [&](const Vec3& from, const Vec3& to, const Vec3& span) {
    using namespace detail;
    const auto first = static_cast<std::uint32_t>(vertices.size());
    vertices.insert(vertices.end(), {from, to, to + span, from + span});
    facets.insert(facets.end(), {{first, first + 1, first + 2}, {first, first + 2, first + 3}});
  };
  const double side = terrain.side();
  const Vec3 rise = {0, roof_height + 2, 0};
  for (int i = 0; i * pen_width <= side; ++i) {
    const double at = i * pen_width;
    add_sheet({at, -1, 0}, {at, -1, side}, rise);
    add_sheet({0, -1, at}, {side, -1, at}, rise);
    if (i > 0) add_sheet({at, -1, 0}, {0, -1, at}, rise);
    if (i > 0 && at < side) add_sheet({at, -1, side}, {side, -1, at}, rise);
  }
  add_sheet({0, roof_height, 0}, {side, roof_height, 0}, {0, 0, side});
  return {vertices, facets, {.inside = Inside::sheet}};
}

}  // namespace abut::test
