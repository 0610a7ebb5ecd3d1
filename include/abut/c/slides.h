#ifndef ABUT_C_SLIDES_H
#define ABUT_C_SLIDES_H

// A shape that moves as far as it can, and slides the rest along what it meets: see docs/sweeps.md.

#include "abut/c/fixed_worlds.h"
#include "abut/c/scenes.h"

#ifdef __cplusplus
extern "C" {
#endif

/// NULL, or all zero, for a shape that slides along every surface alike.
typedef struct abut_slide_options {
  /// Zero for +Y.
  double up[3];
  /// In radians, if `has_max_slope`. The shape climbs no steeper surface, and does not slip down a
  /// gentler one.
  double max_slope;
  /// The shape steps on to ground that is at most this much higher than where it stands.
  double step_height;
  abut_bool has_max_slope;
} abut_slide_options;

typedef struct abut_slide {
  double position[3];
  /// Of the last surface that the shape met, and of the last ground. Zero for none.
  double normal[3];
  double ground_normal[3];
  /// Whose those are, in a scene.
  size_t body;
  size_t ground_body;
  abut_bool hit;
  abut_bool on_ground;
  /// It started too deep to be freed, and still overlaps.
  abut_bool stuck;
} abut_slide;

/// One result for each of `count` poses and moves. A move has three coordinates.
ABUT_C_API abut_status abut_body_slide(const abut_body* ground, const abut_pose* ground_pose,
                                       const abut_shape* shape, const abut_pose* poses,
                                       const double* moves, size_t count,
                                       const abut_slide_options* options, uint32_t threads,
                                       abut_slide* results);

/// `selves` may be NULL. Otherwise it has the scene's own body for each mover, which is left out
/// with those that are excluded from a pair with it.
ABUT_C_API abut_status abut_scene_slide(const abut_scene* ground, const size_t* selves,
                                        const abut_shape* shape, const abut_pose* poses,
                                        const double* moves, size_t count,
                                        const abut_slide_options* options, uint32_t threads,
                                        abut_slide* results);

// The same in Q32.32.

typedef struct abut_fixed_slide_options {
  abut_fixed up[3];
  abut_fixed max_slope;
  abut_fixed step_height;
  abut_bool has_max_slope;
} abut_fixed_slide_options;

typedef struct abut_fixed_slide {
  abut_fixed position[3];
  abut_fixed normal[3];
  abut_fixed ground_normal[3];
  size_t body;
  size_t ground_body;
  abut_bool hit;
  abut_bool on_ground;
  abut_bool stuck;
} abut_fixed_slide;

ABUT_C_API abut_status abut_fixed_body_slide(const abut_fixed_body* ground,
                                             const abut_fixed_pose* ground_pose,
                                             const abut_fixed_shape* shape,
                                             const abut_fixed_pose* poses, const abut_fixed* moves,
                                             size_t count, const abut_fixed_slide_options* options,
                                             uint32_t threads, abut_fixed_slide* results);

/// `filters` is NULL, or has one for each mover.
ABUT_C_API abut_status abut_fixed_scene_slide(const abut_fixed_scene* ground,
                                              const abut_fixed_filter* filters,
                                              const abut_fixed_shape* shape,
                                              const abut_fixed_pose* poses, const abut_fixed* moves,
                                              size_t count, const abut_fixed_slide_options* options,
                                              uint32_t threads, abut_fixed_slide* results);

#ifdef __cplusplus
}
#endif

#endif
