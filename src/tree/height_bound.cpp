#include "tree/height_bound.hpp"

#include <tuple>

#include "tree/heights.hpp"

namespace abut::detail {
namespace {

DoubleDouble higher(const DoubleDouble& a, const DoubleDouble& b) {
  return std::tie(a.high, a.low) < std::tie(b.high, b.low) ? b : a;
}

[[gnu::flatten]] DoubleDouble highest(const Corners<3>& corners, const Vec3& up, double scale) {
  const Corners<3> points = {scale * corners[0], scale * corners[1], scale * corners[2]};
  const std::array rough = {dot(up, points[0]), dot(up, points[1]), dot(up, points[2])};
  const double floor = std::max({rough[0], rough[1], rough[2]}) - plain_rounding;
  DoubleDouble height = {-infinity};
  for (std::size_t i = 0; i < 3; ++i) {
    if (rough[i] >= floor) height = higher(height, wide_dot(up, points[i]));
  }
  return height;
}

bool is_axis(const Vec3& a) {
  return (a.x == 0 && (a.y == 0 || a.z == 0)) || (a.y == 0 && a.z == 0);
}

}  // namespace

void HeightBound::Extent::add(const Extent& other) {
  height = higher(height, other.height);
  outline = merged(outline, other.outline);
}

HeightBound::HeightBound(const PlacedFacets<3>& a, const PlacedFacets<3>& b, double scale)
    : meshes_{&a, &b}, scale_(scale) {}

void HeightBound::aim(const Vec3& direction) {
  ++aim_count_;
  unit_ = {};
  if (direction == Vec3{}) return;
  // Twice, for a subnormal direction.
  up_ = unit_scale(max_abs(direction)) * direction;
  up_ = is_axis(up_) ? up_ / max_abs(up_) : unit_scale(max_abs(up_)) * up_;
  squared_up_ = wide_dot(up_, up_);
  unit_ = up_ / norm(up_);
  across_[0] = perpendicular(unit_);
  across_[1] = cross(unit_, across_[0]);
}

HeightBound::Extent HeightBound::facet_extent(std::size_t side, std::uint32_t facet) const {
  const Corners<3> corners = meshes_[side]->corners(facet);
  Extent extent = {highest(corners, side == 0 ? up_ : -up_, scale_)};
  for (const Vec3& corner : corners) {
    const Vec3 point = scale_ * corner;
    extent.outline =
        merged(extent.outline, Vec3{dot(across_[0], point), dot(across_[1], point), 0});
  }
  return extent;
}

std::optional<HeightBound::Extent> HeightBound::box_extent(std::size_t side, std::uint32_t box) {
  const BoxTree& tree = meshes_[side]->placed.tree;
  const std::uint32_t node = tree.child(box);
  if (node == 0) return facet_extent(side, tree.least_facet(box));
  const auto known = measured_[side].find(node);
  if (known != measured_[side].end() && known->second.aim == aim_count_)
    return known->second.extent;
  if (credit_ <= 0) return std::nullopt;

  Extent extent;
  const BoxRange range = tree.boxes_in(node);
  for (std::uint32_t inner = range.first; inner < range.last; ++inner) {
    const std::optional<Extent> part = box_extent(side, inner);
    if (!part) return std::nullopt;
    extent.add(*part);
    credit_ -= tree.child(inner) == 0 ? 1 : 0;
  }
  measured_[side][node] = {aim_count_, extent};
  return extent;
}

double HeightBound::between(const BoxIndices& boxes) {
  if (unit_ == Vec3{}) return 0;
  const std::optional<Extent> a = box_extent(0, boxes[0]);
  const std::optional<Extent> b = a ? box_extent(1, boxes[1]) : std::nullopt;
  if (!b) return 0;

  const DoubleDouble gap = -(a->height + b->height);
  const double aside = squared_norm(gaps(grown(a->outline, plain_rounding), b->outline));
  // The kernel never answers less than the rounded gap along an axis, even at a halfway value.
  const bool is_exact = is_axis(up_) && gap.high > least_exact_height;
  return std::max(slant(gap, squared_up_, aside), is_exact ? gap.high : 0) / scale_;
}

}  // namespace abut::detail
