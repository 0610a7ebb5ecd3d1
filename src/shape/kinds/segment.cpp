#include "shape/anatomy.hpp"

namespace abut::detail {

template <>
Anatomy dissect(const Segment& shape) {
  return {.corners = {shape.points.begin(), shape.points.end()}};
}

}  // namespace abut::detail
