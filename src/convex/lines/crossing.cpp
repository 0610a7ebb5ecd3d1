#include <algorithm>
#include <cmath>

#include "abut/lines.hpp"
#include "convex/exact/approximate.hpp"
#include "convex/exact/solid.hpp"
#include "convex/lines/passage.hpp"
#include "math/bounds.hpp"
#include "runtime/strict_floats.hpp"
#include "shape/shape_data.hpp"
#include "shape/twin.hpp"

namespace abut {

using namespace detail;

namespace {

constexpr std::size_t crossing_stack_bytes = std::size_t{128} << 10;

// The line in the shape's frame, in plain doubles. It only rules out what is clearly no part of the
// answer.
class RoughLine {
 public:
  RoughLine(const Line& line, const Straight& straight, const Pose& pose, double reach)
      : origin_(transposed_times(pose.rotation.matrix(), line.origin - pose.position.vec())),
        step_(transposed_times(pose.rotation.matrix(), line.direction)) {
    const double size = norm(origin_) + reach;
    const double speed = norm(step_);
    is_usable_ = std::min(size, speed) > 0x1p-200 && std::max(size, speed) < 0x1p200;
    if (!is_usable_) return;
    // Beyond this the line has left the shape behind.
    limit_ = 2 * size / speed;
    error_ = 0x1p-44 * size;
    from_ = straight.has_start ? 0 : -limit_;
    to_ = straight.has_end ? std::min(1.0, limit_) : limit_;
    const double nearest = std::clamp(-dot(origin_, step_) / (speed * speed), from_, to_);
    if (norm(origin_ + nearest * step_) > reach + error_) to_ = -infinity;
  }

  [[nodiscard]] bool misses() const { return from_ > to_; }
  [[nodiscard]] std::optional<double> limit() const {
    return is_usable_ ? std::optional(limit_) : std::nullopt;
  }

  void keep_below(const Corner& plane) {
    if (!is_usable_) return;
    const double value = dot(plane.normal, origin_) - plane.offset - error_;
    const double slope = dot(plane.normal, step_);
    if (slope > 0) to_ = std::min(to_, -value / slope);
    if (slope < 0) from_ = std::max(from_, -value / slope);
    if (slope == 0 && value > 0) to_ = -infinity;
  }

  /// Whether all that is left of the line is clearly below the plane.
  [[nodiscard]] bool clears(const Corner& plane) const {
    const double slope = dot(plane.normal, step_);
    const double rise = std::max(slope * from_, slope * to_);
    return is_usable_ && dot(plane.normal, origin_) - plane.offset + rise < -error_;
  }

 private:
  Vec3 origin_;
  Vec3 step_;
  bool is_usable_ = false;
  double limit_ = 0;
  double error_ = 0;
  double from_ = 0;
  double to_ = 0;
};

// Finds the passage through a shape. It works in the shape's frame, with all lengths
// times the rotation's weight, so that nothing is divided.
class Clipper {
 public:
  // The line's lengths are the shape's times `unit`, a power of two.
  Clipper(Reals& reals, const Straight& straight, const exact::Solid& shape, const Polytope& hull,
          double unit, RoughLine& rough)
      : reals_(reals), shape_(shape), hull_(hull), unit_(unit), rough_(rough), whole_(straight) {
    const RealRotation rotation = shape.rotation(reals);
    weight_ = rotation.weight;
    point_ = {rotation.to_local(straight.origin - shape.position.real(reals, unit)),
              rotation.to_local(straight.step)};
  }

  [[nodiscard]] Passage passage() {
    const Anatomy& parts = shape_.anatomy;
    if (!hull_.vertices.empty()) {
      if (hull_.dimension == 0) return round(whole_, from(0), reals_.number(0));
      return hull_.dimension == 1 ? through_segment() : through_faces(hull_);
    }
    if (parts.radii != Vec3{}) return through_smooth(parts.radii);
    Passage passage = whole_;
    if (parts.is_half_space) {
      keep_behind(passage, point_, exactly(reals_, parts.axis), normalized(parts.axis));
      return passage;
    }
    if (parts.is_slab) {
      passage = between(passage, axis_of({{0, 1, 0}}), real(shape_.half_thickness) * weight_);
      point_.base.y = point_.rate.y = reals_.number(0);
    }
    if (parts.is_slab || parts.has_ball) return grown_segment(passage);
    const Axis axis = axis_of(shape_.axis);
    passage = between(passage, axis, half_length());
    const bool narrows = parts.has_apex && parts.length > 0 && parts.radius > 0;
    return narrows ? under_apex(passage, axis) : around(passage, axis);
  }

