#pragma once

#include <optional>
#include <span>
#include <vector>

#include "overlap/inner_piece.hpp"

namespace abut::detail {

/// The moves t with normal · t >= offset. The normal is unit.
struct MoveLimit {
  Vec3 normal;
  double offset = 0;

  /// How far a move is from obeying it.
  [[nodiscard]] double shortfall(const Vec3& move) const { return offset - dot(normal, move); }
  [[nodiscard]] MoveLimit opposite() const { return {-normal, -offset}; }
};

/// The shortest move that obeys all the limits to within `slack`, if there is one.
std::optional<Vec3> shortest_move(std::span<const MoveLimit> limits, double slack);

/// A convex set of moves at which two bodies overlap: those that obey none of its faces.
struct Obstacle {
  std::vector<MoveLimit> faces;

  /// How deep a move lies in it, or anything not above `least` if it is not above that.
  [[nodiscard]] double depth_of(const Vec3& move, double least) const;
};

/// A polytope within the moves that make the piece `a` overlap the piece `b`. It grows from the
/// faces nearest to `move`, and leaves those that only moves of `longest` and more obey.
std::optional<Obstacle> obstacle_between(const InnerPiece& a, const InnerPiece& b, const Vec3& move,
                                         double longest, double slack);

}  // namespace abut::detail
