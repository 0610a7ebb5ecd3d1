#pragma once

#include <optional>
#include <vector>

#include "plane/region.hpp"

namespace abut::detail {

/// Square cells over a curve, in its own frame. One that no segment comes near has one location,
/// which spares most points their ray.
class CellMap {
 public:
  explicit CellMap(const Curve& curve);

  /// Makes it on first use.
  static const CellMap& of(const Curve& curve);

  /// Nothing for a point near a segment, or beyond the cells.
  [[nodiscard]] std::optional<Location> look_up(const PlacedCurve& curve, const Vec2& point) const;

 private:
  void mark_near(const Vec3& from, const Vec3& to);

  Vec3 corner_;
  double width_ = 0;
  std::size_t columns_ = 0;
  std::size_t rows_ = 0;
  /// Row after row. Those near a segment are `on_surface`.
  std::vector<Location> cells_;
};

}  // namespace abut::detail
