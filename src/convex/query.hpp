#pragma once

#include <optional>

#include "abut/proximity.hpp"
#include "convex/filter/overlap_test.hpp"
#include "shape/shape_data.hpp"

// The convex queries for callers inside the library, who hold StrictFloats. Each runs the
// floating-point stage, and the exact one only if that is unsure.
namespace abut::detail {

/// A shape, or a bare triangle, at a pose. It owns nothing, and costs nothing to make.
class BodyView {
 public:
  BodyView(const Shape& shape, const Pose& pose)
      : core_(ShapeData::of(shape).prepared.core()), pose_(pose), shape_(&shape) {}
  BodyView(const TriangleCore& triangle, const Pose& pose)
      : core_(triangle.core()), pose_(pose), triangle_(&triangle) {}

  [[nodiscard]] const Core& core() const { return core_; }
  [[nodiscard]] const Pose& pose() const { return pose_; }
  [[nodiscard]] floating::Placed placed() const { return {core_, pose_}; }

  /// For the exact stage. For a bare triangle it allocates.
  [[nodiscard]] Shape shape() const {
    return shape_ ? *shape_ : ShapeData::unchecked(triangle_->triangle());
  }

 private:
  const Core& core_;
  const Pose& pose_;
  const Shape* shape_ = nullptr;
  const TriangleCore* triangle_ = nullptr;
};

Proximity proximity_of(const BodyView& a, const BodyView& b);

std::optional<NearestPoints> nearest_points_of(const BodyView& a, const BodyView& b);

/// `compare_distance` without its quick test.
int compare_closely(const BodyView& a, const BodyView& b, double limit);

/// The exact sign of the signed distance less `limit`, which is finite. Where a smooth core
/// leaves it in doubt, it is -1.
inline int compare_distance(const BodyView& a, const BodyView& b, double limit) {
  const floating::Verdict verdict = floating::test_distance(a.placed(), b.placed(), limit);
  return verdict != floating::Verdict::unsure ? static_cast<int>(verdict)
                                              : compare_closely(a, b, limit);
}

}  // namespace abut::detail
