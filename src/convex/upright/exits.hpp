#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <optional>
#include <span>

#include "convex/upright/outline.hpp"

// The least support value h of B - A, first among level directions and then along their meridian.
namespace abut::detail::upright {

/// What the answer in the plane and that along the meridian have in common.
template <class Number>
struct Exit {
  /// h, at the unit `normal`.
  Enclosure<Number> height;
  Planar<Number> normal;
  /// Where the sum of the two supporting features starts, measured to the normal's left.
  Enclosure<Number> start;
  /// Each side's feature, and its length.
  std::array<Top, 2> tops;
  std::array<Enclosure<Number>, 2> lengths;
  Rank rank;
  /// Another direction is as good, or may be if the rank is not known.
  bool is_tied = false;
};

/// Keeps the lowest of some exits. Of equal ones it keeps that of the first rank.
template <class Number>
class Lowest {
 public:
  /// Whether an exit of this height is surely no match for the lowest.
  [[nodiscard]] bool beats(const Enclosure<Number>& height) const {
    return !is_empty_ && (best_.height - height).evident_sign() < 0;
  }

  /// Whether the exit is now the lowest.
  bool offer(const Exit<Number>& exit) {
    const Enclosure<Number> lead = best_.height - exit.height;
    const int side = is_empty_ ? 1 : lead.evident_sign();
    is_empty_ = false;
    if (side < 0) return false;
    if (side > 0) {
      best_ = exit;
      is_sure_ = true;
      return true;
    }
    is_sure_ = is_sure_ && lead.is_zero();
    const bool is_first = is_sure_ && exit.rank < best_.rank;
    if (is_first) best_ = exit;
    best_.is_tied = true;
    if (!is_sure_) {
      best_.rank = {};
      best_.height.radius += lead.size() + lead.radius;
    }
    return is_first;
  }

  [[nodiscard]] const Exit<Number>& best() const { return best_; }
  /// If not, the best one's height still encloses the least.
  [[nodiscard]] bool is_sure() const { return is_sure_; }

 private:
  Exit<Number> best_;
  bool is_empty_ = true;
  bool is_sure_ = true;
};

/// For sums that are apart, and nearest at this corner.
template <class Number>
Exit<Number> exit_at_corner(const Planar<Number>& corner, const std::array<Top, 2>& tops) {
  const Polar chord(corner);
  return {.height = -chord.length, .normal = -chord.direction, .tops = tops};
}

/// The signed distance of two footprints. The edge of their sum with the widest gap is the answer,
/// unless the origin is beyond one of its ends; then that end is.
template <class Number>
class PlaneProblem {
 public:
  using Point = Planar<Number>;

  /// `turns` take each side's frame to the common one. `scale` bounds all lengths.
  PlaneProblem(const std::array<Column, 2>& columns, const Point& offset,
               const std::array<Point, 2>& turns, const Frames<Number>& frames, double scale)
      : columns_(columns),
        footprints_{Outline<Number>(columns[0], columns[0].end_face(true)),
                    Outline<Number>(columns[1], columns[1].end_face(true))},
        offset_(offset),
        turns_(turns),
        frames_(frames),
        margin_(0x1p-43 * scale) {}

  [[nodiscard]] const Outline<Number>& footprint(std::size_t side) const {
    return footprints_[side];
  }

  /// The normal is in the frame of `owner()`. It is zero for two points that coincide.
  Exit<Number> solve(Signs& sign) {
    if (footprints_[0].size() + footprints_[1].size() == 2) {
      const Point only = corner_of({});
      return only.is_zero() ? Exit<Number>{} : exit_at_corner(only, {});
    }
    return solve_by_edges(sign);
  }

  /// Empty for the common frame.
  [[nodiscard]] std::optional<std::size_t> owner() const { return owner_; }

 private:
  Exit<Number> solve_by_edges(Signs& sign) {
    gather_contenders(0, sign);
    gather_contenders(1, sign);
    Lowest<Number> lowest;
    for (const Contender& edge : std::span(contenders_).first(count_)) {
      if (edge.height > least_ + margin_) continue;
      const std::optional<Exit<Number>> exit = exit_by(edge, sign);
      if (exit && lowest.offer(*exit)) owner_ = edge.side;
    }
    const Exit<Number>& best = lowest.best();
    if (!owner_) sign.doubt();
    if (best.height.evident_sign() > 0) return best;
    if (!lowest.is_sure()) sign.doubt();
    const bool is_before = sign(best.start) > 0;
    if (!is_before && sign(best.start + best.lengths[0] + best.lengths[1]) >= 0) return best;

    std::array<Top, 2> ends;
    for (std::size_t side = 0; side < 2; ++side) {
      const auto [first, is_edge] = best.tops[side];
      ends[side].first = is_edge && !is_before ? footprints_[side].after(first) : first;
    }
    owner_.reset();
    return exit_at_corner(corner_of(ends), ends);
  }

