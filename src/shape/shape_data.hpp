#pragma once

#include "abut/shape.hpp"
#include "runtime/lazy.hpp"
#include "shape/core.hpp"
#include "shape/polytope.hpp"

namespace abut::detail {

struct BoxTree;

/// What a Shape holds. Everything in it is made by Shape's constructor, from a valid description.
struct ShapeData {
  Shape::Description description;
  Anatomy anatomy;
  /// The hull of the anatomy's corners, if it has any.
  Polytope polytope;
  /// Refers to `polytope`, so a ShapeData never moves.
  PreparedCore prepared;
  /// For searches of a mesh's tree.
  Lazy<BoxTree> envelope;

  /// A posed mesh's facet, which may lie a little beyond `max_coordinate`.
  static Shape unchecked(const Triangle& triangle);

  static const ShapeData& of(const Shape& shape) { return *shape.data_; }
};

}  // namespace abut::detail
