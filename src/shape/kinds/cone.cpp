#include "shape/anatomy.hpp"

namespace abut::detail {

template <>
Anatomy dissect(const Cone& shape) {
  return {.radius = shape.radius, .length = shape.height, .axis = shape.axis, .has_apex = true};
}

}  // namespace abut::detail
