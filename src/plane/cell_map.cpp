#include "plane/cell_map.hpp"

#include <algorithm>
#include <cmath>

namespace abut::detail {
namespace {

/// In widths of a cell: how near a segment must come to mark it, and more than any rounding.
constexpr double cell_margin = 1.0 / 16;

std::size_t whole_part(double value) { return static_cast<std::size_t>(value); }

// The work grows no faster than the number of segments, however long they are.
double cell_width_for(const Curve& curve, double size) {
  const auto segments = static_cast<double>(curve.segment_count());
  return std::max(size / std::min(8 * std::sqrt(segments), 1024.0),
                  curve.length() / (16 * segments));
}

}  // namespace

CellMap::CellMap(const Curve& curve) {
  const PlacedCurve placed(curve, {});
  const Bounds& box = placed.segments().placed.tree.bounds;
  width_ = cell_width_for(curve, max_abs(box.max - box.min));
  if (8 * placed.segments().placed.rounding >= cell_margin * width_) return;
  corner_ = box.min - Vec3{width_, width_, 0};
  const Vec3 far = (box.max - corner_) / width_;
  columns_ = whole_part(far.x) + 2;
  rows_ = whole_part(far.y) + 2;
  cells_.resize(columns_ * rows_, Location::unknown);
  for (std::size_t segment = 0; segment < curve.segment_count(); ++segment) {
    const auto [from, to] = placed.segments().corners(segment);
    mark_near((from - corner_) / width_, (to - corner_) / width_);
  }

  // A cell is as its neighbour, unless a segment is near that.
  for (std::size_t i = 0; i < cells_.size(); ++i) {
    if (cells_[i] == Location::on_surface) continue;
    const std::size_t row = i / columns_;
    const std::size_t column = i % columns_;
    if (row > 0 && cells_[i - columns_] != Location::on_surface) {
      cells_[i] = cells_[i - columns_];
    } else if (column > 0 && cells_[i - 1] != Location::on_surface) {
      cells_[i] = cells_[i - 1];
    } else {
      const Vec3 middle = {static_cast<double>(column) + 0.5, static_cast<double>(row) + 0.5, 0};
      cells_[i] = CurveRegion::of(curve).locate(placed, in_plane(corner_ + width_ * middle));
    }
  }
}

const CellMap& CellMap::of(const Curve& curve) {
  return CurveData::of(curve).cell_map.get([&] { return CellMap(curve); });
}

// The ends are in widths from the corner. It marks the box of each piece that spans at most a cell.
void CellMap::mark_near(const Vec3& from, const Vec3& to) {
  const std::size_t pieces = whole_part(max_abs(to - from)) + 1;
  const Vec3 step = (to - from) / static_cast<double>(pieces);
  for (std::size_t i = 0; i < pieces; ++i) {
    const Vec3 start = from + static_cast<double>(i) * step;
    const Bounds box = grown(bounds_of(std::array{start, start + step}), cell_margin);
    for (std::size_t row = whole_part(box.min.y); row <= whole_part(box.max.y); ++row) {
      for (std::size_t column = whole_part(box.min.x); column <= whole_part(box.max.x); ++column)
        cells_[row * columns_ + column] = Location::on_surface;
    }
  }
}

std::optional<Location> CellMap::look_up(const PlacedCurve& curve, const Vec2& point) const {
  if (8 * curve.segments().placed.rounding >= cell_margin * width_) return std::nullopt;
  const Vec3 at = (curve.to_local(point) - corner_) / width_;
  if (!(at.x >= 0 && at.x < static_cast<double>(columns_) && at.y >= 0 &&
        at.y < static_cast<double>(rows_)))
    return std::nullopt;
  const Location found = cells_[whole_part(at.y) * columns_ + whole_part(at.x)];
  return found == Location::on_surface ? std::nullopt : std::optional(found);
}

}  // namespace abut::detail
