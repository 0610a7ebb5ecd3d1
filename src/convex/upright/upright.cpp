#include "convex/upright/upright.hpp"

#include <algorithm>
#include <cmath>

#include "convex/upright/exits.hpp"
#include "convex/upright/matching.hpp"

namespace abut::detail::upright {
namespace {

/// A vector under the exact rotation of a quaternion.
template <class Number>
Enclosed<Number> rotated(const Quaternion& q, const Enclosed<Number>& v) {
  const Enclosure<Number> w = q.w;
  const Enclosed<Number> axis = {q.x, q.y, q.z};
  const Enclosed<Number> aside = cross(axis, v);
  return v + (2.0 / (w * w + dot(axis, axis))) * (w * aside + cross(axis, aside));
}

/// For a turn that is known to be a whole number of quarters.
template <class Number>
Planar<Number> snapped(const Planar<Number>& turn) {
  const auto whole = [](double x) { return static_cast<double>((x > 0.5) - (x < -0.5)); };
  return {whole(turn.x.rough()), whole(turn.y.rough())};
}

template <class Number>
Planar<Number> turn_of(const Vec2& yaw) {
  if (yaw.x == 0 || yaw.y == 0) return {yaw.y == 0 ? 1.0 : -1.0, 0};
  if (std::abs(yaw.x) == std::abs(yaw.y)) return {0, yaw.x == yaw.y ? 1.0 : -1.0};
  const double scale = unit_scale(std::max(std::abs(yaw.x), std::abs(yaw.y)));
  const Number x = {scale * yaw.x};
  const Number y = {scale * yaw.y};
  const Number per = Number{1} / (x * x + y * y);
  const double error = 8 * Enclosure<Number>::rounding;
  return {{per * (x * x - y * y), error}, {per * ((x + x) * y), error}};
}

template <class Number>
class UprightPair {
 public:
  using Scalar = Enclosure<Number>;
  using Point = Planar<Number>;

  UprightPair(const Columns& columns, const Enclosed<Number>& offset, double scale, PointAxes axes)
      : columns_(columns.sides),
        point_axes_(axes),
        up_(columns.up),
        offset_{offset[(up_ + 1) % 3], offset[(up_ + 2) % 3]},
        headings_{heading_of(columns_[0]), heading_of(columns_[1])},
        turns_{-full_turn(0), full_turn(1)},
        frames_(are_points() ? Frames<Number>{} : frames()),
        plane_(columns_, offset_, turns_, frames_, scale),
        level_(plane_.solve(sign_)),
        meridian_(HeightProblem(columns_, level_, offset[up_]).solve(sign_)) {}

  std::optional<Answer<Number>> answer(Wants wants) {
    Answer<Number> found;
    found.distance = -(meridian_.height + (Scalar(columns_[0].ball) + columns_[1].ball));
    found.sign = sign_(found.distance);
    if (!sign_.are_sure()) return std::nullopt;
    if (found.sign > 0 && !wants.gap) return found;

    const bool is_vertical = meridian_.normal.x.is_zero();
    const Point outward = is_vertical ? Point{} : meridian_.normal.x * find_level_normals();
    found.normal = along_axes(common_axes(), outward, meridian_.normal.y);
    if (has_part() && (level_.is_tied || meridian_.is_tied || level_.normal.is_zero())) {
      return std::nullopt;
    }
    if (columns_[0].is_wall() || columns_[1].is_wall()) {
      found.clearance = wall_clearance();
      if (!(found.clearance > 0)) return std::nullopt;
    }
    if (wants.anchors) found.points = is_vertical ? points_on_ends() : points_on_sides();
    if (!sign_.are_sure()) return std::nullopt;
    return found;
  }

 private:
  using Witnesses = std::array<Enclosed<Number>, 2>;

  static Point heading_of(const Column& column) {
    return column.half_length == 0 ? Point{1, 0} : Polar(Point::of(column.heading)).direction;
  }

  /// A segment lies along x in the frame that it is worked in.
  [[nodiscard]] Point with_heading(std::size_t side, const Point& v) const {
    return columns_[side].half_length == 0 ? v : turned(headings_[side], v);
  }
  [[nodiscard]] Point full_turn(std::size_t side) const {
    return with_heading(side, turn_of<Number>(columns_[side].yaw));
  }

