#pragma once

#include <array>
#include <span>

#include "abut/export.hpp"
#include "abut/geometry.hpp"

namespace abut {

struct Quaternion {
  double w = 1;
  double x = 0;
  double y = 0;
  double z = 0;

  friend bool operator==(const Quaternion&, const Quaternion&) = default;
};

/// Rows of a 3×3 matrix that acts on column vectors.
using Matrix3 = std::array<Vec3, 3>;

/// Rows of a 4×4 matrix that acts on column vectors: the translation is the last column.
using Matrix4 = std::array<std::array<double, 4>, 4>;

/// A pose as arrays hold it: x, y, z, qw, qx, qy, qz.
struct PoseRow {
  Vec3 position;
  Quaternion quaternion;
};

struct Pose;

/// Makes each row's pose, in half the time that one by one takes. Throws InvalidInput as a Position
/// or a Rotation does, or if the lengths differ.
ABUT_API void make_poses(std::span<const PoseRow> rows, std::span<Pose> poses);

/// A point whose coordinates are known to be finite and within `max_coordinate`.
class ABUT_API Position {
 public:
  Position() = default;
  /// Throws InvalidInput.
  Position(double x, double y, double z);
  /// Throws InvalidInput.
  Position(const Vec3& point);

  [[nodiscard]] const Vec3& vec() const noexcept { return point_; }

  friend bool operator==(const Position&, const Position&) = default;

 private:
  friend void make_poses(std::span<const PoseRow> rows, std::span<Pose> poses);

  Vec3 point_;
};

/// The exact rotation v -> q v q* / |q|² of a non-zero quaternion q, which need not be unit:
/// (1, 1, 0, 0) is exactly a quarter turn about X.
class ABUT_API Rotation {
 public:
  Rotation() = default;
  /// Throws InvalidInput if the quaternion is zero or not finite.
  Rotation(double w, double x, double y, double z);
  /// Throws InvalidInput if the quaternion is zero or not finite.
  Rotation(const Quaternion& quaternion);

  /// A right-handed turn about any non-zero axis. Throws InvalidInput if the angle is beyond ±1e9.
  [[nodiscard]] static Rotation from_axis_angle(const Vec3& axis, double radians);

  /// Throws InvalidInput if the matrix mirrors, or is more than 1e-4 from orthonormal.
  /// A matrix that only permutes and negates axes is kept exactly.
  [[nodiscard]] static Rotation from_matrix(const Matrix3& rows);

  /// The quaternion as it was given.
  [[nodiscard]] const Quaternion& quaternion() const noexcept { return quaternion_; }

  /// The rotation's matrix, each entry within 2^-50 of the exact one.
  [[nodiscard]] const Matrix3& matrix() const noexcept { return matrix_; }

  friend bool operator==(const Rotation&, const Rotation&) = default;

 private:
  friend void make_poses(std::span<const PoseRow> rows, std::span<Pose> poses);

  Quaternion quaternion_;
  Matrix3 matrix_ = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
};

/// A rigid motion from a body's own frame to the world: rotate, then translate. Always valid.
struct ABUT_API Pose {
  Position position;
  Rotation rotation;

  /// Throws InvalidInput unless the last row is (0, 0, 0, 1), to 1e-6, and the rest is a rigid
  /// motion.
  [[nodiscard]] static Pose from_matrix(const Matrix4& rows);

  [[nodiscard]] Matrix4 matrix() const;

  /// Where the pose puts a point: each row of the matrix times the point, summed from x to z,
  /// plus the position. A posed mesh is its vertices as this rounds them.
  [[nodiscard]] Vec3 to_world(const Vec3& point) const;

  /// The inverse of `to_world`, up to rounding.
  [[nodiscard]] Vec3 to_local(const Vec3& point) const;

  friend bool operator==(const Pose&, const Pose&) = default;
};

/// The motion `inner` followed by `outer`, rounded. Throws InvalidInput if the position leaves
/// the limits.
[[nodiscard]] ABUT_API Pose compose(const Pose& outer, const Pose& inner);

/// The opposite motion, rounded. Throws InvalidInput if the position leaves the limits.
[[nodiscard]] ABUT_API Pose inverse(const Pose& pose);

/// A rigid motion of the plane: rotate anticlockwise, then translate. Always valid.
class ABUT_API Pose2 {
 public:
  Pose2() = default;
  /// Throws InvalidInput.
  explicit Pose2(const Vec2& position, double radians = 0);

  /// Turns +X to any non-zero direction; (0, 1) is exactly a quarter turn. Throws InvalidInput.
  [[nodiscard]] static Pose2 from_direction(const Vec2& position, const Vec2& direction);

  [[nodiscard]] const Vec2& position() const noexcept { return position_; }
  /// Where +X goes: the angle's cosine and sine.
  [[nodiscard]] const Vec2& direction() const noexcept { return direction_; }

  /// Where the pose puts a point. A posed curve is its points as this rounds them.
  [[nodiscard]] Vec2 to_world(const Vec2& point) const;

  friend bool operator==(const Pose2&, const Pose2&) = default;

 private:
  Vec2 position_;
  Vec2 direction_ = {1, 0};
};

}  // namespace abut
