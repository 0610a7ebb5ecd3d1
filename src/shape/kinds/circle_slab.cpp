#include "shape/anatomy.hpp"

namespace abut::detail {

template <>
Anatomy dissect(const CircleSlab& shape) {
  return {.radius = shape.radius, .length = 2 * shape.half_thickness};
}

}  // namespace abut::detail
