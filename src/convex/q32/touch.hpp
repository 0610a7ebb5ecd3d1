#pragma once

#include <array>

#include "convex/filter/patch.hpp"
#include "convex/q32/wide.hpp"
#include "shape/fixed_shape_data.hpp"

namespace abut::detail::floating {

/// The feature with which a shape touches, in its own frame. Its points are
/// origin + (the rim's spoke) + any blend of the edges; on a cone's side the edge ends at the apex.
template <class Vector>
struct FeatureSpan {
  Vector origin;
  std::array<Vector, 2> edges;
  /// Of the rim, if there is one.
  Vector axis;
};

/// Which feature of a Q32.32 shape supports a direction. All else of the shape lies more than a
/// tolerance below it.
class Touch {
 public:
  Touch(const FixedShapeData& shape, const Vec3& normal, double tolerance);

  /// False if the points within the tolerance are not one feature.
  [[nodiscard]] bool is_clear() const { return clear_; }
  /// 0 for a vertex or rim, 1 for an edge or side, 2 for a face.
  [[nodiscard]] int edge_count() const { return edge_count_; }
  /// Zero unless it touches with a rim or a side.
  [[nodiscard]] double rim_radius() const { return rim_radius_; }
  [[nodiscard]] bool ends_at_apex() const { return core_.round.has_apex && edge_count_ == 1; }
  [[nodiscard]] const Core& core() const { return core_; }

  [[nodiscard]] FeatureSpan<Vec3> span() const;
  [[nodiscard]] FeatureSpan<WideVec> wide_span() const;

  /// On a face, how far a point of its plane is inside its boundary.
  [[nodiscard]] double clearance(const Vec3& point) const;

  /// Zero, unless one coordinate is the same for the whole feature, as a cap's height is along the
  /// Y axis. Then that coordinate, which may lie exactly between two raw values.
  [[nodiscard]] Vec3 constant_coordinate() const;

 private:
  void find_face(const Vec3& normal, std::size_t size);
  template <class Number, class Vector>
  FeatureSpan<Vector> span_from(const Vector& axis, const Vector& along) const;

  const FixedShapeData& shape_;
  const Core& core_;
  std::array<Index, 3> members_{};
  int edge_count_ = 0;
  double rim_radius_ = 0;
  bool is_cap_ = false;
  /// All its discs are at one end of the axis.
  bool is_level_ = false;
  bool clear_ = true;
  Index face_ = 0;
};

}  // namespace abut::detail::floating
