// A row is moved aside by an infinitesimal, so that it meets no edge, and its nodes ahead by
// another, so that none is on a facet. Counting crossings then gives every lump's winding number at
// every node. That settles all but the nodes that do lie on a facet. Those are looked at from the
// opposite side too, and are on the surface unless both looks find the solid. What is still in
// doubt goes to `locate`.

#include "field/mesh_rows.hpp"

#include <algorithm>
#include <limits>

#include "predicate/orientation.hpp"
#include "runtime/cancel.hpp"
#include "solid/calm.hpp"
#include "tree/probe_search.hpp"

namespace abut::detail {
namespace {

// A mark, beside 0 and 1.
constexpr std::uint8_t in_doubt = 2;
// In place of what a border adds to a node's count of crossings.
constexpr int unsettled = std::numeric_limits<int>::min() / 2;

// The two looks move the row and its nodes opposite ways.
enum Look : std::uint8_t { forward, backward };

// Where a row meets a facet.
struct RowHit {
  std::size_t row;
  // For each look, the first column that has passed the facet. Those between may lie on it.
  std::array<std::size_t, 2> passed;
  // For each look, what the facet adds to its lump's winding number before it.
  std::array<int, 2> steps;
  std::uint32_t lump;
};

// The lumps that wind about a stretch of a row.
class Windings {
 public:
  void clear() { lumps_.clear(); }

  void add(std::uint32_t lump, int step) {
    const auto found = std::ranges::find(lumps_, lump, &Winding::first);
    if (found == lumps_.end()) {
      if (step != 0) lumps_.emplace_back(lump, step);
    } else if ((found->second += step) == 0) {
      lumps_.erase(found);
    }
  }

  [[nodiscard]] bool fill_closed(const Solid& solid) const {
    return std::ranges::any_of(lumps_, [&](const Winding& one) {
      return one.first != Solid::open_lump && solid.fills(one.first, one.second);
    });
  }
  [[nodiscard]] int open_crossings() const {
    const auto found = std::ranges::find(lumps_, Solid::open_lump, &Winding::first);
    return found == lumps_.end() ? 0 : found->second;
  }

 private:
  using Winding = std::pair<std::uint32_t, int>;
  std::vector<Winding> lumps_;
};

// The least and the greatest coordinate along `axis` of a triangle's cut with a plane, rounded.
std::array<double, 2> cut_range(const Corners<3>& corners, int normal, double level, int axis) {
  std::array range = {infinity, -infinity};
  for (std::size_t i = 0; i < 3; ++i) {
    const Vec3& from = corners[i];
    const Vec3& to = corners[(i + 1) % 3];
    const double start = coordinate(from, normal) - level;
    const double end = coordinate(to, normal) - level;
    if (start != 0 && (start < 0) == (end < 0)) continue;
    const double share = start == 0 ? 0 : start / (start - end);
    const double at = coordinate(from, axis) + share * coordinate(to - from, axis);
    range = {std::min(range[0], at), std::max(range[1], at)};
  }
  return range;
}

// Marks one plane of a block after another.
class RowMarker {
 public:
  RowMarker(const PlacedSolid& mesh, const Nodes& nodes, Marks& marks)
      : mesh_(mesh), solid_(mesh.solid()), nodes_(nodes), marks_(marks), plane_(marks.block()) {}

  void mark_plane(std::size_t plane) {
    plane_.begin[0] = plane;
    plane_.end[0] = plane + 1;
    find_hits();
    if (solid_.has_open_lump()) find_calm_nodes();
    auto next = hits_.begin();
    plane_.for_rows([&](const NodeIndex& first) {
      const auto begin = next;
      while (next != hits_.end() && next->row == first[1]) ++next;
      if (begin != next || solid_.has_open_lump()) mark_row(first, {begin, next});
    });
  }

 private:
  [[nodiscard]] Vec3 point_at(const NodeIndex& first, std::size_t column) const {
    return nodes_.point({first[0], first[1], first[2] + column});
  }