 private:
  struct Axis {
    RealVec vector;
    Real square;
    Real length;
    Vec3 unit;
  };

  [[nodiscard]] Axis axis_of(const exact::ScalarVec& direction) const {
    const RealVec vector = direction.real(reals_, unit_scale(max_abs(direction.rounded)));
    const Real square = squared_norm(vector);
    return {vector, square, sqrt(square), normalized(direction.rounded)};
  }

  [[nodiscard]] Real real(const exact::Scalar& length) const { return length.real(reals_, unit_); }
  [[nodiscard]] Real half_length() const { return 0.5 * (real(shape_.length) * weight_); }
  [[nodiscard]] Real weighted_radius() const { return real(shape_.radius) * weight_; }
  [[nodiscard]] RealVec vertex(Index index) const {
    return shape_.vertex(index).real(reals_, unit_);
  }

  [[nodiscard]] Moving from(Index corner) const {
    return {point_.base - weight_ * vertex(corner), point_.rate};
  }

  // Times the axis's square.
  [[nodiscard]] Moving off_axis(const Axis& axis) const {
    return {reject(point_.base, axis.vector), reject(point_.rate, axis.vector)};
  }

  [[nodiscard]] Passage round(Passage passage, const Moving& spoke, Real radius) const {
    passage.keep_within(spoke, radius, reals_.number(0), {.spread = 1});
    return passage;
  }

  [[nodiscard]] Passage around(const Passage& passage, const Axis& axis) const {
    return round(passage, off_axis(axis), weighted_radius() * axis.square);
  }

  [[nodiscard]] Passage between(Passage passage, const Axis& axis, Real half) const {
    const Real reach = half * axis.length;
    const Real value = dot(axis.vector, point_.base);
    const Real slope = dot(axis.vector, point_.rate);
    passage.keep_below(value - reach, slope, {axis.unit, axis.vector});
    passage.keep_below(-value - reach, -slope, {-axis.unit, -axis.vector});
    return passage;
  }

  [[nodiscard]] Passage under_apex(Passage passage, const Axis& axis) const {
    const Moving spoke = off_axis(axis);
    const Real radius = real(shape_.radius);
    const Real height = real(shape_.length);
    const Real base_radius = radius * axis.length;
    const Real to_apex = half_length() * axis.length - dot(axis.vector, point_.base);
    const Vec3 slope = normalized({shape_.radius.rounded, shape_.length.rounded, 0});
    passage.keep_within({height * spoke.base, height * spoke.rate}, base_radius * to_apex,
                        -base_radius * dot(axis.vector, point_.rate),
                        {slope.x * axis.unit, radius * axis.vector, slope.y, height * axis.length});
    return passage;
  }

  // The balls come first, so that the flat ends of the middle part, which they hold, name no
  // surface.
  [[nodiscard]] Passage grown_segment(const Passage& start) const {
    if (shape_.length.rounded == 0) return round(start, point_, weighted_radius());
    const Axis axis = axis_of(shape_.axis);
    const RealVec end = half_length() * axis.vector;
    const Moving point = {axis.length * point_.base, axis.length * point_.rate};
    const Real size = weighted_radius() * axis.length;
    Passage passage = round(start, {point.base - end, point.rate}, size);
    passage.unite(round(start, {point.base + end, point.rate}, size));
    passage.unite(between(around(start, axis), axis, half_length()));
    return passage;
  }

  // Stretching it back to a ball keeps the line straight. A flat one is its plane's share of a
  // thicker one.
  [[nodiscard]] Passage through_smooth(Vec3 radii) const {
    Passage passage = whole_;
    for (int i = 0; i < 3; ++i) {
      if (coordinate(radii, i) > 0) continue;
      passage = between(passage, axis_of({unit_axis(i)}), reals_.number(0));
      radii = radii + max_abs(radii) * unit_axis(i);
    }
    const auto [factors, radius] = Unstretching(reals_, radii);
    const auto on_ball = [&to = factors](const Moving& p) {
      return Moving{stretched(to, p.base), stretched(to, p.rate)};
    };
    passage = round(passage, on_ball(point_), radius * weight_);
    passage.aim_normals(on_ball(on_ball(point_)));
    return passage;
  }

