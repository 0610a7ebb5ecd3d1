#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>

#include "abut/export.hpp"
#include "abut/fixed_contact.hpp"
#include "abut/proximity.hpp"

// A shape against coplanar triangles taken as one surface, so that it meets no edge between them.
namespace abut {

namespace detail {
template <class Owner>
struct FlatPatchData;
}

/// Triangles in one plane, in either winding. The outline may be concave and have holes. A side
/// that two triangles share, corner for corner, is no part of it. Immutable, and safe to share.
class ABUT_API FlatPatch {
 public:
  /// Throws InvalidInput unless the triangles are valid and exactly coplanar, and one has an area.
  explicit FlatPatch(std::span<const Triangle> triangles);

  // Without move operations, no patch is ever left empty.
  FlatPatch(const FlatPatch&) = default;
  FlatPatch& operator=(const FlatPatch&) = default;

 private:
  friend struct detail::FlatPatchData<FlatPatch>;
  std::shared_ptr<const detail::FlatPatchData<FlatPatch>> data_;
};

/// The fields that Proximity has too mean the same, with the patch as `b`.
struct PatchContact {
  /// True if the exit along the patch's normal is proven to be the shortest from the whole patch.
  /// Otherwise this is the deepest contact with a single triangle, the first of equals, and moving
  /// by it need not clear the others.
  bool is_face_exit = false;
  /// One that holds `point_b`.
  std::size_t triangle = 0;
  Relation relation = Relation::touching;
  double distance = 0;
  Vec3 normal;
  Vec3 point_a;
  Vec3 point_b;

  friend bool operator==(const PatchContact&, const PatchContact&) = default;
};

/// Empty exactly when the shape and the patch share no point.
[[nodiscard]] ABUT_API std::optional<PatchContact> patch_contact(const Shape& a, const Pose& pose_a,
                                                                 const FlatPatch& b,
                                                                 const Pose& pose_b);

namespace fixed {

/// abut::FlatPatch in Q32.32. Triangles without area are ignored.
class ABUT_API FlatPatch {
 public:
  /// Throws InvalidInput unless the triangles are exactly coplanar, and one has an area.
  explicit FlatPatch(std::span<const Triangle> triangles);

  FlatPatch(const FlatPatch&) = default;
  FlatPatch& operator=(const FlatPatch&) = default;

 private:
  friend struct detail::FlatPatchData<FlatPatch>;
  std::shared_ptr<const detail::FlatPatchData<FlatPatch>> data_;
};

/// As abut::PatchContact. Single triangles are ranked by their rounded depths.
struct PatchContact {
  bool is_face_exit = false;
  std::size_t triangle = 0;
  Contact contact;

  friend bool operator==(const PatchContact&, const PatchContact&) = default;
};

/// Empty exactly when the shape and the patch share no point, or the shape is a degenerate
/// triangle.
[[nodiscard]] ABUT_API std::optional<PatchContact> patch_contact(const Shape& a, const Pose& pose_a,
                                                                 const FlatPatch& b,
                                                                 const Pose& pose_b);

}  // namespace fixed
}  // namespace abut
