#pragma once

#include <algorithm>
#include <cmath>

#include "convex/pair.hpp"

// The pairs that need no search. They are inline, since a call would be a good part of their time.
namespace abut::detail::floating {

inline bool is_segment(const Core& core) { return core.vertices.size() == 2; }
inline bool is_stick(const Core& core) { return core.kind == CoreKind::point || is_segment(core); }

/// The first and last vertices of a point or a segment.
struct Stick {
  Vec3 start;
  Vec3 step;
};

/// Where on each stick the sum of their points is shortest.
struct StickShares {
  double base = 0;
  double other = 0;
};

inline StickShares nearest_shares(const Stick& base, const Stick& other) {
  const Vec3 sum = base.start + other.start;
  const Vec3 normal = cross(base.step, other.step);
  const double s = clamped_share(dot(cross(other.step, sum), normal), squared_norm(normal));
  const double mixed = dot(base.step, other.step);
  const double t = clamped_share(-dot(sum, other.step) - s * mixed, squared_norm(other.step));
  return {clamped_share(-dot(sum, base.step) - t * mixed, squared_norm(base.step)), t};
}

inline Stick base_stick(const Pair& pair) {
  const auto ends = pair.base.vertices;
  return {ends.front(), ends.back() - ends.front()};
}

inline Stick mirror_stick(const Pair& pair) {
  const auto ends = pair.other.vertices;
  return {pair.mirror_once(ends.front()) + pair.shift,
          pair.mirror_once(ends.back() - ends.front())};
}

inline Feature stick_feature(const Core& core, double rise, double tolerance) {
  const auto level = static_cast<Index>(is_segment(core)) & (std::abs(rise) <= tolerance);
  const Index end = (1 - level) & static_cast<Index>(rise > 0);
  return {static_cast<FeatureKind>(level),
          static_cast<std::uint8_t>(1 + level),
          {core.labels[end], level * core.labels[level], 0}};
}

/// Both cores are points or segments. False if they are too near for their gap to have a direction.
inline bool solve_sticks(const Pair& pair, CoreContact& contact) {
  const Stick base = base_stick(pair);
  const Stick other = mirror_stick(pair);
  const auto [s, t] = nearest_shares(base, other);
  const Witnesses points = {base.start + s * base.step, other.start + t * other.step};
  const Vec3 sum = points.on_base + points.on_mirror;
  const double length = norm(sum);
  const Vec3 normal = (-1 / length) * sum;
  const double base_rise = dot(normal, base.step);
  const double other_rise = dot(normal, other.step);
  // How far h is above the witnesses' value. It is NaN if the length is zero.
  const double excess = std::max(base_rise * (1 - s), -base_rise * s) +
                        std::max(other_rise * (1 - t), -other_rise * t);
  if (!(excess <= pair.slack() && length > pair.slack())) return false;
  const double tolerance = contact_ratio * pair.scale;
  contact = {normal,
             -length,
             -length,
             points,
             stick_feature(pair.base, base_rise, tolerance),
             stick_feature(pair.other, other_rise, tolerance)};
  return true;
}

/// The feature of a box on which `normal` is zero along the free axes.
inline Feature box_feature(const Vec3& normal) {
  const Index corner = axis_bits(normal.x > 0, normal.y > 0, normal.z > 0);
  const Index free = axis_bits(normal.x == 0, normal.y == 0, normal.z == 0);
  const Index first = free & -free;
  const Index second = free ^ first;
  const auto has_first = static_cast<Index>(first != 0);
  const auto has_second = static_cast<Index>(second != 0);
  return {static_cast<FeatureKind>(has_first + has_second),
          static_cast<std::uint8_t>(1 + has_first + has_second),
          {corner, has_first * (corner | first), has_second * (corner | second)}};
}

/// The base is a box and the other core a point.
inline bool solve_box_point(const Pair& pair, CoreContact& contact) {
  const Vec3& half = pair.base.vertices[7];
  const Vec3 mirror = pair.mirror_once(pair.other.vertices[0]) + pair.shift;
  const Vec3 q = -mirror;
  Vec3 nearest = max(min(q, half), -half);
  const Vec3 gap = q - nearest;
  const double square = squared_norm(gap);
  Vec3 normal;
  double value = 0;
  if (square > least_square) {
    value = -std::sqrt(square);
    normal = gap / -value;
  } else {
    const Vec3 room = half - abs(q);
    value = std::min(std::min(room.x, room.y), room.z);
    const auto sign = [](bool chosen, double x) { return chosen ? (x < 0 ? -1.0 : 1.0) : 0.0; };
    normal = {sign(room.x == value, q.x), sign(room.y == value && room.x != value, q.y),
              sign(room.x != value && room.y != value, q.z)};
    nearest = q + value * normal;
  }
  contact = {normal,
             value,
             value,
             {nearest, mirror},
             box_feature(normal),
             Feature{.parts = {pair.other.labels[0]}}};
  return true;
}

}  // namespace abut::detail::floating
