#pragma once

#include <array>
#include <vector>

#include "sweep/advance.hpp"

namespace abut::detail::sweep {

/// A spin keeps each point's distance from its axis, and its height along it. Parts of two meshes
/// whose ranges of those stay apart never touch, however far they turn.
class SpinBound {
 public:
  /// About the axis of the mesh that turns more. One must turn. It reads every facet.
  SpinBound(const Mesh& a, const Mesh& b, const Course& course);

  [[nodiscard]] bool keeps_apart(PartId a, PartId b) const {
    return !overlap(ranges_[0][a], ranges_[1][b]);
  }

 private:
  /// By part, over the whole motion: distances from the axis in x, and heights in y.
  std::array<std::vector<Bounds>, 2> ranges_;
};

}  // namespace abut::detail::sweep
