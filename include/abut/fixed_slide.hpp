#pragma once

#include <optional>
#include <span>
#include <vector>

#include "abut/export.hpp"
#include "abut/fixed_body.hpp"
#include "abut/fixed_scene.hpp"
#include "abut/threads.hpp"

// abut/slide.hpp in Q32.32, with the same fields and meanings.
namespace abut::fixed {

struct SlideOptions {
  Vec3 up = {{}, Fixed64::one(), {}};
  std::optional<Fixed64> max_slope;
  Fixed64 step_height;
};

struct Slide {
  Vec3 position;
  Vec3 normal;
  Vec3 ground_normal;
  BodyId body = 0;
  BodyId ground_body = 0;
  bool hit = false;
  bool on_ground = false;
  bool stuck = false;

  friend bool operator==(const Slide&, const Slide&) = default;
};

/// The same bits on every machine. A free move ends at `pose.position + move`, which saturates.
/// Throws InvalidInput if an option is out of range.
[[nodiscard]] ABUT_API Slide slide(const Shape& shape, const Pose& pose, const Vec3& move,
                                   BodyRef ground, const Pose& ground_pose = {},
                                   const SlideOptions& options = {});

[[nodiscard]] ABUT_API Slide slide(const Shape& shape, const Pose& pose, const Vec3& move,
                                   const Scene& ground, const Filter& filter = {},
                                   const SlideOptions& options = {});

[[nodiscard]] ABUT_API std::vector<Slide> slide_batch(
    const Shape& shape, std::span<const Pose> poses, std::span<const Vec3> moves, BodyRef ground,
    const Pose& ground_pose = {}, const SlideOptions& options = {}, Threads threads = {});

/// `filters` is a list like the other two, or empty.
[[nodiscard]] ABUT_API std::vector<Slide> slide_batch(
    const Shape& shape, std::span<const Pose> poses, std::span<const Vec3> moves,
    const Scene& ground, std::span<const Filter> filters = {}, const SlideOptions& options = {},
    Threads threads = {});

}  // namespace abut::fixed
