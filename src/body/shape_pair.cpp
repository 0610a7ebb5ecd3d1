#include "body/shape_pair.hpp"

#include <limits>

#include "abut/gjk.hpp"
#include "convex/filter/estimate.hpp"
#include "math/bounds.hpp"
#include "math/checks.hpp"
#include "number/double_double.hpp"

namespace abut::detail {
namespace {

// The point of an inner shape's surface that is least deep in an outer one. Depth in a convex set
// is concave, so that is an extreme point.
class Shallowest {
 public:
  Shallowest(const BodyView& inner, const BodyView& outer)
      : inner_(inner),
        outer_(outer),
        slack_(1e-12 * (inner.core().reach + max_abs(inner.pose().position.vec()) +
                        max_abs(outer.pose().position.vec()) +
                        (outer.core().is_half_space() ? 0 : outer.core().reach))) {}

  // Nothing if the inner shape sticks out, as it mostly does along `outward`.
  std::optional<ClosestPoints> find(const Vec3& outward) {
    const Core& core = inner_.core();
    if (core.is_half_space() || !look_along(outward)) return std::nullopt;
    const bool is_within = core.has_vertices() ? look_at_vertices() : look_at_curves();
    if (!is_within) return std::nullopt;
    return ClosestPoints{std::max(-height_, 0.0), point_,
                         point_ - std::min(height_, 0.0) * normal_};
  }

 private:
  // The signed distance of the inner core's point, grown by its ball, and the outer one's normal.
  std::pair<double, Vec3> look_at(const Vec3& local) {
    const double ball = inner_.core().ball;
    const TriangleCore point(Triangle{{local, local, local}});
    const BodyView view(point, inner_.pose());
    // Which side of zero it is on does not matter here, so flush surfaces need no exact stage.
    floating::DistanceBounds bounds;
    Proximity found = floating::estimate(view.placed(), outer_.placed(), bounds);
    if (!bounds.is_bounded()) found = proximity_of(view, outer_);
    if (found.distance + ball > height_) {
      height_ = found.distance + ball;
      normal_ = found.normal;
      point_ = to_world(inner_.pose(), local) + ball * normal_;
    }
    return {found.distance + ball, found.normal};
  }

  [[nodiscard]] Vec3 farthest(const Vec3& direction) const {
    return core_support(inner_.core(),
                        transposed_times(inner_.pose().rotation.matrix(), direction));
  }

  bool look_along(const Vec3& direction) { return look_at(farthest(direction)).first <= slack_; }

  bool look_at_vertices() {
    const Core& core = inner_.core();
    // The ends of an axis that is not along X, Y or Z are rounded.
    const bool is_rounded = core.ball > 0 && core.half_length > 0 && max_abs(core.direction) < 1;
    return std::ranges::all_of(core.vertices, [&](const Vec3& vertex) {
      const double height = look_at(vertex).first;
      if (std::abs(height) > slack_ || is_rounded) return height <= slack_;
      const TriangleCore point(Triangle{{vertex, vertex, vertex}});
      return compare_distance({point, inner_.pose()}, outer_, -core.ball) <= 0;
    });
  }

  // Turning to the outer shape's normal never loses height. The stride doubles while it gains.
  bool climb(Vec3 direction) {
    auto [height, normal] = look_at(farthest(direction));
    double stride = 1;
    for (int step = 0; step < 64 && height <= slack_; ++step) {
      const Vec3 next =
          stride == 1 ? normal : normalized(direction + stride * (normal - direction));
      const auto [next_height, next_normal] = look_at(farthest(next));
      const bool gains = next_height > height + slack_ / 16;
      if (!gains && stride == 1) break;
      stride = gains ? 2 * stride : 1;
      if (gains) std::tie(direction, height, normal) = std::tuple(next, next_height, next_normal);
    }
    return height_ <= slack_;
  }

  bool look_at_curves() {
    const Core& core = outer_.core();
    const Matrix3& rotation = outer_.pose().rotation.matrix();
    if (core.is_half_space()) return true;
    if (core.has_vertices() && core.ball == 0) {
      return std::ranges::all_of(
          core.corners, [&](const Corner& face) { return look_along(rotation * face.normal); });
    }
    for (int i = 0; i < 27; ++i) {
      const std::array steps = {i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1};
      const Vec3 way = {1.0 * steps[0], 1.0 * steps[1], 1.0 * steps[2]};
      if (way != Vec3{} && !climb(rotation * normalized(way))) return false;
    }
    return true;
  }

