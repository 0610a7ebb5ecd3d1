#pragma once

#include <cstdint>
#include <span>

#include "abut/pose.hpp"
#include "number/real_vec.hpp"
#include "shape/fixed_shape_data.hpp"
#include "shape/shape_data.hpp"
#include "shape/topology.hpp"

namespace abut::detail::exact {

/// A double or a 64-bit integer, as the exact sum of two doubles.
struct Scalar {
  double rounded = 0;
  /// Below 2^-41 of `rounded`.
  double rest = 0;

  /// Times a power of two.
  [[nodiscard]] Real real(Reals& reals, double scale) const;
};

struct ScalarVec {
  Vec3 rounded;
  Vec3 rest;

  static ScalarVec of(const fixed::Vec3& values);

  /// Times a power of two.
  [[nodiscard]] RealVec real(Reals& reals, double scale) const;
};

/// A posed shape as the exact stage reads it, from either number type. It views the shape's data.
struct Solid {
  /// Its sizes are rounded; those below are exact.
  const Anatomy& anatomy;
  /// Only for a polytope, whose `vertices` are rounded if it has `fixed_vertices`.
  const Topology* topology = nullptr;
  std::span<const Vec3> vertices;
  std::span<const fixed::Vec3> fixed_vertices;

  Scalar radius;
  /// The whole length along `axis`.
  Scalar length;
  Scalar half_thickness;
  /// Also a half-space's normal.
  ScalarVec axis = {{0, 1, 0}};

  ScalarVec position;
  Scalar quaternion_w = {1};
  ScalarVec quaternion_xyz;

  static Solid of(const ShapeData& shape, const Pose& pose);
  static Solid of(const FixedShapeData& shape, const fixed::Pose& pose);

  [[nodiscard]] ScalarVec vertex(Index index) const {
    return fixed_vertices.empty() ? ScalarVec{vertices[index]}
                                  : ScalarVec::of(fixed_vertices[index]);
  }

  /// Within a factor of four of the radius of a ball about the position that holds the shape.
  [[nodiscard]] double size() const;

  /// The power of two that brings the quaternion's largest component near 1.
  [[nodiscard]] double quaternion_scale() const;
  [[nodiscard]] RealRotation rotation(Reals& reals) const;
};

/// b's position less a's, with a relative error of a few roundings.
Vec3 rough_offset(const Solid& a, const Solid& b);

}  // namespace abut::detail::exact
