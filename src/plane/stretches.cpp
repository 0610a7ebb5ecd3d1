#include "plane/stretches.hpp"

#include <algorithm>

#include "number/dyadic.hpp"
#include "predicate/orientation.hpp"
#include "runtime/cancel.hpp"

namespace abut::detail {
namespace {

using SegmentPair = std::array<std::uint32_t, 2>;

// Whether the way from a over b to c goes on, and does not stop or fold back.
bool goes_on(const Vec2& a, const Vec2& b, const Vec2& c) {
  const auto is_monotone = [](double p, double q, double r) {
    return (p < q && q < r) || (p > q && q > r);
  };
  return is_monotone(a.x, b.x, c.x) || is_monotone(a.y, b.y, c.y) || turn(a, b, c) != 0;
}

// In order and both ways round, the segments that meet, but for a plain joint of two in a loop.
std::vector<SegmentPair> meeting_segments(const PlacedCurve& curve) {
  const PlacedFacets<2>& segments = curve.segments();
  const auto follows = [&](std::uint32_t i, std::uint32_t j) {
    return segments.facets[i][1] == segments.facets[j][0] &&
           goes_on(curve.ends(i)[0], curve.ends(i)[1], curve.ends(j)[1]);
  };
  std::vector<SegmentPair> pairs;
  const auto visit = [&](std::uint32_t i, std::uint32_t j) {
    if (i >= j || follows(i, j) || follows(j, i)) return;
    if (distance_within(segments.corners(i), segments.corners(j), 0) == 0)
      pairs.insert(pairs.end(), {SegmentPair{i, j}, SegmentPair{j, i}});
  };
  search_pairs(segments.placed, segments.placed, SearchOrder::depth_first, {0}, std::cref(visit));
  std::ranges::sort(pairs);
  return pairs;
}

// Where the line through p and q cuts the way from a to b. It is correctly rounded, so that all
// lines through one point give one number.
double share_to_line(const Vec2& a, const Vec2& b, const Vec2& p, const Vec2& q) {
  const auto height = [&](const Vec2& point) {
    const DyadicVec start = exactly(in_space(p));
    return cross(exactly(in_space(q)) - start, exactly(in_space(point)) - start).z;
  };
  return rounded_quotient(height(a), height(a) - height(b));
}

class StretchCutter {
 public:
  StretchCutter(const Curve& curve, const LoopIndex& loops) : curve_(curve, {}), loops_(loops) {}

  std::vector<LoopStretch> run() {
    const std::vector<SegmentPair> pairs = meeting_segments(curve_);
    const auto count = static_cast<std::uint32_t>(curve_.segments().facets.size());
    auto next = pairs.begin();
    bool may_extend = false;
    for (std::uint32_t segment = 0; segment < count; ++segment) {
      cancellation_point(segment);
      const auto first = next;
      while (next != pairs.end() && (*next)[0] == segment) ++next;
      const std::uint32_t loop = loops_.loop_of(segment);
      const bool is_begun = !found_.empty() && loops_.loop_of(found_.back().last) == loop;
      const bool ends_loop = segment + 1 == count || loops_.loop_of(segment + 1) != loop;
      const auto [a, b] = curve_.ends(segment);
      if (may_extend && is_begun && first == next) {
        found_.back().last = segment;
      } else if (a != b || (ends_loop && !is_begun)) {
        cut(segment, {first, next});
      }
      may_extend = first == next;
    }
    return std::move(found_);
  }

 private:
  // Where a line just beside a segment passes through another.
  struct Passage {
    double share;
    std::size_t side;
    LoopWinding change;
  };

  [[nodiscard]] std::vector<Passage> passages(const Vec2& a, const Vec2& b,
                                              std::span<const SegmentPair> others) const {
    std::vector<Passage> found;
    for (const SegmentPair& pair : others) {
      const std::uint32_t loop = loops_.loop_of(pair[1]);
      const auto [p, q] = curve_.ends(pair[1]);
      if (!loops_.is_closed(loop) || turn(p, q, a) * turn(p, q, b) >= 0) continue;
      const double share = share_to_line(a, b, p, q);
      for (const int side : {0, 1}) {
        const int turns = int{turn(a, b, p) + side > 0} - int{turn(a, b, q) + side > 0};
        if (turns != 0) found.push_back({share, static_cast<std::size_t>(side), {loop, turns}});
      }
    }
    std::ranges::sort(found, {}, &Passage::share);
    return found;
  }

  void cut(std::uint32_t segment, std::span<const SegmentPair> others) {
    const auto [a, b] = curve_.ends(segment);
    LoopStretch rest = {
        .first = segment,
        .last = segment,
        .sides = {loops_.windings_at(curve_, {a, b, 1}), loops_.windings_at(curve_, {a, b, -1})}};
    for (const Passage& passage : passages(a, b, others)) {
      if (passage.share > rest.from) {
        found_.push_back(rest);
        found_.back().to = rest.from = passage.share;
      }
      add_winding(rest.sides[passage.side], passage.change.loop, passage.change.turns);
    }
    if (rest.from < 1) found_.push_back(std::move(rest));
  }

  PlacedCurve curve_;
  const LoopIndex& loops_;
  std::vector<LoopStretch> found_;
};

}  // namespace

std::vector<LoopStretch> cut_into_stretches(const Curve& curve, const LoopIndex& loops) {
  return StretchCutter(curve, loops).run();
}

}  // namespace abut::detail
