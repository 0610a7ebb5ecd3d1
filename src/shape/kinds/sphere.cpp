#include "shape/anatomy.hpp"

namespace abut::detail {

template <>
Anatomy dissect(const Sphere& shape) {
  return {.radius = shape.radius, .has_ball = true};
}

}  // namespace abut::detail
