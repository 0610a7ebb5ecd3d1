#pragma once

#include <vector>

#include "abut/fixed_shape.hpp"
#include "runtime/lazy.hpp"
#include "shape/core.hpp"
#include "shape/polytope.hpp"

namespace abut::detail {

/// The same shape in doubles, with `part` of each raw value.
Shape::Description in_doubles(const fixed::Shape::Description& given, double (*part)(Fixed64));

/// What a fixed::Shape holds. Its doubles count raw units.
struct FixedShapeData {
  fixed::Shape::Description description;
  /// A triangle whose area is exactly zero.
  bool is_degenerate = false;
  /// Of the nearest doubles to the raw values, and of what those leave over.
  Anatomy anatomy;
  Anatomy rests;
  /// The hull of the corners, if there are any. The topology is that of the exact points and the
  /// normals are within a few ulps of the exact ones, but the vertices are rounded.
  Polytope polytope;
  /// The polytope's vertices, exactly.
  std::vector<fixed::Vec3> vertices;
  /// Of `anatomy` and `polytope`. It refers to the latter, so a FixedShapeData never moves.
  PreparedCore prepared;
  /// False if two ends of an edge round to the same point. Then `prepared` is empty.
  bool is_prepared = false;
  /// For `twin_of`.
  Lazy<Shape> twin;

  static const FixedShapeData& of(const fixed::Shape& shape) { return *shape.data_; }
};

}  // namespace abut::detail
