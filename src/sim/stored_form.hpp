#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include "abut/geometry.hpp"

// The records of a saved state, with their fields in the file's order. They owe nothing to the
// simulator's own types, and to change one is to make a new version.
namespace abut::detail::dynamics::stored {

using Ids = std::array<std::uint64_t, 2>;
/// Along the normal, and across it.
using Impulse = std::tuple<double, Vec3>;

struct Motion {
  Vec3 position, velocity;
  bool asleep = false, placed = false;
  Vec3 fall, cell_min, cell_max, resting_place;
  double still_time = 0;

  auto fields() {
    return std::tie(position, velocity, asleep, placed, fall, cell_min, cell_max, resting_place,
                    still_time);
  }
};

struct Pair {
  std::uint32_t a = 0, b = 0, facet = 0;
  bool touching = false, acts = false, struck = false;
  Vec3 normal;
  double target = 0;
  Vec3 fitted_at;
  Impulse impulse;
  std::uint8_t simplex_size = 0;
  std::array<std::array<std::uint32_t, 2>, 3> simplex{};

  auto fields() {
    return std::tie(a, b, facet, touching, acts, struck, normal, target, fitted_at, impulse,
                    simplex_size, simplex);
  }
};

struct Link {
  std::uint64_t id = 0, a = 0, b = 0;
  double min_length = 0, max_length = 0;
  Vec3 anchor_a, anchor_b;
  Impulse impulse;

  auto fields() { return std::tie(id, a, b, min_length, max_length, anchor_a, anchor_b, impulse); }
};

struct World {
  Vec3 gravity;
  double time_step = 0, contact_distance = 0;
  bool sleeping = false;
  std::uint64_t step_count = 0;
  double epoch_time = 0;
  std::uint64_t epoch_step = 0, next_body = 0, next_link = 0;
  std::vector<Motion> motions;
  std::vector<Pair> pairs;
  std::vector<Link> links;
  std::vector<Ids> excluded;
  std::vector<std::array<std::string, 2>> excluded_groups;
  std::vector<Ids> touched, sensed;

  auto fields() {
    return std::tie(gravity, time_step, contact_distance, sleeping, step_count, epoch_time,
                    epoch_step, next_body, next_link, motions, pairs, links, excluded,
                    excluded_groups, touched, sensed);
  }
};

/// One for each motion follows the world, each after the number of its shape or mesh. At a number's
/// first use, the shape's tag and fields come between.
struct Body {
  std::uint64_t id = 0;
  /// The bits of w, x, y and z, which may be of any finite size.
  std::array<std::uint64_t, 4> quaternion{};
  /// Static, dynamic or collision-free.
  std::uint8_t motion = 0;
  double mass = 0, drag = 0, restitution = 0, friction = 0;
  bool sensor = false;
  std::string name, group;

  auto fields() {
    return std::tie(id, quaternion, motion, mass, drag, restitution, friction, sensor, name, group);
  }
};

}  // namespace abut::detail::dynamics::stored
