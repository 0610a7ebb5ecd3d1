// Meshes, casts and scenes in Q32.32.

#include <functional>

#include "c/fixed_values.hpp"

namespace abut::detail::c {

std::vector<fixed::Vec3> fixed_vec3_list(const abut_fixed* xyz, std::size_t count,
                                         const char* name) {
  required(xyz, count, name);
  std::vector<fixed::Vec3> list(count);
  for (std::size_t i = 0; i < count; ++i) list[i] = fixed_vec3(xyz + 3 * i);
  return list;
}

std::vector<fixed::Pose> fixed_pose_list(const abut_fixed_pose* poses, std::size_t count,
                                         const char* name) {
  required(poses, count, name);
  std::vector<fixed::Pose> list(count);
  for (std::size_t i = 0; i < count; ++i) {
    try {
      list[i] = fixed_pose_of(poses + i, name);
    } catch (const InvalidInput& error) {
      throw InvalidInput(std::string(name) + "[" + std::to_string(i) + "]", error.cause());
    }
  }
  return list;
}

fixed::Filter filter_of(const abut_fixed_filter* filter) {
  if (filter == nullptr) return {};
  return {filter->groups, filter->has_skip ? std::optional(filter->skip) : std::nullopt};
}

namespace {

/// As PoseArray.
struct FixedPoseArray {
  const abut_fixed_pose* poses;
  std::size_t count;

  [[nodiscard]] std::vector<fixed::Pose> read(const char* name) const {
    return poses != nullptr ? fixed_pose_list(poses, count, name) : std::vector<fixed::Pose>(count);
  }
};

abut_fixed_ray_hit plain_fixed_ray_hit(const std::optional<fixed::RayHit>& hit) {
  if (!hit) return {};
  abut_fixed_ray_hit result{.t = hit->t.raw,
                            .facet = hit->facet,
                            .body = hit->body,
                            .found = 1,
                            .t_is_clamped = hit->t_is_clamped};
  store_raw(hit->point, result.point);
  store_raw(hit->normal, result.normal);
  return result;
}

abut_fixed_shape_hit plain_fixed_shape_hit(const std::optional<fixed::ShapeHit>& hit) {
  if (!hit) return {};
  abut_fixed_shape_hit result{.t = hit->t.raw,
                              .facet = hit->facet,
                              .body = hit->body,
                              .found = 1,
                              .starts_in_overlap = hit->starts_in_overlap};
  store_raw(hit->position, result.position);
  store_raw(hit->point, result.point);
  store_raw(hit->normal, result.normal);
  return result;
}

/// Stores what `cast(rays, max_t)` returns.
template <class Cast>
abut_status answer_fixed_rays(const abut_fixed* rays, std::size_t count, const abut_fixed* max_t,
                              abut_fixed_ray_hit* results, const Cast& cast) {
  return call([&] {
    required(rays, count, "rays");
    required(results, count, "results");
    std::vector<fixed::Ray> list(count);
    for (std::size_t i = 0; i < count; ++i)
      list[i] = {fixed_vec3(rays + 6 * i), fixed_vec3(rays + 6 * i + 3)};
    const auto limit = max_t != nullptr ? std::optional(Fixed64{*max_t}) : std::nullopt;
    std::ranges::transform(cast(list, limit), results, plain_fixed_ray_hit);
  });
}

/// Stores what `cast(poses, moves)` returns.
template <class Cast>
abut_status answer_fixed_casts(const abut_fixed_pose* poses, const abut_fixed* moves,
                               std::size_t count, abut_fixed_shape_hit* results, const Cast& cast) {
  return call([&] {
    required(results, count, "results");
    const std::vector<fixed::Pose> starts = fixed_pose_list(poses, count, "poses");
    std::ranges::transform(cast(starts, fixed_vec3_list(moves, count, "moves")), results,
                           plain_fixed_shape_hit);
  });
}

}  // namespace
}  // namespace abut::detail::c

using namespace abut;
using namespace abut::detail::c;

