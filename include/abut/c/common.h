#ifndef ABUT_C_COMMON_H
#define ABUT_C_COMMON_H

// What every family of the C interface uses: statuses and poses.

#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__)
#define ABUT_C_API __attribute__((visibility("default")))
#else
#define ABUT_C_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

// Status

/// Later releases may add codes: take any but ABUT_OK as a failure.
typedef int32_t abut_status;
enum {
  ABUT_OK = 0,
  ABUT_INVALID_INPUT = 1,
  /// A file could not be read, or its content was refused.
  ABUT_FILE_ERROR = 2,
  ABUT_OUT_OF_MEMORY = 3,
  /// The library was built without this function.
  ABUT_UNSUPPORTED = 4,
  ABUT_INTERNAL_ERROR = 5
};

/// 0 or 1.
typedef int32_t abut_bool;

/// The cause of this thread's latest failure, or "" if it has had none. The text stays until the
/// thread fails again or ends.
ABUT_C_API const char* abut_last_error(void);

/// The linked library's version, as "major.minor.patch".
ABUT_C_API const char* abut_version(void);

/// Frees an array that a function has made.
ABUT_C_API void abut_free(void* array);

// Poses

/// Rotate, then translate. Any non-zero quaternion stands for its exact rotation.
typedef struct abut_pose {
  double position[3];
  double quat_wxyz[4];
} abut_pose;

/// In the plane: rotate anticlockwise, then translate.
typedef struct abut_pose2 {
  double position[2];
  double radians;
} abut_pose2;

/// A right-handed turn about any non-zero axis, with a sine and cosine that are the same
/// everywhere.
ABUT_C_API abut_status abut_pose_from_axis_angle(const double position[3], const double axis[3],
                                                 double radians, abut_pose* pose);

/// From a rigid 4x4 matrix, row after row, whose last column is the translation.
ABUT_C_API abut_status abut_pose_from_matrix(const double rows[16], abut_pose* pose);

/// `world` may be `point`.
ABUT_C_API abut_status abut_pose_to_world(const abut_pose* pose, const double point[3],
                                          double world[3]);

#ifdef __cplusplus
}
#endif

#endif
