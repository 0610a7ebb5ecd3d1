#pragma once

#include <array>
#include <cstddef>
#include <optional>

#include "abut/export.hpp"
#include "abut/fixed_contact.hpp"

// Contacts in Q32.32 that go by a chosen feature. They allocate only if `contact` does.
namespace abut::fixed {

/// Matched before rounding: one is the other moved by the exact exit.
struct AnchorPair {
  Anchor a;
  Anchor b;

  friend bool operator==(const AnchorPair&, const AnchorPair&) = default;
};

struct Manifold {
  /// The answer of `contact`. Its depth and normal are those of every point.
  Contact primary;
  std::size_t count = 0;
  std::array<AnchorPair, 4> points{};

  [[nodiscard]] const AnchorPair* begin() const { return points.data(); }
  [[nodiscard]] const AnchorPair* end() const { return points.data() + count; }

  friend bool operator==(const Manifold&, const Manifold&) = default;
};

/// The contact, with one to four points if its exit is square to both a box's face and the cap of a
/// cylinder or circle slab, in either order, and with none otherwise. The points are the extremes
/// of the disc's overlap with the rectangle, along the face's two axes.
[[nodiscard]] ABUT_API Manifold manifold(const Shape& a, const Pose& pose_a, const Shape& b,
                                         const Pose& pose_b);

/// Projects one point of a cone, or of any shape, on a triangle: its farthest along `direction`,
/// which is in the world frame. The normal is the triangle's that opposes the direction.
///
/// Empty if the point is in front of the triangle's plane or does not project into it, or either
/// shape is a degenerate triangle. That does not show that they are apart, and an answer need not
/// be the shortest exit: `contact` decides both. Throws InvalidInput if `direction` is zero.
[[nodiscard]] ABUT_API std::optional<Contact> support_contact(const Shape& a, const Pose& pose_a,
                                                              const Vec3& direction,
                                                              const Triangle& b,
                                                              const Pose& pose_b);

}  // namespace abut::fixed
