#include "sweep/holes.hpp"

#include "solid/solid.hpp"

namespace abut::detail::sweep {
namespace {

// How often the rest of the motion is looked at, once a body has reached a lid.
constexpr int looks = 64;

// When `visitor` first meets a lid of `host`, if it does.
std::optional<FirstContact> at_lid(const Body& host, const Motion& host_motion, const Body& visitor,
                                   const Motion& visitor_motion, const SweepOptions& options) {
  if (!host.mesh() || !Solid::of(*host.mesh()).lids) return std::nullopt;
  const FirstContact found =
      first_contact(*Solid::of(*host.mesh()).lids, host_motion, visitor, visitor_motion, options);
  return found.outcome == SweepOutcome::clear ? std::nullopt : std::optional(found);
}

}  // namespace

FirstContact through_holes(const Body& a, const Motion& motion_a, const Body& b,
                           const Motion& motion_b, const SweepOptions& options,
                           FirstContact found) {
  if (found.time == 0 || (a.shape() && b.shape())) return found;
  const auto collide_at = [&](double time) {
    return collides(a, pose_at(motion_a, time), b, pose_at(motion_b, time));
  };
  for (const bool a_is_host : {true, false}) {
    const std::optional<FirstContact> lid = a_is_host ? at_lid(a, motion_a, b, motion_b, options)
                                                      : at_lid(b, motion_b, a, motion_a, options);
    if (!lid || lid->time >= found.time) continue;
    // The looks are closest just past the lid, where the inside begins.
    double apart = collide_at(lid->time) ? 0 : lid->time;
    std::optional<double> within;
    for (int look = 0; look <= looks && !within; ++look) {
      const double time = lid->time + (found.time - lid->time) * (look * look) / (looks * looks);
      (collide_at(time) ? within.emplace() : apart) = time;
    }
    if (!within) continue;
    for (int halving = 0; halving < 32; ++halving) {
      const double middle = (apart + *within) / 2;
      (collide_at(middle) ? *within : apart) = middle;
    }
    const Motion& motion = a_is_host ? motion_b : motion_a;
    const Vec3 point =
        pose_at(motion, apart).to_world(pose_at(motion, lid->time).to_local(lid->point_b));
    found = {SweepOutcome::contact,
             apart,
             point,
             point,
             a_is_host ? lid->normal : without_negative_zero(-lid->normal),
             a_is_host ? 0 : lid->facet_b,
             a_is_host ? lid->facet_b : 0,
             found.tolerance,
             found.steps + lid->steps};
  }
  return found;
}

}  // namespace abut::detail::sweep