  /// In the common frame.
  [[nodiscard]] Point corner_of(const std::array<Top, 2>& tops) const {
    Point corner = offset_;
    for (std::size_t side = 0; side < 2; ++side) {
      const Point own = footprints_[side][tops[side].first];
      if (!own.is_zero()) corner = corner + turned(turns_[side], own);
    }
    return corner;
  }

  /// Only shapes in doubles have shorter edges, whose products would underflow.
  static constexpr double least_edge_square = 0x1p-600;

  /// An edge of one side, a corner of the other that faces it, and h in plain doubles.
  struct Contender {
    std::size_t side;
    std::size_t edge;
    std::size_t corner;
    double height;
  };

  void gather_contenders(std::size_t side, Signs& sign) {
    const Outline<Number>& own = footprints_[side];
    const Outline<Number>& other = footprints_[1 - side];
    if (own.size() == 1) return;
    const Vec2 offset = frames_.offsets[side].rough();
    const Vec2 turn = (side == 0 ? reversed(frames_.turn) : frames_.turn).rough();
    Vec2 from = own.rough(0);
    Vec2 last = {};
    std::size_t corner = 0;
    for (std::size_t i = 0; i < own.size(); ++i) {
      const Vec2 to = own.rough(own.after(i));
      const Vec2 out = {to.y - from.y, from.x - to.x};
      const Vec2 seen = {turn.x * out.x - turn.y * out.y, turn.y * out.x + turn.x * out.y};
      if (!(rough_dot(out, out) > least_edge_square)) return sign.doubt();
      // After a sharp turn, a walk could stall at the far side.
      corner = other.size() > 4 && rough_dot(out, last) > 0 ? walk(other, seen, corner)
                                                            : other.scan(seen);
      const double height = (rough_dot(out, {offset.x + from.x, offset.y + from.y}) +
                             rough_dot(seen, other.rough(corner))) /
                            std::sqrt(rough_dot(out, out));
      if (height < least_ - margin_) count_ = 0;
      if (!(height > least_ + margin_)) {
        if (count_ == contenders_.size()) return sign.doubt();
        contenders_[count_++] = {side, i, corner, height};
        least_ = std::min(least_, height);
      }
      from = to;
      last = out;
    }
  }

  static std::size_t walk(const Outline<Number>& outline, const Vec2& direction,
                          std::size_t corner) {
    for (std::size_t steps = 1; steps < outline.size(); ++steps) {
      const Vec2 here = outline.rough(corner);
      const Vec2 next = outline.rough(outline.after(corner));
      if (!(rough_dot(direction, {next.x - here.x, next.y - here.y}) > 0)) break;
      corner = outline.after(corner);
    }
    return corner;
  }

  /// Empty for an edge of B that is parallel to one of A, since that stands for both.
  std::optional<Exit<Number>> exit_by(const Contender& contender, Signs& sign) const {
    const std::size_t side = contender.side;
    const Outline<Number>& other = footprints_[1 - side];
    const Point along = footprints_[side].edge(contender.edge);
    const Top facing = other.size() == 1 ? Top{}
                                         : other.top(frames_.seen_by(1 - side, -left_of(along)),
                                                     contender.corner, sign);
    if (facing.is_edge && side == 1) return std::nullopt;

    const Polar edge(along);
    const Point start = frames_.offsets[side] + footprints_[side][contender.edge] +
                        frames_.seen_by(side, other[facing.first]);
    const Point normal = -left_of(edge.direction);
    const auto [height, aside] = measured_along(normal, start);
    Exit<Number> exit = {.height = height,
                         .normal = normal,
                         .start = aside,
                         .rank = columns_[side].side_rank(side, contender.edge)};
    exit.tops[side] = {contender.edge, true};
    exit.tops[1 - side] = facing;
    exit.lengths[side] = edge.length;
    if (facing.is_edge) {
      exit.lengths[1] = Polar(other.edge(facing.first)).length;
      exit.rank = std::min(exit.rank, columns_[1].side_rank(1, facing.first));
    }
    return exit;
  }

  const std::array<Column, 2>& columns_;
  std::array<Outline<Number>, 2> footprints_;
  const Point& offset_;
  const std::array<Point, 2>& turns_;
  const Frames<Number>& frames_;
  /// Well above the rounding of a contender's height.
  double margin_;

