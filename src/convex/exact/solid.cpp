#include "convex/exact/solid.hpp"

#include <algorithm>
#include <cmath>
#include <type_traits>
#include <variant>

#include "math/vec.hpp"

namespace abut::detail::exact {
namespace {

using Form = Solid::Form;

template <class Kind, class... Kinds>
constexpr bool is_any = (std::is_same_v<Kind, Kinds> || ...);

/// Fills in the form and sizes from a description of either number type.
template <class Kind>
void describe(const Kind& shape, Solid& solid) {
  if constexpr (requires { shape.radius; }) solid.radius = Scalar::of(shape.radius);
  if constexpr (requires { shape.length; }) solid.length = Scalar::of(shape.length);
  if constexpr (requires { shape.height; }) solid.length = Scalar::of(shape.height);
  if constexpr (requires { shape.axis; }) solid.axis = ScalarVec::of(shape.axis);

  if constexpr (is_any<Kind, Sphere, Capsule, fixed::Sphere, fixed::Capsule>) {
    solid.form = Form::capsule;
  } else if constexpr (is_any<Kind, Cylinder, fixed::Cylinder>) {
    solid.form = Form::cylinder;
  } else if constexpr (is_any<Kind, Cone, fixed::Cone>) {
    solid.form = Form::cone;
  } else if constexpr (is_any<Kind, CircleSlab, fixed::CircleSlab>) {
    solid.form = Form::cylinder;
    const Scalar half = Scalar::of(shape.half_thickness);
    solid.length = {2 * half.rounded, 2 * half.rest};
  } else if constexpr (is_any<Kind, CapsuleSlab, fixed::CapsuleSlab>) {
    solid.form = Form::capsule_slab;
    solid.half_thickness = Scalar::of(shape.half_thickness);
  } else if constexpr (is_any<Kind, HalfSpace>) {
    solid.form = Form::half_space;
    solid.axis = {shape.normal};
  }
}

template <class Data>
Solid unposed(const Data& shape) {
  Solid solid;
  std::visit([&](const auto& kind) { describe(kind, solid); }, shape.description);
  if (solid.form == Form::polytope) solid.topology = &shape.polytope;
  solid.vertices = shape.polytope.vertices;
  return solid;
}

}  // namespace

Scalar Scalar::of(Fixed64 value) {
  constexpr std::int64_t limit = std::int64_t{1} << 53;
  const std::int64_t rest = -limit <= value.raw && value.raw <= limit ? 0 : value.raw % 2048;
  return {static_cast<double>(value.raw - rest), static_cast<double>(rest)};
}

Real Scalar::real(Reals& reals, double scale) const {
  const double scaled = scale * rounded;
  if (rounded != 0 && std::abs(scaled) < 0x1p-64) {
    reals.allow_for(std::ilogb(rounded) + std::ilogb(scale));
  }
  if (rest == 0 && (rounded == 0 || std::isnormal(scaled / 2))) return reals.number(scaled);
  return scale * (reals.number(rounded) + reals.number(rest));
}

ScalarVec ScalarVec::of(const fixed::Vec3& values) {
  const Scalar x = Scalar::of(values.x);
  const Scalar y = Scalar::of(values.y);
  const Scalar z = Scalar::of(values.z);
  return {{x.rounded, y.rounded, z.rounded}, {x.rest, y.rest, z.rest}};
}

RealVec ScalarVec::real(Reals& reals, double scale) const {
  return {Scalar{rounded.x, rest.x}.real(reals, scale),
          Scalar{rounded.y, rest.y}.real(reals, scale),
          Scalar{rounded.z, rest.z}.real(reals, scale)};
}

Solid Solid::of(const ShapeData& shape, const Pose& pose) {
  Solid solid = unposed(shape);
  const Quaternion& q = pose.rotation.quaternion();
  solid.position = {pose.position.vec()};
  solid.quaternion_w = {q.w};
  solid.quaternion_xyz = {{q.x, q.y, q.z}};
  return solid;
}

Solid Solid::of(const FixedShapeData& shape, const fixed::Pose& pose) {
  Solid solid = unposed(shape);
  solid.fixed_vertices = shape.vertices;
  const fixed::Quaternion& q = pose.rotation.quaternion();
  solid.position = ScalarVec::of(pose.position);
  solid.quaternion_w = Scalar::of(q.w);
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
