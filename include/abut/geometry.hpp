#pragma once

#include <array>

namespace abut {

/// The largest magnitude of a coordinate or length. There is no smallest: subnormals are valid.
inline constexpr double max_coordinate = 1e100;

struct Vec2 {
  double x = 0;
  double y = 0;

  friend bool operator==(const Vec2&, const Vec2&) = default;
};

struct Vec3 {
  double x = 0;
  double y = 0;
  double z = 0;

  friend bool operator==(const Vec3&, const Vec3&) = default;
};

/// A closed segment. Its ends may coincide.
struct Segment {
  std::array<Vec3, 2> points;

  friend bool operator==(const Segment&, const Segment&) = default;
};

/// A filled triangle. One without area is the segment or point that it spans.
struct Triangle {
  std::array<Vec3, 3> points;

  friend bool operator==(const Triangle&, const Triangle&) = default;
};

/// A closed axis-aligned box.
struct Bounds {
  Vec3 min;
  Vec3 max;

  friend bool operator==(const Bounds&, const Bounds&) = default;
};

}  // namespace abut
