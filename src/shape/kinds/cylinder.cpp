#include "shape/anatomy.hpp"

namespace abut::detail {

template <>
Anatomy dissect(const Cylinder& shape) {
  return {.radius = shape.radius, .length = shape.height, .axis = shape.axis};
}

}  // namespace abut::detail