  [[nodiscard]] FacePoint moved_aside(const Vec3& point, Look look) const {
    const double step = (look == forward ? 1 : -1) * (1 + max_abs(point));
    return {
        {point, point + step * unit_axis(nodes_.axis(0)), point + step * unit_axis(nodes_.axis(1))},
        nodes_.axis(2)};
  }

  void find_hits() {
    hits_.clear();
    Bounds region = nodes_.box(plane_);
    region.max = with_coordinate(region.max, nodes_.axis(2), infinity);
    const double level = coordinate(region.min, nodes_.axis(0));
    const double rounding = mesh_.placed.rounding;
    const auto visit = [&](std::uint32_t facet) {
      const Corners<3> corners = mesh_.corners(facet);
      const auto [low, high] = cut_range(corners, nodes_.axis(0), level, nodes_.axis(1));
      if (low > high) return;
      const auto [begin, end] = nodes_.between(plane_, 1, low - rounding, high + rounding);
      for (std::size_t row = begin; row < end; ++row)
        add_hit({plane_.begin[0], row, plane_.begin[2]}, facet, corners);
    };
    search_region(mesh_.placed, region, std::cref(visit));
    std::ranges::sort(hits_, {}, &RowHit::row);
  }

  void add_hit(const NodeIndex& first, std::uint32_t facet, const Corners<3>& corners) {
    const int axis = nodes_.axis(2);
    const Vec3 start = nodes_.point(first);
    std::array<int, 3> turns;
    for (std::size_t i = 0; i < 3; ++i)
      turns[i] = turn_about(axis, corners[i], corners[(i + 1) % 3], start);
    const auto [least, most] = std::ranges::minmax(turns);
    if (least * most < 0) return;
    // Zero for a facet that is seen edge on.
    const int facing = least < 0 ? -1 : most;

    const Bounds box = bounds_of(corners);
    auto [begin, end] =
        nodes_.between(plane_, 2, coordinate(box.min, axis), coordinate(box.max, axis));
    if (facing != 0 && begin < end) {
      const OrientedPlane wall(corners[0], corners[1], corners[2]);
      const auto height = [&](double at) {
        return facing * wall.side(with_coordinate(start, axis, at));
      };
      const double* const along = nodes_.coordinates(2).data();
      const double* const last = along + end;
      const double* const on =
          std::partition_point(along + begin, last, [&](double at) { return height(at) < 0; });
      begin = on - along;
      end = std::find_if(on, last, height) - along;
    }

    RowHit hit = {first[1], {begin - first[2], end - first[2]}};
    hit.lump = solid_.lumps[solid_.shells.facet_shell[facet]];
    for (const Look look : {forward, backward}) {
      const bool crosses = least == most || (facing != 0 && crosses_aside(start, corners, look));
      hit.steps[look] = crosses ? facing * solid_.turn(facet) : 0;
    }
    hits_.push_back(hit);
  }

  [[nodiscard]] bool crosses_aside(const Vec3& start, const Corners<3>& corners, Look look) const {
    const FacePoint point = moved_aside(start, look);
    const int turn = point.turn(corners[0], corners[1]);
    return point.turn(corners[1], corners[2]) == turn && point.turn(corners[2], corners[0]) == turn;
  }

  // A node is calm if the open lump's winding number keeps clear of every half on the way from the
  // node before. Along calm nodes, its nearest whole number changes only at facets.
  void find_calm_nodes() {
    calm_.reset(plane_);
    const auto settle = [&](const Block& block) {
      Block reached = block;
      if (reached.begin[2] > plane_.begin[2]) --reached.begin[2];
      const NodeBall ball(nodes_.box(reached));
      if (!is_calm(mesh_, ball.middle, ball.radius)) return false;
      calm_.set(block);
      return true;
    };
    nodes_.divide(plane_, 4, settle, [](const Block&) {});
  }

