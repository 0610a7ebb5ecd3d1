#include "abut/gradient.hpp"
#include "abut/mesh_contact.hpp"
#include "abut/overlap.hpp"
#include "abut/probes.hpp"
#include "abut/sweep.hpp"
#include "c/values.hpp"

namespace abut::detail::c {
namespace {

abut_surface_point plain_answer(const SurfacePoint& found) {
  static_assert(int{ABUT_LOCATION_UNKNOWN} == static_cast<int>(Location::unknown));
  abut_surface_point result{.signed_distance = found.signed_distance,
                            .facet = found.facet,
                            .location = static_cast<abut_location>(found.location)};
  store(found.closest, result.closest);
  return result;
}

abut_first_contact plain_answer(const FirstContact& found) {
  static_assert(int{ABUT_SWEEP_UNDECIDED} == static_cast<int>(SweepOutcome::undecided));
  abut_first_contact result{.time = found.time,
                            .tolerance = found.tolerance,
                            .facet_a = found.facet_a,
                            .facet_b = found.facet_b,
                            .outcome = static_cast<abut_sweep_outcome>(found.outcome)};
  store(found.normal, result.normal);
  store(found.point_a, result.point_a);
  store(found.point_b, result.point_b);
  return result;
}

abut_bool plain_verdict(bool verdict) { return verdict; }

abut_gradient plain_gradient(const DistanceWithGradient& found) {
  abut_gradient result{.distance = found.distance};
  store(found.a.linear, result.linear_a);
  store(found.a.angular, result.angular_a);
  store(found.b.linear, result.linear_b);
  store(found.b.angular, result.angular_b);
  return result;
}

abut_contact plain_contact(const PatchContact& found) {
  abut_contact result{.distance = found.distance,
                      .facet = found.triangle,
                      .relation = static_cast<abut_relation>(found.relation)};
  store(found.normal, result.normal);
  store(found.point_a, result.point_a);
  store(found.point_b, result.point_b);
  return result;
}

abut_ray_hit plain_answer(const std::optional<RayHit>& hit) {
  if (!hit) return {};
  abut_ray_hit result{.t = hit->t, .facet = hit->facet, .found = 1};
  store(hit->point, result.point);
  store(hit->normal, result.normal);
  return result;
}

template <class Result, class Query>
abut_status answer_pair(const abut_body* a, const abut_pose* pose_a, const abut_body* b,
                        const abut_pose* pose_b, Result* result, const Query& query) {
  return answer(result, "result", [&] {
    return query(held(a, "a"), pose_of(pose_a, "pose_a"), held(b, "b"), pose_of(pose_b, "pose_b"));
  });
}

}  // namespace

abut_separation plain_separation(const Separation& found) {
  static_assert(int{ABUT_B_INSIDE_A} == static_cast<int>(BodyRelation::b_inside_a));
  abut_separation result{.clearance = found.clearance,
                         .distance = found.distance,
                         .facet_a = found.facet_a,
                         .facet_b = found.facet_b,
                         .relation = static_cast<abut_relation>(found.relation),
                         .inside_unknown = found.inside_unknown};
  store(found.point_a, result.point_a);
  store(found.point_b, result.point_b);
  return result;
}

abut_overlap plain_overlap(const Overlap& found) {
  abut_overlap result{.intrusion = found.intrusion,
                      .intrusion_bound = found.intrusion_bound,
                      .volume = found.volume,
                      .overlaps = found.overlaps};
  store(found.at, result.at);
  store(found.centroid, result.centroid);
  return result;
}

abut_body_answer plain_body_answer(const Proximity& found) {
  abut_body_answer result = {plain_proximity(found),
                             found.error_bound,
                             found.facet_a,
                             found.facet_b,
                             static_cast<abut_relation>(found.relation),
                             found.is_proven};
  if (found.nesting == Nesting::a_inside_b) result.relation = ABUT_A_INSIDE_B;
  if (found.nesting == Nesting::b_inside_a) result.relation = ABUT_B_INSIDE_A;
  return result;
}

}  // namespace abut::detail::c

using namespace abut;
using namespace abut::detail::c;

