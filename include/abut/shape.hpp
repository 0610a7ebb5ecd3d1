#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "abut/export.hpp"
#include "abut/geometry.hpp"

namespace abut {

class Mesh;

namespace detail {
struct ShapeData;
}

/// The most points in a hull or a footprint.
inline constexpr std::size_t max_hull_points = 50'000'000;

// Each description stands for the exact, closed, solid set that its numbers give, in the shape's
// own frame. Any length may be zero. An `axis` is any non-zero vector, and gives only a direction.
// Segment and Triangle, in abut/geometry.hpp, are descriptions too.

/// The frame's origin.
struct Point {
  friend bool operator==(const Point&, const Point&) = default;
};

/// The convex hull of one or more points. They may repeat, lie inside, or all lie in one plane.
struct Hull {
  std::vector<Vec3> points;

  friend bool operator==(const Hull&, const Hull&) = default;
};

struct Sphere {
  double radius = 0;

  friend bool operator==(const Sphere&, const Sphere&) = default;
};

struct Box {
  Vec3 half_extents;

  friend bool operator==(const Box&, const Box&) = default;
};

/// The points within `radius` of a centred segment, whose whole length is `length`.
struct Capsule {
  double radius = 0;
  double length = 0;
  Vec3 axis = {0, 1, 0};

  friend bool operator==(const Capsule&, const Capsule&) = default;
};

/// Its caps are at -height/2 and +height/2 along the axis.
struct Cylinder {
  double radius = 0;
  double height = 0;
  Vec3 axis = {0, 1, 0};

  friend bool operator==(const Cylinder&, const Cylinder&) = default;
};

/// Its base is at -height/2 along the axis, and its apex at +height/2.
struct Cone {
  double radius = 0;
  double height = 0;
  Vec3 axis = {0, 1, 0};

  friend bool operator==(const Cone&, const Cone&) = default;
};

/// A disc in the XZ plane, extruded both ways along Y.
struct CircleSlab {
  double radius = 0;
  double half_thickness = 0;

  friend bool operator==(const CircleSlab&, const CircleSlab&) = default;
};

/// A stadium in the XZ plane, extruded both ways along Y. The stadium is the points within `radius`
/// of a centred segment, whose whole length is `length`. The axis has y = 0.
struct CapsuleSlab {
  double radius = 0;
  double length = 0;
  double half_thickness = 0;
  Vec3 axis = {1, 0, 0};

  friend bool operator==(const CapsuleSlab&, const CapsuleSlab&) = default;
};

/// A convex polygon in the XZ plane, extruded both ways along Y.
struct Prism {
  /// (x, z) along the boundary, in either winding. Points may repeat or be collinear.
  std::vector<Vec2> footprint;
  double half_thickness = 0;

  friend bool operator==(const Prism&, const Prism&) = default;
};

/// The points p with normal · p <= 0: by default, the ground below y = 0.
struct HalfSpace {
  /// Outward, of any non-zero length.
  Vec3 normal = {0, 1, 0};

  friend bool operator==(const HalfSpace&, const HalfSpace&) = default;
};

/// Centred, with these semi-axes along X, Y and Z. Its distances come with an `error_bound`.
struct Ellipsoid {
  Vec3 radii;

  friend bool operator==(const Ellipsoid&, const Ellipsoid&) = default;
};

/// A convex shape, checked and prepared for queries. It is immutable: copies share their data, and
/// any number of threads may query it. Make it once, and keep it.
class ABUT_API Shape {
 public:
  using Description = std::variant<Point, Segment, Triangle, Hull, Sphere, Box, Capsule, Cylinder,
                                   Cone, CircleSlab, CapsuleSlab, Prism, HalfSpace, Ellipsoid>;

  /// Throws InvalidInput, naming the field, if a number is not finite or is beyond
  /// `max_coordinate`, a length is negative, a direction is zero, a list is empty, or a footprint
  /// is not convex.
  explicit Shape(Description description);

  /// Any one description converts: `const Shape ball = Sphere{.radius = 1};`
  template <class Kind, class = std::enable_if_t<
                            std::is_constructible_v<Description, std::in_place_type_t<Kind>, Kind>>>
  Shape(Kind description) : Shape(Description(std::move(description))) {}

  // Without move operations, no shape is ever left empty.
  Shape(const Shape&) = default;
  Shape& operator=(const Shape&) = default;

  /// As it was given.
  [[nodiscard]] const Description& description() const noexcept;

 private:
  friend struct detail::ShapeData;
  std::shared_ptr<const detail::ShapeData> data_;
};

/// What files, the program and other languages know of a kind of shape.
struct ShapeType {
  /// Stands for it in stored data, and so never changes.
  std::uint8_t tag;
  std::string_view name;
  /// The names of its struct's members, in order. The rest are empty.
  std::array<std::string_view, 4> fields;
};

/// One row for each alternative of Shape::Description, in order. abut/shape_fields.hpp reads it.
inline constexpr std::array<ShapeType, std::variant_size_v<Shape::Description>> shape_types = {{
    {0, "point", {}},
    {1, "segment", {"points"}},
    {2, "triangle", {"points"}},
    {3, "hull", {"points"}},
    {4, "sphere", {"radius"}},
    {5, "box", {"half_extents"}},
    {6, "capsule", {"radius", "length", "axis"}},
    {7, "cylinder", {"radius", "height", "axis"}},
    {8, "cone", {"radius", "height", "axis"}},
    {9, "circle_slab", {"radius", "half_thickness"}},
    {10, "capsule_slab", {"radius", "length", "half_thickness", "axis"}},
    {11, "prism", {"footprint", "half_thickness"}},
    {12, "half_space", {"normal"}},
    {13, "ellipsoid", {"radii"}},
}};

/// The convex hull of the vertices that a mesh's facets use.
[[nodiscard]] ABUT_API Shape convex_hull(const Mesh& mesh);

}  // namespace abut
