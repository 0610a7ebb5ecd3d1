#pragma once

#include "math/vec.hpp"

namespace abut::detail {

/// The second moments of a set of points. Their offsets from `origin` should be near 1 or less.
class Scatter {
 public:
  explicit Scatter(const Vec3& origin) : origin_(origin) {}

  void add(const Vec3& point) {
    const Vec3 p = point - origin_;
    count_ += 1;
    sum_ = sum_ + p;
    squares_ = squares_ + Vec3{p.x * p.x, p.y * p.y, p.z * p.z};
    products_ = products_ + Vec3{p.y * p.z, p.z * p.x, p.x * p.y};
  }

  /// Orthonormal rows, from the direction of the widest spread to that of the narrowest, to about
  /// six digits. There must be a point.
  [[nodiscard]] Matrix3 principal_axes() const;

 private:
  Vec3 origin_;
  double count_ = 0;
  Vec3 sum_;
  Vec3 squares_;
  Vec3 products_;
};

}  // namespace abut::detail
