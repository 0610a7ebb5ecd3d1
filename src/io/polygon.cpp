#include "io/polygon.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <vector>

#include "abut/predicates.hpp"
#include "math/vec.hpp"

namespace abut::detail::io {

namespace {

struct Corner {
  std::uint32_t vertex = 0;
  Vec2 point;
  std::size_t previous = 0;
  std::size_t next = 0;
  bool clipped = false;
};

// Along the normal of the polygon whose corner i is `point(i)`, and as long as its area, to scale.
template <class Point>
Vec3 area_vector(std::size_t count, const Point& point) {
  const Vec3 origin = point(0);
  double size = 0;
  for (std::size_t i = 1; i < count; ++i) size = std::max(size, max_abs(point(i) - origin));
  const double scale = unit_scale(size);
  Vec3 sum;
  for (std::size_t i = 2; i < count; ++i) {
    sum = sum + cross(scale * (point(i - 1) - origin), scale * (point(i) - origin));
  }
  return sum;
}

// Shows a polygon with this normal anticlockwise. Dropping a coordinate rounds nothing.
class FlatView {
 public:
  explicit FlatView(const Vec3& normal) {
    while (std::abs(coordinate(normal, axis_)) < max_abs(normal)) ++axis_;
    step_ = coordinate(normal, axis_) < 0 ? 2 : 1;
  }

  Vec2 operator()(const Vec3& point) const {
    return {coordinate(point, (axis_ + step_) % 3), coordinate(point, (axis_ + 2 * step_) % 3)};
  }

 private:
  int axis_ = 0;
  int step_ = 1;
};

// The fan's outline, running anticlockwise.
std::vector<Corner> flat_outline(std::span<const Vec3> vertices, std::span<const Facet> fan) {
  const std::size_t count = fan.size() + 2;
  const auto vertex = [&](std::size_t i) { return i < 2 ? fan[0][i] : fan[i - 2][2]; };
  const FlatView flat(area_vector(count, [&](std::size_t i) { return vertices[vertex(i)]; }));
  std::vector<Corner> corners(count);
  for (std::size_t i = 0; i < count; ++i) {
    corners[i] = {vertex(i), flat(vertices[vertex(i)]), (i + count - 1) % count, (i + 1) % count};
  }
  return corners;
}

// A k-d tree. The middle node of a range holds the range's box, and its halves are the children.
class CornerTree {
 public:
  /// Anticlockwise.
  using Ear = std::array<Vec2, 3>;

  explicit CornerTree(const std::vector<Corner>& corners) {
    nodes_.reserve(corners.size());
    for (const Corner& corner : corners) nodes_.push_back({nodes_.size(), corner.point});
    build(nodes_);
  }

  /// Whether `test(index)` holds for a corner in the closed triangle.
  template <class Test>
  [[nodiscard]] bool any_in(const Ear& ear, const Test& test) const {
    return search(nodes_, ear, test);
  }

 private:
  struct Node {
    std::size_t index = 0;
    Vec2 point;
    Vec2 low;
    Vec2 high;
  };

  static void build(std::span<Node> nodes) {
    if (nodes.empty()) return;
    Vec2 low = nodes[0].point;
    Vec2 high = low;
    for (const Node& node : nodes) {
      low = {std::min(low.x, node.point.x), std::min(low.y, node.point.y)};
      high = {std::max(high.x, node.point.x), std::max(high.y, node.point.y)};
    }
    const auto along = high.x - low.x > high.y - low.y ? &Vec2::x : &Vec2::y;
    const std::size_t middle = nodes.size() / 2;
    std::nth_element(nodes.begin(), nodes.begin() + std::ssize(nodes) / 2, nodes.end(),
                     [&](const Node& a, const Node& b) {
                       return std::pair(a.point.*along, a.index) <
                              std::pair(b.point.*along, b.index);
                     });
    nodes[middle].low = low;
    nodes[middle].high = high;
    build(nodes.first(middle));
    build(nodes.subspan(middle + 1));
  }

  static bool meets(const Ear& ear, const Vec2& low, const Vec2& high) {
    const auto [left, right] = std::minmax({ear[0].x, ear[1].x, ear[2].x});
    const auto [bottom, top] = std::minmax({ear[0].y, ear[1].y, ear[2].y});
    if (high.x < left || low.x > right || high.y < bottom || low.y > top) return false;
    for (std::size_t i = 0; i < 3; ++i) {
      const Vec2& from = ear[i];
      const Vec2& to = ear[(i + 1) % 3];
      const Vec2 innermost = {to.y > from.y ? low.x : high.x, to.x > from.x ? high.y : low.y};
      if (innermost != from && innermost != to && orient2d(from, to, innermost) < 0) return false;
    }
    return true;
  }

