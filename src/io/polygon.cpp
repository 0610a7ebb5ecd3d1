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

// The fan's outline, running anticlockwise. Dropping a coordinate rounds nothing.
std::vector<Corner> flat_outline(std::span<const Vec3> vertices, std::span<const Facet> fan) {
  const Vec3& origin = vertices[fan[0][0]];
  double size = max_abs(vertices[fan[0][1]] - origin);
  for (const Facet& facet : fan) size = std::max(size, max_abs(vertices[facet[2]] - origin));
  const double scale = unit_scale(size);
  Vec3 normal;
  for (const Facet& facet : fan) {
    normal = normal +
             cross(scale * (vertices[facet[1]] - origin), scale * (vertices[facet[2]] - origin));
  }
  int axis = 0;
  while (std::abs(coordinate(normal, axis)) < max_abs(normal)) ++axis;
  const int step = coordinate(normal, axis) < 0 ? 2 : 1;

  const std::size_t count = fan.size() + 2;
  std::vector<Corner> corners(count);
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint32_t vertex = i < 2 ? fan[0][i] : fan[i - 2][2];
    const Vec2 point = {coordinate(vertices[vertex], (axis + step) % 3),
                        coordinate(vertices[vertex], (axis + 2 * step) % 3)};
    corners[i] = {vertex, point, (i + count - 1) % count, (i + 1) % count};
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
                     [&](const Node& a, const Node& b) { return a.point.*along < b.point.*along; });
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

}  // namespace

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