  static void keep_behind(Passage& passage, const Moving& from_plane, const RealVec& normal,
                          const Vec3& unit) {
    passage.keep_below(dot(normal, from_plane.base), dot(normal, from_plane.rate), {unit, normal});
  }

  [[nodiscard]] RealVec span(Index start, Index end) const { return vertex(end) - vertex(start); }

  [[nodiscard]] Passage through_segment() const {
    const Vec3& a = hull_.vertices[0];
    const Vec3& b = hull_.vertices[1];
    const RealVec edge = span(0, 1);
    Passage passage =
        round(whole_, {reject(from(0).base, edge), reject(point_.rate, edge)}, reals_.number(0));
    keep_behind(passage, from(0), -edge, normalized(a - b));
    keep_behind(passage, from(1), edge, normalized(b - a));
    return passage;
  }

  [[nodiscard]] RealVec face_normal(const Polytope& hull, std::size_t face) const {
    const auto corners = hull.face_vertices[face];
    const auto at = [&](std::size_t third) { return corners[third * corners.size() / 3]; };
    return cross(span(at(0), at(1)), span(at(0), at(2)));
  }

  // A solid is bounded by its faces' planes, and a polygon also by one through each edge.
  static std::size_t plane_count(const Polytope& hull) {
    return hull.normals.size() + (hull.dimension == 2 ? hull.edges.size() : 0);
  }

  static Corner rough_plane(const Polytope& hull, std::size_t plane) {
    if (plane < hull.normals.size()) {
      const Vec3& normal = hull.normals[plane];
      return {normal, dot(normal, hull.vertices[hull.face_vertices[plane][0]])};
    }
    const auto& [ends, faces] = hull.edges[plane - hull.normals.size()];
    const Vec3& start = hull.vertices[ends[0]];
    const Vec3 outward = cross(normalized(hull.vertices[ends[1]] - start), hull.normals[faces[0]]);
    return {outward, dot(outward, start)};
  }

  void keep_behind(Passage& passage, const Polytope& hull, std::size_t plane) const {
    const Vec3 unit = rough_plane(hull, plane).normal;
    if (plane < hull.normals.size()) {
      keep_behind(passage, from(hull.face_vertices[plane][0]), face_normal(hull, plane), unit);
      return;
    }
    const auto& [ends, faces] = hull.edges[plane - hull.normals.size()];
    keep_behind(passage, from(ends[0]), cross(span(ends[0], ends[1]), face_normal(hull, faces[0])),
                unit);
  }

  [[nodiscard]] Passage through_faces(const Polytope& hull) const {
    for (std::size_t i = 0; i < plane_count(hull); ++i) rough_.keep_below(rough_plane(hull, i));
    if (rough_.misses()) return Passage::nowhere();
    // The planes that the rough line clears are known to be idle only within its limits.
    Passage passage = whole_;
    if (const auto limit = rough_.limit()) {
      passage.keep_below(reals_.number(-*limit), reals_.number(1), {});
      passage.keep_below(reals_.number(-*limit), reals_.number(-1), {});
    }
    std::array<std::size_t, 8> waiting{};
    std::size_t count = 0;
    for (std::size_t plane = 0; plane < plane_count(hull); ++plane) {
      if (rough_.clears(rough_plane(hull, plane))) continue;
      waiting[count++] = plane;
      if (count < waiting.size()) continue;
      // Only the planes that set an end stay, so that any number of them fits in fixed memory.
      const Reals::Scope scope(reals_);
      Passage trial = passage;
      std::array<std::size_t, 2> setters = {waiting[0], waiting[0]};
      for (const std::size_t i : waiting) {
        const Passage before = trial;
        keep_behind(trial, hull, i);
        for (std::size_t way = 0; way < 2; ++way) {
          if (!trial.has_end_of(before, way)) setters[way] = i;
        }
      }
      if (trial.is_empty()) return Passage::nowhere();
      count = 2;
      std::ranges::copy(setters, waiting.begin());
    }
    for (std::size_t i = 0; i < count; ++i) keep_behind(passage, hull, waiting[i]);
    return passage;
  }

