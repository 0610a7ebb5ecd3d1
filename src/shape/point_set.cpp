#include "shape/point_set.hpp"

#include <algorithm>
#include <tuple>

#include "math/vec.hpp"
#include "predicate/orientation.hpp"

namespace abut::detail {

DoublePoints::DoublePoints(std::span<const Vec3> points) : points_(points) {
  double size = 0;
  for (const Vec3& point : points) size = std::max(size, max_abs(point));
  scale_ = unit_scale(size);
}

Index DoublePoints::size() const { return static_cast<Index>(points_.size()); }

Vec3 DoublePoints::approximate(Index point) const { return scale_ * points_[point]; }

bool DoublePoints::is_in_doubles() const {
  return scale_ >= 1 ||
         std::ranges::all_of(points_, [&](const Vec3& p) { return (scale_ * p) / scale_ == p; });
}

Vec3 DoublePoints::enlarged(Index point) const { return std::max(scale_, 1.0) * points_[point]; }

bool DoublePoints::precedes(Index a, Index b) const {
  const Vec3& p = points_[a];
  const Vec3& q = points_[b];
  return std::tie(p.x, p.y, p.z) < std::tie(q.x, q.y, q.z);
}

int DoublePoints::turn(Index a, Index b, Index c, int axis) const {
  return turn_about(axis, enlarged(a), enlarged(b), enlarged(c));
}

int DoublePoints::side(Index a, Index b, Index c, Index d) const {
  return detail::side(enlarged(a), enlarged(b), enlarged(c), enlarged(d));
}

}  // namespace abut::detail
