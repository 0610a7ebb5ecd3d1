#ifndef ABUT_C_DEFORM_H
#define ABUT_C_DEFORM_H

// Surfaces whose vertices move on their own: see docs/deforming.md.

#include "abut/c/meshes.h"

#ifdef __cplusplus
extern "C" {
#endif

/// A new mesh with the same facets, and three new coordinates for each vertex. It is quicker to
/// make than a fresh one, and gives the same answers.
ABUT_C_API abut_status abut_mesh_with_vertices(const abut_mesh* mesh, const double* vertices,
                                               size_t vertex_count, uint32_t threads,
                                               abut_mesh** deformed);

/// Counted from 0, the smaller first.
typedef struct abut_facet_pair {
  size_t facet_a;
  size_t facet_b;
} abut_facet_pair;

/// The facets that cross or touch each other beyond the corners and edges that they share, in
/// ascending order. Exact. Free the array with `abut_free`.
ABUT_C_API abut_status abut_mesh_self_intersections(const abut_mesh* mesh, uint32_t threads,
                                                    abut_facet_pair** pairs, size_t* count);

typedef struct abut_contact_time {
  /// The first time at which they touch, rounded down. It is 1 if there is none.
  double time;
  /// Exact.
  abut_bool found;
} abut_contact_time;

/// When a vertex first touches a face, as each point moves at constant speed from time 0 to time 1.
/// Each of `count` queries has twelve coordinates in either array: the vertex, and then the face.
ABUT_C_API abut_status abut_vertex_face_contacts(const double* starts, const double* ends,
                                                 size_t count, uint32_t threads,
                                                 abut_contact_time* results);

/// The same for the ends of one edge, and then of another.
ABUT_C_API abut_status abut_edge_edge_contacts(const double* starts, const double* ends,
                                               size_t count, uint32_t threads,
                                               abut_contact_time* results);

typedef struct abut_safe_step {
  /// The first contact's time, rounded down. It is 1 if there is none.
  double time;
  /// Two facets that touch then.
  size_t facet_a;
  size_t facet_b;
  /// Whether a vertex touches a facet, or an edge an edge, at any time from 0 to 1. Exact.
  abut_bool found;
  /// Whether facets intersect at time 0 already, which is no contact in itself.
  abut_bool starts_intersecting;
} abut_safe_step;

/// How much of the way to `end`, three coordinates for each vertex, a mesh can go in straight lines
/// before it touches itself.
ABUT_C_API abut_status abut_mesh_safe_step(const abut_mesh* mesh, const double* end,
                                           size_t vertex_count, uint32_t threads,
                                           abut_safe_step* result);

/// The same for contacts between two meshes alone. If `b` stays, `end_b` is NULL and `count_b` 0.
ABUT_C_API abut_status abut_mesh_safe_step_against(const abut_mesh* a, const double* end_a,
                                                   size_t count_a, const abut_mesh* b,
                                                   const double* end_b, size_t count_b,
                                                   uint32_t threads, abut_safe_step* result);

#ifdef __cplusplus
}
#endif

#endif
