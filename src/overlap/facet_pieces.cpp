#include "overlap/facet_pieces.hpp"

#include <algorithm>

namespace abut::detail {

Vec3 FacetPiece::middle() const {
  Vec3 offset;
  for (const Vec3& corner : corners().subspan(1)) offset = offset + (corner - points[0]);
  return points[0] + offset / static_cast<double>(count);
}

std::optional<FacetPiece> FacetPiece::cut_off(const CuttingPlane& plane, double slack) {
  std::array<double, most_corners> heights{};
  for (std::size_t i = 0; i < count; ++i) heights[i] = plane.height(points[i]);
  const auto [lowest, highest] = std::ranges::minmax(heights);
  if (lowest >= -slack || highest <= slack) return std::nullopt;
  std::array<FacetPiece, 2> parts = {{{{}, 0, beside}, {{}, 0, beside}}};
  bool has_room = true;
  const auto add = [&](FacetPiece& part, const Vec3& point) {
    has_room = has_room && part.count < most_corners;
    if (has_room) part.points[part.count++] = point;
  };
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t next = i + 1 == count ? 0 : i + 1;
    if (heights[i] <= slack) add(parts[0], points[i]);
    if (heights[i] >= -slack) add(parts[1], points[i]);
    const auto [low, high] = std::minmax(heights[i], heights[next]);
    if (low >= -slack || high <= slack) continue;
    const double share = heights[i] / (heights[i] - heights[next]);
    for (FacetPiece& part : parts) add(part, points[i] + share * (points[next] - points[i]));
  }
  if (!has_room) return std::nullopt;
  *this = parts[0];
  return parts[1];
}

Vec3 FacetClipper::Stroke::at(double x) const {
  if (x == seen[1].x) return ends[1];
  return ends[0] + (x - seen[0].x) / (seen[1].x - seen[0].x) * (ends[1] - ends[0]);
}

FacetClipper::FacetClipper(const Meeting& meeting, std::size_t side, const PlacedWalls& skin)
    : meeting_(meeting), side_(side), skin_(skin) {
  crossings_.reserve(meeting.crossings.size());
  for (const FacetCrossing& crossing : meeting.crossings) crossings_.push_back(&crossing);
  if (side == 0) return;
  std::ranges::sort(crossings_, {},
                    [](const auto* each) { return std::pair(each->facets[1], each->facets[0]); });
}

void FacetClipper::add_pieces(std::size_t i, std::vector<FacetPiece>& pieces) {
  const std::uint32_t facet = meeting_.facets[side_][i];
  const auto own = [&](const FacetCrossing* each) { return each->facets[side_]; };
  const auto first = std::ranges::lower_bound(crossings_, facet, {}, own);
  const auto last =
      std::find_if(first, crossings_.end(), [&](auto* each) { return own(each) != facet; });
  const Corners<3> corners = skin_.corners(facet);
  if (first == last) return pieces.push_back({{corners[0], corners[1], corners[2]}});

  trace_outline({first, last}, corners, meeting_.windings[side_][i]);
  const Vec3 normal = skin_.wall(facet).normal;
  if (normal == Vec3{}) {
    for (const Stroke& stroke : strokes_)
      pieces.push_back({{stroke.ends[0], stroke.ends[1], stroke.ends[1]}, 3, stroke.beside});
    return;
  }
  const Vec3 right = normalized(corners[1] - corners[0]);
  const Vec3 up = cross(normal, right);
  for (Stroke& stroke : strokes_) {
    for (const std::size_t k : {0, 1})
      stroke.seen[k] = {dot(right, stroke.ends[k] - corners[0]),
                        dot(up, stroke.ends[k] - corners[0])};
    if (stroke.seen[0].x < stroke.seen[1].x) continue;
    std::swap(stroke.ends[0], stroke.ends[1]);
    std::swap(stroke.seen[0], stroke.seen[1]);
    stroke.step = -stroke.step;
  }
  sweep(pieces);
}

// Segments that meet share the bits of their end, so the outline is closed whatever their order.
void FacetClipper::trace_outline(std::span<const FacetCrossing* const> crossings,
                                 const Corners<3>& corners, int winding) {
  strokes_.clear();
  for (const FacetCrossing* crossing : crossings) {
    const auto& [from, to] = crossing->ends;
    strokes_.push_back(
        {{from.point, to.point}, {}, side_ == 0 ? 1 : -1, crossing->facets[1 - side_]});
  }
  for (std::size_t edge = 0; edge < 3; ++edge) {
    Vec3 from = corners[edge];
    const Vec3& to = corners[(edge + 1) % 3];
    stops_.clear();
    for (const FacetCrossing* crossing : crossings) {
      for (const Piercing& end : crossing->ends) {
        if (end.owner == side_ && end.edge == edge)
          stops_.emplace_back(dot(end.point - from, to - from), &end);
      }
    }
    std::ranges::sort(stops_);
    for (const auto& [along, stop] : stops_) {
      if (winding != 0) strokes_.push_back({{from, stop->point}, {}, winding});
      from = stop->point;
      winding += stop->step;
    }
    if (winding != 0) strokes_.push_back({{from, to}, {}, winding});
  }
}

// Between two neighbouring ends, no segments cross, and their order in the middle holds throughout.
void FacetClipper::sweep(std::vector<FacetPiece>& pieces) {
  std::erase_if(strokes_, [](const Stroke& each) { return each.seen[0].x == each.seen[1].x; });
  borders_.clear();
  active_.clear();
  for (Stroke& stroke : strokes_) {
    borders_.insert(borders_.end(), {stroke.seen[0].x, stroke.seen[1].x});
    active_.push_back(&stroke);
  }
  std::ranges::sort(borders_);
  borders_.erase(std::unique(borders_.begin(), borders_.end()), borders_.end());
  std::ranges::sort(active_, {}, [](Stroke* each) { return std::pair(each->seen[0].x, each); });
  // Those before `first` have ended, and those from `last` have not begun.
  auto first = active_.begin();
  auto last = first;
  for (std::size_t i = 0; i < borders_.size(); ++i) {
    const double x = borders_[i];
    while (last != active_.end() && (*last)->seen[0].x == x) ++last;
    for (auto each = first; each != last; ++each) {
      Stroke& stroke = **each;
      const auto& [left, right] = stroke.seen;
      if (right.x == x) {
        set_roof(stroke, nullptr, x, pieces);
        std::iter_swap(first++, each);
        continue;
      }
      const double along = (x - left.x) + (borders_[i + 1] - x) / 2;
      stroke.height = left.y + along / (right.x - left.x) * (right.y - left.y);
    }
    std::ranges::sort(first, last, {}, [](Stroke* each) { return std::pair(each->height, each); });
    int winding = 0;
    for (auto each = first; each != last; ++each) {
      winding += (*each)->step;
      set_roof(**each, winding > 0 && each + 1 != last ? each[1] : nullptr, x, pieces);
    }
  }
}

void FacetClipper::set_roof(Stroke& floor, const Stroke* roof, double x,
                            std::vector<FacetPiece>& pieces) {
  if (roof == floor.roof) return;
  if (const Stroke* old = floor.roof) {
    pieces.push_back({{floor.at(floor.start), floor.at(x), old->at(x), old->at(floor.start)},
                      4,
                      std::min(floor.beside, old->beside)});
  }
  floor.roof = roof;
  floor.start = x;
}

}  // namespace abut::detail