  // What the border adds to each node's count of crossings, to the nearest whole number.
  void find_border_turns(const NodeIndex& first, Look look) {
    const std::span calm(&calm_[first], plane_.length(2));
    border_turns_.assign(calm.size(), unsettled);
    for (auto end = calm.begin(); end != calm.end();) {
      const auto begin = std::find(end, calm.end(), 1);
      end = std::find(begin, calm.end(), 0);
      if (begin == end) break;
      const auto middle = static_cast<std::size_t>(begin + (end - begin) / 2 - calm.begin());
      const double winding =
          solid_.border.winding(mesh_, moved_aside(point_at(first, middle), look), 0);
      if (std::isnan(winding)) continue;
      std::fill_n(border_turns_.begin() + (begin - calm.begin()), end - begin,
                  static_cast<int>(std::floor(winding + 0.5)));
    }
  }

  // Of the columns from `begin` to `end`, where no closed lump is.
  void mark_open_stretch(const NodeIndex& first, std::size_t begin, std::size_t end,
                         std::uint8_t* marks) const {
    const int crossings = windings_.open_crossings();
    const int* const turns = border_turns_.data();
    for (std::size_t i = begin; i < end; ++i)
      marks[i] =
          turns[i] == unsettled ? in_doubt : static_cast<std::uint8_t>(crossings + turns[i] > 0);
    // The open lump ends at its bounds.
    const auto is_out = [&](std::size_t i) {
      return marks[i] == 0 || !overlap(solid_.open_bounds, mesh_.spot_of(point_at(first, i)));
    };
    while (begin < end && is_out(begin)) marks[begin++] = 0;
    while (begin < end && is_out(end - 1)) marks[--end] = 0;
  }

  // From the row's far end back. The marks must be zero.
  void sweep(const NodeIndex& first, std::span<RowHit> hits, Look look, std::uint8_t* marks) {
    std::ranges::sort(hits, std::ranges::greater{},
                      [&](const RowHit& hit) { return hit.passed[look]; });
    if (solid_.has_open_lump()) find_border_turns(first, look);
    windings_.clear();
    std::size_t end = plane_.length(2);
    const auto mark_from = [&](std::size_t begin) {
      if (windings_.fill_closed(solid_)) {
        std::fill(marks + begin, marks + end, 1);
      } else if (solid_.has_open_lump()) {
        mark_open_stretch(first, begin, end, marks);
      }
      end = begin;
    };
    for (const RowHit& hit : hits) {
      mark_from(hit.passed[look]);
      windings_.add(hit.lump, hit.steps[look]);
    }
    mark_from(0);
  }

  void mark_row(const NodeIndex& first, std::span<RowHit> hits) {
    std::uint8_t* const marks = &marks_[first];
    sweep(first, hits, forward, marks);
    const bool touches = std::ranges::any_of(
        hits, [](const RowHit& hit) { return hit.passed[forward] != hit.passed[backward]; });
    if (touches) {
      second_look_.assign(plane_.length(2), 0);
      sweep(first, hits, backward, second_look_.data());
      for (const RowHit& hit : hits) {
        for (std::size_t i = hit.passed[forward]; i < hit.passed[backward]; ++i)
          marks[i] = marks[i] != 0 && second_look_[i] != 0 ? in_doubt : 0;
      }
    }
    if (!touches && !solid_.has_open_lump()) return;
    for (std::size_t i = 0; i < plane_.length(2); ++i) {
      if (marks[i] != in_doubt) continue;
      cancellation_point();
      marks[i] = mesh_.locate(point_at(first, i)) == Location::inside;
    }
  }

  const PlacedSolid& mesh_;
  const Solid& solid_;
  const Nodes& nodes_;
  Marks& marks_;
  Block plane_;
  // By row. Their columns are counted from the block's first.
  std::vector<RowHit> hits_;
  Windings windings_;
  std::vector<std::uint8_t> second_look_;
  Marks calm_;
  std::vector<int> border_turns_;
};

}  // namespace

void mark_by_rows(const PlacedSolid& mesh, const Nodes& nodes, Marks& marks) {
  RowMarker marker(mesh, nodes, marks);
  for (std::size_t plane = marks.block().begin[0]; plane < marks.block().end[0]; ++plane)
    marker.mark_plane(plane);
}

}  // namespace abut::detail
