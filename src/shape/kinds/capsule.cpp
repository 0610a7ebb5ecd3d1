#include "shape/anatomy.hpp"

namespace abut::detail {

template <>
Anatomy dissect(const Capsule& shape) {
  return {.radius = shape.radius, .length = shape.length, .axis = shape.axis, .has_ball = true};
}

}  // namespace abut::detail
