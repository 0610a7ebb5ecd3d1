#pragma once

#include <vector>

#include "abut/curve.hpp"
#include "tree/box_tree.hpp"

namespace abut::detail {

/// A curve lies in the plane z = 0, and each segment is a facet whose last corner is repeated.
struct CurveData {
  std::vector<Loop> loops;
  std::vector<Vec3> vertices;
  std::vector<Facet> segments;
  BoxTree tree;

  /// Throws InvalidInput.
  explicit CurveData(std::vector<Loop> given);

  static const CurveData& of(const Curve& curve) { return *curve.data_; }
};

}  // namespace abut::detail
