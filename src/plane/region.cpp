#include "plane/region.hpp"

#include <algorithm>
#include <numeric>

#include "number/dyadic.hpp"
#include "plane/stretches.hpp"
#include "runtime/strict_floats.hpp"

namespace abut::detail {
namespace {

// Twice the area, positive if the loop runs anticlockwise.
Dyadic signed_area_of(const Loop& loop) {
  Dyadic sum;
  Vec2 last = loop.points.back();
  for (const Vec2& point : loop.points) {
    sum = sum + Dyadic(last.x) * Dyadic(point.y) - Dyadic(last.y) * Dyadic(point.x);
    last = point;
  }
  return sum;
}

bool winds_round(const Windings& windings, std::uint32_t loop) {
  return std::ranges::count(windings, loop, &LoopWinding::loop) > 0;
}

// For each loop, the others that wind round it all along its inner side.
std::vector<Windings> holders_of_loops(const LoopIndex& loops, std::size_t count,
                                       std::span<const LoopStretch> stretches) {
  std::vector<Windings> holders(count);
  std::vector<bool> is_seen(count);
  for (const LoopStretch& stretch : stretches) {
    const std::uint32_t loop = loops.loop_of(stretch.first);
    for (const Windings& side : stretch.sides) {
      if (!winds_round(side, loop)) continue;
      if (!is_seen[loop]) holders[loop] = side;
      is_seen[loop] = true;
      std::erase_if(holders[loop], [&](const LoopWinding& other) {
        return other.loop == loop || !winds_round(side, other.loop);
      });
    }
  }
  return holders;
}

}  // namespace

CurveRegion::CurveRegion(const Curve& curve) : loops(curve), outer_loops(curve.loops().size()) {
  const std::vector<LoopStretch> stretches = cut_into_stretches(curve, loops);
  find_holes(curve, stretches);
  find_boundary(curve, stretches);
}

const CurveRegion& CurveRegion::of(const Curve& curve) {
  return CurveData::of(curve).region.get([&] {
    const StrictFloats strict;
    return CurveRegion(curve);
  });
}

// The least loop that holds another decides: from the largest down, so that its own kind is known.
void CurveRegion::find_holes(const Curve& curve, std::span<const LoopStretch> stretches) {
  std::iota(outer_loops.begin(), outer_loops.end(), 0);
  const std::vector<Windings> holders = holders_of_loops(loops, outer_loops.size(), stretches);
  if (std::ranges::all_of(holders, &Windings::empty)) return;

  std::vector<Dyadic> sizes(holders.size());
  std::vector<int> senses(holders.size());
  for (std::size_t i = 0; i < holders.size(); ++i) {
    const Dyadic area = signed_area_of(curve.loops()[i]);
    senses[i] = area.sign();
    sizes[i] = senses[i] < 0 ? -area : area;
  }
  const auto is_larger = [&](std::uint32_t a, std::uint32_t b) {
    return (sizes[a] - sizes[b]).sign() > 0;
  };
  std::vector<std::uint32_t> order = outer_loops;
  std::ranges::stable_sort(order, is_larger);
  for (const std::uint32_t loop : order) {
    std::optional<std::uint32_t> least;
    for (const LoopWinding& holder : holders[loop]) {
      if (!is_larger(holder.loop, loop)) continue;
      if (!least || is_larger(*least, holder.loop) ||
          (!is_larger(holder.loop, *least) && holder.loop < *least))
        least = holder.loop;
    }
    if (least && outer_loops[*least] == *least && senses[*least] == -senses[loop])
      outer_loops[loop] = *least;
  }
}

void CurveRegion::find_boundary(const Curve& curve, std::span<const LoopStretch> stretches) {
  const auto is_buried = [&](const LoopStretch& stretch) {
    return fills(stretch.sides[0]) && fills(stretch.sides[1]);
  };
  if (std::ranges::none_of(stretches, is_buried)) return;
  std::vector<Loop> pieces;
  for (const LoopStretch& stretch : stretches) {
    if (is_buried(stretch)) continue;
    const auto along = [&](std::uint32_t segment, double share) {
      const auto [a, b] = curve.segment(segment);
      const Vec3 p = in_space(a);
      const Vec3 q = in_space(b);
      return share == 1 ? b : in_plane(min(max(p + share * (q - p), min(p, q)), max(p, q)));
    };
    Loop& piece = pieces.emplace_back(Loop{{along(stretch.first, stretch.from)}, false});
    for (std::uint32_t segment = stretch.first; segment <= stretch.last; ++segment) {
      piece.points.push_back(along(segment, stretch.to));
      boundary_segments.push_back(segment);
    }
  }
  boundary.emplace(std::move(pieces));
}

bool CurveRegion::fills(const Windings& windings) const {
  return std::ranges::any_of(windings, [&](const LoopWinding& outer) {
    const auto is_its_hole = [&](const LoopWinding& other) {
      return other.loop != outer.loop && outer_loops[other.loop] == outer.loop;
    };
    return outer_loops[outer.loop] == outer.loop && std::ranges::none_of(windings, is_its_hole);
  });
}

// A point on segments is inside if each wedge between them is.
Location CurveRegion::locate(const PlacedCurve& curve, const Vec2& point) const {
  std::vector<std::uint32_t> through;
  const bool is_filled = fills(loops.windings_at(curve, {point}, &through));
  if (through.empty()) return is_filled ? Location::inside : Location::outside;
  for (const std::uint32_t segment : through) {
    for (const Vec2& end : curve.ends(segment)) {
      if (end != point && !(covers(curve, {point, end, 1}) && covers(curve, {point, end, -1})))
        return Location::on_surface;
    }
  }
  return is_filled ? Location::inside : Location::on_surface;
}

}  // namespace abut::detail