extern "C" {

abut_status abut_body_from_mesh(const abut_mesh* mesh, abut_body** body) {
  return create(body, "body", [&] { return Body(held(mesh, "mesh")); });
}

abut_status abut_body_from_shape(const abut_shape* shape, abut_body** body) {
  return create(body, "body", [&] { return Body(held(shape, "shape")); });
}

void abut_body_free(abut_body* body) { delete body; }

abut_status abut_body_proximity(const abut_body* a, const abut_pose* pose_a, const abut_body* b,
                                const abut_pose* pose_b, abut_body_answer* result) {
  return answer_pair(a, pose_a, b, pose_b, result,
                     [&](const auto&... pair) { return plain_body_answer(proximity(pair...)); });
}

abut_status abut_body_proximity_batch(const abut_body* a, const abut_pose* poses_a, size_t count_a,
                                      const abut_body* b, const abut_pose* poses_b, size_t count_b,
                                      uint32_t threads, abut_body_answer* results) {
  return answer_batch(
      a, {poses_a, count_a}, b, {poses_b, count_b}, results,
      [&](const auto&... pair) { return proximity_batch(pair..., {threads}); }, plain_body_answer);
}

abut_status abut_body_separation(const abut_body* a, const abut_pose* pose_a, const abut_body* b,
                                 const abut_pose* pose_b, abut_separation* result) {
  return answer_pair(a, pose_a, b, pose_b, result,
                     [&](const auto&... pair) { return plain_separation(separation(pair...)); });
}

abut_status abut_body_separation_batch(const abut_body* a, const abut_pose* poses_a, size_t count_a,
                                       const abut_body* b, const abut_pose* poses_b, size_t count_b,
                                       uint32_t threads, abut_separation* results) {
  return answer_batch(
      a, {poses_a, count_a}, b, {poses_b, count_b}, results,
      [&](const auto&... pair) { return separation_batch(pair..., {threads}); }, plain_separation);
}

abut_status abut_body_collides(const abut_body* a, const abut_pose* pose_a, const abut_body* b,
                               const abut_pose* pose_b, abut_bool* result) {
  return answer_pair(a, pose_a, b, pose_b, result,
                     [&](const auto&... pair) { return plain_verdict(collides(pair...)); });
}

abut_status abut_body_collides_batch(const abut_body* a, const abut_pose* poses_a, size_t count_a,
                                     const abut_body* b, const abut_pose* poses_b, size_t count_b,
                                     uint32_t threads, abut_bool* results) {
  return answer_batch(
      a, {poses_a, count_a}, b, {poses_b, count_b}, results,
      [&](const auto&... pair) { return collides_batch(pair..., {threads}); }, plain_verdict);
}

abut_status abut_body_closer_than(const abut_body* a, const abut_pose* pose_a, const abut_body* b,
                                  const abut_pose* pose_b, double limit, abut_bool* result) {
  return answer_pair(a, pose_a, b, pose_b, result, [&](const auto&... pair) {
    return plain_verdict(closer_than(pair..., limit));
  });
}

abut_status abut_body_closer_than_batch(const abut_body* a, const abut_pose* poses_a,
                                        size_t count_a, const abut_body* b,
                                        const abut_pose* poses_b, size_t count_b, double limit,
                                        uint32_t threads, abut_bool* results) {
  return answer_batch(
      a, {poses_a, count_a}, b, {poses_b, count_b}, results,
      [&](const auto&... pair) { return closer_than_batch(pair..., limit, {threads}); },
      plain_verdict);
}

abut_status abut_body_overlap(const abut_body* a, const abut_pose* pose_a, const abut_body* b,
                              const abut_pose* pose_b, double precision, abut_overlap* result) {
  return answer_pair(a, pose_a, b, pose_b, result, [&](const auto&... pair) {
    return plain_overlap(overlap(pair..., {precision}));
  });
}

abut_status abut_body_overlap_batch(const abut_body* a, const abut_pose* poses_a, size_t count_a,
                                    const abut_body* b, const abut_pose* poses_b, size_t count_b,
                                    double precision, uint32_t threads, abut_overlap* results) {
  return answer_batch(
      a, {poses_a, count_a}, b, {poses_b, count_b}, results,
      [&](const auto&... pair) { return overlap_batch(pair..., {precision}, {threads}); },
      plain_overlap);
}

abut_status abut_body_shortest_exit(const abut_body* a, const abut_pose* pose_a, const abut_body* b,
                                    const abut_pose* pose_b, size_t most_steps,
                                    abut_body_answer* result) {
  return answer_pair(a, pose_a, b, pose_b, result, [&](const auto&... pair) {
    return plain_body_answer(shortest_exit(pair..., {most_steps}));
  });
}

abut_status abut_body_shortest_exit_batch(const abut_body* a, const abut_pose* poses_a,
                                          size_t count_a, const abut_body* b,
                                          const abut_pose* poses_b, size_t count_b,
                                          size_t most_steps, uint32_t threads,
                                          abut_body_answer* results) {
  return answer_batch(
      a, {poses_a, count_a}, b, {poses_b, count_b}, results,
      [&](const auto&... pair) { return shortest_exit_batch(pair..., {most_steps}, {threads}); },
      plain_body_answer);
}

abut_status abut_body_only_grazes(const abut_body* a, const abut_pose* pose_a, const abut_body* b,
                                  const abut_pose* pose_b, double tolerance, abut_bool* result) {
  return answer_pair(a, pose_a, b, pose_b, result, [&](const auto&... pair) {
    return plain_verdict(only_grazes(pair..., tolerance));
  });
}

abut_status abut_body_only_grazes_batch(const abut_body* a, const abut_pose* poses_a,
                                        size_t count_a, const abut_body* b,
                                        const abut_pose* poses_b, size_t count_b, double tolerance,
                                        uint32_t threads, abut_bool* results) {
  return answer_batch(
      a, {poses_a, count_a}, b, {poses_b, count_b}, results,
      [&](const auto&... pair) { return only_grazes_batch(pair..., tolerance, {threads}); },
      plain_verdict);
}

abut_status abut_body_distance_gradient(const abut_body* a, const abut_pose* pose_a,
                                        const abut_body* b, const abut_pose* pose_b,
                                        abut_gradient* result) {
  return answer_pair(a, pose_a, b, pose_b, result, [&](const auto&... pair) {
    return plain_gradient(distance_gradient(pair...));
  });
}

abut_status abut_body_distance_gradient_batch(const abut_body* a, const abut_pose* poses_a,
                                              size_t count_a, const abut_body* b,
                                              const abut_pose* poses_b, size_t count_b,
                                              uint32_t threads, abut_gradient* results) {
  return answer_batch(
      a, {poses_a, count_a}, b, {poses_b, count_b}, results,
      [&](const auto&... pair) { return distance_gradient_batch(pair..., {threads}); },
      plain_gradient);
}

abut_status abut_body_contacts(const abut_body* a, const abut_pose* pose_a, const abut_body* b,
                               const abut_pose* pose_b, double margin, abut_contact** contacts,
                               size_t* count) {
  const auto find = [&] {
    return abut::contacts(held(a, "a"), pose_of(pose_a, "pose_a"), held(b, "b"),
                          pose_of(pose_b, "pose_b"), margin);
  };
  return answer_list(contacts, "contacts", count, find, plain_contact);
}

abut_status abut_body_bounds(const abut_body* body, const abut_pose* pose, double box[6]) {
  return call([&] {
    const Bounds found = held(body, "body").bounds(pose_of(pose, "pose"));
    store(found.min, required(box, "box"));
    store(found.max, box + 3);
  });
}

abut_status abut_body_cast_rays(const abut_body* body, const abut_pose* pose, const double* rays,
                                size_t count, double max_t, uint32_t threads,
                                abut_ray_hit* results) {
  return call([&] {
    required(rays, count, "rays");
    required(results, count, "results");
    std::vector<Ray> list(count);
    for (std::size_t i = 0; i < count; ++i) list[i] = {vec3(rays + 6 * i), vec3(rays + 6 * i + 3)};
    const auto found =
        cast_ray_batch(held(body, "body"), pose_of(pose, "pose"), list, max_t, {threads});
    for (std::size_t i = 0; i < count; ++i) results[i] = plain_answer(found[i]);
  });
}

abut_status abut_body_locate(const abut_body* body, const abut_pose* pose, const double* points,
                             size_t count, uint32_t threads, abut_location* results) {
  return call([&] {
    required(results, count, "results");
    const std::vector<Location> found = locate_batch(held(body, "body"), pose_of(pose, "pose"),
                                                     vec3_list(points, count, "points"), {threads});
    for (std::size_t i = 0; i < count; ++i) results[i] = static_cast<abut_location>(found[i]);
  });
}

abut_status abut_body_surface_points(const abut_body* body, const abut_pose* pose,
                                     const double* points, size_t count, uint32_t threads,
                                     abut_surface_point* results) {
  return call([&] {
    required(results, count, "results");
    const std::vector<SurfacePoint> found = closest_surface_point_batch(
        held(body, "body"), pose_of(pose, "pose"), vec3_list(points, count, "points"), {threads});
    for (std::size_t i = 0; i < count; ++i) results[i] = plain_answer(found[i]);
  });
}

abut_status abut_body_first_contact(const abut_body* a, const abut_pose* from_a,
                                    const abut_pose* to_a, const abut_body* b,
                                    const abut_pose* from_b, const abut_pose* to_b,
                                    const double* tolerance, abut_first_contact* result) {
  return answer(result, "result", [&] {
    SweepOptions options;
    if (tolerance != nullptr) options.tolerance = *tolerance;
    return plain_answer(
        first_contact(held(a, "a"), {pose_of(from_a, "from_a"), pose_of(to_a, "to_a")},
                      held(b, "b"), {pose_of(from_b, "from_b"), pose_of(to_b, "to_b")}, options));
  });
}

abut_status abut_body_moves_into(const abut_body* a, const abut_pose* from_a, const abut_pose* to_a,
                                 const abut_body* b, const abut_pose* from_b, const abut_pose* to_b,
                                 abut_bool* result) {
  return answer(result, "result", [&] {
    return moves_into(held(a, "a"), {pose_of(from_a, "from_a"), pose_of(to_a, "to_a")},
                      held(b, "b"), {pose_of(from_b, "from_b"), pose_of(to_b, "to_b")});
  });
}

}  // extern "C"