  [[nodiscard]] bool has_part() const { return columns_[0].part.size + columns_[1].part.size != 0; }

  /// Two footprints that are points are compared in the common frame.
  [[nodiscard]] bool are_points() const {
    return std::ranges::all_of(columns_, [](const Column& column) {
      return column.polytope == nullptr && column.half_length == 0;
    });
  }

  [[nodiscard]] Frames<Number> frames() const {
    Frames<Number> frames = {
        {measured_along(turns_[0], offset_), measured_along(turns_[1], offset_)},
        measured_along(turns_[0], turns_[1]),
        true};
    // Like yaws keep edges exactly parallel, however each turn itself is rounded.
    if (frames.turn.is_exact() || frames.turn.x.evident_sign() * frames.turn.y.evident_sign() != 0)
      return frames;
    const Point a = Point::of(columns_[0].yaw);
    const Point b = Point::of(columns_[1].yaw);
    const Point p = Point::of(columns_[0].heading);
    const Point q = Point::of(columns_[1].heading);
    if ((dot(a, b).is_zero() || cross(a, b).is_zero()) &&
        (dot(p, q).is_zero() || cross(p, q).is_zero())) {
      frames.turn = snapped(frames.turn);
    }
    return frames;
  }

  [[nodiscard]] Axes common_axes() const {
    return {{(up_ + 1) % 3, (up_ + 2) % 3, up_}, {1, 1, 1}};
  }

  static Enclosed<Number> along_axes(const Axes& axes, const Point& level, const Scalar& height) {
    const std::array<Scalar, 3> given = {level.x, level.y, height};
    std::array<Scalar, 3> parts;
    for (std::size_t i = 0; i < 3; ++i)
      parts[axes.axis[i]] = axes.sign[i] > 0 ? given[i] : -given[i];
    return {parts[0], parts[1], parts[2]};
  }

  /// Sets the level normal in each side's frame, and returns it in the common one.
  Point find_level_normals() {
    std::optional<std::size_t> owner = plane_.owner();
    Point normal = level_.normal;
    if (normal.is_zero()) {
      // Coaxial shapes part along the X of the one whose side it is, but a disc comes first.
      const std::size_t side = meridian_.tops[0].is_edge ? 0 : 1;
      owner = !columns_[side].has_disc() && columns_[1 - side].has_disc() ? 1 - side : side;
      const Axes& axes = columns_[*owner].axes;
      const Vec3 across = unit_axis(axes.axis[2] == 0 ? 2 : 0);
      normal = {axes.part(across, 0), axes.part(across, 1)};
    }
    if (!owner) {
      normals_ = {measured_along(turns_[0], normal), measured_along(turns_[1], normal)};
      return normal;
    }
    normals_[*owner] = normal;
    const Point common = turned(turns_[*owner], normal);
    normals_[1 - *owner] = are_points() ? measured_along(turns_[1 - *owner], common)
                                        : frames_.seen_by(1 - *owner, normal);
    return common;
  }

  /// From a point in the plane of a side's frame, and a height in B - A.
  [[nodiscard]] Enclosed<Number> witness(std::size_t side, const Point& level,
                                         const Scalar& height) const {
    if (point_axes_ == PointAxes::world) {
      const Enclosed<Number> arm = along_axes(common_axes(), turned(turns_[side], level), height);
      return side == 0 ? -arm : arm;
    }
    return along_axes(columns_[side].axes, with_heading(side, level), side == 0 ? -height : height);
  }

  [[nodiscard]] Sole<Number> end_sole(std::size_t side) const {
    const Column& column = columns_[side];
    const bool is_top = is_own_top(side, meridian_.tops[side].first);
    // A polygon has two faces in one place. Unless it is the one that won, the first stands for it.
    const bool is_either = !column.has_height() && column.end_rank(side, is_top) != meridian_.rank;
    return {Outline<Number>(column, is_either ? 0 : column.end_face(is_top)),
            column.ends[is_top ? 1 : 0].radius, column.ball > 0};
  }

