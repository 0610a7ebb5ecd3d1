#include "abut/error.hpp"
#include "math/checks.hpp"
#include "shape/anatomy.hpp"

namespace abut::detail {

template <>
Anatomy dissect(const CapsuleSlab& shape) {
  if (shape.axis.y != 0) {
    throw InvalidInput("axis", "has y = " + to_text(shape.axis.y) + ", but must have y = 0");
  }
  return {.radius = shape.radius,
          .length = shape.length,
          .axis = shape.axis,
          .is_slab = true,
          .half_thickness = shape.half_thickness};
}

}  // namespace abut::detail
