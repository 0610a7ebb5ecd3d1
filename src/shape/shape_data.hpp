#pragma once

#include "abut/shape.hpp"
#include "shape/core.hpp"
#include "shape/polytope.hpp"

namespace abut::detail {

/// What a Shape holds. Everything in it is made by Shape's constructor, from a valid description.
struct ShapeData {
  Shape::Description description;
  /// For a point, segment, triangle, hull, box or prism. The others have no vertices here.
  /// Corner i of a box has the signs of bits 0, 1 and 2 of i in x, y and z (set is positive).
  /// Points 2i and 2i + 1 of a prism are below and above footprint[i].
  Polytope polytope;
  /// Refers to `polytope`, so a ShapeData never moves.
  PreparedCore prepared;

  /// A posed mesh's facet, which may lie a little beyond `max_coordinate`.
  static Shape unchecked(const Triangle& triangle);

  static const ShapeData& of(const Shape& shape) { return *shape.data_; }
};

}  // namespace abut::detail
