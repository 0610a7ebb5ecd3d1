#include "convex/lines/straight.hpp"

#include "math/checks.hpp"
#include "shape/hull.hpp"

namespace abut::detail {

Straight Straight::of(Reals& reals, const Line& line) {
  require_coordinate(line.origin, "origin");
  require_direction(line.direction, "direction");
  return {exactly(reals, line.origin), exactly(reals, line.direction)};
}

Straight Straight::of(Reals& reals, const Ray& ray) {
  Straight straight = of(reals, Line{ray.origin, ray.direction});
  straight.has_start = true;
  return straight;
}

Straight Straight::of(Reals& reals, const Segment& segment) {
  require_points(segment.points, "points");
  const RealVec origin = exactly(reals, segment.points[0]);
  return {origin, exactly(reals, segment.points[1]) - origin, true, true};
}

}  // namespace abut::detail
