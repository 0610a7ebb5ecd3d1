#ifndef ABUT_C_FIXED_WORLDS_H
#define ABUT_C_FIXED_WORLDS_H

// Meshes, casts and scenes in Q32.32: see docs/fixed-point.md.

#include "abut/c/fixed.h"
#include "abut/c/meshes.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Immutable.
typedef struct abut_fixed_mesh abut_fixed_mesh;
/// A mesh or a convex shape, taken as a solid. Immutable.
typedef struct abut_fixed_body abut_fixed_body;
/// Any number of threads may query a scene that none is changing.
typedef struct abut_fixed_scene abut_fixed_scene;

/// Each number is rounded once. The rest is zero unless `found` is set.
typedef struct abut_fixed_ray_hit {
  /// The hit is at origin + t * direction.
  abut_fixed t;
  abut_fixed point[3];
  /// Unit, and facing the ray.
  abut_fixed normal[3];
  size_t facet;
  /// Its id, in a scene.
  size_t body;
  abut_bool found;
  /// The exact `t` is above the largest value.
  abut_bool t_is_clamped;
} abut_fixed_ray_hit;

/// The rest is zero unless `found` is set.
typedef struct abut_fixed_shape_hit {
  /// The share of the move that is free, rounded down.
  abut_fixed t;
  /// Where to put the shape. It overlaps nothing there, unless it `starts_in_overlap`.
  abut_fixed position[3];
  abut_fixed point[3];
  /// Unit, and toward the shape.
  abut_fixed normal[3];
  size_t facet;
  /// Its id, in a scene.
  size_t body;
  abut_bool found;
  abut_bool starts_in_overlap;
} abut_fixed_shape_hit;

/// Which bodies of a scene a query sees. NULL stands for all.
typedef struct abut_fixed_filter {
  /// Bit g admits group g.
  uint64_t groups;
  /// A body to leave out, if `has_skip`.
  size_t skip;
  abut_bool has_skip;
} abut_fixed_filter;

typedef struct abut_fixed_pair {
  /// `a` < `b`.
  size_t a;
  size_t b;
  abut_fixed_proximity proximity;
} abut_fixed_pair;

/// Three raw values for each vertex, and three indices from 0 for each facet.
ABUT_C_API abut_status abut_fixed_mesh_create(const abut_fixed* vertices, size_t vertex_count,
                                              const uint32_t* facets, size_t facet_count,
                                              abut_inside inside, abut_fixed_mesh** mesh);
/// Rounds each coordinate once, to nearest-even. For a file, call `abut_mesh_read` first.
ABUT_C_API abut_status abut_fixed_mesh_round(const abut_mesh* mesh, abut_fixed_mesh** rounded);
ABUT_C_API void abut_fixed_mesh_free(abut_fixed_mesh* mesh);

/// The mesh's own arrays. They last as long as the handle.
ABUT_C_API abut_status abut_fixed_mesh_vertices(const abut_fixed_mesh* mesh,
                                                const abut_fixed** vertices, size_t* count);
ABUT_C_API abut_status abut_fixed_mesh_facets(const abut_fixed_mesh* mesh, const uint32_t** facets,
                                              size_t* count);

ABUT_C_API abut_status abut_fixed_body_from_mesh(const abut_fixed_mesh* mesh,
                                                 abut_fixed_body** body);
ABUT_C_API abut_status abut_fixed_body_from_shape(const abut_fixed_shape* shape,
                                                  abut_fixed_body** body);
ABUT_C_API void abut_fixed_body_free(abut_fixed_body* body);

ABUT_C_API abut_status abut_fixed_body_proximity(const abut_fixed_body* a,
                                                 const abut_fixed_pose* pose_a,
                                                 const abut_fixed_body* b,
                                                 const abut_fixed_pose* pose_b,
                                                 abut_fixed_proximity* result);
/// Its lists are those of `abut_mesh_distance_batch`.
ABUT_C_API abut_status abut_fixed_body_proximity_batch(const abut_fixed_body* a,
                                                       const abut_fixed_pose* poses_a,
                                                       size_t count_a, const abut_fixed_body* b,
                                                       const abut_fixed_pose* poses_b,
                                                       size_t count_b, uint32_t threads,
                                                       abut_fixed_proximity* results);

/// One for each direction in which a shape must move to leave a mesh, whose inner edges give none.
/// Give the new array to `abut_free`.
ABUT_C_API abut_status abut_fixed_body_contacts(const abut_fixed_body* a,
                                                const abut_fixed_pose* pose_a,
                                                const abut_fixed_body* b,
                                                const abut_fixed_pose* pose_b,
                                                abut_fixed_proximity** contacts, size_t* count);

