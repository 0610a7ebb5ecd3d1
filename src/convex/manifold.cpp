#include "abut/manifold.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "convex/flat_part.hpp"
#include "math/checks.hpp"
#include "runtime/strict_floats.hpp"

namespace abut {

using namespace detail;

namespace {

// The working frame has the world's axes, B's position as its origin, and about the pair's scale as
// its unit.

/// How far a point may be off a part, or above the margin: well over rounding, and under 1e-9.
constexpr double slack = 0x1p-36;
/// Points closer than this are one.
constexpr double least_spacing = 0x1p-30;

// Gathers any number of contact points in fixed room.
class Spread {
 public:
  Spread(const Vec3& normal, double highest) : normal_(normal), highest_(highest) {}

  void add(const Vec3& point_a, const Vec3& point_b) {
    const double distance = dot(point_a - point_b, normal_);
    if (!(distance <= highest_)) return;
    if (count_ == points_.size()) thin();
    points_[count_++] = {point_a, point_b, distance};
  }

  /// Adds a point unless one is as deep already.
  void ensure_depth(const ContactPoint& deepest) {
    if (count_ > 0 && deepest_point().distance <= deepest.distance + slack) return;
    if (count_ == points_.size()) thin();
    points_[count_++] = deepest;
  }

  /// Makes the first of the deepest points a corner of the area that they cover.
  void lead_with_a_corner() {
    const ContactPoint first = deepest_point();
    const auto remoteness = [&](const ContactPoint& p) {
      return p.distance <= first.distance + slack ? norm(p.point_b - first.point_b) : -1;
    };
    std::swap(points_[0], points_[&best(remoteness) - points_.data()]);
  }

  /// The deepest point, the one farthest from it, and the farthest on each side of their line.
  [[nodiscard]] Manifold widest_four() const {
    const ContactPoint& first = deepest_point();
    const auto offset = [&](const ContactPoint& p) {
      return across(p.point_b - first.point_b, normal_);
    };
    const ContactPoint& far = best([&](const ContactPoint& p) { return norm(offset(p)); });
    Manifold found = {normal_, 1, {first}};
    if (norm(offset(far)) < least_spacing) return found;
    const Vec3 left = cross(normal_, normalized(offset(far)));
    const auto add_side = [&](const Vec3& way) {
      const auto width = [&](const ContactPoint& p) { return dot(offset(p), way); };
      if (const ContactPoint& p = best(width); width(p) > least_spacing)
        found.points[found.count++] = p;
    };
    add_side(-left);
    found.points[found.count++] = far;
    add_side(left);
    if (found.count == 3) add_fourth(found);
    return found;
  }

 private:
  // Of those that tie to within rounding it is the first, which keeps a resting contact steady.
  template <class Score>
  [[nodiscard]] const ContactPoint& best(const Score& score) const {
    const auto points = std::span(points_).first(count_);
    const double top = score(*std::ranges::max_element(points, {}, score));
    // Written so that it finds one even if a witness was not a number.
    return *std::ranges::find_if(points, [&](const auto& p) { return !(score(p) < top - slack); });
  }

  [[nodiscard]] const ContactPoint& deepest_point() const {
    return best([](const ContactPoint& p) { return -p.distance; });
  }

  // The longest chord was a side of the area, so the fourth point is beyond another side.
  void add_fourth(Manifold& found) const {
    double most = least_spacing;
    std::size_t place = 0;
    for (std::size_t side = 0; side < 3; ++side) {
      const Vec3 from = found.points[side].point_b;
      const Vec3 outward = normalized(cross(found.points[(side + 1) % 3].point_b - from, normal_));
      const auto beyond = [&](const ContactPoint& p) { return dot(p.point_b - from, outward); };
      const ContactPoint& p = best(beyond);
      if (beyond(p) <= most) continue;
      most = beyond(p);
      found.points[3] = p;
      place = side + 1;
    }
    if (place == 0) return;
    const auto begin = found.points.begin();
    std::rotate(begin + place, begin + 3, begin + 4);
    found.count = 4;
  }

