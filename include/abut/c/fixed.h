#ifndef ABUT_C_FIXED_H
#define ABUT_C_FIXED_H

// Q32.32: see docs/fixed-point.md.

#include "abut/c/shapes.h"

#ifdef __cplusplus
extern "C" {
#endif

/// The number raw / 2^32.
typedef int64_t abut_fixed;
#define ABUT_FIXED_ONE INT64_C(0x100000000)

/// Immutable.
typedef struct abut_fixed_shape abut_fixed_shape;

typedef struct abut_fixed_pose {
  abut_fixed position[3];
  abut_fixed quat_wxyz[4];
} abut_fixed_pose;

/// A point that is kept in a frame, so that it survives where its world coordinates would overflow.
typedef struct abut_fixed_anchor {
  abut_fixed_pose frame;
  /// Their exact sum is the point in the frame.
  abut_fixed terms[2][3];
} abut_fixed_anchor;

/// Unless the shapes touch or overlap, only `relation` has a meaning.
typedef struct abut_fixed_contact {
  /// The shortest exit, and its direction from `b` toward `a`. Each number is rounded once.
  abut_fixed depth;
  abut_fixed normal[3];
  abut_fixed_anchor anchor_a;
  abut_fixed_anchor anchor_b;
  abut_relation relation;
  /// The exact depth is above the largest value.
  abut_bool depth_is_clamped;
} abut_fixed_contact;

/// For ABUT_DEGENERATE, only `relation` has a meaning.
typedef struct abut_fixed_proximity {
  /// Negative in overlap; and the direction from `b` toward `a`. Each number is rounded once.
  abut_fixed distance;
  abut_fixed normal[3];
  /// The nearest or deepest points.
  abut_fixed_anchor anchor_a;
  abut_fixed_anchor anchor_b;
  /// The facets that hold them. Zero for a shape.
  size_t facet_a;
  size_t facet_b;
  abut_relation relation;
  /// The exact distance or depth is above the largest value.
  abut_bool distance_is_clamped;
} abut_fixed_proximity;

/// With one to four pairs of points where a box's face meets a round cap squarely, and else none.
typedef struct abut_fixed_manifold {
  abut_fixed_contact primary;
  size_t count;
  abut_fixed_anchor anchors_a[4];
  abut_fixed_anchor anchors_b[4];
} abut_fixed_manifold;

// These round to nearest, ties to even, and saturate.

/// From a decimal of any length, such as "-12.5" or "3e-4".
ABUT_C_API abut_status abut_fixed_from_text(const char* text, abut_fixed* result);
ABUT_C_API abut_status abut_fixed_from_double(double value, abut_fixed* result);
ABUT_C_API abut_fixed abut_fixed_from_integer(int64_t value);
ABUT_C_API double abut_fixed_to_double(abut_fixed value);
/// The exact decimal, with a final zero. A `capacity` of 45 is always enough.
ABUT_C_API abut_status abut_fixed_to_text(abut_fixed value, char* buffer, size_t capacity);
ABUT_C_API abut_fixed abut_fixed_add(abut_fixed a, abut_fixed b);
ABUT_C_API abut_fixed abut_fixed_subtract(abut_fixed a, abut_fixed b);
ABUT_C_API abut_fixed abut_fixed_negate(abut_fixed a);
ABUT_C_API abut_fixed abut_fixed_absolute(abut_fixed a);
ABUT_C_API abut_fixed abut_fixed_multiply(abut_fixed a, abut_fixed b);
/// Division by zero saturates with the sign of `a`, and 0 / 0 is 0.
ABUT_C_API abut_fixed abut_fixed_divide(abut_fixed a, abut_fixed b);

/// Zero for a negative number.
ABUT_C_API abut_fixed abut_fixed_sqrt(abut_fixed a);

// Each component is rounded once, with no overflow on the way. A result may be an argument too.

ABUT_C_API abut_status abut_fixed_vector_add(const abut_fixed a[3], const abut_fixed b[3],
                                             abut_fixed result[3]);
ABUT_C_API abut_status abut_fixed_vector_subtract(const abut_fixed a[3], const abut_fixed b[3],
                                                  abut_fixed result[3]);
ABUT_C_API abut_status abut_fixed_vector_multiply(const abut_fixed a[3], abut_fixed factor,
                                                  abut_fixed result[3]);
ABUT_C_API abut_status abut_fixed_vector_divide(const abut_fixed a[3], abut_fixed divisor,
                                                abut_fixed result[3]);
ABUT_C_API abut_status abut_fixed_dot(const abut_fixed a[3], const abut_fixed b[3],
                                      abut_fixed* result);
ABUT_C_API abut_status abut_fixed_cross(const abut_fixed a[3], const abut_fixed b[3],
                                        abut_fixed result[3]);
ABUT_C_API abut_status abut_fixed_length(const abut_fixed a[3], abut_fixed* result);
/// Zero for zero.
ABUT_C_API abut_status abut_fixed_normalized(const abut_fixed a[3], abut_fixed result[3]);

// A rotation is any non-zero quaternion (w, x, y, z), and stands for its exact turn.

ABUT_C_API abut_status abut_fixed_rotate(const abut_fixed quat_wxyz[4], const abut_fixed vector[3],
                                         abut_fixed result[3]);
/// The turn `inner` followed by `outer`, as a rounded unit quaternion.
ABUT_C_API abut_status abut_fixed_compose_rotations(const abut_fixed outer[4],
                                                    const abut_fixed inner[4],
                                                    abut_fixed result[4]);
ABUT_C_API abut_status abut_fixed_inverse_rotation(const abut_fixed quat_wxyz[4],
                                                   abut_fixed result[4]);
/// A turn about Y. A yaw of pi/2 takes +X to +Z.
ABUT_C_API abut_status abut_fixed_pose_from_yaw(const abut_fixed position[3], abut_fixed radians,
                                                abut_fixed_pose* pose);

// The arguments are those of the shapes in doubles.

ABUT_C_API abut_status abut_fixed_shape_point(abut_fixed_shape** shape);
ABUT_C_API abut_status abut_fixed_shape_segment(const abut_fixed points[6],
                                                abut_fixed_shape** shape);
ABUT_C_API abut_status abut_fixed_shape_triangle(const abut_fixed points[9],
                                                 abut_fixed_shape** shape);
ABUT_C_API abut_status abut_fixed_shape_hull(const abut_fixed* points, size_t count,
                                             abut_fixed_shape** shape);
ABUT_C_API abut_status abut_fixed_shape_sphere(abut_fixed radius, abut_fixed_shape** shape);
ABUT_C_API abut_status abut_fixed_shape_box(const abut_fixed half_extents[3],
                                            abut_fixed_shape** shape);
ABUT_C_API abut_status abut_fixed_shape_capsule(abut_fixed radius, abut_fixed length,
                                                const abut_fixed axis[3], abut_fixed_shape** shape);
ABUT_C_API abut_status abut_fixed_shape_cylinder(abut_fixed radius, abut_fixed height,
                                                 const abut_fixed axis[3],
                                                 abut_fixed_shape** shape);
ABUT_C_API abut_status abut_fixed_shape_cone(abut_fixed radius, abut_fixed height,
                                             const abut_fixed axis[3], abut_fixed_shape** shape);
ABUT_C_API abut_status abut_fixed_shape_circle_slab(abut_fixed radius, abut_fixed half_thickness,
                                                    abut_fixed_shape** shape);
ABUT_C_API abut_status abut_fixed_shape_capsule_slab(abut_fixed radius, abut_fixed length,
                                                     abut_fixed half_thickness,
                                                     const abut_fixed axis[3],
                                                     abut_fixed_shape** shape);
ABUT_C_API abut_status abut_fixed_shape_prism(const abut_fixed* footprint, size_t count,
                                              abut_fixed half_thickness, abut_fixed_shape** shape);
ABUT_C_API void abut_fixed_shape_free(abut_fixed_shape* shape);

ABUT_C_API abut_status abut_fixed_shape_contact(const abut_fixed_shape* a,
                                                const abut_fixed_pose* pose_a,
                                                const abut_fixed_shape* b,
                                                const abut_fixed_pose* pose_b,
                                                abut_fixed_contact* result);
ABUT_C_API abut_status abut_fixed_shape_proximity(const abut_fixed_shape* a,
                                                  const abut_fixed_pose* pose_a,
                                                  const abut_fixed_shape* b,
                                                  const abut_fixed_pose* pose_b,
                                                  abut_fixed_proximity* result);
ABUT_C_API abut_status abut_fixed_shape_manifold(const abut_fixed_shape* a,
                                                 const abut_fixed_pose* pose_a,
                                                 const abut_fixed_shape* b,
                                                 const abut_fixed_pose* pose_b,
                                                 abut_fixed_manifold* result);

// Each of these rounds once, and writes its result only if it `fits`.

/// The anchor's coordinates in a frame: in the world's, if that is NULL.
ABUT_C_API abut_status abut_fixed_anchor_point(const abut_fixed_anchor* anchor,
                                               const abut_fixed_pose* frame, abut_bool* fits,
                                               abut_fixed point[3]);
/// a - b, along the world's axes.
ABUT_C_API abut_status abut_fixed_anchor_offset(const abut_fixed_anchor* a,
                                                const abut_fixed_anchor* b, abut_bool* fits,
                                                abut_fixed offset[3]);
/// The dot product of a - b with `direction`, which is used as it is given.
ABUT_C_API abut_status abut_fixed_anchor_offset_along(const abut_fixed_anchor* a,
                                                      const abut_fixed_anchor* b,
                                                      const abut_fixed direction[3],
                                                      abut_bool* fits, abut_fixed* offset);

#ifdef __cplusplus
}
#endif

#endif