  Witnesses points_on_ends() {
    if (are_points()) frames_ = frames();
    const std::array soles = {end_sole(0), end_sole(1)};
    const std::array<Point, 2> level = Matching(soles, frames_, sign_).choose();
    const auto point = [&](std::size_t side) {
      const Scalar end = profile_point(columns_[side], side, meridian_.tops[side].first).y;
      return witness(side, level[side], end + columns_[side].ball * meridian_.normal.y);
    };
    return {point(0), point(1)};
  }

  /// As `side_sole`, for the triangle itself.
  [[nodiscard]] Sole<Number> wall_sole(std::size_t side) const {
    const Column& column = columns_[side];
    const std::size_t edge = level_.tops[side].first;
    const Point start = plane_.footprint(side)[edge];
    const Scalar bottom = profile_point(column, side, 0).y;
    std::array<Point, 3> grid;
    for (Index i = 0; i < 3; ++i) {
      grid[i] = {measured_along(normals_[side], Point::of(column.shadow(i)) - start).y,
                 (side == 0 ? -column.height(i) : column.height(i)) - bottom};
    }
    Sole<Number> sole = {Outline<Number>(grid)};
    const Rank rank = column.side_rank(side, edge);
    const Index face = rank == level_.rank ? rank.index : 0;
    for (const Index i : column.polytope->face_vertices[face]) {
      std::uint8_t first_there = 0;
      while (column.shadow(first_there) != column.shadow(i)) ++first_there;
      sole.outline.add(first_there, static_cast<std::uint8_t>(i));
    }
    sole.outline.winding = (side == 1) == (face == rank.index) ? 1 : -1;
    return sole;
  }

  /// How far the origin is inside the sum of the two soles. Zero unless each wall's is its face.
  [[nodiscard]] double wall_clearance() const {
    for (std::size_t side = 0; side < 2; ++side) {
      const bool is_face = level_.tops[side].is_edge && meridian_.tops[side].is_edge;
      if (columns_[side].is_wall() && !is_face) return 0;
    }
    const std::array outlines = {side_sole(0).outline, side_sole(1).outline};
    const auto reach = [&](const Vec2& way) {
      double sum = rough_dot(way, {level_.start.rough(), meridian_.start.rough()});
      for (const auto& outline : outlines) sum += rough_dot(way, outline.rough(outline.scan(way)));
      return sum / std::sqrt(rough_dot(way, way));
    };
    double least = infinity;
    for (const auto& outline : outlines) {
      for (std::size_t i = 0; i < outline.size() && outline.size() > 1; ++i) {
        const Vec2 along = outline.edge(i).rough();
        least = std::min(least, reach({outline.winding * along.y, -outline.winding * along.x}));
      }
    }
    return least;
  }

  /// A rectangle, or an edge or corner of one: x runs along the footprint and y up the profile.
  /// Its corners run anticlockwise from outside, and start at the least vertex.
  [[nodiscard]] Sole<Number> side_sole(std::size_t side) const {
    const Column& column = columns_[side];
    const Top along = level_.tops[side];
    const Top up = meridian_.tops[side];
    if (column.is_wall()) return wall_sole(side);
    Sole<Number> sole = {
        .outline = Outline<Number>({{{}, {level_.lengths[side], meridian_.lengths[side]}}}),
        .has_ball = column.ball > 0};
    sole.outline.winding = side == 0 ? -1 : 1;

    std::array<std::array<bool, 2>, 4> picks{};
    std::array<Index, 4> labels{};
    std::size_t count = 0;
    for (const std::size_t i : {0, 1, 2, 3}) {
      const bool is_far = i == 1 || i == 2;
      const bool is_upper = (i >= 2) == (side == 1);
      if ((is_far && !along.is_edge) || (is_upper && !up.is_edge)) continue;
      const std::size_t corner = is_far ? plane_.footprint(side).after(along.first) : along.first;
      labels[count] = column.label(corner, is_own_top(side, is_upper ? 1 : up.first));
      picks[count++] = {is_far, is_upper};
    }
    // A slab's two faces have the same corners. Unless it won, the first one's order stands.
    if (count == 4 && column.polytope == nullptr) {
      const Rank rank = column.side_rank(side, along.first);
      if (rank != level_.rank && rank.index == 1) {
        std::ranges::reverse(labels);
        std::ranges::reverse(picks);
        sole.outline.winding *= -1;
      }
    }
    const auto least = std::min_element(labels.begin(), labels.begin() + count) - labels.begin();
    for (std::size_t i = 0; i < count; ++i) {
      const auto [is_far, is_upper] = picks[(least + i) % count];
      sole.outline.add(is_far, is_upper);
    }
    return sole;
  }

