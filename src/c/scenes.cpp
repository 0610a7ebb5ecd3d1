#include "c/values.hpp"

using namespace abut;
using namespace abut::detail::c;

namespace {

abut_scene_pair plain_scene_pair(const ScenePair& pair) {
  return {pair.a, pair.b, plain_separation(pair.separation)};
}

abut_image_pair plain_image_pair(const ScenePair& pair) {
  return {pair.a,
          pair.b,
          {pair.shift.x, pair.shift.y, pair.shift.z},
          plain_separation(pair.separation),
          plain_body_answer(pair.proximity)};
}

}  // namespace

extern "C" {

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
  return answer_list(
      pairs, "pairs", count, [&] { return held(scene, "scene").pairs_within(limit, {threads}); },
      plain_scene_pair);
}

void abut_scene_pairs_free(abut_scene_pair* pairs) { abut_free(pairs); }

abut_status abut_scene_proximities_within(const abut_scene* scene, double limit, uint32_t threads,
                                          abut_scene_answer** pairs, size_t* count) {
  return answer_list(
      pairs, "pairs", count, [&] { return held(scene, "scene").pairs_within(limit, {threads}); },
      [](const ScenePair& pair) {
        return abut_scene_answer{pair.a, pair.b, plain_body_answer(pair.proximity)};
      });
}

abut_status abut_scene_overlaps(const abut_scene* scene, abut_bool with_exits, uint32_t threads,
                                abut_scene_overlap** pairs, size_t* count) {
  const auto exits = with_exits ? std::optional(ExitOptions{}) : std::nullopt;
  return answer_list(
      pairs, "pairs", count, [&] { return overlaps(held(scene, "scene"), exits, {threads}); },
      [](const SceneOverlap& pair) {
        return abut_scene_overlap{pair.a, pair.b, plain_overlap(pair.overlap),
                                  plain_body_answer(pair.proximity)};
      });
}

abut_status abut_overlapping_pairs(const double* boxes, size_t box_count, abut_index_pair** pairs,
                                   size_t* count) {
  const auto find = [&] {
    required(boxes, box_count, "boxes");
    std::vector<Bounds> list(box_count);
    for (std::size_t i = 0; i < box_count; ++i)
      list[i] = {vec3(boxes + 6 * i), vec3(boxes + 6 * i + 3)};
    return overlapping_pairs(list);
  };
  return answer_list(pairs, "pairs", count, find, [](const auto& pair) {
    return abut_index_pair{pair[0], pair[1]};
  });
}

abut_status abut_scene_nearest_pair(const abut_scene* scene, uint32_t threads, abut_bool* found,
                                    abut_scene_pair* pair) {
  return call([&] {
    required(pair, "pair");
    store_if_present(held(scene, "scene").nearest_pair({threads}), found, "found",
                     [&](const ScenePair& nearest) { *pair = plain_scene_pair(nearest); });
  });
}

abut_status abut_scene_any_collision(const abut_scene* scene, uint32_t threads, abut_bool* result) {
  return answer(result, "result", [&] { return held(scene, "scene").any_collision({threads}); });
}

abut_status abut_scene_set_period(abut_scene* scene, const double period[3]) {
  return call([&] { held(scene, "scene").set_period(vec3(required(period, "period"))); });
}

abut_status abut_scene_period(const abut_scene* scene, double period[3]) {
  return call([&] { store(held(scene, "scene").period(), required(period, "period")); });
}

abut_status abut_scene_image_pairs_within(const abut_scene* scene, double limit, uint32_t threads,
                                          abut_image_pair** pairs, size_t* count) {
  return answer_list(
      pairs, "pairs", count, [&] { return held(scene, "scene").pairs_within(limit, {threads}); },
      plain_image_pair);
}

abut_status abut_scene_nearest_image_pair(const abut_scene* scene, uint32_t threads,
                                          abut_bool* found, abut_image_pair* pair) {
  return call([&] {
    required(pair, "pair");
    store_if_present(held(scene, "scene").nearest_pair({threads}), found, "found",
                     [&](const ScenePair& nearest) { *pair = plain_image_pair(nearest); });
  });
}

abut_status abut_scene_image_overlaps(const abut_scene* scene, abut_bool with_exits,
                                      uint32_t threads, abut_image_overlap** pairs, size_t* count) {
  const auto exits = with_exits ? std::optional(ExitOptions{}) : std::nullopt;
  return answer_list(
      pairs, "pairs", count, [&] { return overlaps(held(scene, "scene"), exits, {threads}); },
      [](const SceneOverlap& pair) {
        return abut_image_overlap{pair.a,
                                  pair.b,
                                  {pair.shift.x, pair.shift.y, pair.shift.z},
                                  plain_overlap(pair.overlap),
                                  plain_body_answer(pair.proximity)};
      });
}

}  // extern "C"
