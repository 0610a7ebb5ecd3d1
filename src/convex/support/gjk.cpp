#include "abut/gjk.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "abut/error.hpp"
#include "abut/proximity.hpp"
#include "convex/gjk.hpp"
#include "convex/support/bracket.hpp"
#include "math/checks.hpp"
#include "runtime/strict_floats.hpp"

namespace abut {

using namespace detail;

namespace {

// On a curve the distance settles to its last bit while the direction still improves, so a few
// steps without progress are allowed.
constexpr int most_idle_steps = 8;

void validate(const GjkOptions& options) {
  require_length(options.tolerance, "tolerance");
  if (options.max_iterations == 0) throw InvalidInput("max_iterations", "is zero");
  if (std::isnan(options.cutoff)) throw InvalidInput("cutoff", "is NaN");
  if (options.start != Vec3{}) require_direction(options.start, "start");
}

// The weights give a point that is surely in A - B, however thin the simplex.
double reached_distance(const Witness& witness) {
  Vec3 point;
  for (std::size_t i = 0; i < 4; ++i) {
    point = point + witness.nearest.weights[i] * witness.samples[i].point;
  }
  return norm(point);
}

Witness first_witness(Bracket& bracket, const Vec3& direction) {
  const Sample sample = bracket.lowest(direction);
  return {{sample}, simplex::on_vertex({sample.point}, 0)};
}

GjkStatus search_gap(Bracket& bracket, Vec3 start) {
  if (start == Vec3{}) start = bracket.offset() == Vec3{} ? Vec3{0, 1, 0} : bracket.offset();
  Witness now = first_witness(bracket, start);
  SimplexSlots points = {now.samples[0].point};
  int idle = -1;
  const auto judge = [&]() -> std::optional<GjkStatus> {
    ++idle;
    if (const double reached = reached_distance(now); reached < bracket.upper) {
      bracket.upper = reached;
      bracket.witness = now;
      idle = 0;
    }
    if (bracket.upper <= bracket.tolerance() && bracket.lower() <= bracket.noise()) {
      return GjkStatus::intersecting;
    }
    if (const auto status = bracket.stop()) return status;
    if (now.nearest.point == Vec3{} || idle > most_idle_steps) return GjkStatus::stalled;
    return std::nullopt;
  };
  std::optional<GjkStatus> status;
  gjk<false>(points, now.nearest, std::numeric_limits<int>::max(), [&](int slot) {
    status = judge();
    if (status) return false;
    now.samples[slot] = bracket.lowest(now.nearest.point);
    points[slot] = now.samples[slot].point;
    return true;
  });
  return status ? *status : judge().value_or(GjkStatus::iteration_limit);
}

// One sample settles it. The half-space's witness is the other's, moved to the boundary.
BoundedDistance against_half_space(Bracket& bracket, const Vec3& normal, bool a_is_half_space) {
  bracket.witness = first_witness(bracket, normal);
  bracket.upper = bracket.lower();
  Sample& sample = bracket.witness.samples[0];
  const Vec3 apart = (sample.a - sample.b) + bracket.offset();
  const Vec3 sideways = apart - dot(apart, normal) * normal;
  if (a_is_half_space) {
    sample.a = -sideways;
  } else {
    sample.b = sideways;
  }
  return bracket.result(GjkStatus::converged);
}

BoundedDistance between_half_spaces(const Proximity& found, const Vec3& offset) {
  const double slack = 1e-12 * safe_norm(offset);
  return {.lower_bound = found.distance - slack,
          .upper_bound = found.distance + slack,
          .normal = found.normal,
          .point_a = found.point_a,
          .point_b = found.point_b,
          .simplex = {1, {found.point_a - found.point_b}, {1}, {found.point_a}, {found.point_b}}};
}

BoundedDistance run(const Support& support_a, const Pose& pose_a, const Support& support_b,
                    const Pose& pose_b, const GjkOptions& options, bool is_signed) {
  validate(options);
  const PosedSupport a(support_a, pose_a, is_signed);
  const PosedSupport b(support_b, pose_b, is_signed);
  Bracket bracket(a, b, options);
  const auto out_of_a = a.outward_normal();
  const auto out_of_b = b.outward_normal();
  if (out_of_a && out_of_b) {
    return between_half_spaces(proximity(*a.shape(), pose_a, *b.shape(), pose_b), bracket.offset());
  }
  if (out_of_a) return against_half_space(bracket, -*out_of_a, true);
  if (out_of_b) return against_half_space(bracket, *out_of_b, false);

  return narrow_bracket(bracket, options.start, is_signed);
}

}  // namespace

BoundedDistance detail::narrow_bracket(Bracket& bracket, const Vec3& start, bool is_signed) {
  for (;;) {
    GjkStatus status = search_gap(bracket, start);
    const bool may_overlap = status == GjkStatus::intersecting ||
                             (status == GjkStatus::stalled && bracket.lower() <= bracket.noise());
    if (is_signed && may_overlap) status = search_depth(bracket);
    if (!bracket.start_again()) return bracket.result(status);
  }
}

BoundedDistance gjk_distance(const Support& a, const Pose& pose_a, const Support& b,
                             const Pose& pose_b, const GjkOptions& options) {
  const StrictFloats strict;
  BoundedDistance found = run(a, pose_a, b, pose_b, options, false);
  if (found.status == GjkStatus::converged && found.lower_bound <= 0) {
    found.status = GjkStatus::intersecting;
  }
  found.lower_bound = std::max(0.0, found.lower_bound);
  found.upper_bound = std::max(0.0, found.upper_bound);
  return found;
}

BoundedDistance gjk_signed_distance(const Support& a, const Pose& pose_a, const Support& b,
                                    const Pose& pose_b, const GjkOptions& options) {
  const StrictFloats strict;
  return run(a, pose_a, b, pose_b, options, true);
}

}  // namespace abut
