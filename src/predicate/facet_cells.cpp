// A binary partition of the triangle. Each new corner is found from the two points that first gave
// its edge, so the numbers do not grow with the depth.

#include "predicate/facet_cells.hpp"

#include <algorithm>
#include <deque>

#include "predicate/orientation.hpp"

namespace abut::detail {
namespace {

bool is_zero(const DyadicVec& a) {
  return a[0].sign() == 0 && a[1].sign() == 0 && a[2].sign() == 0;
}

class CuttingPlane {
 public:
  // The normal is not zero.
  CuttingPlane(const DyadicVec& normal, const RationalPoint& point)
      : normal_(point.weight * normal),
        level_(dot(normal, point.scaled)),
        direction_(rounded_direction(normal)),
        origin_(point.rounded) {}

  [[nodiscard]] const DyadicVec& normal() const { return normal_; }

  [[nodiscard]] int side(const RationalPoint& point) const {
    const double rough = dot(direction_, point.rounded - origin_);
    const double error = 8 * epsilon * (max_abs(point.rounded) + max_abs(origin_)) + underflow_loss;
    if (std::abs(rough) > error) return rough > 0 ? 1 : -1;
    return height(point).sign();
  }

  // For points on opposite sides.
  [[nodiscard]] RationalPoint crossing(const RationalPoint& a, const RationalPoint& b) const {
    return zero_between(a, height(a), b, height(b));
  }

 private:
  [[nodiscard]] Dyadic height(const RationalPoint& point) const {
    return dot(normal_, point.scaled) - level_ * point.weight;
  }

  DyadicVec normal_;
  Dyadic level_;
  Vec3 direction_;
  Vec3 origin_;
};

using Ends = std::array<RationalPoint, 2>;

// A segment in the triangle's plane, and another plane through it.
struct Cut {
  Ends ends;
  CuttingPlane plane;

  [[nodiscard]] bool reaches(const CuttingPlane& other, int side) const {
    return other.side(ends[0]) == side || other.side(ends[1]) == side;
  }
};

DyadicVec normal_of(const std::array<RationalPoint, 3>& t) {
  return cross(direction_between(t[0], t[1]), direction_between(t[0], t[2]));
}

// The planes through a triangle's edges that are parallel to `normal`. With its own normal they
// face inward.
std::vector<Cut> edge_cuts(const std::array<RationalPoint, 3>& t, const DyadicVec& normal) {
  std::vector<Cut> cuts;
  for (std::size_t i = 0; i < 3; ++i) {
    const DyadicVec inward = cross(normal, direction_between(t[i], t[(i + 1) % 3]));
    if (!is_zero(inward)) cuts.push_back({{t[i], t[(i + 1) % 3]}, {inward, t[i]}});
  }
  return cuts;
}

std::vector<Cut> cuts_in_plane(const CuttingPlane& plane, const std::array<RationalPoint, 3>& t) {
  const std::array sides = {plane.side(t[0]), plane.side(t[1]), plane.side(t[2])};
  if (sides == std::array{0, 0, 0}) return edge_cuts(t, plane.normal());
  std::vector<RationalPoint> ends;
  for (std::size_t i = 0; i < 3; ++i) {
    if (sides[i] == 0) ends.push_back(t[i]);
    if (sides[i] * sides[(i + 1) % 3] < 0) ends.push_back(plane.crossing(t[i], t[(i + 1) % 3]));
  }
  const DyadicVec normal = ends.size() == 2 ? normal_of(t) : DyadicVec{};
  if (is_zero(normal)) return {};
  return {{{ends[0], ends[1]}, {normal, t[0]}}};
}

std::vector<Cut> cuts_of_segment(const Ends& segment, const std::array<RationalPoint, 3>& t) {
  const DyadicVec normal = normal_of(t);
  if (is_zero(normal)) return {};
  std::vector<Cut> cuts = {{segment, {normal, t[0]}}};
  if (cuts[0].plane.side(segment[0]) != 0 || cuts[0].plane.side(segment[1]) != 0) return cuts;
  cuts = edge_cuts(t, normal);
  for (Cut& cut : cuts) cut.ends = segment;
  return cuts;
}

// A cell that may still be divided. Edge i runs from corner i, within the line of `lines[i]`.
struct OpenCell {
  std::vector<RationalPoint> corners;
  std::vector<const Ends*> lines;
  std::vector<const Cut*> cuts;

