#include "convex/support/smooth_pair.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "convex/support/bracket.hpp"
#include "math/checks.hpp"

namespace abut::detail {
namespace {

using floating::Placed;

constexpr int most_newton_steps = 8;

/// The turn over which Newton's method takes its derivatives.
constexpr double probe_angle = 0x1p-26;

/// The support route's tries: enough to start Newton's method, then to end, then with more room.
constexpr std::array<GjkOptions, 3> route_tries = {
    {{.tolerance = 0x1p-14},
     {.tolerance = 0x1p-42},
     {.tolerance = 0x1p-42, .max_iterations = 2 * most_heap_vertices}}};

/// The point of a body's boundary that is nearest to another point.
struct Foot {
  /// No less than that point's signed distance, but for rounding.
  double distance;
  Vec3 outward;
  Vec3 point;
};

Vec3 farthest_of(const Placed& body, const Vec3& n) {
  return PosedSupport(body.core, body.pose).farthest(n) + body.pose.position.vec();
}

std::optional<Foot> foot_on(const Placed& body, const Vec3& point) {
  if (body.core.is_smooth()) {
    const Matrix3& turn = body.pose.rotation.matrix();
    const Vec3 local = transposed_times(turn, point - body.pose.position.vec());
    const Vec3 n = smooth_normal(body.core.radii, local);
    const double distance = dot(n, local) - smooth_height(body.core.radii, n);
    return Foot{distance, turn * n, point - distance * (turn * n)};
  }
  if (!is_coordinate(point)) return std::nullopt;
  static const TriangleCore origin(Triangle{});
  floating::DistanceBounds bounds;
  const Proximity found = floating::estimate({origin.core(), Pose{point}}, body, bounds);
  if (!bounds.is_bounded()) return std::nullopt;
  return Foot{bounds.high, found.normal, found.point_b};
}

// Closes in on the signed distance of a smooth core and another, which has no ball. The gap along
// any direction is a lower bound, and the signed distance from any point of one to the other an
// upper one.
class SmoothPair {
 public:
  SmoothPair(const Placed& smooth, const Placed& other, double scale, std::optional<double> limit)
      : smooth_(smooth), other_(other), scale_(scale), limit_(limit) {}

  void solve() {
    if (other_.core.is_half_space()) {
      const Vec3 up = other_.pose.rotation.matrix() * other_.core.round.axis;
      high_ = gap_along(up);
      return offer(up, farthest_of(smooth_, -up) - high_ * up);
    }
    const Vec3 centre = to_world(other_.pose, other_.core.centre);
    const Vec3 start = -bound_from(centre);
    offer(start, centre);
    if (!is_done()) polish(start);
    for (const GjkOptions& options : route_tries) {
      if (is_done()) return;
      const PosedSupport a(smooth_.core, smooth_.pose);
      const PosedSupport b(other_.core, other_.pose);
      Bracket bracket(a, b, options);
      bracket.may_allocate = options.max_iterations > most_heap_vertices;
      const BoundedDistance found = narrow_bracket(bracket, normal, true);
      high_ = std::min(high_, found.upper_bound);
      offer(found.normal, found.point_b);
      polish(found.normal);
      // At a sharp rim, only the smooth core's own witness may fit.
      const auto foot = is_done() ? std::nullopt : foot_on(other_, found.point_a - gap * normal);
      if (foot) offer(normal, foot->point);
    }
  }

  [[nodiscard]] floating::DistanceBounds bounds() const {
    const double noise =
        floating::noise_ratio * scale_ + 8 * std::numeric_limits<double>::denorm_min();
    return {low_ - noise, std::max(high_, low_) + noise};
  }

  /// The best direction from the other core toward the smooth one, the gap along it, and the other
  /// core's witness.
  Vec3 normal;
  double gap = -infinity;
  Vec3 on_other;

 private:
  [[nodiscard]] double gap_along(const Vec3& n) const {
    return dot(n, farthest_of(smooth_, -n) - farthest_of(other_, n));
  }

  [[nodiscard]] bool is_done() const {
    return is_decided() || (high_ - gap <= floating::accuracy_ratio * scale_ &&
                            misfit_.first <= floating::witness_ratio * scale_);
  }

  [[nodiscard]] bool is_decided() const { return limit_ && bounds().excludes(*limit_); }

  /// Takes in a point of the other core. Returns the smooth one's normal beneath it.
  Vec3 bound_from(const Vec3& point) {
    const Foot foot = *foot_on(smooth_, point);
    high_ = std::min(high_, foot.distance);
    return foot.outward;
  }