/// One result for each ray, which is an origin and then a direction. `max_t` may be NULL.
ABUT_C_API abut_status abut_fixed_body_cast_rays(const abut_fixed_body* body,
                                                 const abut_fixed_pose* pose,
                                                 const abut_fixed* rays, size_t count,
                                                 const abut_fixed* max_t, uint32_t threads,
                                                 abut_fixed_ray_hit* results);

/// One result for each of `count` poses and moves of the shape. A move has three coordinates.
ABUT_C_API abut_status abut_fixed_body_cast_shapes(const abut_fixed_body* body,
                                                   const abut_fixed_pose* pose,
                                                   const abut_fixed_shape* shape,
                                                   const abut_fixed_pose* poses,
                                                   const abut_fixed* moves, size_t count,
                                                   uint32_t threads, abut_fixed_shape_hit* results);

ABUT_C_API abut_status abut_fixed_scene_create(abut_fixed_scene** scene);
/// The two share nearly all their memory, and each changes on its own.
ABUT_C_API abut_status abut_fixed_scene_copy(const abut_fixed_scene* scene,
                                             abut_fixed_scene** copy);
ABUT_C_API void abut_fixed_scene_free(abut_fixed_scene* scene);

/// A group is from 0 to 63. Ids count from 0, and none is used twice. `id` may be NULL.
ABUT_C_API abut_status abut_fixed_scene_add(abut_fixed_scene* scene, const abut_fixed_body* body,
                                            const abut_fixed_pose* pose, uint32_t group,
                                            size_t* id);
ABUT_C_API abut_status abut_fixed_scene_move(abut_fixed_scene* scene, size_t id,
                                             const abut_fixed_pose* pose);
ABUT_C_API abut_status abut_fixed_scene_set_group(abut_fixed_scene* scene, size_t id,
                                                  uint32_t group);
ABUT_C_API abut_status abut_fixed_scene_remove(abut_fixed_scene* scene, size_t id);
/// `abut_fixed_scene_pairs` will leave out each pair with one body in each group.
ABUT_C_API abut_status abut_fixed_scene_exclude_groups(abut_fixed_scene* scene, uint32_t group_a,
                                                       uint32_t group_b);
/// Gives the bodies these ascending ids, in the order of their present ones, and the next body
/// `next_id`. To restore a saved scene and its hash, add its bodies in order and then call this.
ABUT_C_API abut_status abut_fixed_scene_renumber(abut_fixed_scene* scene, const size_t* ids,
                                                 size_t count, size_t next_id);

/// The id that the next body gets.
ABUT_C_API abut_status abut_fixed_scene_next_id(const abut_fixed_scene* scene, size_t* id);
ABUT_C_API abut_status abut_fixed_scene_pose(const abut_fixed_scene* scene, size_t id,
                                             abut_fixed_pose* pose);
ABUT_C_API abut_status abut_fixed_scene_group(const abut_fixed_scene* scene, size_t id,
                                              uint32_t* group);
/// Of all that the scene holds, and the same on every machine.
ABUT_C_API abut_status abut_fixed_scene_hash(const abut_fixed_scene* scene, uint64_t* hash);

// These three make an ascending array: give it to `abut_free`.

ABUT_C_API abut_status abut_fixed_scene_ids(const abut_fixed_scene* scene, size_t** ids,
                                            size_t* count);
/// The pairs that touch or overlap.
ABUT_C_API abut_status abut_fixed_scene_pairs(const abut_fixed_scene* scene, uint32_t threads,
                                              abut_fixed_pair** pairs, size_t* count);
/// The bodies that this one touches or overlaps.
ABUT_C_API abut_status abut_fixed_scene_overlaps(const abut_fixed_scene* scene,
                                                 const abut_fixed_filter* filter,
                                                 const abut_fixed_body* body,
                                                 const abut_fixed_pose* pose, size_t** ids,
                                                 size_t* count);

ABUT_C_API abut_status abut_fixed_scene_cast_rays(const abut_fixed_scene* scene,
                                                  const abut_fixed_filter* filter,
                                                  const abut_fixed* rays, size_t count,
                                                  const abut_fixed* max_t, uint32_t threads,
                                                  abut_fixed_ray_hit* results);
ABUT_C_API abut_status abut_fixed_scene_cast_shapes(
    const abut_fixed_scene* scene, const abut_fixed_filter* filter, const abut_fixed_shape* shape,
    const abut_fixed_pose* poses, const abut_fixed* moves, size_t count, uint32_t threads,
    abut_fixed_shape_hit* results);

#ifdef __cplusplus
}
#endif

#endif
