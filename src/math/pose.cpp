#include "abut/pose.hpp"

#include <algorithm>
#include <cmath>

#include "abut/error.hpp"
#include "math/bounds.hpp"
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

// Two doubles in one register, which every 64-bit processor has.
using DoublePair [[gnu::vector_size(16)]] = double;

// Row by row, of a quaternion near unit length.
template <class Real>
std::array<Real, 9> matrix_entries(Real w, Real x, Real y, Real z) {
  const Real ww = w * w;
  const Real xx = x * x;
  const Real yy = y * y;
  const Real zz = z * z;
  // Each diagonal entry divides by its own sum, so a turn about an axis keeps that axis exactly.
  const auto diagonal = [](Real kept, Real turned) { return (kept - turned) / (kept + turned); };
  const Real half = ((ww + xx) + (yy + zz)) / 2;
  return {diagonal(ww + xx, yy + zz), (x * y - w * z) / half,     (x * z + w * y) / half,
          (x * y + w * z) / half,     diagonal(ww + yy, xx + zz), (y * z - w * x) / half,
          (x * z - w * y) / half,     (y * z + w * x) / half,     diagonal(ww + zz, xx + yy)};
}

double size_of(const Quaternion& q) {
  return (std::abs(q.w) + std::abs(q.x)) + (std::abs(q.y) + std::abs(q.z));
}

// False for a few valid rows too.
bool is_plainly_valid(const PoseRow& row) {
  const double size = size_of(row.quaternion);
  return is_coordinate(row.position) && size > 0 && size < infinity;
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
  const double size = size_of(quaternion);
  // A sum of finite parts may overflow too, so only the parts can say whether one is at fault.
  if (!std::isfinite(size)) {
    for (const double part : {w, x, y, z}) require_finite(part, "quaternion");
  }
  if (size == 0) throw InvalidInput("quaternion", "is zero, so it is no rotation");
  const Quaternion q = near_unit(quaternion);
  const std::array m = matrix_entries(q.w, q.x, q.y, q.z);
  matrix_ = {{{m[0], m[1], m[2]}, {m[3], m[4], m[5]}, {m[6], m[7], m[8]}}};
}

[[gnu::flatten]] void make_poses(std::span<const PoseRow> rows, std::span<Pose> poses) {
  if (rows.size() != poses.size()) throw InvalidInput("poses", "must be as many as the rows");
  const StrictFloats strict;
  std::size_t i = 0;
  for (; i + 1 < rows.size() && is_plainly_valid(rows[i]) && is_plainly_valid(rows[i + 1]);
       i += 2) {
    const Quaternion p = near_unit(rows[i].quaternion);
    const Quaternion q = near_unit(rows[i + 1].quaternion);
    const std::array m = matrix_entries(DoublePair{p.w, q.w}, DoublePair{p.x, q.x},
                                        DoublePair{p.y, q.y}, DoublePair{p.z, q.z});
    const auto store = [&](std::size_t k) {
      auto& [position, rotation] = poses[i + k];
      position.point_ = without_negative_zero(rows[i + k].position);
      rotation.quaternion_ = rows[i + k].quaternion;
      rotation.matrix_ = {
          {{m[0][k], m[1][k], m[2][k]}, {m[3][k], m[4][k], m[5][k]}, {m[6][k], m[7][k], m[8][k]}}};
    };
    store(0);
    store(1);
  }
  for (; i < rows.size(); ++i) poses[i] = {rows[i].position, rows[i].quaternion};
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
