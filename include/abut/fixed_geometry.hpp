#pragma once

#include <array>
#include <optional>

#include "abut/export.hpp"
#include "abut/fixed64.hpp"

// Vectors, poses and anchors in Q32.32. Each component of a result is the exact value, rounded once
// to nearest-even. It saturates, unless the result is optional: that is empty if it does not fit.
namespace abut::fixed {

struct Vec2 {
  Fixed64 x;
  Fixed64 y;

  friend bool operator==(const Vec2&, const Vec2&) = default;
};

struct Vec3 {
  Fixed64 x;
  Fixed64 y;
  Fixed64 z;

  friend bool operator==(const Vec3&, const Vec3&) = default;
};

[[nodiscard]] ABUT_API Vec3 operator+(const Vec3& a, const Vec3& b);
[[nodiscard]] ABUT_API Vec3 operator-(const Vec3& a, const Vec3& b);
[[nodiscard]] ABUT_API Vec3 operator-(const Vec3& a);
[[nodiscard]] ABUT_API Vec3 operator*(Fixed64 factor, const Vec3& a);
[[nodiscard]] ABUT_API Vec3 operator/(const Vec3& a, Fixed64 divisor);
[[nodiscard]] ABUT_API Fixed64 dot(const Vec3& a, const Vec3& b);
[[nodiscard]] ABUT_API Vec3 cross(const Vec3& a, const Vec3& b);
[[nodiscard]] ABUT_API Fixed64 length(const Vec3& a);
/// Zero for zero.
[[nodiscard]] ABUT_API Vec3 normalized(const Vec3& a);

struct Quaternion {
  Fixed64 w = Fixed64::one();
  Fixed64 x;
  Fixed64 y;
  Fixed64 z;

  friend bool operator==(const Quaternion&, const Quaternion&) = default;
};

/// The exact rotation v -> q v q* / |q|² of a non-zero quaternion q, which need not be unit.
class ABUT_API Rotation {
 public:
  Rotation() = default;
  /// Throws InvalidInput if the quaternion is zero.
  Rotation(const Quaternion& quaternion);

  /// A turn about Y, in integer arithmetic. A yaw of pi/2 takes +X to +Z, and the Fixed64 nearest
  /// to pi/2 does so exactly. The quaternion's parts are within 0.501 raw units of the true ones.
  [[nodiscard]] static Rotation from_yaw(Fixed64 radians);

  /// As it was given.
  [[nodiscard]] const Quaternion& quaternion() const noexcept { return quaternion_; }

  [[nodiscard]] Vec3 rotate(const Vec3& vector) const;

  friend bool operator==(const Rotation&, const Rotation&) = default;

 private:
  Quaternion quaternion_;
};

/// The turn `inner` followed by `outer`, as a rounded unit quaternion.
[[nodiscard]] ABUT_API Rotation compose(const Rotation& outer, const Rotation& inner);

/// The opposite turn. It is exact unless a part of the quaternion is `Fixed64::min()`.
[[nodiscard]] ABUT_API Rotation inverse(const Rotation& rotation);

/// Rotate, then translate. Always valid.
struct Pose {
  Vec3 position;
  Rotation rotation;

  friend bool operator==(const Pose&, const Pose&) = default;
};

/// A point that is kept in a frame, not evaluated, so that it survives where its world coordinates
/// would overflow.
struct ABUT_API Anchor {
  Pose frame;
  /// Their exact sum is the point in the frame. A contact uses the second only for what the first
  /// cannot hold.
  std::array<Vec3, 2> terms{};

  [[nodiscard]] std::optional<Vec3> world_point() const;

  /// This point minus the other, along the world's axes.
  [[nodiscard]] std::optional<Vec3> offset_from(const Anchor& other) const;

  /// The dot product of that offset, unrounded, with `direction`, which is used as it is given.
  [[nodiscard]] std::optional<Fixed64> offset_along(const Anchor& other,
                                                    const Vec3& direction) const;

  /// The point's coordinates in another frame.
  [[nodiscard]] std::optional<Vec3> in_frame(const Pose& other) const;

  friend bool operator==(const Anchor&, const Anchor&) = default;
};

}  // namespace abut::fixed
