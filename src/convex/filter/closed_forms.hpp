#pragma once

#include <span>

#include "convex/filter/estimate.hpp"
#include "convex/filter/overlap_test.hpp"

// The pairs that need no search. A change of frame would be much of their time, so they work in
// the world's. Each is `estimate` or `test_distance` for its pair; `growth` is the sum of the
// limit and both balls, and is not negative.
namespace abut::detail::floating {

/// A point or a segment, with any ball.
inline bool is_segment(const Core& core) { return core.vertices.size() - 1 < 2; }

/// It fails if the segments are too near for their gap to have a sure direction.
Proximity estimate_segments(const Placed& a, const Placed& b, DistanceBounds& bounds);
Verdict test_segments(Placed a, Placed b, double growth);

/// Bounds how far each core's witness from `estimate_segments` is from the exact one.
/// Infinite if that estimate fails.
double segment_witness_error(const Placed& a, const Placed& b);

inline bool is_box_and_point(const Core& box, const Core& point) {
  return box.is_box && point.is_point();
}

inline bool has_closed_form(const Core& a, const Core& b) {
  return (is_segment(a) && is_segment(b)) || is_box_and_point(a, b) || is_box_and_point(b, a);
}

Proximity estimate_box_point(const Placed& box, const Placed& point, DistanceBounds& bounds);
Proximity estimate_point_box(const Placed& point, const Placed& box, DistanceBounds& bounds);
Verdict test_box_point(Placed box, Placed point, double growth);

/// A core at each of some poses, or at one for every index.
struct PlacedRun {
  const Core& core;
  std::span<const Pose> poses;

  Placed operator[](std::size_t i) const { return {core, poses[poses.size() == 1 ? 0 : i]}; }
};

inline constexpr int longest_run = 32;

/// `estimate` of cores that have a closed form, for at most `longest_run` pairs of poses.
void estimate_run(const PlacedRun& a, const PlacedRun& b, std::span<Proximity> found,
                  std::span<DistanceBounds> bounds);

/// It may have no area.
inline bool is_triangle(const Core& core) { return core.vertices.size() == 3; }

/// For no growth. It is unsure if six times the volume of some four corners is within the noise.
Verdict test_triangles(const Placed& a, const Placed& b, double volume_noise);

}  // namespace abut::detail::floating
