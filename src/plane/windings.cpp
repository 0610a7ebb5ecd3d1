#include "plane/windings.hpp"

#include <algorithm>

#include "predicate/orientation.hpp"
#include "tree/ray_search.hpp"

namespace abut::detail {
namespace {

int order_sign(double from, double to) { return (from < to) - (to < from); }

bool is_above(const Vec2& point, const PlaneProbe& probe) {
  const auto& [at, toward, side] = probe;
  if (point.y != at.y) return point.y > at.y;
  if (toward.y != at.y) return toward.y < at.y;
  return side * order_sign(at.x, toward.x) < 0;
}

int turn_to(const Vec2& p, const Vec2& q, const PlaneProbe& probe) {
  if (const int sign = turn(p, q, probe.at)) return sign;
  if (const int sign = turn(p, q, probe.toward)) return sign;
  // Only a segment that rises or falls is asked about.
  return probe.side * order_sign(p.y, q.y) * order_sign(probe.at.y, probe.toward.y);
}

// Of the ray from the probe along +X: 1 if the segment rises through it, and -1 if it falls.
int crossing_of_ray(const Vec2& p, const Vec2& q, const PlaneProbe& probe) {
  const int rise = int{is_above(q, probe)} - int{is_above(p, probe)};
  return rise != 0 && turn_to(p, q, probe) == rise ? rise : 0;
}

bool segment_holds(const Vec2& p, const Vec2& q, const Vec2& point) {
  return order_sign(p.x, point.x) * order_sign(point.x, q.x) >= 0 &&
         order_sign(p.y, point.y) * order_sign(point.y, q.y) >= 0 && turn(p, q, point) == 0;
}

}  // namespace

void add_winding(Windings& windings, std::uint32_t loop, int turns) {
  const auto entry = std::ranges::find(windings, loop, &LoopWinding::loop);
  if (entry == windings.end()) return windings.push_back({loop, turns});
  entry->turns += turns;
  if (entry->turns == 0) windings.erase(entry);
}

LoopIndex::LoopIndex(std::span<const Loop> loops) : boxes_(loops.size(), empty_bounds) {
  std::vector<BoundsTree::Item> items;
  for (std::uint32_t i = 0; i < loops.size(); ++i) {
    const std::vector<Vec2>& points = loops[i].points;
    loop_of_.insert(loop_of_.end(), segment_count_of(loops[i]), i);
    if (!loops[i].closed && points.front() != points.back()) continue;
    for (const Vec2& point : points) boxes_[i] = merged(boxes_[i], in_space(point));
    items.push_back({centre(boxes_[i]), i});
  }
  tree_ = BoundsTree(std::move(items), boxes_);
}

Windings LoopIndex::windings_at(const PlacedCurve& curve, const PlaneProbe& probe,
                                std::vector<std::uint32_t>* through) const {
  const PlacedTree& placed = curve.segments().placed;
  const Vec3 local =
      transposed_times(placed.rotation, in_space(probe.at) - curve.segments().position);
  const Bounds spot = grown({local, local}, 4 * placed.rounding);
  if (!overlap(spot, placed.tree.bounds)) return {};

  // A loop counts only if its bounds hold the point, so the ray can end beyond those.
  const auto holds_spot = [&](const Bounds& box) { return overlap(box, spot); };
  Bounds around = spot;
  tree_.search(local, holds_spot, [&](const BoundsTree::Item& item) {
    if (holds_spot(boxes_[item.index])) around = merged(around, boxes_[item.index]);
  });
  const double length = safe_norm(around.max - around.min) + 16 * placed.rounding;

  // A ray along a straight wall would meet all its segments.
  const bool goes_up =
      std::abs(probe.toward.x - probe.at.x) > std::abs(probe.toward.y - probe.at.y);
  const auto seen = [&](const Vec2& p) { return goes_up ? Vec2{p.y, -p.x} : p; };
  const PlaneProbe start = {seen(probe.at), seen(probe.toward), probe.side};
  Windings windings;
  const auto visit = [&](std::uint32_t segment) {
    const auto [p, q] = curve.ends(segment);
    if (through && segment_holds(p, q, probe.at)) through->push_back(segment);
    if (!holds_spot(boxes_[loop_of(segment)])) return;
    if (const int turns = crossing_of_ray(seen(p), seen(q), start))
      add_winding(windings, loop_of(segment), turns);
  };
  search_ray(placed, in_space(probe.at), unit_axis(goes_up ? 1 : 0), length, std::cref(visit));
  return windings;
}

}  // namespace abut::detail