  Reals& reals_;
  const exact::Solid& shape_;
  const Polytope& hull_;
  double unit_;
  RoughLine& rough_;
  Passage whole_;
  Real weight_;
  Moving point_;
};

// The point at t. From afar, the rounding of the way there would swamp the shape's detail, so it is
// then measured from the shape's position.
Vec3 point_at(const Fraction& t, const Straight& straight, const Vec3& origin,
              const Vec3& position) {
  constexpr double far_ratio = 0x1p10;
  const Vec3 travel = approximate(FractionVec{t.numerator * straight.step, t.denominator});
  const Vec3 point = origin + travel;
  if (max_abs(travel) <= far_ratio * max_abs(point - position)) return point;
  const RealVec shift = t.denominator * exactly(t.numerator.owner(), position);
  return position + approximate(FractionVec{straight.at(t).numerator - shift, t.denominator});
}

// `line` is `given` as a Line, and may be rounded.
template <class Given>
std::optional<Crossing> cross_shape(const Given& given, const Line& line, const Shape& shape,
                                    const Pose& pose) {
  StackReals<crossing_stack_bytes> numbers;
  const Straight straight = Straight::of(numbers.reals, given);
  const ShapeData& data = ShapeData::of(shape);
  const Core& core = data.prepared.core();
  RoughLine rough(line, straight, pose, core.is_half_space() ? infinity : core.reach);
  if (rough.misses()) return std::nullopt;
  const exact::Solid solid = exact::Solid::of(data, pose);
  const Passage passage =
      Clipper(numbers.reals, straight, solid, data.polytope, 1, rough).passage();
  if (passage.is_empty()) return std::nullopt;

  Crossing found = {-infinity, infinity};
  const auto describe = [&](std::size_t way, double& t, std::optional<SurfaceHit>& hit) {
    const Passage::End& end = passage.end(way);
    if (end.kind == Passage::End::Kind::unbounded) return;
    t = approximate(end.t);
    if (straight.has_end) t = std::min(t, 1.0);
    if (const auto normal = passage.normal(way)) {
      hit = {without_negative_zero(point_at(end.t, straight, line.origin, pose.position.vec())),
             without_negative_zero(pose.rotation.matrix() * *normal)};
    }
  };
  describe(0, found.from, found.entry);
  describe(1, found.to, found.exit);
  found.to = std::max(found.from, found.to);
  return found;
}

}  // namespace

Passage detail::passage_of_ray(Reals& reals, const fixed::Vec3& origin,
                               const fixed::Vec3& direction, const fixed::Shape& shape,
                               const fixed::Pose& pose) {
  // In whole units, the products stay within the range of doubles.
  constexpr double unit = 0x1p-32;
  const FixedShapeData& data = FixedShapeData::of(shape);
  const Straight straight = {exact::ScalarVec::of(origin).real(reals, unit),
                             exact::ScalarVec::of(direction).real(reals, unit), true};
  // The edges of a polygon whose corners are rounded may point anywhere.
  const double reach = ShapeData::of(twin_of(shape)).prepared.core().reach;
  const bool is_vague = data.polytope.dimension == 2 && reach > 0x1p52;
  RoughLine rough({twin_of(origin, pose.position), twin_of(direction)}, straight,
                  twin_of(pose, pose.position), is_vague ? infinity : reach);
  if (rough.misses()) return Passage::nowhere();
  return Clipper(reals, straight, exact::Solid::of(data, pose), data.polytope, unit, rough)
      .passage();
}

std::optional<Crossing> crossing(const Line& line, const Shape& shape, const Pose& pose) {
  const StrictFloats strict;
  return cross_shape(line, line, shape, pose);
}

std::optional<Crossing> crossing(const Ray& ray, const Shape& shape, const Pose& pose) {
  const StrictFloats strict;
  return cross_shape(ray, {ray.origin, ray.direction}, shape, pose);
}

std::optional<Crossing> crossing(const Segment& segment, const Shape& shape, const Pose& pose) {
  const StrictFloats strict;
  const auto& [start, end] = segment.points;
  return cross_shape(segment, {start, end - start}, shape, pose);
}

}  // namespace abut
