#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "abut/body.hpp"
#include "abut/export.hpp"
#include "abut/geometry.hpp"
#include "abut/pose.hpp"
#include "abut/threads.hpp"

namespace abut {

/// How badly two bodies overlap, in the world frame. All is zero unless their insides meet.
struct Overlap {
  /// The greatest distance from a point of the common region to either body's surface. Up to
  /// rounding, `at` attains it, so the true value is no less.
  double intrusion = 0;
  /// The true intrusion is no more than this.
  double intrusion_bound = 0;
  /// A point of the common region.
  Vec3 at;
  /// Of the common region. A sheet has none.
  double volume = 0;
  /// Of that volume, or `at` if there is none.
  Vec3 centroid;
  /// A box that holds the common region.
  Bounds bounds;
  /// Whether the insides meet. Exact, as the relation of `separation` is.
  bool overlaps = false;

  friend bool operator==(const Overlap&, const Overlap&) = default;
};

struct OverlapOptions {
  /// The search ends when `intrusion_bound` exceeds `intrusion` by at most this share of it,
  double precision = 1e-4;
  /// or when it has divided this many cells.
  std::size_t most_cells = 200'000;
};

/// docs/overlap.md derives the bounds. Two half-spaces that overlap give infinity for both numbers.
/// Throws InvalidInput if `precision` is negative or not finite.
[[nodiscard]] ABUT_API Overlap overlap(BodyRef a, const Pose& pose_a, BodyRef b, const Pose& pose_b,
                                       const OverlapOptions& options = {});

// Batches, as in abut/body.hpp.

[[nodiscard]] ABUT_API std::vector<Overlap> overlap_batch(BodyRef a, std::span<const Pose> poses_a,
                                                          BodyRef b, std::span<const Pose> poses_b,
                                                          const OverlapOptions& options = {},
                                                          Threads threads = {});

}  // namespace abut
