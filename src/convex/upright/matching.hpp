#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <optional>

#include "convex/upright/outline.hpp"

// Chooses the witnesses within the contact plane, by the rules of convex/exact/witnesses.cpp. Each
// side's is worked out in its own frame, where what is exact stays so.
namespace abut::detail::upright {

/// What a shape holds of the contact plane: an outline, grown by a disc.
template <class Number>
struct Sole {
  Outline<Number> outline;
  double radius = 0;
  bool has_ball = false;

  [[nodiscard]] bool is_point() const { return outline.size() == 1 && radius == 0; }
  [[nodiscard]] bool is_segment() const { return outline.size() == 2 && radius == 0; }
};

/// The blend of two values whose weights, given to two steps, lead from `start` to the origin.
template <class Number>
Enclosure<Number> blend_of(const Planar<Number>& start, const std::array<Planar<Number>, 2>& steps,
                           const Planar<Number>& values) {
  const auto& [p, q] = steps;
  return (cross(q, start) * values.x + cross(start, p) * values.y) / cross(p, q);
}

/// The same, where the values are parts of the steps along an axis. Shapes of like sizes often put
/// it exactly halfway between two results, so it is worth some work to keep it exact.
template <class Number>
Enclosure<Number> blend_of(const Planar<Number>& start, const std::array<Planar<Number>, 2>& steps,
                           const Planar<Number>& values, Enclosure<Number> Planar<Number>::*axis) {
  const Planar<Number> whole = {steps[0].*axis, steps[1].*axis};
  if (whole.is_exact() && cross(values, whole).is_zero()) {
    return whole.x.is_zero() ? share_of(-(start.*axis), values.y, whole.y)
                             : share_of(-(start.*axis), values.x, whole.x);
  }
  const Enclosure<Number> blend = blend_of(start, steps, values);
  if constexpr (!Enclosure<Number>::is_wide) {
    const double halves = nearest_half(blend.middle);
    if (std::abs(blend.middle - halves) <= blend.radius && start.is_exact() &&
        steps[0].is_exact() && steps[1].is_exact() && values.is_exact()) {
      const auto wide = [](const Planar<Number>& v) { return Planar<DoubleDouble>::of(v.rough()); };
      if ((blend_of(wide(start), {wide(steps[0]), wide(steps[1])}, wide(values)) - halves)
              .is_zero())
        return halves;
    }
  }
  return blend;
}

template <class Number>
class Matching {
 public:
  using Scalar = Enclosure<Number>;
  using Point = Planar<Number>;
  using Points = std::array<Point, 2>;

  Matching(const std::array<Sole<Number>, 2>& soles, const Frames<Number>& frames, Signs& sign)
      : soles_(soles), frames_(frames), sign_(sign) {}

  Points choose() {
    for (const std::size_t side : {1, 0}) {
      if (soles_[side].is_point()) return with_partner(side, outline(side)[0]);
    }
    const bool are_segments = soles_[0].is_segment() && soles_[1].is_segment();
    if (are_segments && sign_(cross(outline(0).edge(0), edge_seen_by(0, 0))) != 0) {
      return with_partner(0, onto_edge(0, outline(0)[0], 0));
    }
    for (std::size_t side = 0; side < 2; ++side) {
      if (soles_[side].is_segment() && soles_[side].has_ball && soles_[1 - side].radius == 0) {
        return nearest_to_middle(side);
      }
    }
    for (std::size_t side = 0; side < 2; ++side) {
      const Points points = with_partner(side, centre(side));
      if (!holds(1 - side, points[1 - side], are_segments)) continue;
      centred_ = side;
      return points;
    }
    return points_of(are_segments ? match_in_line() : iterate());
  }

  /// The side whose centre was chosen.
  [[nodiscard]] std::optional<std::size_t> centred() const { return centred_; }

 private:
  /// A corner of each outline.
  using Corners = std::array<std::size_t, 2>;

  /// One to three points of the outlines' sum, whose hull holds its nearest point to the origin.
  struct Simplex {
    std::array<Corners, 3> sums;
    std::size_t count = 1;
  };

  [[nodiscard]] const Outline<Number>& outline(std::size_t side) const {
    return soles_[side].outline;
  }

  /// The other side's point, where this side's would have to be to match it.
  [[nodiscard]] Point partner_seen_by(std::size_t side, const Point& other) const {
    return -(frames_.offsets[side] + frames_.seen_by(side, other));
  }
  [[nodiscard]] Point edge_seen_by(std::size_t side, std::size_t edge) const {
    return -frames_.seen_by(side, outline(1 - side).edge(edge));
  }
  [[nodiscard]] Points with_partner(std::size_t side, const Point& point) const {
    const Point other = partner_seen_by(1 - side, point);
    return side == 0 ? Points{point, other} : Points{other, point};
  }

