#pragma once

#include <array>
#include <span>

#include "convex/exact/pair.hpp"

namespace abut::detail::exact {

class RegionVisitor {
 public:
  /// For each body, the skeleton's vertices that may support a direction in the region, ascending.
  virtual void visit(const std::array<std::span<const Index>, 2>& vertices) = 0;

 protected:
  ~RegionVisitor() = default;
};

/// Visits regions of the sphere that hold every direction at which h is least.
///
/// `ceiling` is an upper bound on that least h, without the balls and in the pair's `unit`. Both
/// this and the visitor lower it as they go. `hint` may be any vector: a good one starts it low.
/// All bounds are in doubles, padded beyond their rounding, so they only discard.
void visit_promising_regions(const Pair& pair, const Vec3& hint, double& ceiling,
                             RegionVisitor& visitor);

/// One region with all vertices.
void visit_whole_sphere(const Pair& pair, RegionVisitor& visitor);

}  // namespace abut::detail::exact
