// Making shapes, in doubles and in Q32.32.

#include <array>
#include <string>
#include <type_traits>
#include <utility>

#include "abut/shape_fields.hpp"
#include "c/values.hpp"

namespace abut::detail::c {
namespace {

template <class Handle>
using NumberOf = std::conditional_t<std::is_same_v<Handle, abut_shape>, double, abut_fixed>;

/// `fields` point to each field's numbers in order. `count` is that of the points in a list.
template <class Handle>
abut_status create_shape(Handle** shape, typename decltype(Handle::value)::Description description,
                         const std::array<const NumberOf<Handle>*, 4>& fields,
                         std::size_t count = 0) {
  return create(shape, "shape", [&] {
    auto field = fields.begin();
    for_each_field(description, [&](std::string_view name, auto& member) {
      const auto* given = *field++;
      if (given == nullptr && is_direction(name)) return;
      if constexpr (requires { member.capacity(); }) {
        required(given, count, std::string(name).c_str());
        member.resize(count);
      } else {
        required(given, std::string(name).c_str());
      }
      for_each_number(member, [&](auto& number) { number = {*given++}; });
    });
    return decltype(Handle::value)(std::move(description));
  });
}

}  // namespace
}  // namespace abut::detail::c

using namespace abut;
using namespace abut::detail::c;

extern "C" {

abut_status abut_shape_point(abut_shape** shape) { return create_shape(shape, Point{}, {}); }

abut_status abut_shape_segment(const double points[6], abut_shape** shape) {
  return create_shape(shape, Segment{}, {points});
}

abut_status abut_shape_triangle(const double points[9], abut_shape** shape) {
  return create_shape(shape, Triangle{}, {points});
}

abut_status abut_shape_hull(const double* points, size_t count, abut_shape** shape) {
  return create_shape(shape, Hull{}, {points}, count);
}

abut_status abut_shape_sphere(double radius, abut_shape** shape) {
  return create_shape(shape, Sphere{}, {&radius});
}

abut_status abut_shape_box(const double half_extents[3], abut_shape** shape) {
  return create_shape(shape, Box{}, {half_extents});
}

abut_status abut_shape_capsule(double radius, double length, const double axis[3],
                               abut_shape** shape) {
  return create_shape(shape, Capsule{}, {&radius, &length, axis});
}

abut_status abut_shape_cylinder(double radius, double height, const double axis[3],
                                abut_shape** shape) {
  return create_shape(shape, Cylinder{}, {&radius, &height, axis});
}

abut_status abut_shape_cone(double radius, double height, const double axis[3],
                            abut_shape** shape) {
  return create_shape(shape, Cone{}, {&radius, &height, axis});
}

abut_status abut_shape_circle_slab(double radius, double half_thickness, abut_shape** shape) {
  return create_shape(shape, CircleSlab{}, {&radius, &half_thickness});
}

abut_status abut_shape_capsule_slab(double radius, double length, double half_thickness,
                                    const double axis[3], abut_shape** shape) {
  return create_shape(shape, CapsuleSlab{}, {&radius, &length, &half_thickness, axis});
}

abut_status abut_shape_prism(const double* footprint, size_t count, double half_thickness,
                             abut_shape** shape) {
  return create_shape(shape, Prism{}, {footprint, &half_thickness}, count);
}

abut_status abut_shape_half_space(const double normal[3], abut_shape** shape) {
  return create_shape(shape, HalfSpace{}, {normal});
}

abut_status abut_shape_ellipsoid(const double radii[3], abut_shape** shape) {
  return create_shape(shape, Ellipsoid{}, {radii});
}

abut_status abut_shape_hull_of_mesh(const abut_mesh* mesh, abut_shape** shape) {
  return create(shape, "shape", [&] { return convex_hull(held(mesh, "mesh")); });
}

void abut_shape_free(abut_shape* shape) { delete shape; }

abut_status abut_fixed_shape_point(abut_fixed_shape** shape) {
  return create_shape(shape, fixed::Point{}, {});
}

abut_status abut_fixed_shape_segment(const abut_fixed points[6], abut_fixed_shape** shape) {
  return create_shape(shape, fixed::Segment{}, {points});
}

abut_status abut_fixed_shape_triangle(const abut_fixed points[9], abut_fixed_shape** shape) {
  return create_shape(shape, fixed::Triangle{}, {points});
}

abut_status abut_fixed_shape_hull(const abut_fixed* points, size_t count,
                                  abut_fixed_shape** shape) {
  return create_shape(shape, fixed::Hull{}, {points}, count);
}

abut_status abut_fixed_shape_sphere(abut_fixed radius, abut_fixed_shape** shape) {
  return create_shape(shape, fixed::Sphere{}, {&radius});
}

abut_status abut_fixed_shape_box(const abut_fixed half_extents[3], abut_fixed_shape** shape) {
  return create_shape(shape, fixed::Box{}, {half_extents});
}

abut_status abut_fixed_shape_capsule(abut_fixed radius, abut_fixed length, const abut_fixed axis[3],
                                     abut_fixed_shape** shape) {
  return create_shape(shape, fixed::Capsule{}, {&radius, &length, axis});
}

abut_status abut_fixed_shape_cylinder(abut_fixed radius, abut_fixed height,
                                      const abut_fixed axis[3], abut_fixed_shape** shape) {
  return create_shape(shape, fixed::Cylinder{}, {&radius, &height, axis});
}

abut_status abut_fixed_shape_cone(abut_fixed radius, abut_fixed height, const abut_fixed axis[3],
                                  abut_fixed_shape** shape) {
  return create_shape(shape, fixed::Cone{}, {&radius, &height, axis});
}

abut_status abut_fixed_shape_circle_slab(abut_fixed radius, abut_fixed half_thickness,
                                         abut_fixed_shape** shape) {
  return create_shape(shape, fixed::CircleSlab{}, {&radius, &half_thickness});
}

abut_status abut_fixed_shape_capsule_slab(abut_fixed radius, abut_fixed length,
                                          abut_fixed half_thickness, const abut_fixed axis[3],
                                          abut_fixed_shape** shape) {
  return create_shape(shape, fixed::CapsuleSlab{}, {&radius, &length, &half_thickness, axis});
}

abut_status abut_fixed_shape_prism(const abut_fixed* footprint, size_t count,
                                   abut_fixed half_thickness, abut_fixed_shape** shape) {
  return create_shape(shape, fixed::Prism{}, {footprint, &half_thickness}, count);
}

void abut_fixed_shape_free(abut_fixed_shape* shape) { delete shape; }

}  // extern "C"
