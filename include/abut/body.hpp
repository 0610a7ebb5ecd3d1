#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "abut/export.hpp"
#include "abut/geometry.hpp"
#include "abut/mesh.hpp"
#include "abut/pose.hpp"
#include "abut/shape.hpp"

namespace abut {

namespace detail {
struct BodyData;
}

/// A mesh or a convex shape, taken as a solid. It is immutable, and copies share their data.
///
/// A mesh is closed if each edge is used an even number of times, equal coordinates being one
/// vertex. Its inside is then where its winding number is not zero, so cavities are outside. If its
/// facets are not wound alike, the inside is where a ray out crosses an odd number of them.
class ABUT_API Body {
 public:
  /// Examines the mesh's edges, so make it once and keep it.
  explicit Body(const Mesh& mesh);
  explicit Body(const Shape& shape);

  // Without move operations, no body is ever left empty.
  Body(const Body&) = default;
  Body& operator=(const Body&) = default;

  /// One of the two is null.
  [[nodiscard]] const Mesh* mesh() const noexcept;
  [[nodiscard]] const Shape* shape() const noexcept;

  /// Whether it has an inside. Every shape does.
  [[nodiscard]] bool is_closed() const noexcept;

 private:
  friend struct detail::BodyData;
  std::shared_ptr<const detail::BodyData> data_;
};

enum class BodyRelation : std::uint8_t {
  separated,
  /// The surfaces meet, and the insides do not.
  touching,
  /// The insides meet, and neither body is nested in the other. Also two copies of one body, and
  /// any two convex shapes whose insides meet.
  overlapping,
  /// Nested. The surfaces may touch.
  a_inside_b,
  b_inside_a,
};

/// How two bodies lie.
struct Separation {
  /// Exact, within the limits that docs/solids.md lists.
  BodyRelation relation = BodyRelation::separated;
  /// An open mesh might hold the other body, or a part of it, and there is no telling. `separated`
  /// and `touching` then speak of the surfaces alone.
  bool inside_unknown = false;
  /// The room between the bodies: `distance` if they are separated, and otherwise zero.
  double clearance = 0;
  /// Between the surfaces, at the two points, which are in the world frame.
  double distance = 0;
  Vec3 point_a;
  Vec3 point_b;
  /// The facets that hold the points, the first of equals. Zero for a shape.
  std::size_t facet_a = 0;
  std::size_t facet_b = 0;

  friend bool operator==(const Separation&, const Separation&) = default;
};

/// For two meshes the distance, points and facets are those of `distance`. Against a shape they are
/// as accurate as `proximity`, on its true curved surface.
[[nodiscard]] ABUT_API Separation separation(const Body& a, const Pose& pose_a, const Body& b,
                                             const Pose& pose_b);

/// The answer of `separation` if its clearance is at most `limit`. Faster the smaller the limit.
[[nodiscard]] ABUT_API std::optional<Separation> separation_within(
    const Body& a, const Pose& pose_a, const Body& b, const Pose& pose_b, double limit);

/// Whether the relation is anything but `separated`.
[[nodiscard]] ABUT_API bool collides(const Body& a, const Pose& pose_a, const Body& b,
                                     const Pose& pose_b);

/// Whether the bodies only graze: their surfaces come within `tolerance`, and no point of either
/// lies deeper than `tolerance` inside the other. Depth is the distance to the nearest facet. It is
/// measured truly below a facet, and as little as 0.57 of it beside an edge or corner.
/// Overlap with an open mesh has no depth, and never grazes.
/// Throws InvalidInput if `tolerance` is negative or not finite.
[[nodiscard]] ABUT_API bool only_grazes(const Body& a, const Pose& pose_a, const Body& b,
                                        const Pose& pose_b, double tolerance);

}  // namespace abut
