#pragma once

#include <concepts>
#include <optional>
#include <type_traits>
#include <utility>
#include <variant>

#include "abut/fixed_mesh.hpp"
#include "abut/fixed_shape.hpp"

namespace abut::detail {
template <class Kind>
concept FixedShapeDescription = std::is_aggregate_v<Kind> &&
    std::constructible_from<fixed::Shape::Description, std::in_place_type_t<Kind>, Kind>;
}

namespace abut::fixed {

/// A mesh or a convex shape, taken as a solid. It is immutable, and copies share their data.
class Body {
 public:
  Body(const Mesh& mesh) : content_(mesh) {}
  Body(const Shape& shape) : content_(shape) {}
  template <detail::FixedShapeDescription Kind>
  Body(Kind description) : Body(Shape(std::move(description))) {}

  /// One of the two is null. The other lasts as long as this object.
  [[nodiscard]] const Mesh* mesh() const noexcept { return std::get_if<Mesh>(&content_); }
  [[nodiscard]] const Shape* shape() const noexcept { return std::get_if<Shape>(&content_); }

 private:
  std::variant<Mesh, Shape> content_;
};

/// How queries take a body, a mesh, a shape or a shape's description. Like a string_view, it
/// borrows what it is made from.
struct BodyRef {
  BodyRef(const Body& body) : mesh(body.mesh()), shape(body.shape()) {}
  BodyRef(const Mesh& borrowed) : mesh(&borrowed) {}
  BodyRef(const Shape& borrowed) : shape(&borrowed) {}
  /// The shape lasts to the end of the caller's expression.
  template <detail::FixedShapeDescription Kind>
  BodyRef(Kind description, std::optional<Shape>&& room = {})
      : shape(&room.emplace(std::move(description))) {}

  /// One of the two is null.
  const Mesh* mesh = nullptr;
  const Shape* shape = nullptr;
};

}  // namespace abut::fixed
