#pragma once

#include <vector>

#include "abut/shape.hpp"

namespace abut::detail {

/// What a shape is made of, exactly, in the few terms that all queries share. It is the hull of
/// `corners`; or a segment grown by a disc or a ball; or a half-space; or a stretched ball.
struct Anatomy {
  /// In the order in which features number them. Emptied once their hull is built.
  std::vector<Vec3> corners;
  /// A closed path in the plane y = 0 that must be convex. Emptied once that is checked.
  std::vector<Vec3> outline;
  /// If the corners are all the sign changes of one point, that point.
  Vec3 half_extents;

  /// Of the disc across the axis, or of the ball.
  double radius = 0;
  /// The whole length of the centred segment, and its direction or a half-space's normal.
  double length = 0;
  Vec3 axis = {0, 1, 0};
  bool has_ball = false;
  /// The disc shrinks to a point at the segment's upper end.
  bool has_apex = false;
  /// The disc lies in the plane y = 0 with the segment, and both are extruded along Y.
  bool is_slab = false;
  double half_thickness = 0;
  bool is_half_space = false;

  /// The unit ball, stretched along X, Y and Z by these. They are not all equal.
  Vec3 radii;
};

/// Each file of shape/kinds defines this for its struct. One that has a twin in Q32.32 only copies,
/// negates or doubles its fields, since a raw value comes as two doubles, one at a time.
template <class Kind>
Anatomy dissect(const Kind& shape);

Anatomy anatomy_of(const Shape::Description& description);

/// Throws InvalidInput for a field that is not what its type asks: a length, a direction or points.
void validate_fields(const Shape::Description& description);

}  // namespace abut::detail
