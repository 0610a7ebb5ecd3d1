#pragma once

#include <vector>

#include "abut/shape.hpp"

namespace abut::test {

/// One of each bounded kind, about `s` in size.
inline std::vector<Shape> bounded_shapes(double s) {
  return {Point{},
          Segment{{{{s, 0, 0}, {0, s, s}}}},
          Triangle{{{{s, 0, 0}, {0, s, s}, {0, -s, 0}}}},
          Hull{{{s, 0, 0}, {0, s, s}, {0, -s, 0}, {-s, s, 0}, {0, 0, -s}}},
          Sphere{s},
          Box{{s, s / 2, s / 3}},
          Capsule{s / 3, s, {1, 2, 3}},
          Cylinder{s / 2, s, {3, 1, 0}},
          Cone{s / 2, s, {0, 1, 1}},
          CircleSlab{s, s / 9},
          CapsuleSlab{s / 2, s, s / 5, {1, 0, 2}},
          Prism{{{0, 0}, {s, 0}, {0, s}}, s / 3}};
}

}  // namespace abut::test
