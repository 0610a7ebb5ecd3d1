#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "abut/body.hpp"
#include "abut/export.hpp"
#include "abut/geometry.hpp"
#include "abut/pose.hpp"
#include "abut/proximity.hpp"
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
  /// Of the common region. A sheet has none. A curved shape counts as a fine polytope within it.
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
  /// or when it has divided this many cells. With none, it only samples a few points.
  std::size_t most_cells = 200'000;
  /// It also ends once the intrusion is known to be at most this, which for mated parts is sooner.
  double negligible = 0;
};

/// docs/overlap.md derives the bounds. Two half-spaces that overlap give infinity for both numbers.
/// Throws InvalidInput if `precision` is negative or not finite.
[[nodiscard]] ABUT_API Overlap overlap(BodyRef a, const Pose& pose_a, BodyRef b, const Pose& pose_b,
                                       const OverlapOptions& options = {});

/// The boundary of what two solids share, in the world frame, to look at: its facets need not meet
/// edge to edge. Nothing if it has no volume.
[[nodiscard]] ABUT_API std::optional<Mesh> common_region(BodyRef a, const Pose& pose_a, BodyRef b,
                                                         const Pose& pose_b);

struct ExitOptions {
  /// The work that may go into shortening the exit and proving it shortest. A step looks at the
  /// bodies once. With none, the exit is the best along a few fixed directions.
  std::size_t most_steps = 400;
  /// If given, the search ends once it is known whether the shortest exit is longer than this.
  std::optional<double> enough;
};

/// `proximity`, with a say in its work where a mesh overlaps a body.
///
/// Adding -distance * normal to the position of `a` always frees the bodies, by the exact test. No
/// move that is shorter than -distance - error_bound does. `is_proven` says that the two lengths
/// differ by less than 1e-10 of the smaller body's size, and rounding; `error_bound` is then zero.
/// The points are where the bodies touch after the move, each taken back to its pose.
/// Throws InvalidInput if `enough` is negative or not finite.
[[nodiscard]] ABUT_API Proximity shortest_exit(BodyRef a, const Pose& pose_a, BodyRef b,
                                               const Pose& pose_b, const ExitOptions& options = {});

// Batches, as in abut/body.hpp.

[[nodiscard]] ABUT_API std::vector<Overlap> overlap_batch(BodyRef a, std::span<const Pose> poses_a,
                                                          BodyRef b, std::span<const Pose> poses_b,
                                                          const OverlapOptions& options = {},
                                                          Threads threads = {});

[[nodiscard]] ABUT_API std::vector<Proximity> shortest_exit_batch(
    BodyRef a, std::span<const Pose> poses_a, BodyRef b, std::span<const Pose> poses_b,
    const ExitOptions& options = {}, Threads threads = {});

}  // namespace abut
