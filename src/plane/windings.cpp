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

LoopIndex::LoopIndex(const Curve& curve)
    : loops_(curve.loops().size()), boxes_(loops_.size(), empty_bounds) {
  constexpr std::uint32_t few_segments = 32;
  std::vector<BoundsTree::Item> items(loops_.size());
  for (std::uint32_t i = 0; i < loops_.size(); ++i) {
    const Loop& loop = curve.loops()[i];
    Entry& entry = loops_[i];
    entry = {static_cast<std::uint32_t>(loop_of_.size()),
             static_cast<std::uint32_t>(segment_count_of(loop)),
             loop.closed || loop.points.front() == loop.points.back()};
    if (entry.segment_count > few_segments)
      entry.alone = CurveData::of(loops_.size() == 1 ? curve : Curve({loop})).sheet;
    loop_of_.insert(loop_of_.end(), entry.segment_count, i);
    for (const Vec2& point : loop.points) boxes_[i] = merged(boxes_[i], in_space(point));
    items[i] = {centre(boxes_[i]), i};
  }
  tree_ = BoundsTree(std::move(items), boxes_);
}

Windings LoopIndex::windings_at(const PlacedCurve& curve, const PlaneProbe& probe,
                                std::vector<std::uint32_t>* through) const {
  const PlacedTree& placed = curve.segments().placed;
  const Vec3 local = curve.to_local(probe.at);
  const Bounds spot = grown({local, local}, 4 * placed.rounding);
  // A ray along a straight wall would meet all its segments.
  const bool goes_up =
      std::abs(probe.toward.x - probe.at.x) > std::abs(probe.toward.y - probe.at.y);
  const auto seen = [&](const Vec2& p) { return goes_up ? Vec2{p.y, -p.x} : p; };
  const PlaneProbe start = {seen(probe.at), seen(probe.toward), probe.side};
  Windings windings;
  const auto visit = [&](std::uint32_t segment) {
    const auto [p, q] = curve.ends(segment);
    if (through && segment_holds(p, q, probe.at)) through->push_back(segment);
    const int turns = crossing_of_ray(seen(p), seen(q), start);
    if (turns != 0 && is_closed(loop_of(segment))) add_winding(windings, loop_of(segment), turns);
  };
  const auto holds_spot = [&](const Bounds& box) { return overlap(box, spot); };
  tree_.search(local, holds_spot, [&](const BoundsTree::Item& item) {
    if (!holds_spot(boxes_[item.index])) return;
    const Entry& loop = loops_[item.index];
    const auto visit_own = [&](std::uint32_t i) { visit(loop.first_segment + i); };
    if (loop.alone) {
      search_ray({MeshData::of(*loop.alone).tree, placed.rotation, curve.segments().position},
                 in_space(probe.at), unit_axis(goes_up ? 1 : 0), infinity, std::cref(visit_own));
    } else {
      for (std::uint32_t i = 0; i < loop.segment_count; ++i) visit_own(i);
    }
  });
  return windings;
}

}  // namespace abut::detail
