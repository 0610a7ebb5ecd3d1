#pragma once

#include <array>

#include "math/vec.hpp"

namespace abut::detail::dynamics {

/// The directions in which nothing holds a body, or a set of bodies.
class Freedom {
 public:
  /// `normal` is unit. One that lies in the span of the earlier ones, within 2^-20, adds nothing.
  void block(const Vec3& normal) {
    const Vec3 rest = part_of(normal);
    if (squared_norm(rest) > 0x1p-40) blocked_[count_++] = rest / norm(rest);
  }

  void block_all() { count_ = 3; }

  /// Blocks all that the other does.
  void restrict_to(const Freedom& other) {
    if (other.count_ == 3) return block_all();
    for (int i = 0; i < other.count_; ++i) block(other.blocked_[i]);
  }

  [[nodiscard]] bool is_whole() const { return count_ == 0; }

  /// The part of a vector that lies along the free directions.
  [[nodiscard]] Vec3 part_of(Vec3 v) const {
    if (count_ == 3) return {};
    for (int i = 0; i < count_; ++i) v = v - dot(v, blocked_[i]) * blocked_[i];
    return v;
  }

 private:
  std::array<Vec3, 3> blocked_;
  int count_ = 0;
};

}  // namespace abut::detail::dynamics
