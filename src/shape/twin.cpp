#include "shape/twin.hpp"

#include <algorithm>
#include <cmath>

#include "number/fixed_rounding.hpp"
#include "shape/fixed_shape_data.hpp"

namespace abut::detail {

Vec3 twin_of(const fixed::Vec3& point, const fixed::Vec3& origin) {
  const auto part = [](Fixed64 a, Fixed64 b) {
    std::int64_t small = 0;
    return __builtin_sub_overflow(a.raw, b.raw, &small) ? static_cast<double>(Int128{a.raw} - b.raw)
                                                        : static_cast<double>(small);
  };
  return {part(point.x, origin.x), part(point.y, origin.y), part(point.z, origin.z)};
}

Pose twin_of(const fixed::Pose& pose, const fixed::Vec3& origin) {
  const Vec3 position = twin_of(pose.position, origin);
  const auto& [w, x, y, z] = pose.rotation.quaternion();
  const Vec3 axis = twin_of(fixed::Vec3{x, y, z});
  if (axis == Vec3{}) return {position};
  return {position, {static_cast<double>(w.raw), axis.x, axis.y, axis.z}};
}

const Shape& twin_of(const fixed::Shape& shape) {
  const FixedShapeData& data = FixedShapeData::of(shape);
  return data.twin.get([&] {
    // Rounding may dent a prism's footprint.
    if (std::holds_alternative<fixed::Prism>(data.description))
      return Shape(Hull{data.polytope.vertices});
    return Shape(
        in_doubles(data.description, [](Fixed64 a) { return static_cast<double>(a.raw); }));
  });
}

fixed::Vec3 from_twin(const Vec3& offset, const fixed::Vec3& origin) {
  const auto part = [](double a, Fixed64 b) {
    return saturated(static_cast<Int128>(std::nearbyint(std::clamp(a, -0x1p65, 0x1p65))) + b.raw);
  };
  return {part(offset.x, origin.x), part(offset.y, origin.y), part(offset.z, origin.z)};
}

}  // namespace abut::detail