  const BodyView& inner_;
  const BodyView& outer_;
  double slack_;
  double height_ = -infinity;
  Vec3 point_;
  Vec3 normal_;
};

// False if the shape's far end along `outward` is plainly beyond the other's witness.
bool may_end_within(const BodyView& shape, const Vec3& outward, const Vec3& witness) {
  const Core& core = shape.core();
  if (core.is_half_space()) return false;
  const Vec3& position = shape.pose().position.vec();
  const Vec3 local = transposed_times(shape.pose().rotation.matrix(), outward);
  return dot(local, core_support(core, local)) + core.ball - dot(outward, witness - position) <=
         1e-8 * (core.reach + max_abs(position) + max_abs(witness));
}

// For a point within rounding of a box that is not turned, as whole planes of a grid's nodes are.
// An estimate could only say that it is unsure. Nothing if the point is near an edge.
std::optional<SurfacePoint> on_face_of_box(const BodyView& box, const Vec3& point) {
  const Quaternion& turn = box.pose().rotation.quaternion();
  if (!box.core().is_box || turn.x != 0 || turn.y != 0 || turn.z != 0) return std::nullopt;
  const Vec3& half = box.core().vertices[7];
  const Vec3& position = box.pose().position.vec();
  const Vec3 heights = abs(point - position) - half;
  const int axis = longest_axis({{}, heights});
  const double extent = coordinate(half, axis);
  const double rounding = 4 * epsilon * max_abs(half);
  if (std::abs(coordinate(heights, axis)) > rounding || extent <= 4 * rounding ||
      std::max(coordinate(heights, (axis + 1) % 3), coordinate(heights, (axis + 2) % 3)) >=
          -4 * rounding)
    return std::nullopt;
  const DoubleDouble offset = exact_sum(coordinate(point, axis), -coordinate(position, axis));
  const double side = offset.high < 0 ? -1 : 1;
  // The difference is exact, so this is rounded once.
  const double height = (side * offset.high - extent) + side * offset.low;
  const Location off_face = height < 0 ? Location::inside : Location::outside;
  return SurfacePoint{height == 0 ? Location::on_surface : off_face, height,
                      without_negative_zero(with_coordinate(
                          point, axis, coordinate(position, axis) + side * extent))};
}

}  // namespace

SurfacePoint surface_point_of(const BodyView& shape, const Vec3& point) {
  if (const std::optional<SurfacePoint> found = on_face_of_box(shape, point)) return *found;
  static const Shape origin = Point{};
  // A posed mesh's vertex can be beyond the limit on positions.
  const Proximity found =
      is_coordinate(point)
          ? proximity_of({origin, Pose{point}}, shape)
          : proximity_of({TriangleCore(Triangle{{point, point, point}}), Pose{}}, shape);
  constexpr std::array locations = {Location::outside, Location::on_surface, Location::inside};
  return {locations[static_cast<std::size_t>(found.relation)], found.distance, found.point_b};
}

double clearance_of(const Proximity& found) {
  if (found.relation != Relation::separated) return 0;
  return std::max(found.distance, std::numeric_limits<double>::denorm_min());
}

Vec3 common_point(const BodyView& a, const BodyView& b, const Proximity& found) {
  // A witness that is no deeper than a ball is wide lies in that ball.
  const auto holds_witness = [&](const Core& core) {
    return core.is_half_space() || -found.distance <= 2 * core.ball;
  };
  if (holds_witness(b.core())) return found.point_a;
  if (holds_witness(a.core())) return found.point_b;
  const auto holds = [](const BodyView& shape, const Vec3& point) {
    static const Shape origin = Point{};
    return is_coordinate(point) &&
           floating::test_distance(BodyView(origin, Pose{point}).placed(), shape.placed(), 0) ==
               floating::Verdict::below;
  };
  if (holds(b, found.point_a)) return found.point_a;
  if (holds(a, found.point_b)) return found.point_b;
  if (holds(a, found.midpoint) && holds(b, found.midpoint)) return found.midpoint;
  return gjk_distance(a.shape(), a.pose(), b.shape(), b.pose(), {.tolerance = 1e-12}).point_a;
}

std::optional<NestedShapes> find_nesting(const BodyView& a, const BodyView& b,
                                         const Proximity& found) {
  const auto cover = [](const BodyView& inner, const BodyView& outer, const Vec3& outward,
                        const Vec3& witness) {
    return may_end_within(inner, outward, witness) ? Shallowest(inner, outer).find(outward)
                                                   : std::nullopt;
  };
  const std::optional<ClosestPoints> over_a = cover(a, b, found.normal, found.point_b);
  const std::optional<ClosestPoints> over_b = cover(b, a, -found.normal, found.point_a);
  if (over_a.has_value() == over_b.has_value()) return std::nullopt;
  if (over_a) return NestedShapes{Nesting::a_inside_b, *over_a};
  return NestedShapes{Nesting::b_inside_a, {over_b->distance, over_b->point_b, over_b->point_a}};
}

Separation separation_of(const BodyView& a, const BodyView& b, const Proximity& found) {
  if (found.relation != Relation::overlapping) {
    const double gap = clearance_of(found);
    return {gap > 0 ? BodyRelation::separated : BodyRelation::touching,
            false,
            gap,
            gap,
            found.point_a,
            found.point_b};
  }
  if (const std::optional<NestedShapes> nested = nesting_of(a, b, found)) {
    const bool a_is_inner = nested->nesting == Nesting::a_inside_b;
    return {a_is_inner ? BodyRelation::a_inside_b : BodyRelation::b_inside_a,
            false,
            0,
            nested->cover.distance,
            nested->cover.point_a,
            nested->cover.point_b};
  }
  const Vec3 point = common_point(a, b, found);
  return {.relation = BodyRelation::overlapping, .point_a = point, .point_b = point};
}

}  // namespace abut::detail
