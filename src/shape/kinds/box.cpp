#include "shape/anatomy.hpp"

namespace abut::detail {

// Corner i has the signs of bits 0, 1 and 2 of i in x, y and z. A set bit is positive.
template <>
Anatomy dissect(const Box& shape) {
  const auto [x, y, z] = shape.half_extents;
  Anatomy box = {.half_extents = shape.half_extents};
  for (unsigned i = 0; i < 8; ++i) {
    box.corners.push_back({(i & 1) != 0 ? x : -x, (i & 2) != 0 ? y : -y, (i & 4) != 0 ? z : -z});
  }
  return box;
}

}  // namespace abut::detail
