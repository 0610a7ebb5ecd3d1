#include "abut/gjk.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "abut/error.hpp"
#include "abut/proximity.hpp"
#include "convex/support_route/search.hpp"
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

Witness first_witness(Search& search, const Vec3& direction) {
  Witness witness = {.samples = {search.lowest(direction)}};
  witness.solve(1);
  return witness;
}

GjkStatus search_gap(Search& search, Vec3 start) {
  if (start == Vec3{}) start = search.offset() == Vec3{} ? Vec3{0, 1, 0} : search.offset();
  Witness now = first_witness(search, start);
  for (int idle = 0;; ++idle) {
    if (const double reached = reached_distance(now); reached < search.upper) {
      search.upper = reached;
      search.witness = now;
      idle = 0;
    }
    if (search.upper <= search.tolerance() && search.lower() <= search.noise()) {
      return GjkStatus::intersecting;
    }
    if (const auto status = search.stop()) return *status;
    if (now.nearest.point == Vec3{} || idle > most_idle_steps) return GjkStatus::stalled;
    const int slot = std::countr_one(now.nearest.mask);
    now.samples[slot] = search.lowest(now.nearest.point);
    now.solve(now.nearest.mask | 1U << slot);
  }
}

// One sample settles it. The half-space's witness is the other's, moved to the boundary.
BoundedDistance against_half_space(Search& search, const Vec3& normal, bool a_is_half_space) {
  search.witness = first_witness(search, normal);
  search.upper = search.lower();
  Sample& sample = search.witness.samples[0];
  const Vec3 apart = (sample.a - sample.b) + search.offset();
  const Vec3 sideways = apart - dot(apart, normal) * normal;
  if (a_is_half_space) {
    sample.a = -sideways;
  } else {
    sample.b = sideways;
  }
  return search.result(GjkStatus::converged);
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
  Search search(a, b, options);
  const auto out_of_a = a.outward_normal();
  const auto out_of_b = b.outward_normal();
  if (out_of_a && out_of_b) {
    return between_half_spaces(proximity(*a.shape(), pose_a, *b.shape(), pose_b), search.offset());
  }
  if (out_of_a) return against_half_space(search, -*out_of_a, true);
  if (out_of_b) return against_half_space(search, *out_of_b, false);

  for (;;) {
    GjkStatus status = search_gap(search, options.start);
    const bool may_overlap = status == GjkStatus::intersecting ||
                             (status == GjkStatus::stalled && search.lower() <= search.noise());
    if (is_signed && may_overlap) status = search_depth(search);
    if (!search.start_again()) return search.result(status);
  }
}

}  // namespace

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
