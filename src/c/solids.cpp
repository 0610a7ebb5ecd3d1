// Bodies, alone and in scenes.

#include "abut/probes.hpp"
#include "abut/sweep.hpp"
#include "c/values.hpp"

namespace abut::detail::c {
namespace {

abut_separation plain_answer(const Separation& found) {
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

abut_scene_pair plain_answer(const ScenePair& pair) {
  return {pair.a, pair.b, plain_answer(pair.separation)};
}

}  // namespace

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

abut_status abut_body_separation(const abut_body* a, const abut_pose* pose_a, const abut_body* b,
                                 const abut_pose* pose_b, abut_separation* result) {
  return answer(result, "result", [&] {
    return plain_answer(separation(held(a, "a"), pose_of(pose_a, "pose_a"), held(b, "b"),
                                   pose_of(pose_b, "pose_b")));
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

abut_status abut_scene_create(abut_scene** scene) {
  return create(scene, "scene", [] { return Scene(); });
}

void abut_scene_free(abut_scene* scene) { delete scene; }

abut_status abut_scene_add(abut_scene* scene, const char* name, const abut_body* body,
                           const abut_pose* pose, const char* group, size_t* id) {
  return call([&] {
    Scene& bodies = held(scene, "scene");
    const BodyId added = bodies.add(required(name, "name"), held(body, "body"),
                                    pose_of(pose, "pose"), group == nullptr ? "" : group);
    if (id != nullptr) *id = added;
  });
}

abut_status abut_scene_move(abut_scene* scene, size_t id, const abut_pose* pose) {
  return call([&] { held(scene, "scene").move(id, pose_of(pose, "pose")); });
}

abut_status abut_scene_pose(const abut_scene* scene, size_t id, abut_pose* pose) {
  return answer(pose, "pose", [&] { return plain_pose(held(scene, "scene").pose(id)); });
}

abut_status abut_scene_remove(abut_scene* scene, size_t id) {
  return call([&] { held(scene, "scene").remove(id); });
}

abut_status abut_scene_exclude(abut_scene* scene, size_t a, size_t b) {
  return call([&] { held(scene, "scene").exclude(a, b); });
}

abut_status abut_scene_exclude_groups(abut_scene* scene, const char* group_a, const char* group_b) {
  return call([&] {
    held(scene, "scene").exclude_groups(required(group_a, "group_a"), required(group_b, "group_b"));
  });
}

abut_status abut_scene_body_count(const abut_scene* scene, size_t* count) {
  return answer(count, "count", [&] { return held(scene, "scene").ids().size(); });
}

abut_status abut_scene_find(const abut_scene* scene, const char* name, abut_bool* found,
                            size_t* id) {
  return call([&] {
    required(id, "id");
    store_if_present(held(scene, "scene").find(required(name, "name")), found, "found",
                     [&](BodyId named) { *id = named; });
  });
}

abut_status abut_scene_name(const abut_scene* scene, size_t id, char* buffer, size_t capacity,
                            size_t* length) {
  return call([&] {
    required(buffer, capacity, "buffer");
    const std::string name = held(scene, "scene").name(id);
    if (capacity > 0) buffer[name.copy(buffer, capacity - 1)] = '\0';
    if (length != nullptr) *length = name.size();
  });
}

abut_status abut_scene_pairs_within(const abut_scene* scene, double limit, uint32_t threads,
                                    abut_scene_pair** pairs, size_t* count) {
  if (pairs != nullptr) *pairs = nullptr;
  return answer(pairs, "pairs", [&] {
    required(count, "count");
    const std::vector<ScenePair> found = held(scene, "scene").pairs_within(limit, {threads});
    auto* list = new abut_scene_pair[found.size()];
    for (std::size_t i = 0; i < found.size(); ++i) list[i] = plain_answer(found[i]);
    *count = found.size();
    return list;
  });
}

void abut_scene_pairs_free(abut_scene_pair* pairs) { delete[] pairs; }

abut_status abut_scene_nearest_pair(const abut_scene* scene, uint32_t threads, abut_bool* found,
                                    abut_scene_pair* pair) {
  return call([&] {
    required(pair, "pair");
    store_if_present(held(scene, "scene").nearest_pair({threads}), found, "found",
                     [&](const ScenePair& nearest) { *pair = plain_answer(nearest); });
  });
}

abut_status abut_scene_any_collision(const abut_scene* scene, uint32_t threads, abut_bool* result) {
  return answer(result, "result", [&] { return held(scene, "scene").any_collision({threads}); });
}

}  // extern "C"