  /// What `Matching` gives for two vertical lines, one of them a capsule's: the place nearest to
  /// its middle. This is the commonest pair, and the one whose tilted poses are quickest.
  std::array<Point, 2> beside_capsule() {
    const std::size_t other = columns_[0].ball > 0 ? 1 : 0;
    Scalar place = -(meridian_.start + 0.5 * meridian_.lengths[1 - other]);
    if (sign_(place) < 0) place = 0;
    if (sign_(place - meridian_.lengths[other]) > 0) place = meridian_.lengths[other];
    std::array<Point, 2> places;
    places[other].y = place;
    places[1 - other].y = -(meridian_.start + place);
    return places;
  }

  Witnesses points_on_sides() {
    const Point start = {level_.start, meridian_.start};
    std::array<Point, 2> places = {-start, -start};
    std::optional<std::size_t> centred;
    if (are_points() && meridian_.tops[0].is_edge && meridian_.tops[1].is_edge &&
        columns_[0].ball + columns_[1].ball > 0) {
      places = beside_capsule();
    } else if (!is_corner(0) && !is_corner(1)) {
      const std::array soles = {side_sole(0), side_sole(1)};
      const Frames<Number> frames = {{start, start}};
      Matching matching(soles, frames, sign_);
      places = matching.choose();
      centred = matching.centred();
    }
    const auto point = [&](std::size_t side) {
      const Column& column = columns_[side];
      const Top along = level_.tops[side];
      const Top up = meridian_.tops[side];
      Point profile = Point::of(profile_point(column, side, up.first));
      profile = profile + turned(meridian_.normal, {column.ball, up.is_edge ? places[side].y : 0});
      // The middle of an edge is often halfway between two results, so it must come out exact.
      const Outline<Number>& footprint = plane_.footprint(side);
      const bool is_middle = along.is_edge && centred == side && !column.is_wall();
      const Scalar aside = along.is_edge && !is_middle ? places[side].x : 0;
      Point level = footprint[along.first] + turned(normals_[side], {profile.x, aside});
      if (is_middle) level = level + 0.5 * footprint.edge(along.first);
      return witness(side, level, profile.y);
    };
    return {point(0), point(1)};
  }

  [[nodiscard]] bool is_corner(std::size_t side) const {
    return !level_.tops[side].is_edge && !meridian_.tops[side].is_edge;
  }

  Signs sign_;
  const std::array<Column, 2>& columns_;
  PointAxes point_axes_;
  int up_;
  Point offset_;
  std::array<Point, 2> headings_;
  /// From each side's frame to the common one, A's with half a turn that mirrors it.
  std::array<Point, 2> turns_;
  Frames<Number> frames_;
  PlaneProblem<Number> plane_;
  Exit<Number> level_;
  Exit<Number> meridian_;
  std::array<Point, 2> normals_;
};

}  // namespace

template <class Number>
std::optional<Answer<Number>> solve(const Columns& columns, const Enclosed<Number>& offset,
                                    double scale, Wants wants, PointAxes axes) {
  const std::optional<Quaternion>& q = columns.tilt;
  const Enclosed<Number> seen = q ? rotated({-q->w, q->x, q->y, q->z}, offset) : offset;
  std::optional<Answer<Number>> found =
      UprightPair<Number>(columns, seen, scale, axes).answer(wants);
  if (!found || !q) return found;
  found->normal = rotated(*q, found->normal);
  if (axes == PointAxes::world) {
    for (Enclosed<Number>& point : found->points) point = rotated(*q, point);
  }
  return found;
}

template std::optional<Answer<double>> solve(const Columns&, const Enclosed<double>&, double, Wants,
                                             PointAxes);
template std::optional<Answer<DoubleDouble>> solve(const Columns&, const Enclosed<DoubleDouble>&,
                                                   double, Wants, PointAxes);

}  // namespace abut::detail::upright
