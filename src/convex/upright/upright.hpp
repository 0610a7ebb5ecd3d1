#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "convex/upright/column.hpp"
#include "math/bounds.hpp"
#include "number/enclosure.hpp"

// Upright shapes tie along whole sides and caps, which defeats a filter that needs one clear
// minimum. Here they split into a problem in the plane and one in height, and get the exact stage's
// own answer, ties included, as enclosures. docs/exact-stage.md has the method.
namespace abut::detail::upright {

/// How much of an answer is asked for. The rest may keep its default.
struct Wants {
  /// More than the relation, for shapes that are apart.
  bool gap = true;
  bool anchors = true;
};

/// Along which axes a witness is given, from its shape's position.
enum class PointAxes : std::uint8_t { own, world };

template <class Number>
using Enclosed = Vector<Enclosure<Number>>;

template <class Number>
struct Answer {
  /// Of the exact distance.
  int sign = 0;
  /// Set even if the gap is not wanted.
  Enclosure<Number> distance;
  Enclosed<Number> normal;
  /// With a wall: the shapes could slide this far in any direction and still face each other. Only
  /// if that is more than rounding, the answer is the triangle's, and in overlap a local minimum.
  double clearance = infinity;
  /// A's witness and B's.
  std::array<Enclosed<Number>, 2> points;
};

/// `offset` is B's position less A's, and `scale` bounds it and both shapes. It is empty if the
/// precision leaves a choice in doubt. `Number` is double or DoubleDouble.
template <class Number>
std::optional<Answer<Number>> solve(const Columns& columns, const Enclosed<Number>& offset,
                                    double scale, Wants wants, PointAxes axes);

}  // namespace abut::detail::upright
