#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "convex/upright/column.hpp"
#include "convex/upright/planar.hpp"

namespace abut::detail::upright {

inline double rough_dot(const Vec2& a, const Vec2& b) { return a.x * b.x + a.y * b.y; }

/// The corner `first` of an outline, or the edge that leaves it.
struct Top {
  std::size_t first = 0;
  bool is_edge = false;
};

/// A point, a segment or a convex polygon: a polytope's face, or corners picked from a small grid.
template <class Number>
class Outline {
 public:
  using Point = Planar<Number>;

  /// Give it its corners with `add`.
  explicit Outline(const std::array<Point, 3>& grid) : grid_(grid) {}

  /// A footprint. That of a polytope has its corners in the order of this end face.
  Outline(const Column& column, Index face) {
    if (column.polytope != nullptr) {
      column_ = &column;
      const std::span<const Index> corners = column.corners(face);
      corners_ = corners.data();
      size_ = corners.size();
      winding = face == column.end_face(true) ? 1 : -1;
    } else {
      grid_[0].x = -column.half_length;
      grid_[1].x = column.half_length;
      add(0, 0);
      if (column.half_length > 0) add(1, 0);
    }
  }

  /// The corner with the x of one of the grid's points and the y of another.
  void add(std::uint8_t x, std::uint8_t y) { picks_[size_++] = {x, y}; }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t after(std::size_t i) const { return i + 1 == size_ ? 0 : i + 1; }
  [[nodiscard]] std::size_t before(std::size_t i) const { return (i == 0 ? size_ : i) - 1; }

  [[nodiscard, gnu::always_inline]] Vec2 rough(std::size_t i) const {
    if (column_ == nullptr) return picked(i).rough();
    return column_->shadow(corners_[i]);
  }

  [[gnu::always_inline]] Point operator[](std::size_t i) const {
    return column_ == nullptr ? picked(i) : Point::of(rough(i));
  }

  /// A coordinate that both corners share comes out as exactly zero.
  [[nodiscard]] Point step(std::size_t from, std::size_t to) const {
    if (column_ != nullptr) return Point::of(rough(to)) - Point::of(rough(from));
    const auto [x0, y0] = picks_[from];
    const auto [x1, y1] = picks_[to];
    return {x0 == x1 ? 0 : grid_[x1].x - grid_[x0].x, y0 == y1 ? 0 : grid_[y1].y - grid_[y0].y};
  }
  [[nodiscard]] Point edge(std::size_t i) const { return step(i, after(i)); }

  /// A corner that is farthest along the direction, to within rounding.
  [[nodiscard]] std::size_t scan(const Vec2& direction) const {
    std::size_t best = 0;
    double top = rough_dot(rough(0), direction);
    for (std::size_t i = 1; i < size_; ++i) {
      const double height = rough_dot(rough(i), direction);
      best = height > top ? i : best;
      top = std::max(top, height);
    }
    return best;
  }

  /// All that is farthest along the direction, given such a corner. A segment's edge is the one
  /// that has the direction on its right.
  Top top(const Point& direction, std::size_t corner, Signs& sign) const {
    if (size_ == 1) return {};
    const Point forward = edge(corner);
    const int ahead = sign(dot(direction, forward));
    const int behind = size_ == 2 ? ahead : sign(dot(direction, step(corner, before(corner))));
    if (ahead > 0 || behind > 0) sign.doubt();
    if (ahead != 0 && behind != 0) return {corner, false};
    const bool is_ahead = size_ == 2 ? cross(direction, forward).rough() > 0 : ahead == 0;
    return {is_ahead ? corner : before(corner), true};
  }

  /// 1 if the corners run anticlockwise, and else -1.
  int winding = 1;

 private:
  [[nodiscard]] Point picked(std::size_t i) const {
    return {grid_[picks_[i][0]].x, grid_[picks_[i][1]].y};
  }

  const Column* column_ = nullptr;
  const Index* corners_ = nullptr;
  std::size_t size_ = 0;
  std::array<Point, 3> grid_;
  std::array<std::array<std::uint8_t, 2>, 4> picks_{};
};

/// Two frames in a plane, A's mirrored through its origin. A point of A and one of B coincide if
/// they and the offset add up to nothing.
template <class Number>
struct Frames {
  using Point = Planar<Number>;

  /// A vector of the other side's frame, in this side's.
  [[nodiscard]] Point seen_by(std::size_t side, const Point& v) const {
    if (!is_turned || v.is_zero()) return v;
    return turned(side == 0 ? turn : reversed(turn), v);
  }

  /// In each frame: B's origin less A's.
  std::array<Point, 2> offsets;
  /// From B's frame to A's.
  Point turn = {1, 0};
  bool is_turned = false;
};

}  // namespace abut::detail::upright
