#pragma once

#include <vector>

#include "abut/body.hpp"
#include "runtime/lazy.hpp"

namespace abut::detail {

/// An octree of the places where an open mesh's inside may end without a facet, which is where its
/// winding number passes a half. Queries open its cells as they need them, and any number of
/// threads may share it. It is exported for abut::robot.
class ABUT_API HoleCells {
 public:
  /// The mesh must have an open lump.
  explicit HoleCells(const Mesh& mesh);

  struct Room {
    /// No such place is nearer than this. It is zero if the search gave up.
    double distance = 0;
    /// The cells that were measured.
    std::size_t work = 0;
  };

  /// From the mesh's holes to the surface of another body, up to `limit`, and at least half of
  /// what the cells allow. It gives up at cells of the radius `finest`, or after too many.
  [[nodiscard]] Room room(const Pose& pose, BodyRef other, const Pose& other_pose, double limit,
                          double finest) const;

 private:
  struct Cell {
    Bounds box;
    /// Those that may hold such a place.
    Lazy<std::vector<Cell>> parts;
  };

  [[nodiscard]] std::vector<Cell> parts_of(const Bounds& box) const;
  [[nodiscard]] bool may_end_in(const Bounds& box) const;
  [[nodiscard]] double radius_of(const Bounds& box) const;

  Mesh mesh_;
  double rounding_;
  Cell root_;
};

}  // namespace abut::detail
