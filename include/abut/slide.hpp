#pragma once

#include <optional>
#include <span>
#include <vector>

#include "abut/body.hpp"
#include "abut/export.hpp"
#include "abut/geometry.hpp"
#include "abut/pose.hpp"
#include "abut/scene.hpp"
#include "abut/shape.hpp"
#include "abut/threads.hpp"

namespace abut {

/// By default a shape slides along every surface alike.
struct SlideOptions {
  /// Any non-zero direction.
  Vec3 up = {0, 1, 0};
  /// In radians, from 0 to pi/2. The shape climbs no steeper surface, and does not slip down a
  /// gentler one. Without it, what is within pi/4 of level counts as ground.
  std::optional<double> max_slope;
  /// The shape steps on to ground that is at most this much higher than where it stands.
  double step_height = 0;
};

struct Slide {
  /// Where the shape ends.
  Vec3 position;
  /// The unit normal of the last surface that the shape met, and of the last ground. Zero for none.
  Vec3 normal;
  Vec3 ground_normal;
  /// Whose those are, in a scene. Otherwise zero.
  BodyId body = 0;
  BodyId ground_body = 0;
  /// The shape met a surface, and so did not just make the move.
  bool hit = false;
  /// It met ground. One that stands on it does so if its move has a part downward.
  bool on_ground = false;
  /// It started too deep to be freed, and still overlaps. Otherwise it does not, by the exact test.
  bool stuck = false;

  friend bool operator==(const Slide&, const Slide&) = default;
};

/// Moves a shape, without turning it, as far as it can go, and slides the rest of the move along
/// what it meets. It passes through nothing. It may start touching or sunk, and is then pushed out.
/// A free move is made exactly. Otherwise the shape stops about 1e-8 of its size short of a
/// surface: see docs/sweeps.md.
///
/// Throws InvalidInput if the shape is a half-space, an option is out of range, or the move or its
/// end is beyond `max_coordinate`.
[[nodiscard]] ABUT_API Slide slide(const Shape& shape, const Pose& pose, const Vec3& move,
                                   BodyRef ground, const Pose& ground_pose = {},
                                   const SlideOptions& options = {});

/// If the shape is itself a body of the scene, `self` leaves out that body and those that are
/// excluded from a pair with it.
[[nodiscard]] ABUT_API Slide slide(const Shape& shape, const Pose& pose, const Vec3& move,
                                   const Scene& ground, std::optional<BodyId> self = {},
                                   const SlideOptions& options = {});

// One answer for each pose and move, each as if it were the only one. A list of one serves them
// all; otherwise lists of different lengths throw InvalidInput.

[[nodiscard]] ABUT_API std::vector<Slide> slide_batch(
    const Shape& shape, std::span<const Pose> poses, std::span<const Vec3> moves, BodyRef ground,
    const Pose& ground_pose = {}, const SlideOptions& options = {}, Threads threads = {});

/// `selves` is a third such list, or empty.
[[nodiscard]] ABUT_API std::vector<Slide> slide_batch(
    const Shape& shape, std::span<const Pose> poses, std::span<const Vec3> moves,
    const Scene& ground, std::span<const BodyId> selves = {}, const SlideOptions& options = {},
    Threads threads = {});

}  // namespace abut
