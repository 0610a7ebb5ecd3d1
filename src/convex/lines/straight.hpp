#pragma once

#include "abut/lines.hpp"
#include "math/exact_values.hpp"

namespace abut::detail {

/// A line, ray or segment: the points origin + t step, for t from 0 if it has a start, and up to 1
/// if it has an end.
struct Straight {
  RealVec origin;
  RealVec step;
  bool has_start = false;
  bool has_end = false;

  // These throw InvalidInput.
  static Straight of(Reals& reals, const Line& line);
  static Straight of(Reals& reals, const Ray& ray);
  static Straight of(Reals& reals, const Segment& segment);

  [[nodiscard]] FractionVec at(const Fraction& t) const {
    return {t.denominator * origin + t.numerator * step, t.denominator};
  }

  [[nodiscard]] bool holds(const Fraction& t) const {
    return (!has_start || sign(t.numerator) >= 0) &&
           (!has_end || sign(t.denominator - t.numerator) >= 0);
  }
};

}  // namespace abut::detail
