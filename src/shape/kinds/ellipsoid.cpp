#include "math/vec.hpp"
#include "shape/anatomy.hpp"

namespace abut::detail {

// One that is a ball, a round disc or a segment has their exact answers.
template <>
Anatomy dissect(const Ellipsoid& shape) {
  const auto [x, y, z] = shape.radii;
  if (x == y && y == z) return {.radius = x, .has_ball = true};
  for (int i = 0; i < 3; ++i) {
    const double own = coordinate(shape.radii, i);
    const double next = coordinate(shape.radii, (i + 1) % 3);
    if (next == coordinate(shape.radii, (i + 2) % 3) && (own == 0 || next == 0)) {
      return {.radius = next, .length = 2 * own, .axis = unit_axis(i), .has_ball = next == 0};
    }
  }
  return {.radii = shape.radii};
}

}  // namespace abut::detail
