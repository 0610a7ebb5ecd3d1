#pragma once

#include <span>

#include "abut/geometry.hpp"
#include "shape/topology.hpp"

namespace abut::detail {

/// All that a hull needs to know of its points, so that one algorithm serves every number type.
class PointSet {
 public:
  virtual ~PointSet() = default;

  [[nodiscard]] virtual Index size() const = 0;

  /// Scaled so that products cannot overflow. Rounding may make coordinates equal, but never
  /// reverses them.
  [[nodiscard]] virtual Vec3 approximate(Index point) const = 0;

  /// Whether the approximations are the points themselves, to one scale.
  [[nodiscard]] virtual bool is_in_doubles() const { return false; }

  /// The exact order by x, then y, then z.
  [[nodiscard]] virtual bool precedes(Index a, Index b) const = 0;

  /// The exact sign of one component of (b - a) × (c - a).
  [[nodiscard]] virtual int turn(Index a, Index b, Index c, int axis) const = 0;

  /// The exact sign of (b - a) × (c - a) · (d - a).
  [[nodiscard]] virtual int side(Index a, Index b, Index c, Index d) const = 0;
};

/// Points in doubles. It borrows them.
class DoublePoints final : public PointSet {
 public:
  explicit DoublePoints(std::span<const Vec3> points);

  [[nodiscard]] Index size() const override;
  [[nodiscard]] Vec3 approximate(Index point) const override;
  [[nodiscard]] bool is_in_doubles() const override;
  [[nodiscard]] bool precedes(Index a, Index b) const override;
  [[nodiscard]] int turn(Index a, Index b, Index c, int axis) const override;
  [[nodiscard]] int side(Index a, Index b, Index c, Index d) const override;

 private:
  /// Scaling up is exact, and keeps the predicates' filters clear of underflow.
  [[nodiscard]] Vec3 enlarged(Index point) const;

  std::span<const Vec3> points_;
  double scale_ = 1;
};

}  // namespace abut::detail