  template <class Test>
  static bool search(std::span<const Node> nodes, const Ear& ear, const Test& test) {
    if (nodes.empty()) return false;
    const std::size_t middle = nodes.size() / 2;
    const Node& node = nodes[middle];
    return meets(ear, node.low, node.high) &&
           ((meets(ear, node.point, node.point) && test(node.index)) ||
            search(nodes.first(middle), ear, test) || search(nodes.subspan(middle + 1), ear, test));
  }

  std::vector<Node> nodes_;
};

// Cuts off one corner after another: the best kind first, and of those the one with the shortest
// cut, which keeps the facets compact and the searches short.
class EarClipper {
 public:
  explicit EarClipper(std::vector<Corner> corners)
      : corners_(std::move(corners)), tree_(corners_), ranks_(corners_.size()) {
    for (std::size_t i = 0; i < corners_.size(); ++i) rank(i);
  }

  Facet clip() {
    Corner& tip = corners_[std::get<2>(queue_.extract(queue_.begin()).value())];
    tip.clipped = true;
    corners_[tip.previous].next = tip.next;
    corners_[tip.next].previous = tip.previous;
    // In a simple polygon no other corner's kind changes.
    for (const std::size_t neighbour : {tip.previous, tip.next}) {
      queue_.erase(ranks_[neighbour]);
      rank(neighbour);
    }
    return {corners_[tip.previous].vertex, tip.vertex, corners_[tip.next].vertex};
  }

 private:
  // A fold is a repeated point or the tip of a spike. It has no area, and would hide an ear.
  enum class Kind { fold, ear, straight, blocked, reflex };
  using Rank = std::tuple<Kind, double, std::size_t>;

  [[nodiscard]] const Vec2& point(std::size_t corner) const { return corners_[corner].point; }

  void rank(std::size_t tip) {
    const Vec2& a = point(corners_[tip].previous);
    const Vec2& c = point(corners_[tip].next);
    ranks_[tip] = {kind(a, point(tip), c), std::abs(a.x - c.x) + std::abs(a.y - c.y), tip};
    queue_.insert(ranks_[tip]);
  }

  [[nodiscard]] Kind kind(const Vec2& a, const Vec2& b, const Vec2& c) const {
    const int side = orient2d(a, b, c);
    if (side < 0) return Kind::reflex;
    if (side > 0) return is_blocked(a, b, c) ? Kind::blocked : Kind::ear;
    const auto between = [](double p, double q, double r) {
      return (p < q && q < r) || (r < q && q < p);
    };
    return between(a.x, b.x, c.x) || between(a.y, b.y, c.y) ? Kind::straight : Kind::fold;
  }

  // Whether the rest of the outline enters the closed triangle, other than to touch a corner.
  [[nodiscard]] bool is_blocked(const Vec2& a, const Vec2& b, const Vec2& c) const {
    const auto within_tip = [&](const Vec2& p) {
      return orient2d(a, b, p) > 0 && orient2d(b, c, p) > 0;
    };
    return tree_.any_in({a, b, c}, [&](std::size_t index) {
      const Corner& other = corners_[index];
      if (other.clipped || other.point == a || other.point == c) return false;
      return other.point != b || within_tip(point(other.previous)) || within_tip(point(other.next));
    });
  }

