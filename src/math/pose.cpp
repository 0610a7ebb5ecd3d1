#include "abut/pose.hpp"

#include <algorithm>
#include <cmath>

#include "abut/error.hpp"
#include "math/checks.hpp"
#include "math/quaternion.hpp"
#include "math/trigonometry.hpp"
#include "math/vec.hpp"
#include "runtime/strict_floats.hpp"

namespace abut {

using namespace detail;

namespace {

// How far a product of two rows may be from 0 or 1. It admits matrices printed to five digits.
constexpr double orthonormal_tolerance = 1e-4;

// Inverting a matrix leaves rounding errors in its last row.
constexpr double last_row_tolerance = 1e-6;

Matrix3 matrix_of(const Quaternion& quaternion) {
  const auto [w, x, y, z] = near_unit(quaternion);
  const double ww = w * w;
  const double xx = x * x;
  const double yy = y * y;
  const double zz = z * z;
  // Each diagonal entry divides by its own sum, so a turn about an axis keeps that axis exactly.
  const auto diagonal = [](double kept, double turned) {
    return (kept - turned) / (kept + turned);
  };
  const double half = ((ww + xx) + (yy + zz)) / 2;
  return {{{diagonal(ww + xx, yy + zz), (x * y - w * z) / half, (x * z + w * y) / half},
           {(x * y + w * z) / half, diagonal(ww + yy, xx + zz), (y * z - w * x) / half},
           {(x * z - w * y) / half, (y * z + w * x) / half, diagonal(ww + zz, xx + yy)}}};
}

void require_rotation(const Matrix3& m) {
  for (const Vec3& row : m) require_coordinate(row, "matrix");
  for (std::size_t i = 0; i < 3; ++i) {
    for (std::size_t j = i; j < 3; ++j) {
      if (std::abs(dot(m[i], m[j]) - (i == j ? 1 : 0)) > orthonormal_tolerance) {
        throw InvalidInput("matrix", "scales or shears, so it is no rigid motion");
      }
    }
  }
  if (dot(m[0], cross(m[1], m[2])) < 0) {
    throw InvalidInput("matrix", "mirrors, so it is no rigid motion");
  }
}

}  // namespace

Position::Position(double x, double y, double z) : Position(Vec3{x, y, z}) {}

Position::Position(const Vec3& point) {
  const StrictFloats strict;
  if (!is_coordinate(point)) require_coordinate(point, "position");
  point_ = without_negative_zero(point);
}

Rotation::Rotation(double w, double x, double y, double z) : Rotation(Quaternion{w, x, y, z}) {}

Rotation::Rotation(const Quaternion& quaternion) : quaternion_(quaternion) {
  const StrictFloats strict;
  const auto& [w, x, y, z] = quaternion;
  const double size = (std::abs(w) + std::abs(x)) + (std::abs(y) + std::abs(z));
  // A sum of finite parts may overflow too, so only the parts can say whether one is at fault.
  if (!std::isfinite(size)) {
    for (const double part : {w, x, y, z}) require_finite(part, "quaternion");
  }
  if (size == 0) throw InvalidInput("quaternion", "is zero, so it is no rotation");
  matrix_ = matrix_of(quaternion);
}

Rotation Rotation::from_axis_angle(const Vec3& axis, double radians) {
  const StrictFloats strict;
  require_direction(axis, "axis");
  require_angle(radians);
  const auto [sine, cosine] = sine_cosine(radians / 2);
  const Vec3 part = sine * normalized(axis);
  return {cosine, part.x, part.y, part.z};
}

Rotation Rotation::from_matrix(const Matrix3& rows) {
  const StrictFloats strict;
  require_rotation(rows);
  const auto& [a, b, c] = rows;
  // Each of these is the quaternion times four times one of its own components.
  const double w = 1 + a.x + b.y + c.z;
  const double x = 1 + a.x - b.y - c.z;
  const double y = 1 - a.x + b.y - c.z;
  const double z = 1 - a.x - b.y + c.z;
  const double largest = std::max({w, x, y, z});
  if (w == largest) return near_unit({w, c.y - b.z, a.z - c.x, b.x - a.y});
  if (x == largest) return near_unit({c.y - b.z, x, a.y + b.x, a.z + c.x});
  if (y == largest) return near_unit({a.z - c.x, a.y + b.x, y, b.z + c.y});
  return near_unit({b.x - a.y, a.z + c.x, b.z + c.y, z});
}

Pose Pose::from_matrix(const Matrix4& rows) {
  const StrictFloats strict;
  const auto& [x, y, z, w] = rows[3];
  if (!(std::abs(x) + std::abs(y) + std::abs(z) + std::abs(w - 1) <= last_row_tolerance)) {
    throw InvalidInput("matrix", "the last row is not (0, 0, 0, 1); is the matrix transposed?");
  }
  const auto row = [&](std::size_t i) { return Vec3{rows[i][0], rows[i][1], rows[i][2]}; };
  return {{rows[0][3], rows[1][3], rows[2][3]}, Rotation::from_matrix({row(0), row(1), row(2)})};
}

Matrix4 Pose::matrix() const {
  const auto& [a, b, c] = rotation.matrix();
  const Vec3& t = position.vec();
  return {{{a.x, a.y, a.z, t.x}, {b.x, b.y, b.z, t.y}, {c.x, c.y, c.z, t.z}, {0, 0, 0, 1}}};
}

Vec3 Pose::to_world(const Vec3& point) const {
  const StrictFloats strict;
  return detail::to_world(*this, point);
}

Vec3 Pose::to_local(const Vec3& point) const {
  const StrictFloats strict;
  return transposed_times(rotation.matrix(), point - position.vec());
}

Pose compose(const Pose& outer, const Pose& inner) {
  const StrictFloats strict;
  const Quaternion p = near_unit(outer.rotation.quaternion());
  const Quaternion q = near_unit(inner.rotation.quaternion());
  return {to_world(outer, inner.position.vec()), product(p, q)};
}

Pose inverse(const Pose& pose) {
  const Quaternion& q = pose.rotation.quaternion();
  return {pose.to_local({}), {q.w, -q.x, -q.y, -q.z}};
}

}  // namespace abut
