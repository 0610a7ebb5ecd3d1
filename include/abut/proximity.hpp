#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "abut/body.hpp"
#include "abut/export.hpp"
#include "abut/geometry.hpp"
#include "abut/pose.hpp"
#include "abut/shape.hpp"
#include "abut/threads.hpp"

namespace abut {

/// The exact sign of the signed distance.
enum class Relation : std::uint8_t { separated, touching, overlapping };

/// Whether one of two bodies that overlap lies wholly in the other.
enum class Nesting : std::uint8_t { none, a_inside_b, b_inside_a };

enum class FeatureKind : std::uint8_t {
  vertex,  ///< Also an apex, and a point where the surface curves every way.
  edge,    ///< Also the straight part of a segment that a ball has grown.
  face,    ///< Flat: also a cap, and the boundary of a half-space.
  rim,     ///< A point of a circular edge.
  side,    ///< A straight line along a curved side.
};

/// The part of a shape that lies on its contact plane, to within rounding. It holds the witness.
struct Feature {
  FeatureKind kind = FeatureKind::vertex;
  /// How many of `parts` are in use: 1 to 3.
  std::uint8_t count = 1;
  /// The shape's points, ends or discs that span the feature, ascending; of more than three, the
  /// first three. docs/convex.md gives each shape's numbering.
  std::array<std::uint32_t, 3> parts{};

  friend bool operator==(const Feature&, const Feature&) = default;
};

/// The plane between two shapes. They cannot overlap while the first stays on the side that
/// `normal` points to, and the second on the other.
struct PlanarConstraint {
  Vec3 point;
  Vec3 normal;

  friend bool operator==(const PlanarConstraint&, const PlanarConstraint&) = default;
};

/// How two bodies lie, in the world frame. Errors are fractions of the pair's scale: the two
/// bounding radii plus the distance between the positions.
struct Proximity {
  /// Exact, but see `error_bound` and `inside_estimated`.
  Relation relation = Relation::separated;
  /// The gap, or minus the length of the shortest translation that ends the overlap, within 1e-12.
  /// It is rounded, so it can be zero for shapes that are not touching.
  double distance = 0;
  /// A unit direction that attains `distance`, from `b` toward `a`.
  Vec3 normal;
  /// On each shape, with point_a - point_b = distance * normal, within 1e-9 and the rounding of
  /// world coordinates.
  Vec3 point_a;
  Vec3 point_b;
  /// Moving `a` by `half_axis` and `b` by its opposite makes them touch at `midpoint`.
  Vec3 midpoint;
  Vec3 half_axis;
  Feature feature_a;
  Feature feature_b;
  /// How far the true signed distance may be from `distance`. Zero if that is the true value,
  /// rounded. Where the bound leaves the sign in doubt, `relation` is `overlapping`.
  double error_bound = 0;
  /// The facets that hold the points. Zero for a shape.
  std::uint32_t facet_a = 0;
  std::uint32_t facet_b = 0;
  Nesting nesting = Nesting::none;
  /// False if a shorter exit from a mesh may exist: see `shortest_exit`. A scene's pair has none:
  /// its distance and normal are zero, `error_bound` is infinite, and the points are common ones.
  bool is_proven = true;
  /// The relation rests on the inside of an open mesh, which its winding number estimates.
  bool inside_estimated = false;

  [[nodiscard]] PlanarConstraint planar_constraint() const { return {midpoint, normal}; }
  explicit operator PlanarConstraint() const { return planar_constraint(); }

  friend bool operator==(const Proximity&, const Proximity&) = default;
};

/// The nearest points of two shapes that are apart, in the world frame.
struct NearestPoints {
  double squared_distance = 0;
  /// point_a - point_b, taken before the points are rounded to world coordinates. Not normalised.
  Vec3 direction;
  Vec3 point_a;
  Vec3 point_b;

  friend bool operator==(const NearestPoints&, const NearestPoints&) = default;
};

/// How far apart two bodies are, or how deeply they overlap.
///
/// Equally good answers are settled by feature order, the same way on every platform. Two
/// half-spaces that do not face each other overlap without bound: their distance is -infinity,
/// their normal is that of `b`, their points are `b`'s position and their half axis is zero.
[[nodiscard]] ABUT_API Proximity proximity(BodyRef a, const Pose& pose_a, BodyRef b,
                                           const Pose& pose_b);

/// Empty exactly when the shapes intersect. In a clear overlap it does not search for the depth.
[[nodiscard]] ABUT_API std::optional<NearestPoints> nearest_points(const Shape& a,
                                                                   const Pose& pose_a,
                                                                   const Shape& b,
                                                                   const Pose& pose_b);

// Batches, as in abut/body.hpp.

[[nodiscard]] ABUT_API std::vector<Proximity> proximity_batch(BodyRef a,
                                                              std::span<const Pose> poses_a,
                                                              BodyRef b,
                                                              std::span<const Pose> poses_b,
                                                              Threads threads = {});

[[nodiscard]] ABUT_API std::vector<std::optional<NearestPoints>> nearest_points_batch(
    const Shape& a, std::span<const Pose> poses_a, const Shape& b, std::span<const Pose> poses_b,
    Threads threads = {});

}  // namespace abut