  std::vector<Corner> corners_;
  CornerTree tree_;
  std::vector<Rank> ranks_;
  std::set<Rank> queue_;
};

bool crowds_a_point(const std::vector<Corner>& corners) {
  if (corners.size() <= max_corners_at_a_point) return false;
  std::map<std::pair<double, double>, std::size_t> counts;
  return std::any_of(corners.begin(), corners.end(), [&](const Corner& corner) {
    return ++counts[{corner.point.x, corner.point.y}] > max_corners_at_a_point;
  });
}

using Ring = std::vector<Corner>;

// Whether the inside of the ring, at this corner of it, reaches toward `target`.
bool opens_toward(const Ring& ring, std::size_t corner, const Vec2& target) {
  const Vec2& before = ring[(corner + ring.size() - 1) % ring.size()].point;
  const Vec2& at = ring[corner].point;
  const Vec2& after = ring[(corner + 1) % ring.size()].point;
  const bool left_of_first = orient2d(before, at, target) >= 0;
  const bool left_of_second = orient2d(at, after, target) >= 0;
  return orient2d(before, at, after) >= 0 ? left_of_first && left_of_second
                                          : left_of_first || left_of_second;
}

bool crosses_ring(const Ring& ring, const Vec2& from, const Vec2& to) {
  for (std::size_t i = 0; i < ring.size(); ++i) {
    const Vec2& a = ring[i].point;
    const Vec2& b = ring[(i + 1) % ring.size()].point;
    if (std::max(a.x, b.x) < from.x || std::min(a.x, b.x) > to.x ||
        std::max(a.y, b.y) < std::min(from.y, to.y) ||
        std::min(a.y, b.y) > std::max(from.y, to.y)) {
      continue;
    }
    if (orient2d(a, b, from) * orient2d(a, b, to) < 0 &&
        orient2d(from, to, a) * orient2d(from, to, b) <= 0 && a != to && b != to) {
      return true;
    }
  }
  return false;
}

// The nearest corner of the outline that the hole's first corner sees on its right. The holes that
// are still to be joined lie on its left, and hide nothing.
std::size_t bridge_end(const Ring& outline, const Ring& hole,
                       const std::function<void(std::size_t)>& spend) {
  const Vec2& start = hole[0].point;
  spend(outline.size());
  std::vector<std::pair<double, std::size_t>> ends;
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const Vec2& end = outline[i].point;
    if (end.x > start.x || end == start)
      ends.emplace_back(end.x - start.x + std::abs(end.y - start.y), i);
  }
  std::ranges::make_heap(ends, std::greater());
  for (; !ends.empty(); ends.pop_back()) {
    std::ranges::pop_heap(ends, std::greater());
    const std::size_t i = ends.back().second;
    const Vec2& end = outline[i].point;
    if (!opens_toward(outline, i, end == start ? hole[1].point : start)) continue;
    spend(outline.size());
    if (!crosses_ring(outline, start, end)) return i;
  }
  return 0;
}

}  // namespace

std::vector<std::uint32_t> join_holes(std::span<const Vec3> vertices,
                                      std::span<const std::vector<std::uint32_t>> loops,
                                      const std::function<void(std::size_t)>& spend) {
  if (loops[0].size() < 3) return {};
  const auto normal_of = [&](std::span<const std::uint32_t> loop) {
    return area_vector(loop.size(), [&](std::size_t i) { return vertices[loop[i]]; });
  };
  const Vec3 normal = normal_of(loops[0]);
  const FlatView flat(normal);
  const auto ring_of = [&](std::span<const std::uint32_t> loop) {
    Ring ring;
    for (const std::uint32_t vertex : loop) {
      if (ring.empty() || flat(vertices[vertex]) != ring.back().point)
        ring.push_back({vertex, flat(vertices[vertex])});
    }
    if (ring.size() > 1 && ring.back().point == ring[0].point) ring.pop_back();
    return ring;
  };
  const auto place = [](const Corner& corner) { return std::pair(corner.point.x, corner.point.y); };
  std::vector<Ring> holes;
  for (const std::vector<std::uint32_t>& loop : loops.subspan(1)) {
    Ring hole = ring_of(loop);
    if (hole.size() < 3) continue;
    if (dot(normal_of(loop), normal) > 0) std::ranges::reverse(hole);
    std::rotate(hole.begin(), std::ranges::max_element(hole, {}, place), hole.end());
    holes.push_back(std::move(hole));
  }
  std::ranges::stable_sort(holes, std::greater(), [&](const Ring& hole) { return place(hole[0]); });

  Ring outline = ring_of(loops[0]);
  for (Ring& hole : holes) {
    const std::size_t end = bridge_end(outline, hole, spend);
    // A hole that touches the outline needs no bridge.
    const bool touches = outline[end].point == hole[0].point;
    if (!touches) hole.push_back(hole[0]);
    hole.push_back(outline[end]);
    outline.insert(outline.begin() + static_cast<std::ptrdiff_t>(end) + 1,
                   hole.begin() + (touches ? 1 : 0), hole.end());
  }
  std::vector<std::uint32_t> joined;
  for (const Corner& corner : outline) joined.push_back(corner.vertex);
  return joined;
}

bool retriangulate(std::span<const Vec3> vertices, std::span<Facet> fan) {
  std::vector<Corner> corners = flat_outline(vertices, fan);
  const auto is_convex = [&](const Corner& corner) {
    return orient2d(corners[corner.previous].point, corner.point, corners[corner.next].point) > 0;
  };
  if (std::all_of(corners.begin(), corners.end(), is_convex)) return true;
  if (crowds_a_point(corners)) return false;
  EarClipper clipper(std::move(corners));
  for (Facet& facet : fan) facet = clipper.clip();
  return true;
}

}  // namespace abut::detail::io