  // Gaps tie within rounding long before directions do, so the witnesses decide between those.
  void offer(const Vec3& n, const Vec3& point) {
    const double value = gap_along(n);
    low_ = std::max(low_, value);
    const double tie = low_ - floating::slack_ratio * scale_;
    if (value < tie) return;
    const Vec3 partner = point + value * n;
    const std::pair misfit = {
        std::max(std::abs(foot_on(smooth_, partner)->distance), floating::witness_ratio * scale_),
        max_abs(farthest_of(smooth_, -n) - partner)};
    if (gap >= tie && misfit >= misfit_) return;
    normal = n;
    gap = value;
    on_other = point;
    misfit_ = misfit;
  }

  // At the best direction n, the smooth core's lowest point, lifted along n until it is clear of
  // the other core, has its foot there with the same normal. Newton's method finds that fixed point
  // to full precision, whichever feature the foot is on.
  void polish(Vec3 n) {
    for (int step = 0; step < most_newton_steps; ++step) {
      const double lift = smooth_.core.reach + 0x1p-10 * scale_ - std::min(gap_along(n), 0.0);
      const auto foot_under = [&](const Vec3& m) {
        return foot_on(other_, farthest_of(smooth_, -m) + lift * m);
      };
      const std::optional<Foot> foot = foot_under(n);
      if (!foot) return;
      offer(foot->outward, foot->point);
      bound_from(foot->point);
      const Vec3 miss = foot->outward - n;
      if (max_abs(miss) < 0x1p-48 || is_decided() ||
          (is_done() && misfit_.second < 0x1p-48 * scale_))
        break;

      const Vec3 u = perpendicular(n);
      const Vec3 v = cross(n, u);
      const std::optional<Foot> toward_u = foot_under(n + probe_angle * u);
      const std::optional<Foot> toward_v = foot_under(n + probe_angle * v);
      if (!toward_u || !toward_v) return;
      const Vec3 by_u = (toward_u->outward - foot->outward) / probe_angle - u;
      const Vec3 by_v = (toward_v->outward - foot->outward) / probe_angle - v;
      const Vec3 turn = (dot(n, cross(by_v, miss)) * u + dot(n, cross(miss, by_u)) * v) /
                        dot(n, cross(by_u, by_v));
      if (!is_coordinate(turn)) break;
      n = normalized(n + turn);
    }
    if (!is_done()) bound_by_inner_ball();
  }

  // The largest ball in the smooth core that touches its lowest point is no harder to pull out than
  // the core is.
  void bound_by_inner_ball() {
    const Vec3 lowest = farthest_of(smooth_, -normal);
    const double least = smooth_.core.inner_radius;
    const double height = dot(normal, smooth_.pose.position.vec() - lowest);
    const Vec3 centre =
        lowest + (least * (least / std::max(height, least + least_square))) * normal;
    if (const auto foot = foot_on(other_, centre)) {
      high_ = std::min(high_, foot->distance + foot_on(smooth_, centre)->distance);
    }
  }

  Placed smooth_;
  Placed other_;
  double scale_;
  std::optional<double> limit_;
  double low_ = -infinity;
  double high_ = infinity;
  /// How far the witness that `on_other` implies is from the smooth core's boundary, if that
  /// matters, and from its lowest point.
  std::pair<double, double> misfit_;
};

}  // namespace

Proximity bound_smooth_pair(const Placed& a, const Placed& b, floating::DistanceBounds& bounds,
                            std::optional<double> limit) {
  const bool smooth_is_a = a.core.is_smooth();
  const Placed& smooth = smooth_is_a ? a : b;
  const Placed& other = smooth_is_a ? b : a;
  const Vec3 between = other.pose.position.vec() - smooth.pose.position.vec();
  const double scale = a.core.reach + b.core.reach + safe_norm(between);
  const Vec3 origin = is_coordinate(between) ? smooth.pose.position.vec() : Vec3{};
  const Pose smooth_pose = {smooth.pose.position.vec() - origin, smooth.pose.rotation};
  const Pose other_pose = {other.pose.position.vec() - origin, other.pose.rotation};
  Core bare = other.core;
  const double ball = std::exchange(bare.ball, 0);
  if (limit) *limit += ball;

  SmoothPair pair({smooth.core, smooth_pose}, {bare, other_pose}, scale, limit);
  pair.solve();
  const Vec3 normal = smooth_is_a ? pair.normal : -pair.normal;
  const Vec3 on_smooth = pair.on_other + pair.gap * pair.normal;
  const Vec3 on_other = pair.on_other + ball * pair.normal;
  Proximity found = floating::assemble(
      pair.gap - ball + 0.0, normal, origin, smooth_is_a ? on_smooth : on_other,
      smooth_is_a ? on_other : on_smooth, floating::feature_along(a, -normal, scale),
      floating::feature_along(b, normal, scale));
  bounds = {pair.bounds().low - ball, pair.bounds().high - ball};
  found.error_bound = bounds.high - found.distance;
  return found;
}

}  // namespace abut::detail
