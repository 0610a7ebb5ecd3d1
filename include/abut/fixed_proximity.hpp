#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "abut/export.hpp"
#include "abut/fixed_body.hpp"
#include "abut/fixed_contact.hpp"
#include "abut/threads.hpp"

namespace abut::fixed {

/// How far apart two bodies are, or how deeply they overlap. For `degenerate`, only `relation` is
/// set. For shapes in contact it holds what `contact` gives, with the distance minus the depth.
struct Proximity {
  Relation relation = Relation::separated;
  /// Negative in overlap. Rounded once, so it can be zero for shapes that do not touch.
  Fixed64 distance;
  /// The exact distance or depth is above `Fixed64::max()`, which then stands for it.
  bool distance_is_clamped = false;
  /// The unit direction from `b` toward `a`, each component rounded once.
  Vec3 normal;
  /// The nearest or deepest points, matched before rounding, each rounded once in its own shape's
  /// pose.
  Anchor anchor_a;
  Anchor anchor_b;
  /// The facets that hold the anchors. Zero for a shape.
  std::size_t facet_a = 0;
  std::size_t facet_b = 0;

  friend bool operator==(const Proximity&, const Proximity&) = default;
};

/// The same bits on every machine. Where a gap need not be measured, `contact` is quicker.
///
/// A mesh counts as a solid, and in overlap the distance is minus the shortest exit from all of it.
/// An exit square to a face or to two edges is rounded once; docs/fixed-point.md has the other
/// rules.
[[nodiscard]] ABUT_API Proximity proximity(BodyRef a, const Pose& pose_a, BodyRef b,
                                           const Pose& pose_b);

/// Where a shape meets a mesh, in either order: one contact for each direction in which it must
/// move to leave, ordered by facet. A flat or concave edge, a seam and a buried wall give no normal
/// of their own, as in abut/mesh_contact.hpp. It is empty exactly when the shape meets no facet.
///
/// Two shapes, or two meshes, have their `proximity` if they touch or overlap.
[[nodiscard]] ABUT_API std::vector<Proximity> contacts(BodyRef a, const Pose& pose_a, BodyRef b,
                                                       const Pose& pose_b);

// Batches, as in abut/body.hpp.

[[nodiscard]] ABUT_API std::vector<Proximity> proximity_batch(BodyRef a,
                                                              std::span<const Pose> poses_a,
                                                              BodyRef b,
                                                              std::span<const Pose> poses_b,
                                                              Threads threads = {});

[[nodiscard]] ABUT_API std::vector<std::vector<Proximity>> contacts_batch(
    BodyRef a, std::span<const Pose> poses_a, BodyRef b, std::span<const Pose> poses_b,
    Threads threads = {});

}  // namespace abut::fixed
