#include "shape/anatomy.hpp"

namespace abut::detail {

template <>
Anatomy dissect(const Hull& shape) {
  return {.corners = shape.points};
}

}  // namespace abut::detail
