#include "abut/tessellate.hpp"
#include "cloud/cloud_data.hpp"
#include "math/checks.hpp"
#include "runtime/strict_floats.hpp"

namespace abut {

using namespace detail;

Mesh display_mesh(const PointCloud& cloud) {
  constexpr std::size_t most_balls = 50'000;
  const StrictFloats strict;
  const Bounds box = CloudData::of(cloud).box();
  const double radius = std::max(cloud.radius(), max_abs(box.max - box.min) / 1000);
  std::vector<Vec3> vertices;
  std::vector<Facet> facets;
  const std::size_t stride = cloud.points().size() / (most_balls + 1) + 1;
  std::size_t count = 0;
  for (const Vec3& point : cloud.points()) {
    if (!is_coordinate(point) || count++ % stride != 0) continue;
    const auto first = static_cast<std::uint32_t>(vertices.size());
    for (int k = 0; k < 6; ++k)
      vertices.push_back(point + (k % 2 == 0 ? radius : -radius) * unit_axis(k / 2));
    for (std::uint32_t octant = 0; octant < 8; ++octant) {
      const std::uint32_t x = octant & 1;
      const std::uint32_t y = octant >> 1 & 1;
      const std::uint32_t z = octant >> 2;
      facets.push_back({first + x, first + 2 + y, first + 4 + z});
      if ((x ^ y ^ z) != 0) std::swap(facets.back()[1], facets.back()[2]);
    }
  }
  return facets.empty() ? tessellate(Point{}) : Mesh(std::move(vertices), std::move(facets));
}

}  // namespace abut