  void add(const RationalPoint& corner, const Ends* line) {
    corners.push_back(corner);
    lines.push_back(line);
  }
};

// The parts below and above the cut, given each corner's side.
std::array<OpenCell, 2> split(const OpenCell& cell, const Cut& cut, std::span<const int> sides) {
  const bool is_segment = sides.size() == 2;
  std::array<OpenCell, 2> parts;
  for (std::size_t i = 0; i < sides.size(); ++i) {
    const int here = sides[i];
    const int next = sides[(i + 1) % sides.size()];
    const Ends* line = cell.lines[i];
    if (here <= 0) parts[0].add(cell.corners[i], here == 0 && next > 0 ? &cut.ends : line);
    if (here >= 0) parts[1].add(cell.corners[i], here == 0 && next < 0 ? &cut.ends : line);
    if (here * next >= 0 || (is_segment && i == 1)) continue;
    const RationalPoint corner = cut.plane.crossing((*line)[0], (*line)[1]);
    parts[here > 0 ? 1 : 0].add(corner, &cut.ends);
    parts[here > 0 ? 0 : 1].add(corner, line);
  }
  for (const Cut* other : cell.cuts) {
    if (other->reaches(cut.plane, -1)) parts[0].cuts.push_back(other);
    if (other->reaches(cut.plane, 1)) parts[1].cuts.push_back(other);
  }
  return parts;
}

void divide(OpenCell whole, std::vector<Cell>& cells) {
  std::vector<OpenCell> open;
  open.push_back(std::move(whole));
  while (!open.empty()) {
    OpenCell& cell = open.back();
    if (cell.cuts.empty()) {
      cells.push_back({std::move(cell.corners)});
      open.pop_back();
      continue;
    }
    // One from the middle of the list tends to halve it.
    const auto chosen = cell.cuts.begin() + std::ssize(cell.cuts) / 2;
    const Cut& cut = **chosen;
    cell.cuts.erase(chosen);
    std::vector<int> sides;
    for (const RationalPoint& corner : cell.corners) sides.push_back(cut.plane.side(corner));
    if (std::ranges::min(sides) >= 0 || std::ranges::max(sides) <= 0) continue;
    std::array<OpenCell, 2> parts = split(cell, cut, sides);
    cell = std::move(parts[0]);
    open.push_back(std::move(parts[1]));
  }
}

}  // namespace

RationalPoint Cell::middle() const {
  const std::size_t count = corners.size();
  if (count < 3) return midpoint(corners[0], corners[count - 1]);
  return midpoint(midpoint(corners[0], corners[count / 3]), corners[2 * count / 3]);
}

std::vector<Cell> cut_into_cells(const std::array<RationalPoint, 3>& triangle,
                                 std::span<const Triangle> cutters) {
  std::vector<Cell> cells;
  std::deque<Cut> cuts;
  const auto keep = [&](Cut& cut, OpenCell& cell) {
    cell.cuts.push_back(&cuts.emplace_back(std::move(cut)));
  };
  if (const DyadicVec normal = normal_of(triangle); !is_zero(normal)) {
    const CuttingPlane plane(normal, triangle[0]);
    const std::vector<Cut> rim = edge_cuts(triangle, normal);
    OpenCell whole;
    for (const Cut& edge : rim) whole.add(edge.ends[0], &edge.ends);
    for (const Triangle& cutter : cutters) {
      for (Cut& cut : cuts_in_plane(plane, rational_corners(cutter))) {
        if (std::ranges::all_of(rim, [&](const Cut& edge) { return cut.reaches(edge.plane, 1); }))
          keep(cut, whole);
      }
    }
    divide(std::move(whole), cells);
    return cells;
  }
  for (std::size_t i = 0; i < 2; ++i) {
    const Ends segment = {triangle[i], triangle[i + 1]};
    if (is_zero(direction_between(segment[0], segment[1]))) continue;
    OpenCell whole = {{segment[0], segment[1]}, {&segment, &segment}};
    for (const Triangle& cutter : cutters) {
      for (Cut& cut : cuts_of_segment(segment, rational_corners(cutter))) keep(cut, whole);
    }
    divide(std::move(whole), cells);
  }
  if (cells.empty()) cells.push_back({{triangle[0]}});
  return cells;
}

std::array<RationalPoint, 3> rational_corners(const Triangle& triangle) {
  const auto& [a, b, c] = triangle.points;
  return {RationalPoint(a), RationalPoint(b), RationalPoint(c)};
}

}  // namespace abut::detail
