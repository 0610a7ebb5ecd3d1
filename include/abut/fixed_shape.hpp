#pragma once

#include <array>
#include <memory>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "abut/export.hpp"
#include "abut/fixed_geometry.hpp"

namespace abut::detail {
struct FixedShapeData;
}

// The twelve bounded shapes of abut/shape.hpp in Q32.32, with the same fields and meanings. Halves
// are exact, so an odd raw length puts the ends at half a raw unit.
namespace abut::fixed {

struct Point {
  friend bool operator==(const Point&, const Point&) = default;
};

struct Segment {
  std::array<Vec3, 2> points{};

  friend bool operator==(const Segment&, const Segment&) = default;
};

struct Triangle {
  std::array<Vec3, 3> points{};

  friend bool operator==(const Triangle&, const Triangle&) = default;
};

struct Hull {
  std::vector<Vec3> points;

  friend bool operator==(const Hull&, const Hull&) = default;
};

struct Sphere {
  Fixed64 radius;

  friend bool operator==(const Sphere&, const Sphere&) = default;
};

struct Box {
  Vec3 half_extents;

  friend bool operator==(const Box&, const Box&) = default;
};

struct Capsule {
  Fixed64 radius;
  Fixed64 length;
  Vec3 axis = {{}, Fixed64::one(), {}};

  friend bool operator==(const Capsule&, const Capsule&) = default;
};

struct Cylinder {
  Fixed64 radius;
  Fixed64 height;
  Vec3 axis = {{}, Fixed64::one(), {}};

  friend bool operator==(const Cylinder&, const Cylinder&) = default;
};

struct Cone {
  Fixed64 radius;
  Fixed64 height;
  Vec3 axis = {{}, Fixed64::one(), {}};

  friend bool operator==(const Cone&, const Cone&) = default;
};

struct CircleSlab {
  Fixed64 radius;
  Fixed64 half_thickness;

  friend bool operator==(const CircleSlab&, const CircleSlab&) = default;
};

struct CapsuleSlab {
  Fixed64 radius;
  Fixed64 length;
  Fixed64 half_thickness;
  Vec3 axis = {Fixed64::one(), {}, {}};

  friend bool operator==(const CapsuleSlab&, const CapsuleSlab&) = default;
};

struct Prism {
  std::vector<Vec2> footprint;
  Fixed64 half_thickness;

  friend bool operator==(const Prism&, const Prism&) = default;
};

/// A convex shape, checked and prepared for queries. It is immutable, and safe to share.
class ABUT_API Shape {
 public:
  using Description = std::variant<Point, Segment, Triangle, Hull, Sphere, Box, Capsule, Cylinder,
                                   Cone, CircleSlab, CapsuleSlab, Prism>;

  /// Throws InvalidInput, naming the field, if a length is negative, an axis is zero, a list is
  /// empty, or a footprint is not convex.
  explicit Shape(Description description);

  /// Any one description converts.
  template <class Kind, class = std::enable_if_t<
                            std::is_constructible_v<Description, std::in_place_type_t<Kind>, Kind>>>
  Shape(Kind description) : Shape(Description(std::move(description))) {}

  // Without move operations, no shape is ever left empty.
  Shape(const Shape&) = default;
  Shape& operator=(const Shape&) = default;

  /// As it was given.
  [[nodiscard]] const Description& description() const noexcept;

 private:
  friend struct detail::FixedShapeData;
  std::shared_ptr<const detail::FixedShapeData> data_;
};

}  // namespace abut::fixed
