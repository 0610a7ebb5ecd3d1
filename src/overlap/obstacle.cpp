#include "overlap/obstacle.hpp"

#include <algorithm>

#include "predicate/orientation.hpp"

namespace abut::detail {
namespace {

constexpr std::size_t most_obstacle_corners = 64;
// The sine of an angle below which two planes count as parallel.
constexpr double parallel_sine = 0x1p-44;

// On the line where two limits are just obeyed. `start` is the shortest move on the first's plane.
std::optional<Vec3> shortest_on_line(const MoveLimit& first, const MoveLimit& second,
                                     std::span<const MoveLimit> others, double slack) {
  const Vec3 line = cross(first.normal, second.normal);
  const double sine = norm(line);
  if (sine <= parallel_sine) return std::nullopt;
  const Vec3 along = line / sine;
  const Vec3 start = first.offset * first.normal;
  const Vec3 base = start + second.shortfall(start) / sine * cross(along, first.normal);
  Vec3 move = base;
  for (const MoveLimit& limit : others) {
    if (limit.shortfall(move) <= slack) continue;
    const double rate = dot(limit.normal, along);
    if (std::abs(rate) <= parallel_sine) return std::nullopt;
    move = base + limit.shortfall(base) / rate * along;
  }
  const auto is_obeyed = [&](const MoveLimit& limit) { return limit.shortfall(move) <= 2 * slack; };
  return std::ranges::all_of(others, is_obeyed) ? std::optional(move) : std::nullopt;
}

std::optional<Vec3> shortest_on_plane(const MoveLimit& plane, std::span<const MoveLimit> others,
                                      double slack) {
  std::optional<Vec3> move = plane.offset * plane.normal;
  for (std::size_t i = 0; move && i < others.size(); ++i) {
    if (others[i].shortfall(*move) > slack)
      move = shortest_on_line(plane, others[i], others.first(i), slack);
  }
  return move;
}

// The hull of points of a convex set, which grows as in the expanding polytope algorithm.
class GrowingHull {
 public:
  GrowingHull(const InnerPiece& a, const InnerPiece& b, double slack)
      : a_(a), b_(b), slack_(slack) {}

  // False if the set is flat.
  bool start() {
    const auto far_along = [&](const Vec3& direction) {
      const std::array ends = {support(direction), support(-direction)};
      const auto reach = [&](const Vec3& end) {
        return std::abs(dot(end - points_[0], direction));
      };
      points_.push_back(std::ranges::max(ends, {}, reach));
      return reach(points_.back()) > slack_;
    };
    points_ = {support({1, 0, 0})};
    if (!far_along({1, 0, 0}) || !far_along(perpendicular(normalized(points_[1] - points_[0]))))
      return false;
    const Vec3 normal = steady_normal({points_[0], points_[1], points_[2]}, 0);
    if (normal == Vec3{} || !far_along(normal)) return false;
    if (side(points_[0], points_[1], points_[2], points_[3]) > 0) std::swap(points_[0], points_[1]);
    for (const Facet& corners : {Facet{0, 1, 2}, {1, 0, 3}, {2, 1, 3}, {0, 2, 3}})
      add_face(corners);
    return true;
  }

  // False if no face is left to push out.
  bool grow(const Vec3& move, double longest) {
    HullFace* nearest = nullptr;
    for (HullFace& face : faces_) {
      const double gap = face.limit.shortfall(move);
      if (face.is_final || (face.limit.offset >= longest && gap > 4 * slack_)) continue;
      if (!nearest || gap < nearest->limit.shortfall(move)) nearest = &face;
    }
    if (!nearest) return false;
    const Vec3 point = support(nearest->limit.normal);
    nearest->is_final = true;
    if (nearest->limit.shortfall(point) < -slack_) add_point(point);
    return points_.size() < most_obstacle_corners;
  }

  // Of coplanar faces, one.
  [[nodiscard]] Obstacle obstacle() const {
    Obstacle found;
    for (const HullFace& face : faces_) {
      const auto is_same = [&](const MoveLimit& known) {
        return max_abs(known.normal - face.limit.normal) <= 0x1p-40 &&
               known.offset <= face.limit.offset + slack_;
      };
      if (face.limit.normal != Vec3{} && std::ranges::none_of(found.faces, is_same))
        found.faces.push_back(face.limit);
    }
    return found;
  }

 private:
  struct HullFace {
    Facet corners;
    OrientedPlane plane;
    MoveLimit limit;
    bool is_final;
  };

  [[nodiscard]] Vec3 support(const Vec3& direction) const {
    return b_.support(direction) - a_.support(-direction);
  }

  // A sliver's neighbours bound the set as well as it does.
  void add_face(const Facet& corners) {
    const Corners<3> at = {points_[corners[0]], points_[corners[1]], points_[corners[2]]};
    const Vec3 normal = steady_normal(at, slack_ / 8);
    faces_.push_back(
        {corners, {at[0], at[1], at[2]}, {normal, dot(normal, at[0])}, normal == Vec3{}});
  }

  void add_point(const Vec3& point) {
    std::vector<std::array<std::uint32_t, 2>> horizon;
    std::erase_if(faces_, [&](const HullFace& face) {
      if (face.plane.side(point) <= 0) return false;
      for (std::size_t i = 0; i < 3; ++i) {
        const std::array edge = {face.corners[i], face.corners[(i + 1) % 3]};
        if (std::erase(horizon, std::array{edge[1], edge[0]}) == 0) horizon.push_back(edge);
      }
      return true;
    });
    const auto index = static_cast<std::uint32_t>(points_.size());
    points_.push_back(point);
    for (const auto& [from, to] : horizon) add_face({from, to, index});
  }

  const InnerPiece& a_;
  const InnerPiece& b_;
  double slack_;
  std::vector<Vec3> points_;
  std::vector<HullFace> faces_;
};

}  // namespace

// Seidel's method: a limit that the best move so far breaks is just obeyed by the next.
std::optional<Vec3> shortest_move(std::span<const MoveLimit> limits, double slack) {
  std::optional<Vec3> move = Vec3{};
  for (std::size_t i = 0; move && i < limits.size(); ++i) {
    if (limits[i].shortfall(*move) > slack)
      move = shortest_on_plane(limits[i], limits.first(i), slack);
  }
  return move;
}

double Obstacle::depth_of(const Vec3& move, double least) const {
  double depth = infinity;
  for (auto face = faces.begin(); face != faces.end() && depth > least; ++face)
    depth = std::min(depth, face->shortfall(move));
  return depth;
}

std::optional<Obstacle> obstacle_between(const InnerPiece& a, const InnerPiece& b, const Vec3& move,
                                         double longest, double slack) {
  GrowingHull hull(a, b, slack);
  if (!hull.start()) return std::nullopt;
  while (hull.grow(move, longest)) {
  }
  Obstacle found = hull.obstacle();
  return found.faces.size() >= 4 ? std::optional(std::move(found)) : std::nullopt;
}

}  // namespace abut::detail
