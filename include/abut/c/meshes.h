#ifndef ABUT_C_MESHES_H
#define ABUT_C_MESHES_H

// Meshes, and the distance between their surfaces.

#include "abut/c/common.h"

#ifdef __cplusplus
extern "C" {
#endif

/// A set of triangles with its tree. It may be open or self-crossing. Immutable.
typedef struct abut_mesh abut_mesh;

/// Of equally close pairs, the one with the smallest (facet_a, facet_b).
typedef struct abut_closest_facets {
  /// Between the surfaces. Zero if and only if they intersect.
  double distance;
  /// In the world frame, like every point of every result.
  double point_a[3];
  double point_b[3];
  /// Counted from 0.
  size_t facet_a;
  size_t facet_b;
  abut_bool intersecting;
} abut_closest_facets;

/// Three coordinates for each vertex, and three indices from 0 for each facet.
ABUT_C_API abut_status abut_mesh_create(const double* vertices, size_t vertex_count,
                                        const uint32_t* facets, size_t facet_count,
                                        uint32_t threads, abut_mesh** mesh);

/// Nine coordinates for each facet. Equal corners become one vertex.
ABUT_C_API abut_status abut_mesh_from_triangles(const double* corners, size_t facet_count,
                                                uint32_t threads, abut_mesh** mesh);

/// Reads any format of docs/file-formats.md. `scale` multiplies each axis, and may be NULL.
ABUT_C_API abut_status abut_mesh_read(const char* path, const double scale[3], uint32_t threads,
                                      abut_mesh** mesh);

/// What a mesh encloses: see docs/solids.md.
typedef int32_t abut_inside;
enum { ABUT_INFERRED = 0, ABUT_SHEET = 1, ABUT_SOLID = 2 };

/// A copy that is a sheet, with no inside, or a solid, however open it is.
ABUT_C_API abut_status abut_mesh_declare(const abut_mesh* mesh, abut_inside inside,
                                         uint32_t threads, abut_mesh** declared);

/// Like every function that frees, it accepts NULL.
ABUT_C_API void abut_mesh_free(abut_mesh* mesh);

/// The mesh's own arrays, laid out as `abut_mesh_create` takes them. They last as long as the
/// handle.
ABUT_C_API abut_status abut_mesh_vertices(const abut_mesh* mesh, const double** vertices,
                                          size_t* count);
ABUT_C_API abut_status abut_mesh_facets(const abut_mesh* mesh, const uint32_t** facets,
                                        size_t* count);

ABUT_C_API abut_status abut_mesh_distance(const abut_mesh* a, const abut_pose* pose_a,
                                          const abut_mesh* b, const abut_pose* pose_b,
                                          abut_closest_facets* result);

/// What one query on two meshes leaves for the next. One thread at a time may use it.
typedef struct abut_warm_start abut_warm_start;

ABUT_C_API abut_status abut_warm_start_create(abut_warm_start** warm);
ABUT_C_API void abut_warm_start_free(abut_warm_start* warm);

/// The same bits as `abut_mesh_distance`, and faster if the poses are near those of the last call.
ABUT_C_API abut_status abut_mesh_distance_warm(const abut_mesh* a, const abut_pose* pose_a,
                                               const abut_mesh* b, const abut_pose* pose_b,
                                               abut_warm_start* warm, abut_closest_facets* result);

/// Writes the result only if its distance is less than `cutoff`. Faster the smaller the cutoff.
ABUT_C_API abut_status abut_mesh_distance_below(const abut_mesh* a, const abut_pose* pose_a,
                                                const abut_mesh* b, const abut_pose* pose_b,
                                                double cutoff, abut_bool* found,
                                                abut_closest_facets* result);

/// Whether the surfaces share a point. Exact. A body wholly inside another shares none.
ABUT_C_API abut_status abut_mesh_intersects(const abut_mesh* a, const abut_pose* pose_a,
                                            const abut_mesh* b, const abut_pose* pose_b,
                                            abut_bool* result);

/// One result for each pair of poses. The counts are equal, or one of them is 1 and that pose
/// serves every query. A NULL list holds identities, so a body that stays put is `NULL, 1`.
ABUT_C_API abut_status abut_mesh_distance_batch(const abut_mesh* a, const abut_pose* poses_a,
                                                size_t count_a, const abut_mesh* b,
                                                const abut_pose* poses_b, size_t count_b,
                                                uint32_t threads, abut_closest_facets* results);

#ifdef __cplusplus
}
#endif

#endif
