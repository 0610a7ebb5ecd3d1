#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "abut/export.hpp"
#include "abut/geometry.hpp"
#include "abut/mesh.hpp"
#include "abut/point_cloud.hpp"
#include "abut/pose.hpp"
#include "abut/shape.hpp"
#include "abut/threads.hpp"

namespace abut {

namespace detail {
template <class Kind, class Variant>
inline constexpr bool is_alternative = false;
template <class Kind, class... Kinds>
inline constexpr bool is_alternative<Kind, std::variant<Kinds...>> = (std::is_same_v<Kind, Kinds> ||
                                                                      ...);
template <class Kind>
concept ShapeDescription = is_alternative<Kind, Shape::Description>;
}  // namespace detail

/// A mesh, a convex shape or a point cloud, taken as a solid. It is immutable, and copies share
/// their data. docs/solids.md says what is inside a mesh, and docs/point-clouds.md which of a
/// cloud's balls a query answers for.
class ABUT_API Body {
 public:
  Body(const Mesh& mesh) : content_(std::make_shared<const Content>(mesh)) {}
  Body(const Shape& shape) : content_(std::make_shared<const Content>(shape)) {}
  Body(const PointCloud& cloud) : content_(std::make_shared<const Content>(cloud)) {}
  template <detail::ShapeDescription Kind>
  Body(Kind description) : Body(Shape(std::move(description))) {}

  // Without move operations, no body is ever left empty.
  Body(const Body&) = default;
  Body& operator=(const Body&) = default;

  /// Two of the three are null. The other lasts as long as any copy of the body.
  [[nodiscard]] const Mesh* mesh() const noexcept { return std::get_if<Mesh>(content_.get()); }
  [[nodiscard]] const Shape* shape() const noexcept { return std::get_if<Shape>(content_.get()); }
  [[nodiscard]] const PointCloud* cloud() const noexcept {
    return std::get_if<PointCloud>(content_.get());
  }

  /// A world box that holds it at this pose.
  [[nodiscard]] Bounds bounds(const Pose& pose = {}) const;

  /// Whether its surface has no hole or crack, so that its inside is exact. Only a mesh may be
  /// open.
  [[nodiscard]] bool is_closed() const;
  /// False for a sheet, a terrain or a bin, and true for every shape and cloud.
  [[nodiscard]] bool has_inside() const;

 private:
  using Content = std::variant<Mesh, Shape, PointCloud>;
  std::shared_ptr<const Content> content_;
};

/// How queries take a body, a mesh, a cloud, a shape or a shape's description. Like a string_view,
/// it borrows what it is made from.
struct BodyRef {
  BodyRef(const Body& body) : mesh(body.mesh()), shape(body.shape()), cloud(body.cloud()) {}
  BodyRef(const Mesh& borrowed) : mesh(&borrowed) {}
  BodyRef(const Shape& borrowed) : shape(&borrowed) {}
  BodyRef(const PointCloud& borrowed) : cloud(&borrowed) {}
  /// The shape lasts to the end of the caller's expression.
  template <detail::ShapeDescription Kind>
  BodyRef(Kind description, std::optional<Shape>&& room = {})
      : shape(&room.emplace(std::move(description))) {}

  // With a move of its own, an argument is made in place. Otherwise GCC makes it and copies it at
  // once, which stalls for as long as a quick query takes.
  BodyRef(BodyRef&& other) noexcept : mesh(other.mesh), shape(other.shape), cloud(other.cloud) {}
  BodyRef(const BodyRef&) = default;
  BodyRef& operator=(const BodyRef&) = default;

  /// Two of the three are null.
  const Mesh* mesh = nullptr;
  const Shape* shape = nullptr;
  const PointCloud* cloud = nullptr;
};

enum class BodyRelation : std::uint8_t {
  separated,
  /// The surfaces meet, and the insides do not.
  touching,
  /// The insides meet, and neither body is nested in the other. Also two copies of one body.
  overlapping,
  /// Nested. The surfaces may touch. With a cloud, this counts as `overlapping`.
  a_inside_b,
  b_inside_a,
};

/// How two bodies lie.
struct Separation {
  /// Exact, unless `inside_estimated` is set.
  BodyRelation relation = BodyRelation::separated;
  /// One body lies in a mesh that is so open that it may be meant as a sheet. The relation takes it
  /// as a solid: `MeshOptions::inside` settles it.
  bool inside_unknown = false;
  /// The room between the bodies: `distance` if they are separated, and otherwise zero.
  double clearance = 0;
  /// Between the surfaces, at the two points, which are in the world frame. Bodies that overlap
  /// have a common point there.
  double distance = 0;
  Vec3 point_a;
  Vec3 point_b;
  /// The facets that hold the points, the first of equals. Zero for a shape.
  std::size_t facet_a = 0;
  std::size_t facet_b = 0;
  /// The relation rests on the inside of an open mesh, which its winding number estimates.
  bool inside_estimated = false;

