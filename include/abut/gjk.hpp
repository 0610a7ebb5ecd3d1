#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <variant>

#include "abut/export.hpp"
#include "abut/geometry.hpp"
#include "abut/pose.hpp"
#include "abut/shape.hpp"

// Distance and depth for any convex set that has a support function. These answers are bounded,
// not exact: for two Shapes, `proximity` is exact and faster.
namespace abut {

namespace detail {
class PosedSupport;
}

/// A convex set, known by its farthest points. Like a string_view, it borrows the shape or function
/// that it is made from.
class ABUT_API Support {
 public:
  Support(const Shape& shape) : source_(&shape) {}

  /// Throws InvalidInput if a radius is negative, not finite or beyond `max_coordinate`.
  Support(const Ellipsoid& ellipsoid) : source_(checked(ellipsoid.radii)) {}

  /// `farthest(direction)` returns a point of a bounded convex set that is farthest along a unit
  /// direction, both in the set's own frame. It may throw.
  template <class Farthest,
            class = std::enable_if_t<std::is_class_v<Farthest> &&
                                     std::is_invocable_r_v<Vec3, const Farthest&, const Vec3&>>>
  Support(const Farthest& farthest)
      : source_(Function{&farthest, [](const void* function, const Vec3& direction) -> Vec3 {
                           return (*static_cast<const Farthest*>(function))(direction);
                         }}) {}

 private:
  friend class detail::PosedSupport;
  static Vec3 checked(const Vec3& radii);

  struct Function {
    const void* object;
    Vec3 (*call)(const void*, const Vec3&);
  };
  std::variant<const Shape*, Vec3, Function> source_;
};

/// Up to four points of the difference A - B, in the world frame. Slots out of use hold zeros.
struct Simplex {
  /// Bit i is set if slot i is in use.
  unsigned mask = 0;
  /// support_a - support_b, taken before those are rounded to world coordinates.
  std::array<Vec3, 4> vertices{};
  /// Barycentric: they sum to one, and give the simplex's point nearest to the origin, or in
  /// overlap to the exit. The same sums of `support_a` and of `support_b` are the two witnesses.
  std::array<double, 4> weights{};
  std::array<Vec3, 4> support_a{};
  std::array<Vec3, 4> support_b{};

  friend bool operator==(const Simplex&, const Simplex&) = default;
};

/// Why the iteration stopped. The bounds hold in every case.
enum class GjkStatus : std::uint8_t {
  converged,        ///< The bounds are within the tolerance of each other.
  intersecting,     ///< From `gjk_distance` only: the gap is zero, or within the tolerance of it.
  beyond_cutoff,    ///< The lower bound is above the cutoff.
  iteration_limit,  ///< `max_iterations` ran out.
  polytope_full,    ///< The search for the depth has used all of its 256 vertices.
  stalled,          ///< Rounding stops the bounds from coming closer.
  invalid_support,  ///< A support point was not finite, or beyond `max_coordinate`. Nothing is
                    ///< known.
};

struct GjkOptions {
  /// How close the bounds should come, as a fraction of the pair's scale: the largest sum of two
  /// support points' distances from their positions, plus the distance between the positions.
  double tolerance = 1e-9;
  /// The most support points to take from each set.
  unsigned max_iterations = 512;
  /// Stop once the distance is known to be above this.
  double cutoff = std::numeric_limits<double>::infinity();
  /// A guess at the normal, such as the last frame's. Zero for none.
  Vec3 start;
};

/// The bounds allow for rounding, and for support points that are off by a few ulps.
struct BoundedDistance {
  GjkStatus status = GjkStatus::converged;
  /// The gap between the sets along `normal`. Above zero, it proves them apart.
  double lower_bound = 0;
  /// The witnesses' distance, or minus a depth that is surely reached. Below zero, it proves an
  /// overlap.
  double upper_bound = 0;
  /// Unit, from `b` toward `a`.
  Vec3 normal;
  /// In each set, in the world frame.
  Vec3 point_a;
  Vec3 point_b;
  unsigned iterations = 0;
  Simplex simplex;

  friend bool operator==(const BoundedDistance&, const BoundedDistance&) = default;
};

/// Bounds on the gap between two sets, which is zero if they intersect.
/// Throws InvalidInput for a negative tolerance, a NaN, or no iterations.
[[nodiscard]] ABUT_API BoundedDistance gjk_distance(const Support& a, const Pose& pose_a,
                                                    const Support& b, const Pose& pose_b,
                                                    const GjkOptions& options = {});

/// Bounds on the signed distance: the gap, or minus the depth. Moving `a` by -lower_bound along
/// the normal always ends an overlap. Throws as `gjk_distance` does.
[[nodiscard]] ABUT_API BoundedDistance gjk_signed_distance(const Support& a, const Pose& pose_a,
                                                           const Support& b, const Pose& pose_b,
                                                           const GjkOptions& options = {});

}  // namespace abut
