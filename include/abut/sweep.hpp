#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "abut/body.hpp"
#include "abut/export.hpp"
#include "abut/geometry.hpp"
#include "abut/pose.hpp"

namespace abut {

/// A move from one pose at time 0 to another at time 1. The origin of the body's frame goes in a
/// straight line, and the body turns about it the shorter way, both at constant speed. In a half
/// turn, the signs of the quaternions choose the way.
struct Motion {
  Pose from;
  Pose to;

  friend bool operator==(const Motion&, const Motion&) = default;
};

/// Rounded, but exactly `from` at 0 and `to` at 1. Throws InvalidInput for a time outside [0, 1].
[[nodiscard]] ABUT_API Pose pose_at(const Motion& motion, double time);

enum class SweepOutcome : std::uint8_t {
  /// The bodies never touch.
  clear,
  /// They do not touch before `time`, and are then within the tolerance of each other.
  contact,
  /// They touch or overlap at time 0, or one is inside the other. Exact. See `moves_into`.
  contact_at_start,
  /// They do not touch before `time`, and nothing is known of the rest.
  undecided,
};

struct SweepOptions {
  /// A length. Bodies that stay farther apart than this are never in `contact`. The default is 1e-9
  /// of the smaller body's radius. It is raised to what rounding allows: see docs/sweeps.md.
  std::optional<double> tolerance;
  /// After this many steps the outcome is `undecided`.
  std::size_t max_steps = 10'000'000;
};

struct FirstContact {
  SweepOutcome outcome = SweepOutcome::clear;
  /// Never later than the first contact. It is 1 if there is none.
  double time = 1;
  /// Where the bodies meet at `time`, in the world frame, and the unit normal from `b` toward `a`.
  /// If undecided, or if one body is inside a mesh, the points are the surfaces' nearest.
  /// All zero if clear.
  Vec3 point_a;
  Vec3 point_b;
  Vec3 normal;
  /// The facets that hold the points. Zero for a shape.
  std::size_t facet_a = 0;
  std::size_t facet_b = 0;
  /// The one that was used.
  double tolerance = 0;
  /// The work done. A step moves one pair of shapes, facets or groups of facets on in time.
  std::size_t steps = 0;

  friend bool operator==(const FirstContact&, const FirstContact&) = default;
};

/// When two moving bodies first touch. No contact is missed or reported late, however thin or fast
/// the bodies. Throws InvalidInput if the tolerance is negative or beyond `max_coordinate`.
[[nodiscard]] ABUT_API FirstContact first_contact(const Body& a, const Motion& motion_a,
                                                  const Body& b, const Motion& motion_b,
                                                  const SweepOptions& options = {});

/// Whether the motions, as they begin, take the bodies into each other, or deeper in than they are.
/// False for bodies that part, slide or roll on each other, or are well apart.
/// docs/sweeps.md says how slight an approach it sees.
[[nodiscard]] ABUT_API bool moves_into(const Body& a, const Motion& motion_a, const Body& b,
                                       const Motion& motion_b);

}  // namespace abut