  // Keeps the deepest point, and the farthest in each of 24 directions.
  void thin() {
    const Vec3 u = perpendicular(normal_);
    const Vec3 v = cross(normal_, u);
    std::array<ContactPoint, 25> kept = {deepest_point()};
    std::size_t count = 1;
    for (int i = 0; i < 6; ++i) {
      const double lean = (i - 3) / 3.0;
      for (const Vec3& way : {u + lean * v, v - lean * u, -u - lean * v, lean * u - v}) {
        kept[count++] = best([&](const ContactPoint& p) { return dot(p.point_b, way); });
      }
    }
    std::ranges::copy(kept, points_.begin());
    count_ = count;
  }

  Vec3 normal_;
  double highest_;
  std::array<ContactPoint, 64> points_;
  std::size_t count_ = 0;
};

// Calls `add(on_subject, on_other)` for the ends of what lies over `other` of each side of
// `subject`.
template <class Add>
void clip_outline(const FlatPart& subject, const FlatPart& other, const Add& add) {
  const std::size_t count = subject.corner_count();
  for (std::size_t i = 0; i < count; ++i) {
    const Vec3 from = subject.corner(i);
    const Vec3 to = subject.corner((i + 1) % count);
    const Stretch kept = other.clip(from, to, slack);
    if (kept.is_empty()) continue;
    const auto add_at = [&](double share) {
      const Vec3 point = from + share * (to - from);
      add(point, other.project(point));
    };
    add_at(kept.from);
    // Otherwise the next side starts with it.
    if (kept.to < 1) add_at(kept.to);
  }
}

void add_overlaps(FlatPart& a, FlatPart& b, Spread& spread) {
  for (std::size_t i = 0; i < a.face_count(); ++i) {
    a.select_face(i);
    for (std::size_t j = 0; j < b.face_count(); ++j) {
      b.select_face(j);
      clip_outline(a, b, [&](const Vec3& on_a, const Vec3& on_b) { spread.add(on_a, on_b); });
      clip_outline(b, a, [&](const Vec3& on_b, const Vec3& on_a) { spread.add(on_a, on_b); });
    }
  }
}

}  // namespace

Manifold manifold(const Shape& a, const Pose& pose_a, const Shape& b, const Pose& pose_b,
                  const Proximity& found, double margin) {
  const StrictFloats strict;
  require_length(margin, "margin");
  const Manifold single = {found.normal, 1, {{{found.point_a, found.point_b, found.distance}}}};
  if (!std::isfinite(found.distance) || !(std::abs(norm(found.normal) - 1) < 0.5)) return single;

  const ShapeData& data_a = ShapeData::of(a);
  const ShapeData& data_b = ShapeData::of(b);
  const Vec3& origin = pose_b.position.vec();
  const Vec3 offset = pose_a.position.vec() - origin;
  const double scale =
      unit_scale(data_a.prepared.core().reach + data_b.prepared.core().reach + safe_norm(offset));
  auto part_a =
      FlatPart::facing(data_a, {pose_a.rotation.matrix(), scale * offset, scale}, -found.normal);
  auto part_b = FlatPart::facing(data_b, {pose_b.rotation.matrix(), {}, scale}, found.normal);
  if (!part_a || !part_b) return single;
  part_a->aim_at(*part_b);
  part_b->aim_at(*part_a);

  Spread spread(found.normal, scale * (std::max(found.distance, 0.0) + margin) + slack);
  add_overlaps(*part_a, *part_b, spread);
  spread.ensure_depth(
      {scale * (found.point_a - origin), scale * (found.point_b - origin), scale * found.distance});
  // The seams between level faces add points inside the area and along its sides.
  if (part_a->face_count() > 1 || part_b->face_count() > 1) spread.lead_with_a_corner();

  Manifold result = spread.widest_four();
  if (result.count == 1) return single;
  for (ContactPoint& point : std::span(result.points).first(result.count)) {
    point = {point.point_a / scale + origin, point.point_b / scale + origin,
             point.distance / scale + 0.0};
  }
  return result;
}

}  // namespace abut
