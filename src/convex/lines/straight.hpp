#pragma once

#include "abut/lines.hpp"
#include "math/checks.hpp"
#include "math/exact_values.hpp"
#include "shape/hull.hpp"

namespace abut::detail {

/// A line, ray or segment: the points origin + t step, for t from 0 if it has a start, and up to 1
/// if it has an end.
struct Straight {
  RealVec origin;
  RealVec step;
  bool has_start = false;
  bool has_end = false;

  // These throw InvalidInput.
  static Straight of(Reals& reals, const Line& line) {
    require_coordinate(line.origin, "origin");
    require_direction(line.direction, "direction");
    return {exactly(reals, line.origin), exactly(reals, line.direction)};
  }

  static Straight of(Reals& reals, const Ray& ray) {
    Straight straight = of(reals, Line{ray.origin, ray.direction});
    straight.has_start = true;
    return straight;
  }

  static Straight of(Reals& reals, const Segment& segment) {
    require_points(segment.points, "points");
    const RealVec origin = exactly(reals, segment.points[0]);
    return {origin, exactly(reals, segment.points[1]) - origin, true, true};
  }

  [[nodiscard]] FractionVec at(const Fraction& t) const {
    return {t.denominator * origin + t.numerator * step, t.denominator};
  }

  [[nodiscard]] bool holds(const Fraction& t) const {
    return (!has_start || sign(t.numerator) >= 0) &&
           (!has_end || sign(t.denominator - t.numerator) >= 0);
  }
};

}  // namespace abut::detail