  std::array<Contender, 8> contenders_;
  std::size_t count_ = 0;
  double least_ = std::numeric_limits<double>::infinity();
  std::optional<std::size_t> owner_;
};

/// A is mirrored, so its top is the lower end in B - A.
inline bool is_own_top(std::size_t side, std::size_t end) { return (side == 0) == (end == 0); }

/// The radius and height of a side's lower or upper end in B - A.
inline Vec2 profile_point(const Column& column, std::size_t side, std::size_t end) {
  const auto [radius, height] = column.ends[is_own_top(side, end) ? 1 : 0];
  return {radius, side == 0 ? -height : height};
}

/// The signed distance along the meridian of the best level direction. There B - A has a floor and
/// a ceiling that run inward without end, and between them the two shapes' sides in order of slope.
/// A top's `first` is 0 for the lower end and 1 for the upper.
template <class Number>
class HeightProblem {
 public:
  using Point = Planar<Number>;

  HeightProblem(const std::array<Column, 2>& columns, const Exit<Number>& level,
                const Enclosure<Number>& rise)
      : columns_(columns),
        level_(level),
        centre_{level.height, rise},
        sides_{side_of(0), side_of(1)} {}

  Exit<Number> solve(Signs& sign) {
    const Point bottom = corner(0, 0);
    offer_sides(bottom, sign);
    if (!lowest_.beats(-bottom.y)) {
      lowest_.offer({.height = -bottom.y, .normal = {0, -1}, .rank = end_rank(0)});
    }
    if (const Enclosure<Number> top = corner(1, 1).y; !lowest_.beats(top)) {
      lowest_.offer({.height = top, .normal = {0, 1}, .tops = {{{1}, {1}}}, .rank = end_rank(1)});
    }

    const Exit<Number>& best = lowest_.best();
    if (!lowest_.is_sure()) sign.doubt();
    const auto [a, b] = best.tops;
    const bool is_end = !a.is_edge && !b.is_edge;
    if (best.height.evident_sign() <= 0) {
      const Point from = corner(a.first, b.first);
      if (is_end ? sign(from.x) < 0 : sign(best.start) > 0) {
        return exit_at_corner(from, {{{a.first}, {b.first}}});
      }
      if (!is_end && sign(best.start + best.lengths[0] + best.lengths[1]) < 0) {
        const std::array<Top, 2> ends = {{{a.is_edge ? 1 : a.first}, {b.is_edge ? 1 : b.first}}};
        return exit_at_corner(corner(ends[0].first, ends[1].first), ends);
      }
    }
    if ((best.is_tied || (level_.is_tied && !is_end)) && !best.rank.is_known()) sign.doubt();
    return best;
  }

 private:
  [[nodiscard]] Point end_of(std::size_t side, std::size_t end) const {
    return Point::of(profile_point(columns_[side], side, end));
  }
  [[nodiscard]] Point side_of(std::size_t side) const { return end_of(side, 1) - end_of(side, 0); }
  [[nodiscard]] Point corner(std::size_t end_a, std::size_t end_b) const {
    return centre_ + (end_of(0, end_a) + end_of(1, end_b));
  }
  [[nodiscard]] Rank end_rank(std::size_t end) const {
    return std::min(columns_[0].end_rank(0, is_own_top(0, end)),
                    columns_[1].end_rank(1, is_own_top(1, end)));
  }

  void offer_side(const Point& from, const std::array<Top, 2>& tops) {
    Exit<Number> exit = {.tops = tops};
    for (std::size_t side = 0; side < 2; ++side) {
      if (!tops[side].is_edge) continue;
      const Polar edge(sides_[side]);
      exit.normal = -left_of(edge.direction);
      exit.lengths[side] = edge.length;
    }
    const Point measured = measured_along(exit.normal, from);
    exit.height = measured.x;
    exit.start = measured.y;
    if (exit.normal.y.is_zero()) exit.rank = level_.rank;
    lowest_.offer(exit);
  }

  void offer_sides(const Point& bottom, Signs& sign) {
    const auto& [a, b] = sides_;
    if (a.is_zero() && b.is_zero()) return;
    const int order = a.x.is_zero() && b.x.is_zero() ? 0 : sign(cross(a, b));
    if (order == 0) return offer_side(bottom, {{{0, !a.is_zero()}, {0, !b.is_zero()}}});

    const std::size_t lower = order > 0 ? 0 : 1;
    const Point middle = corner(1 - lower, lower);
    // Like cones mirror each other's slopes. Then the height alone decides, and a tie goes to A.
    int lean = 0;
    if (cross(a, {-b.x, b.y}).is_zero()) {
      lean = sign(middle.y);
      if (lean == 0) lean = lower == 0 ? 1 : -1;
    }
    std::array<Top, 2> tops;
    tops[lower].is_edge = true;
    if (lean >= 0) offer_side(bottom, tops);
    tops[lower] = {1};
    tops[1 - lower].is_edge = true;
    if (lean <= 0) offer_side(middle, tops);
  }

  const std::array<Column, 2>& columns_;
  const Exit<Number>& level_;
  /// What the footprints and positions add to every corner.
  Point centre_;
  std::array<Point, 2> sides_;
  Lowest<Number> lowest_;
};

}  // namespace abut::detail::upright
