#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "shape/shape_data.hpp"
#include "slide/course.hpp"
#include "slide/rough_level.hpp"
#include "support/shapes.hpp"

namespace abut::test {

struct Wandering {
  int moves = 0;
  int hits = 0;
  int overlaps = 0;
  int passes = 0;
};

/// Random moves of every kind of shape in the pens of a course that holds the `fenced` terrain:
/// steps, falls, jumps and dashes, with and without limits.
inline Wandering wander(const Course& course, const Terrain& terrain, int moves,
                        std::uint64_t seed) {
  using namespace detail;
  constexpr int moves_each = 40;
  std::vector<Shape> shapes = bounded_shapes(0.5);
  shapes.insert(shapes.end(), {Capsule{0.3, 1.2}, Cylinder{0.3, 1.8}, Box{{0.3, 0.9, 0.3}}});
  Random random(seed);
  Wandering tally;
  for (std::size_t turn = 0; tally.moves < moves; ++turn) {
    const Shape& shape = shapes[turn % shapes.size()];
    const auto pen = [&] { return pen_width * random.integer(0, terrain.side() / 10 - 1); };
    const Vec3 start = {pen() + 2.5, roof_height - 1.5, pen() + 2.5};
    Mover mover(shape, {start, random.integer(0, 1) == 0 ? random.rotation() : Rotation{}});
    const Vec3 middle = mover.pose.rotation.matrix() * ShapeData::of(shape).prepared.core().centre;
    SlideOptions options;
    if (random.integer(0, 1) == 0) options.max_slope = random.uniform(0.3, 1.2);
    if (random.integer(0, 1) == 0) options.step_height = random.uniform(0, 0.5);
    for (int i = 0; i < moves_each; ++i, ++tally.moves) {
      const double length = i % 10 == 0 ? 8 : std::ldexp(1.0, random.integer(-6, 0));
      const Vec3 move = length * (random.point() - Vec3{0, 0.75, 0});
      const Slide found = course.slide(mover, move, options);
      const Vec3 at = found.position + middle;
      tally.hits += found.hit ? 1 : 0;
      tally.overlaps += found.stuck || course.overlaps(mover) ? 1 : 0;
      const bool is_penned = pen_of(at) == pen_of(start) && at.y < roof_height;
      tally.passes += is_penned && at.y > terrain.height(at) ? 0 : 1;
    }
  }
  return tally;
}

}  // namespace abut::test
