#ifndef ABUT_C_SCENES_H
#define ABUT_C_SCENES_H

// Many bodies at once.

#include "abut/c/bodies.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Named bodies at poses, numbered 0, 1, 2 as they are added. A number is never used again.
/// Any number of threads may query a scene that none is changing.
typedef struct abut_scene abut_scene;

typedef struct abut_scene_pair {
  /// `a` < `b`.
  size_t a;
  size_t b;
  abut_separation separation;
} abut_scene_pair;

ABUT_C_API abut_status abut_scene_create(abut_scene** scene);
/// Reads a file of docs/scene-files.md. The bodies are numbered in its order.
ABUT_C_API abut_status abut_scene_read(const char* path, uint32_t threads, abut_scene** scene);
ABUT_C_API void abut_scene_free(abut_scene* scene);

/// The name must be new. `group` is any label, or NULL for none. `id` may be NULL.
ABUT_C_API abut_status abut_scene_add(abut_scene* scene, const char* name, const abut_body* body,
                                      const abut_pose* pose, const char* group, size_t* id);
ABUT_C_API abut_status abut_scene_move(abut_scene* scene, size_t id, const abut_pose* pose);
ABUT_C_API abut_status abut_scene_pose(const abut_scene* scene, size_t id, abut_pose* pose);
ABUT_C_API abut_status abut_scene_remove(abut_scene* scene, size_t id);

/// No query will consider this pair.
ABUT_C_API abut_status abut_scene_exclude(abut_scene* scene, size_t a, size_t b);
/// The same for each pair with one body in each group, now or later.
ABUT_C_API abut_status abut_scene_exclude_groups(abut_scene* scene, const char* group_a,
                                                 const char* group_b);

ABUT_C_API abut_status abut_scene_body_count(const abut_scene* scene, size_t* count);

/// Writes `id` only if a body has this name.
ABUT_C_API abut_status abut_scene_find(const abut_scene* scene, const char* name, abut_bool* found,
                                       size_t* id);

/// Like snprintf, it writes as much of the name as fits with a final zero, and sets `length` to the
/// whole name's. `buffer` may be NULL if `capacity` is 0, and `length` may be NULL.
ABUT_C_API abut_status abut_scene_name(const abut_scene* scene, size_t id, char* buffer,
                                       size_t capacity, size_t* length);

/// The pairs whose clearance is at most `limit`, and so all nested ones, ordered by (a, b).
/// Give the new array to `abut_scene_pairs_free`.
ABUT_C_API abut_status abut_scene_pairs_within(const abut_scene* scene, double limit,
                                               uint32_t threads, abut_scene_pair** pairs,
                                               size_t* count);
ABUT_C_API void abut_scene_pairs_free(abut_scene_pair* pairs);

typedef struct abut_scene_overlap {
  size_t a;
  size_t b;
  abut_overlap overlap;
  abut_body_answer answer;
} abut_scene_overlap;

/// The pairs whose insides meet, the largest volume first. An answer has the exit from a mesh only
/// `with_exits`. Give the new array to `abut_free`.
ABUT_C_API abut_status abut_scene_overlaps(const abut_scene* scene, abut_bool with_exits,
                                           uint32_t threads, abut_scene_overlap** pairs,
                                           size_t* count);

typedef struct abut_scene_answer {
  size_t a;
  size_t b;
  abut_body_answer answer;
} abut_scene_answer;

/// The same pairs, each with the answer of `abut_body_proximity`. Give the new array to
/// `abut_free`.
ABUT_C_API abut_status abut_scene_proximities_within(const abut_scene* scene, double limit,
                                                     uint32_t threads, abut_scene_answer** pairs,
                                                     size_t* count);

typedef struct abut_index_pair {
  uint32_t a;
  uint32_t b;
} abut_index_pair;

/// The candidate pairs among boxes, laid out as `abut_body_bounds` gives them: those that share a
/// point, with `a` < `b`, in order. Give the new array to `abut_free`.
ABUT_C_API abut_status abut_overlapping_pairs(const double* boxes, size_t box_count,
                                              abut_index_pair** pairs, size_t* count);

/// Writes the first pair with the least clearance, unless there is no pair to consider.
ABUT_C_API abut_status abut_scene_nearest_pair(const abut_scene* scene, uint32_t threads,
                                               abut_bool* found, abut_scene_pair* pair);

/// Whether any pair is not separated.
ABUT_C_API abut_status abut_scene_any_collision(const abut_scene* scene, uint32_t threads,
                                                abut_bool* result);

// A periodic box: see docs/scenes.md.

/// Repeats every body along each axis whose period is not zero. Every query then takes each image
/// as a body of its own. The three below also say which image.
ABUT_C_API abut_status abut_scene_set_period(abut_scene* scene, const double period[3]);
ABUT_C_API abut_status abut_scene_period(const abut_scene* scene, double period[3]);

typedef struct abut_image_pair {
  /// `a` < `b`, unless a body meets its own image.
  size_t a;
  size_t b;
  /// The whole periods that were added to the position of `b`. So all the points lie by `a`.
  double shift[3];
  abut_separation separation;
  abut_body_answer answer;
} abut_image_pair;

/// As `abut_scene_pairs_within`, ordered by (a, b, shift). Give the new array to `abut_free`.
ABUT_C_API abut_status abut_scene_image_pairs_within(const abut_scene* scene, double limit,
                                                     uint32_t threads, abut_image_pair** pairs,
                                                     size_t* count);
ABUT_C_API abut_status abut_scene_nearest_image_pair(const abut_scene* scene, uint32_t threads,
                                                     abut_bool* found, abut_image_pair* pair);

typedef struct abut_image_overlap {
  size_t a;
  size_t b;
  double shift[3];
  abut_overlap overlap;
  abut_body_answer answer;
} abut_image_overlap;

/// As `abut_scene_overlaps`.
ABUT_C_API abut_status abut_scene_image_overlaps(const abut_scene* scene, abut_bool with_exits,
                                                 uint32_t threads, abut_image_overlap** pairs,
                                                 size_t* count);

#ifdef __cplusplus
}
#endif

#endif
