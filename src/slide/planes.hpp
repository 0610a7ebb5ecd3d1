#pragma once

#include <array>
#include <cstddef>
#include <optional>

#include "math/vec.hpp"

namespace abut::detail::sliding {

struct Plane {
  /// Unit.
  Vec3 normal;
  double offset = 0;

  [[nodiscard]] double gap(const Vec3& place) const { return dot(normal, place) + offset; }
};

/// The points that are behind none of a few planes.
class Polyhedron {
 public:
  static constexpr std::size_t most_planes = 32;

  void add(const Plane& plane) { planes_.at(count_++) = plane; }
  void clear() { count_ = 0; }
  [[nodiscard]] std::size_t size() const { return count_; }

  /// Its nearest point, to within rounding, unless it is empty.
  [[nodiscard]] std::optional<Vec3> nearest(const Vec3& target) const;

 private:
  [[nodiscard]] std::optional<Vec3> nearest_on(std::size_t plane, const Vec3& target) const;

  std::array<Plane, most_planes> planes_;
  std::size_t count_ = 0;
};

}  // namespace abut::detail::sliding
