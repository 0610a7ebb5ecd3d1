#pragma once

#include <algorithm>
#include <span>
#include <tuple>

#include "abut/geometry.hpp"
#include "predicate/orientation.hpp"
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
  explicit DoublePoints(std::span<const Vec3> points) : points_(points) {
    double size = 0;
    for (const Vec3& point : points) size = std::max(size, max_abs(point));
    scale_ = unit_scale(size);
  }

  [[nodiscard]] Index size() const override { return static_cast<Index>(points_.size()); }
  [[nodiscard]] Vec3 approximate(Index point) const override { return scale_ * points_[point]; }
  [[nodiscard]] bool is_in_doubles() const override {
    return scale_ >= 1 ||
           std::ranges::all_of(points_, [&](const Vec3& p) { return (scale_ * p) / scale_ == p; });
  }
  [[nodiscard]] bool precedes(Index a, Index b) const override {
    const Vec3& p = points_[a];
    const Vec3& q = points_[b];
    return std::tie(p.x, p.y, p.z) < std::tie(q.x, q.y, q.z);
  }
  [[nodiscard]] int turn(Index a, Index b, Index c, int axis) const override {
    return turn_about(axis, enlarged(a), enlarged(b), enlarged(c));
  }
  [[nodiscard]] int side(Index a, Index b, Index c, Index d) const override {
    return detail::side(enlarged(a), enlarged(b), enlarged(c), enlarged(d));
  }

 private:
  /// Scaling up is exact, and keeps the predicates' filters clear of underflow.
  [[nodiscard]] Vec3 enlarged(Index point) const { return std::max(scale_, 1.0) * points_[point]; }

  std::span<const Vec3> points_;
  double scale_ = 1;
};

}  // namespace abut::detail
