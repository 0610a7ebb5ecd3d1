#include <cmath>

#include "abut/error.hpp"
#include "cloud/cloud_data.hpp"
#include "math/checks.hpp"
#include "runtime/strict_floats.hpp"

namespace abut {

using namespace detail;

PointCloud::PointCloud(std::vector<Vec3> points, double radius) {
  const StrictFloats strict;
  require_length(radius, "radius");
  if (points.size() > max_facets)
    throw InvalidInput("points", "are more than the limit of " + std::to_string(max_facets));
  std::vector<BoundsTree::Item> items;
  items.reserve(points.size());
  for (std::uint32_t i = 0; i < points.size(); ++i) {
    const auto [x, y, z] = points[i];
    if (!std::isfinite(x) || !std::isfinite(y) || !std::isfinite(z)) continue;
    if (!is_coordinate(points[i])) require_coordinate(points[i], indexed("points", i));
    items.push_back({points[i], i});
  }
  data_ = std::make_shared<const CloudData>(
      CloudData{std::move(points), radius, Sphere{radius}, BoundsTree(std::move(items))});
}

std::span<const Vec3> PointCloud::points() const noexcept { return data_->points; }
double PointCloud::radius() const noexcept { return data_->radius; }

Bounds PointCloud::bounds() const {
  const StrictFloats strict;
  const Bounds box = grown(data_->box(), data_->radius);
  return data_->radius > 0 ? grown(box, 0x1p-51 * max_abs(box)) : box;
}

}  // namespace abut