  [[nodiscard]] Point centre(std::size_t side) const {
    const std::size_t size = outline(side).size();
    const std::size_t count = std::min<std::size_t>(size, 4);
    Point sum = outline(side)[0];
    if (count == 1) return sum;
    for (std::size_t i = 1; i < count; ++i) sum = sum + outline(side)[i * size / count];
    const Scalar whole = static_cast<double>(count);
    return {sum.x / whole, sum.y / whole};
  }

  bool holds(std::size_t side, const Point& point, bool is_in_line) {
    const Outline<Number>& own = outline(side);
    if (const Scalar radius = soles_[side].radius; !radius.is_zero()) {
      // Its outline is a point, or a centred segment along x.
      Point gap = {(point.x.rough() < 0 ? -point.x : point.x) + own[0].x, point.y};
      if (gap.x.evident_sign() < 0) gap.x = 0;
      return sign_(dot(gap, gap) - radius * radius) <= 0;
    }
    for (std::size_t i = 0; i < own.size(); ++i) {
      const Point edge = own.edge(i);
      const Point from = point - own[i];
      if (own.size() > 2 ? own.winding * sign_(cross(edge, from)) < 0
                         : sign_(dot(edge, from)) < 0) {
        return false;
      }
    }
    return own.size() > 2 || is_in_line || sign_(cross(own.edge(0), point - own[0])) == 0;
  }

  /// Across an edge of the other side, toward its inside; or along it, if it is a parallel segment.
  [[nodiscard]] Point inward(std::size_t side, std::size_t edge, bool is_parallel) const {
    const Point along = Polar(edge_seen_by(side, edge)).direction;
    if (is_parallel) return along;
    return outline(1 - side).winding > 0 ? left_of(along) : -left_of(along);
  }

  /// Moves a point of this side's segment along it, to an edge of the other side.
  [[nodiscard]] Point onto_edge(std::size_t side, const Point& point, std::size_t edge,
                                bool is_parallel = false) const {
    const Point along = Polar(outline(side).edge(0)).direction;
    const Point across = inward(side, edge, is_parallel);
    const Point corner = partner_seen_by(side, outline(1 - side)[edge]);
    const Scalar way = measured_along(across, corner - point).x / measured_along(across, along).x;
    return point + turned(along, {way, 0});
  }

  Points nearest_to_middle(std::size_t side) {
    const Outline<Number>& other = outline(1 - side);
    const bool is_parallel = other.size() == 2;
    Point point = centre(side);
    for (std::size_t i = 0; i < other.size(); ++i) {
      const Point from = point - partner_seen_by(side, other[i]);
      const Point edge = edge_seen_by(side, i);
      const int within =
          is_parallel ? sign_(dot(edge, from)) : other.winding * sign_(cross(edge, from));
      if (within < 0) point = onto_edge(side, point, i, is_parallel);
    }
    return with_partner(side, point);
  }

  /// These two are in the frame of `side`.
  [[nodiscard]] Point sum(std::size_t side, const Corners& at) const {
    return outline(side)[at[side]] - partner_seen_by(side, outline(1 - side)[at[1 - side]]);
  }
  [[nodiscard]] Point step(std::size_t side, const Corners& from, const Corners& to) const {
    const std::size_t other = 1 - side;
    const Point own = outline(side).step(from[side], to[side]);
    if (from[other] == to[other]) return own;
    return own + frames_.seen_by(side, outline(other).step(from[other], to[other]));
  }

  /// The first of a side's corners that are farthest along a direction.
  std::size_t farthest(std::size_t side, const Point& direction) {
    const Outline<Number>& own = outline(side);
    const Top top = own.top(direction, own.scan(direction.rough()), sign_);
    return top.is_edge ? std::min(top.first, own.after(top.first)) : top.first;
  }

  /// The same, for a direction across the step from p to q. Where that is a triangle's own edge,
  /// its ends tie, which inexact corners could not show.
  std::size_t farthest(std::size_t side, const Point& direction, const Corners& p,
                       const Corners& q) {
    if (outline(side).size() != 3 || p == q || p[1 - side] != q[1 - side])
      return farthest(side, direction);
    const std::size_t third = 3 - p[side] - q[side];
    const bool rises = sign_(dot(direction, outline(side).step(p[side], third))) > 0;
    return rises ? third : std::min(p[side], q[side]);
  }

