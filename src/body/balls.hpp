#pragma once

// A query on a cloud is that query on the one ball that decides it.

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

#include "abut/body.hpp"
#include "abut/probes.hpp"
#include "abut/proximity.hpp"
#include "runtime/strict_floats.hpp"

namespace abut::detail {

/// A mesh or a shape at its pose, or else one of a cloud's balls.
struct Member {
  BodyRef body;
  Pose pose;
  /// The number of the ball's point.
  std::optional<std::uint32_t> ball;
};

/// What a distance to a mesh is measured to.
enum class MeshAs : std::uint8_t { solid, facets };

/// Whether `test` holds for any of at least the pairs whose clearance is at most `reach`.
bool any_members(const Member& a, const Member& b, double reach,
                 const std::function<bool(const Member& a, const Member& b)>& test);

/// Whether `query(a, pose_a, b, pose_b, extra...)` holds for any of them.
template <auto query, class... Extra>
[[gnu::noinline]] bool holds_for_a_ball(BodyRef a, const Pose& pose_a, BodyRef b,
                                        const Pose& pose_b, double reach, Extra... extra) {
  const StrictFloats strict;
  return any_members({a, pose_a}, {b, pose_b}, reach, [&](const Member& p, const Member& q) {
    return query(p.body, p.pose, q.body, q.pose, extra...);
  });
}

/// For a cloud, the ball whose centre is nearest to the other body or deepest in it, the first of
/// equals; but one that overlaps or touches comes before one that does not, whatever the rounding.
/// Empty only if the clearance is above `limit`.
std::optional<std::array<Member, 2>> nearest_members(const Member& a, const Member& b, double limit,
                                                     MeshAs mesh_as = MeshAs::solid);

/// `closest_surface_point`.
SurfacePoint surface_point_of(const PointCloud& cloud, const Pose& pose, const Vec3& point);

/// Throws InvalidInput if either body is a cloud.
void refuse_clouds(std::string_view query, BodyRef a, BodyRef b);

template <class Answer>
Answer with_ball_numbers(Answer found, const Member& a, const Member& b) {
  if (a.ball) found.facet_a = *a.ball;
  if (b.ball) found.facet_b = *b.ball;
  return found;
}

/// These turn the answer for two members into that for their bodies.
Separation of_clouds(Separation found, const Member& a, const Member& b);
Proximity of_clouds(Proximity found, const Member& a, const Member& b);

}  // namespace abut::detail
