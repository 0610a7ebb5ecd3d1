#include "shape/anatomy.hpp"

namespace abut::detail {

template <>
Anatomy dissect(const HalfSpace& shape) {
  return {.axis = shape.normal, .is_half_space = true};
}

}  // namespace abut::detail