  Simplex match_in_line() {
    const Point along = outline(1).edge(0);
    const int side = sign_(dot(along, sum(1, {})));
    if (side == 0) return {};
    const Point back = side > 0 ? -along : along;
    return {{Corners{}, Corners{farthest(0, frames_.seen_by(0, back)), farthest(1, back)}}, 2};
  }

  /// The Gilbert-Johnson-Keerthi iteration, step for step as the exact stage takes it.
  Simplex iterate() {
    Simplex near = {};
    while (near.count < 3 && sign_.are_sure()) {
      const Corners p = near.sums[0];
      const Corners q = near.sums[near.count - 1];
      const Point start = sum(1, p);
      Points toward;
      if (near.count == 1) {
        if (start.is_zero()) break;
        toward = {-sum(0, p), -start};
      } else {
        const Point along = step(1, p, q);
        const int side = sign_(cross(start, along));
        if (side == 0) break;
        toward = {left_of(step(0, p, q)), left_of(along)};
        if (side < 0) toward = {-toward[0], -toward[1]};
      }
      const Corners next = {farthest(0, toward[0], p, q), farthest(1, toward[1], p, q)};
      if (next == p || next == q || sign_(dot(toward[1], step(1, p, next))) <= 0) break;
      near = near.count == 1 ? on_segment(p, next) : on_triangle(p, q, next);
    }
    return near;
  }

  Simplex on_segment(const Corners& p, const Corners& q) {
    const Point along = step(1, p, q);
    if (sign_(dot(sum(1, q), along)) <= 0) return {{q}, 1};
    if (sign_(dot(sum(1, p), along)) >= 0) return {{p}, 1};
    return {{p, q}, 2};
  }

  Simplex on_triangle(const Corners& p, const Corners& q, const Corners& r) {
    const Point at_r = sum(1, r);
    const int turn = sign_(cross(sum(1, p), step(1, p, q)));
    if (turn * sign_(cross(at_r, step(1, q, r))) >= 0 &&
        turn * sign_(cross(at_r, step(1, r, p))) >= 0) {
      return {{p, q, r}, 3};
    }
    const Simplex one = on_segment(p, r);
    const Simplex other = on_segment(q, r);
    if (one.count == 1 && other.count == 1 && one.sums[0] == other.sums[0]) return one;
    const Point first = gap_of(1, one);
    const Point second = gap_of(1, other);
    return sign_(dot(first, first) - dot(second, second)) <= 0 ? one : other;
  }

  /// The nearest point to the origin, for one or two sums.
  [[nodiscard]] Point gap_of(std::size_t side, const Simplex& near) const {
    const Point start = sum(side, near.sums[0]);
    if (near.count == 1) return start;
    const Point along = Polar(step(side, near.sums[0], near.sums[1])).direction;
    return turned(along, {0, measured_along(along, start).y});
  }

  /// How far a side's point lies from its first corner in the simplex.
  [[nodiscard]] Point shift_of(std::size_t side, const Simplex& near) const {
    const auto& [p, q, r] = near.sums;
    if (near.count == 1) return {};
    const Point start = sum(side, p);
    const Point own_q = outline(side).step(p[side], q[side]);
    const Point to_q = step(side, p, q);
    if (near.count == 2) {
      const Polar along(to_q);
      const Scalar way = -measured_along(along.direction, start).x;
      return {share_of(way, own_q.x, along.length), share_of(way, own_q.y, along.length)};
    }
    const Point own_r = outline(side).step(p[side], r[side]);
    const Point to_r = step(side, p, r);
    return {blend_of(start, {to_q, to_r}, {own_q.x, own_r.x}, &Point::x),
            blend_of(start, {to_q, to_r}, {own_q.y, own_r.y}, &Point::y)};
  }

  /// The discs share the gap that is left, in proportion to their radii.
  [[nodiscard]] Points points_of(const Simplex& near) const {
    const Scalar radii = Scalar(soles_[0].radius) + soles_[1].radius;
    Points points;
    for (std::size_t side = 0; side < 2; ++side) {
      points[side] = outline(side)[near.sums[0][side]] + shift_of(side, near);
      if (soles_[side].radius == 0 || near.count == 3) continue;
      const Point gap = gap_of(side, near);
      const Scalar radius = soles_[side].radius;
      points[side] =
          points[side] - Point{share_of(gap.x, radius, radii), share_of(gap.y, radius, radii)};
    }
    return points;
  }

  const std::array<Sole<Number>, 2>& soles_;
  const Frames<Number>& frames_;
  Signs& sign_;
  std::optional<std::size_t> centred_;
};

}  // namespace abut::detail::upright