  friend bool operator==(const Separation&, const Separation&) = default;
};

/// For two meshes the distance, points and facets are those of `distance`, but for buried walls.
/// Against a shape they are as accurate as `proximity`, on its true curved surface.
[[nodiscard]] ABUT_API Separation separation(BodyRef a, const Pose& pose_a, BodyRef b,
                                             const Pose& pose_b);

/// The answer of `separation` if its clearance is at most `limit`. Faster the smaller the limit.
/// Throws InvalidInput if `limit` is NaN.
[[nodiscard]] ABUT_API std::optional<Separation> separation_within(BodyRef a, const Pose& pose_a,
                                                                   BodyRef b, const Pose& pose_b,
                                                                   double limit);

/// Whether the relation is anything but `separated`.
[[nodiscard]] ABUT_API bool collides(BodyRef a, const Pose& pose_a, BodyRef b, const Pose& pose_b);

/// Whether the signed distance of `proximity` is strictly below `limit`, so a nested body is closer
/// than any positive limit. A limit of zero asks whether the bodies overlap, and one of -d whether
/// they may overlap by more than d. Exact for two shapes. Throws InvalidInput if `limit` is NaN.
[[nodiscard]] ABUT_API bool closer_than(BodyRef a, const Pose& pose_a, BodyRef b,
                                        const Pose& pose_b, double limit);

/// Whether the bodies share a point, a mesh being its facets alone: touching counts. Exact.
[[nodiscard]] ABUT_API bool intersects(BodyRef a, const Pose& pose_a, BodyRef b,
                                       const Pose& pose_b);
[[nodiscard]] ABUT_API bool intersects(BodyRef a, BodyRef b);

/// Whether the bodies only graze: their surfaces come within `tolerance`, the intrusion that
/// `overlap` gives is at most that, and they have the middle of no wall in common. So thin sheets
/// that cross never graze, nor do two copies of a part.
/// Overlap with a body that has no inside never grazes.
/// Throws InvalidInput if `tolerance` is negative or not finite.
[[nodiscard]] ABUT_API bool only_grazes(BodyRef a, const Pose& pose_a, BodyRef b,
                                        const Pose& pose_b, double tolerance);

// Batches give one answer for each pair of poses, the same as the single query's. A list of one
// pose serves them all; otherwise lists of different lengths throw InvalidInput.

[[nodiscard]] ABUT_API std::vector<Separation> separation_batch(BodyRef a,
                                                                std::span<const Pose> poses_a,
                                                                BodyRef b,
                                                                std::span<const Pose> poses_b,
                                                                Threads threads = {});

[[nodiscard]] ABUT_API std::vector<std::optional<Separation>> separation_within_batch(
    BodyRef a, std::span<const Pose> poses_a, BodyRef b, std::span<const Pose> poses_b,
    double limit, Threads threads = {});

[[nodiscard]] ABUT_API std::vector<bool> collides_batch(BodyRef a, std::span<const Pose> poses_a,
                                                        BodyRef b, std::span<const Pose> poses_b,
                                                        Threads threads = {});

[[nodiscard]] ABUT_API std::vector<bool> closer_than_batch(BodyRef a, std::span<const Pose> poses_a,
                                                           BodyRef b, std::span<const Pose> poses_b,
                                                           double limit, Threads threads = {});

[[nodiscard]] ABUT_API std::vector<bool> intersects_batch(BodyRef a, std::span<const Pose> poses_a,
                                                          BodyRef b, std::span<const Pose> poses_b,
                                                          Threads threads = {});

[[nodiscard]] ABUT_API std::vector<bool> only_grazes_batch(BodyRef a, std::span<const Pose> poses_a,
                                                           BodyRef b, std::span<const Pose> poses_b,
                                                           double tolerance, Threads threads = {});

}  // namespace abut
