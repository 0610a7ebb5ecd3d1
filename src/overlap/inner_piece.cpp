#include "overlap/inner_piece.hpp"

#include <algorithm>
#include <bit>

namespace abut::detail {
namespace {

// A piece grows no further once it has looked at this many facets.
constexpr std::size_t most_facets_seen = 600;

// A box that is cut down by planes until no facet enters it.
class ClippedBox {
 public:
  ClippedBox(const Vec3& centre, const Matrix3& rotation, double half, double slack)
      : centre_(centre), slack_(slack) {
    for (unsigned i = 0; i < 8; ++i) {
      const auto way = [&](unsigned bit) { return (i & bit) != 0 ? half : -half; };
      corners_.push_back({centre + rotation * Vec3{way(1), way(2), way(4)}, i | (7 - i) << 3});
    }
  }

  // False if it has no room for another plane. No facet is nearer to the centre than `clearance`.
  bool keep_out(const Wall& wall, double clearance) {
    if (wall.normal == Vec3{} || misses(wall)) return true;
    // 64 planes have at most 124 corners, but those that nearly coincide can multiply them.
    if (cuts_.size() == 64 - 6 || corners_.size() > 124) return false;
    // The facet's own plane fits a convex body exactly, but must leave the ball about the centre.
    const Vec3 offset = wall.offset_to(centre_);
    const bool is_own =
        -wall.plane().height(centre_) >= 0.5 * std::max(clearance, norm(offset) / 4) - slack_;
    clip(is_own || norm(offset) <= slack_ ? wall.plane()
                                          : CuttingPlane{centre_ - offset, -normalized(offset)});
    return true;
  }

  [[nodiscard]] double radius() const {
    double square = 0;
    for (const ClippedCorner& corner : corners_)
      square = std::max(square, squared_norm(corner.point - centre_));
    return std::sqrt(square);
  }

  // Those beyond `reach` are drawn in. None if it is flat, and so not known to be inside.
  [[nodiscard]] std::vector<Vec3> points(double reach) const {
    std::vector<Vec3> found;
    for (const CuttingPlane& cut : cuts_) {
      if (heights(cut).first >= -2 * slack_) return found;
    }
    for (const ClippedCorner& corner : corners_) {
      const double distance = norm(corner.point - centre_);
      found.push_back(distance <= reach ? corner.point
                                        : centre_ + reach / distance * (corner.point - centre_));
    }
    return found;
  }

 private:
  struct ClippedCorner {
    Vec3 point;
    // A bit for each of its three planes.
    std::uint64_t planes;
  };

  [[nodiscard]] std::pair<double, double> heights(const CuttingPlane& plane) const {
    std::pair range = {infinity, -infinity};
    for (const ClippedCorner& corner : corners_) {
      const double height = plane.height(corner.point);
      range = {std::min(range.first, height), std::max(range.second, height)};
    }
    return range;
  }

  [[nodiscard]] bool misses(const Wall& wall) const {
    const auto hides = [&](const CuttingPlane& cut) {
      return std::ranges::all_of(wall.corners,
                                 [&](const Vec3& corner) { return cut.height(corner) >= -slack_; });
    };
    if (std::ranges::any_of(cuts_, hides)) return true;
    const auto [low, high] = heights(wall.plane());
    // A facet at the centre says which side is in, even if it only bounds the box.
    if (high <= slack_ || (low >= -slack_ && wall.distance(centre_) > slack_)) return true;
    return std::ranges::any_of(std::array<std::size_t, 3>{0, 1, 2}, [&](std::size_t edge) {
      return heights(wall.fence(edge)).first >= -slack_;
    });
  }

  void clip(const CuttingPlane& plane) {
    const std::uint64_t bit = std::uint64_t{64} << cuts_.size();
    cuts_.push_back(plane);
    std::vector<ClippedCorner> kept;
    std::vector<ClippedCorner> lost;
    for (const ClippedCorner& corner : corners_)
      (plane.height(corner.point) > slack_ ? lost : kept).push_back(corner);
    corners_ = kept;
    for (const ClippedCorner& out : lost) {
      for (const ClippedCorner& in : kept) {
        const std::uint64_t edge = out.planes & in.planes;
        if ((edge & (edge - 1)) == 0) continue;
        const double below = std::min(plane.height(in.point), 0.0);
        const Vec3 point =
            in.point + below / (below - plane.height(out.point)) * (out.point - in.point);
        // This makes a coordinate exact where the plane is square to an axis.
        const int axis = longest_axis({{}, abs(plane.normal)});
        const bool is_square = std::abs(coordinate(plane.normal, axis)) == 1 &&
                               with_coordinate(plane.normal, axis, 0) == Vec3{};
        corners_.push_back(
            {is_square ? with_coordinate(point, axis, coordinate(plane.point, axis)) : point,
             edge | bit});
      }
    }
  }

  Vec3 centre_;
  double slack_;
  std::vector<ClippedCorner> corners_;
  std::vector<CuttingPlane> cuts_;
};

// Facets are met from near to far, in rings of growing width.
InnerPiece grown_piece(const DepthField& body, const Vec3& point, const DepthProbe& probe,
                       double reach, double slack) {
  const PlacedWalls& walls = *body.walls;
  const double clearance = std::abs(probe.depth);
  ClippedBox box(point, walls.placed.rotation,
                 std::min(std::max(reach, 2 * clearance), 2 * walls.placed.tree.radius), slack);
  const auto within = [&](double radius) -> InnerPiece {
    const bool ball_helps = radius < box.radius() && clearance > probe.wall.size();
    return {.points = box.points(radius), .centre = point, .radius = ball_helps ? clearance : 0};
  };
  std::size_t seen = 0;
  for (double width = probe.wall.size() + slack;; width *= 2) {
    const double radius = std::min(clearance + width, box.radius() + slack);
    const auto near = walls.within(point, radius);
    for (; seen < near.size(); ++seen) {
      const auto [distance, facet] = near[seen];
      if (!box.keep_out(walls.wall(facet), clearance)) return within(distance);
    }
    if (radius >= box.radius() || 3 * seen > most_facets_seen) return within(radius);
  }
}

}  // namespace

Vec3 InnerPiece::support(const Vec3& direction) const {
  if (shape) {
    const Vec3 local = transposed_times(pose.rotation.matrix(), direction);
    return to_world(pose, shape_support(ShapeData::of(*shape).prepared.core(), local));
  }
  const Vec3& corner = points[scan_vertices(points, direction)];
  return radius > 0 && dot(corner - centre, direction) < radius ? centre + radius * direction
                                                                : corner;
}

const Shape* convex_form(const DepthField& body) {
  if (body.shape) return body.shape;
  return body.walls && !body.sheet ? body.skin->hull_if_convex() : nullptr;
}

std::optional<InnerPiece> piece_at(const DepthField& body, const Vec3& point, double reach,
                                   double slack) {
  if (const Shape* whole = convex_form(body)) return InnerPiece{whole, body.pose};
  if (body.walls) {
    const DepthProbe probe = body.probe(point);
    if (probe.depth >= -slack) {
      InnerPiece piece = grown_piece(body, point, probe, reach, slack);
      if (!piece.points.empty()) return piece;
      if (probe.depth <= slack) return piece_of(probe.wall);
    }
  }
  if (!body.sheet) return std::nullopt;
  const std::optional<Wall> facet = PlacedWalls(*body.sheet, body.pose).nearest(point, slack);
  return facet ? std::optional(piece_of(*facet)) : std::nullopt;
}

}  // namespace abut::detail
