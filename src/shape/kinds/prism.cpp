#include "shape/anatomy.hpp"

namespace abut::detail {

// Corners 2i and 2i + 1 are below and above footprint[i].
template <>
Anatomy dissect(const Prism& shape) {
  Anatomy prism;
  for (const auto& [x, z] : shape.footprint) {
    prism.outline.push_back({x, 0, z});
    prism.corners.push_back({x, -shape.half_thickness, z});
    prism.corners.push_back({x, shape.half_thickness, z});
  }
  return prism;
}

}  // namespace abut::detail