extern "C" {

abut_status abut_fixed_mesh_create(const abut_fixed* vertices, size_t vertex_count,
                                   const uint32_t* facets, size_t facet_count, abut_inside inside,
                                   abut_fixed_mesh** mesh) {
  return create(mesh, "mesh", [&] {
    if (inside < ABUT_INFERRED || inside > ABUT_SOLID)
      throw InvalidInput("inside", "is no kind of inside");
    required(facets, facet_count, "facets");
    std::vector<Facet> list(facet_count);
    for (size_t i = 0; i < facet_count; ++i) std::copy_n(facets + 3 * i, 3, list[i].begin());
    return fixed::Mesh(fixed_vec3_list(vertices, vertex_count, "vertices"), std::move(list),
                       static_cast<Inside>(inside));
  });
}

abut_status abut_fixed_mesh_round(const abut_mesh* mesh, abut_fixed_mesh** rounded) {
  return create(rounded, "rounded", [&] { return fixed::Mesh(held(mesh, "mesh")); });
}

void abut_fixed_mesh_free(abut_fixed_mesh* mesh) { delete mesh; }

abut_status abut_fixed_mesh_vertices(const abut_fixed_mesh* mesh, const abut_fixed** vertices,
                                     size_t* count) {
  return answer(vertices, "vertices", [&] {
    const std::span<const fixed::Vec3> list = held(mesh, "mesh").vertices();
    *required(count, "count") = list.size();
    return &list[0].x.raw;
  });
}

abut_status abut_fixed_mesh_facets(const abut_fixed_mesh* mesh, const uint32_t** facets,
                                   size_t* count) {
  return answer(facets, "facets", [&] {
    const std::span<const Facet> list = held(mesh, "mesh").facets();
    *required(count, "count") = list.size();
    return list[0].data();
  });
}

abut_status abut_fixed_body_from_mesh(const abut_fixed_mesh* mesh, abut_fixed_body** body) {
  return create(body, "body", [&] { return fixed::Body(held(mesh, "mesh")); });
}

abut_status abut_fixed_body_from_shape(const abut_fixed_shape* shape, abut_fixed_body** body) {
  return create(body, "body", [&] { return fixed::Body(held(shape, "shape")); });
}

void abut_fixed_body_free(abut_fixed_body* body) { delete body; }

abut_status abut_fixed_body_proximity(const abut_fixed_body* a, const abut_fixed_pose* pose_a,
                                      const abut_fixed_body* b, const abut_fixed_pose* pose_b,
                                      abut_fixed_proximity* result) {
  return answer(result, "result", [&] {
    return plain_fixed(fixed::proximity(held(a, "a"), fixed_pose_of(pose_a, "pose_a"), held(b, "b"),
                                        fixed_pose_of(pose_b, "pose_b")));
  });
}

abut_status abut_fixed_body_proximity_batch(const abut_fixed_body* a,
                                            const abut_fixed_pose* poses_a, size_t count_a,
                                            const abut_fixed_body* b,
                                            const abut_fixed_pose* poses_b, size_t count_b,
                                            uint32_t threads, abut_fixed_proximity* results) {
  return answer_batch<FixedPoseArray>(
      a, {poses_a, count_a}, b, {poses_b, count_b}, results,
      [&](const auto&... pair) { return fixed::proximity_batch(pair..., {threads}); },
      [](const fixed::Proximity& each) { return plain_fixed(each); });
}

abut_status abut_fixed_body_contacts(const abut_fixed_body* a, const abut_fixed_pose* pose_a,
                                     const abut_fixed_body* b, const abut_fixed_pose* pose_b,
                                     abut_fixed_proximity** contacts, size_t* count) {
  const auto find = [&] {
    return fixed::contacts(held(a, "a"), fixed_pose_of(pose_a, "pose_a"), held(b, "b"),
                           fixed_pose_of(pose_b, "pose_b"));
  };
  return answer_list(contacts, "contacts", count, find,
                     [](const fixed::Proximity& each) { return plain_fixed(each); });
}

abut_status abut_fixed_body_cast_rays(const abut_fixed_body* body, const abut_fixed_pose* pose,
                                      const abut_fixed* rays, size_t count, const abut_fixed* max_t,
                                      uint32_t threads, abut_fixed_ray_hit* results) {
  return answer_fixed_rays(rays, count, max_t, results, [&](const auto& list, auto limit) {
    return fixed::cast_ray_batch(held(body, "body"), fixed_pose_of(pose, "pose"), list, limit,
                                 {threads});
  });
}

abut_status abut_fixed_body_cast_shapes(const abut_fixed_body* body, const abut_fixed_pose* pose,
                                        const abut_fixed_shape* shape, const abut_fixed_pose* poses,
                                        const abut_fixed* moves, size_t count, uint32_t threads,
                                        abut_fixed_shape_hit* results) {
  return answer_fixed_casts(
      poses, moves, count, results, [&](const auto& starts, const auto& list) {
        return fixed::cast_shape_batch(held(shape, "shape"), starts, list, held(body, "body"),
                                       fixed_pose_of(pose, "pose"), {threads});
      });
}

abut_status abut_fixed_scene_create(abut_fixed_scene** scene) {
  return create(scene, "scene", [] { return fixed::Scene(); });
}

abut_status abut_fixed_scene_copy(const abut_fixed_scene* scene, abut_fixed_scene** copy) {
  return create(copy, "copy", [&] { return held(scene, "scene"); });
}

void abut_fixed_scene_free(abut_fixed_scene* scene) { delete scene; }

abut_status abut_fixed_scene_add(abut_fixed_scene* scene, const abut_fixed_body* body,
                                 const abut_fixed_pose* pose, uint32_t group, size_t* id) {
  return call([&] {
    const fixed::BodyId added =
        held(scene, "scene").add(held(body, "body"), fixed_pose_of(pose, "pose"), group);
    if (id != nullptr) *id = added;
  });
}

abut_status abut_fixed_scene_move(abut_fixed_scene* scene, size_t id, const abut_fixed_pose* pose) {
  return call([&] { held(scene, "scene").move(id, fixed_pose_of(pose, "pose")); });
}

abut_status abut_fixed_scene_set_group(abut_fixed_scene* scene, size_t id, uint32_t group) {
  return call([&] { held(scene, "scene").set_group(id, group); });
}

abut_status abut_fixed_scene_remove(abut_fixed_scene* scene, size_t id) {
  return call([&] { held(scene, "scene").remove(id); });
}

abut_status abut_fixed_scene_exclude_groups(abut_fixed_scene* scene, uint32_t group_a,
                                            uint32_t group_b) {
  return call([&] { held(scene, "scene").exclude_groups(group_a, group_b); });
}

abut_status abut_fixed_scene_renumber(abut_fixed_scene* scene, const size_t* ids, size_t count,
                                      size_t next_id) {
  return call([&] {
    fixed::SceneContents contents = held(scene, "scene").contents();
    if (count != contents.bodies.size())
      throw InvalidInput("count",
                         "must be the number of bodies, " + std::to_string(contents.bodies.size()));
    required(ids, count, "ids");
    for (size_t i = 0; i < count; ++i) contents.bodies[i].id = ids[i];
    contents.next_id = next_id;
    try {
      scene->value = fixed::Scene(contents);
    } catch (const InvalidInput& error) {
      throw InvalidInput("ids", error.cause());
    }
  });
}

abut_status abut_fixed_scene_next_id(const abut_fixed_scene* scene, size_t* id) {
  return answer(id, "id", [&] { return held(scene, "scene").contents().next_id; });
}

abut_status abut_fixed_scene_pose(const abut_fixed_scene* scene, size_t id, abut_fixed_pose* pose) {
  return answer(pose, "pose", [&] { return plain_fixed(held(scene, "scene").at(id).pose); });
}

abut_status abut_fixed_scene_group(const abut_fixed_scene* scene, size_t id, uint32_t* group) {
  return answer(group, "group",
                [&] { return static_cast<uint32_t>(held(scene, "scene").at(id).group); });
}

abut_status abut_fixed_scene_hash(const abut_fixed_scene* scene, uint64_t* hash) {
  return answer(hash, "hash", [&] { return held(scene, "scene").hash(); });
}

abut_status abut_fixed_scene_ids(const abut_fixed_scene* scene, size_t** ids, size_t* count) {
  return answer_list(
      ids, "ids", count, [&] { return held(scene, "scene").contents().bodies; },
      &fixed::SceneBody::id);
}

abut_status abut_fixed_scene_pairs(const abut_fixed_scene* scene, uint32_t threads,
                                   abut_fixed_pair** pairs, size_t* count) {
  const auto plain = [](const fixed::ScenePair& pair) {
    return abut_fixed_pair{pair.a, pair.b, plain_fixed(pair.proximity)};
  };
  return answer_list(
      pairs, "pairs", count, [&] { return held(scene, "scene").pairs({threads}); }, plain);
}

abut_status abut_fixed_scene_overlaps(const abut_fixed_scene* scene,
                                      const abut_fixed_filter* filter, const abut_fixed_body* body,
                                      const abut_fixed_pose* pose, size_t** ids, size_t* count) {
  const auto find = [&] {
    return held(scene, "scene")
        .overlaps(held(body, "body"), fixed_pose_of(pose, "pose"), filter_of(filter));
  };
  return answer_list(ids, "ids", count, find, std::identity{});
}

abut_status abut_fixed_scene_cast_rays(const abut_fixed_scene* scene,
                                       const abut_fixed_filter* filter, const abut_fixed* rays,
                                       size_t count, const abut_fixed* max_t, uint32_t threads,
                                       abut_fixed_ray_hit* results) {
  return answer_fixed_rays(rays, count, max_t, results, [&](const auto& list, auto limit) {
    return fixed::cast_ray_batch(held(scene, "scene"), list, limit, filter_of(filter), {threads});
  });
}

abut_status abut_fixed_scene_cast_shapes(const abut_fixed_scene* scene,
                                         const abut_fixed_filter* filter,
                                         const abut_fixed_shape* shape,
                                         const abut_fixed_pose* poses, const abut_fixed* moves,
                                         size_t count, uint32_t threads,
                                         abut_fixed_shape_hit* results) {
  return answer_fixed_casts(
      poses, moves, count, results, [&](const auto& starts, const auto& list) {
        return fixed::cast_shape_batch(held(shape, "shape"), starts, list, held(scene, "scene"),
                                       filter_of(filter), {threads});
      });
}

}  // extern "C"
