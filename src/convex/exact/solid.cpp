#include "convex/exact/solid.hpp"

#include <algorithm>
#include <cmath>

#include "math/vec.hpp"
#include "shape/fixed_points.hpp"

namespace abut::detail::exact {
namespace {

Solid unposed(const Anatomy& shape, const Anatomy& rests, const Polytope& hull) {
  return {.anatomy = shape,
          .topology = hull.vertices.empty() ? nullptr : &hull,
          .vertices = hull.vertices,
          .radius = {shape.radius, rests.radius},
          .length = {shape.length, rests.length},
          .half_thickness = {shape.half_thickness, rests.half_thickness},
          .axis = {shape.axis, rests.axis}};
}

}  // namespace

Real Scalar::real(Reals& reals, double scale) const {
  const double scaled = scale * rounded;
  if (rounded != 0 && std::abs(scaled) < 0x1p-64) {
    reals.allow_for(std::ilogb(rounded) + std::ilogb(scale));
  }
  if (rest == 0 && (rounded == 0 || std::isnormal(scaled / 2))) return reals.number(scaled);
  return scale * (reals.number(rounded) + reals.number(rest));
}

ScalarVec ScalarVec::of(const fixed::Vec3& values) {
  const auto& [x, y, z] = values;
  return {raw_doubles(values), {rest_part(x), rest_part(y), rest_part(z)}};
}

RealVec ScalarVec::real(Reals& reals, double scale) const {
  return {Scalar{rounded.x, rest.x}.real(reals, scale),
          Scalar{rounded.y, rest.y}.real(reals, scale),
          Scalar{rounded.z, rest.z}.real(reals, scale)};
}

Solid Solid::of(const ShapeData& shape, const Pose& pose) {
  Solid solid = unposed(shape.anatomy, {.axis = {}}, shape.polytope);
  const Quaternion& q = pose.rotation.quaternion();
  solid.position = {pose.position.vec()};
  solid.quaternion_w = {q.w};
  solid.quaternion_xyz = {{q.x, q.y, q.z}};
  return solid;
}

Solid Solid::of(const FixedShapeData& shape, const fixed::Pose& pose) {
  Solid solid = unposed(shape.anatomy, shape.rests, shape.polytope);
  solid.fixed_vertices = shape.vertices;
  const fixed::Quaternion& q = pose.rotation.quaternion();
  solid.position = ScalarVec::of(pose.position);
  solid.quaternion_w = {nearest_part(q.w), rest_part(q.w)};
  solid.quaternion_xyz = ScalarVec::of(fixed::Vec3{q.x, q.y, q.z});
  return solid;
}

double Solid::size() const {
  double largest = std::max({radius.rounded, length.rounded, half_thickness.rounded});
  for (const Vec3& corner : vertices) largest = std::max(largest, max_abs(corner));
  return largest;
}

double Solid::quaternion_scale() const {
  return unit_scale(std::max(std::abs(quaternion_w.rounded), max_abs(quaternion_xyz.rounded)));
}

RealRotation Solid::rotation(Reals& reals) const {
  const double scale = quaternion_scale();
  return {quaternion_w.real(reals, scale), quaternion_xyz.real(reals, scale)};
}

Vec3 rough_offset(const Solid& a, const Solid& b) {
  return (b.position.rounded - a.position.rounded) + (b.position.rest - a.position.rest);
}

}  // namespace abut::detail::exact
