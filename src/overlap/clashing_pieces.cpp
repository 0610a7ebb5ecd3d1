#include "overlap/clashing_pieces.hpp"

#include <algorithm>

#include "abut/bounding.hpp"
#include "body/shape_pair.hpp"
#include "mesh/nearby_facets.hpp"

namespace abut::detail {
namespace {

// The segment in which a facet passes a plane, and how far its corners reach on the lesser side.
struct PlaneSection {
  std::array<Vec3, 2> ends;
  double margin = 0;
};

PlaneSection section_of(const Wall& facet, const CuttingPlane& plane) {
  const auto& corners = facet.corners;
  const std::array heights = {plane.height(corners[0]), plane.height(corners[1]),
                              plane.height(corners[2])};
  PlaneSection found = {{}, std::min(std::ranges::max(heights), -std::ranges::min(heights))};
  for (std::size_t i = 0; i < 3 && found.margin > 0; ++i) {
    const std::size_t j = (i + 1) % 3;
    if ((heights[i] > 0) == (heights[j] > 0)) continue;
    found.ends[heights[i] > 0 ? 0 : 1] =
        corners[i] + heights[i] / (heights[i] - heights[j]) * (corners[j] - corners[i]);
  }
  return found;
}

std::optional<SurfaceCrossing> crossing_of(const Wall& a, const Wall& b, double slack) {
  const PlaneSection in_a = section_of(a, b.plane());
  if (in_a.margin <= slack) return std::nullopt;
  const PlaneSection in_b = section_of(b, a.plane());
  const Vec3 chord = in_a.ends[1] - in_a.ends[0];
  const double length = norm(chord);
  if (in_b.margin <= slack || length <= slack) return std::nullopt;
  const auto along = [&](const Vec3& end) { return dot(end - in_a.ends[0], chord) / length; };
  const double low = std::max(std::min(along(in_b.ends[0]), along(in_b.ends[1])), 0.0);
  const double high = std::min(std::max(along(in_b.ends[0]), along(in_b.ends[1])), length);
  if (high - low <= slack) return std::nullopt;
  const Vec3 point = in_a.ends[0] + (low + high) / 2 / length * chord;
  // Between facets that are all but parallel, rounding can put the two sections apart.
  if (b.distance(point) > slack) return std::nullopt;
  return SurfaceCrossing{point, std::min({in_a.margin, in_b.margin, high - low}), {a, b}};
}

void add_crossings(const PlacedWalls& a, const PlacedWalls& b, double slack,
                   std::vector<SurfaceCrossing>& found) {
  const auto before = std::ssize(found);
  search_pairs(a.placed, b.placed, SearchOrder::depth_first, {2 * slack}, [&](auto i, auto j) {
    if (const auto crossing = crossing_of(a.wall(i), b.wall(j), slack)) found.push_back(*crossing);
  });
  std::ranges::sort(found.begin() + before, found.end(), {}, [](const SurfaceCrossing& each) {
    return std::pair(each.facets[0].facet, each.facets[1].facet);
  });
}

// Of the crossings that are nearest to the plainest. They mostly ring the common region.
Vec3 middle_of(const std::vector<SurfaceCrossing>& crossings, std::size_t count) {
  const Vec3& first = crossings[0].point;
  std::vector<double> squares;
  squares.reserve(crossings.size());
  for (const SurfaceCrossing& each : crossings) squares.push_back(squared_norm(each.point - first));
  std::ranges::nth_element(squares, squares.begin() + static_cast<std::ptrdiff_t>(count - 1));
  Vec3 sum;
  double taken = 0;
  for (const SurfaceCrossing& each : crossings) {
    if (squared_norm(each.point - first) > squares[count - 1]) continue;
    sum = sum + (each.point - first);
    taken += 1;
  }
  return first + sum / taken;
}

}  // namespace

std::vector<PlacedWalls> surfaces_of(const DepthField& body, const Pose& pose) {
  std::vector<PlacedWalls> surfaces;
  if (body.walls) surfaces.emplace_back(body.walls->mesh, pose, body.skin->normals);
  if (body.sheet) surfaces.emplace_back(*body.sheet, pose);
  return surfaces;
}

std::vector<SurfaceCrossing> surface_crossings(const std::array<DepthField, 2>& bodies,
                                               const Pose& pose_a, double slack) {
  static const Pose unmoved;
  const std::array poses = {&pose_a, &bodies[1].pose};
  std::vector<SurfaceCrossing> found;
  const std::size_t own = bodies[0].shape ? 1 : 0;
  const Shape* shape = bodies[1 - own].shape;
  for (const PlacedWalls& surface : surfaces_of(bodies[own], *poses[own])) {
    if (!shape) {
      for (const PlacedWalls& other : surfaces_of(bodies[1], bodies[1].pose))
        add_crossings(surface, other, slack, found);
      continue;
    }
    const BodyView other(*shape, *poses[1 - own]);
    for (const auto facet :
         facets_meeting(surface.mesh, *poses[own], bounds(*shape, other.pose()))) {
      const TriangleCore triangle({surface.corners(facet)});
      if (compare_distance({triangle, unmoved}, other, -slack) >= 0) continue;
      const Proximity entry = proximity_of({triangle, unmoved}, other);
      found.push_back({common_point({triangle, unmoved}, other, entry), -entry.distance});
      found.back().facets[own] = surface.wall(facet);
    }
  }
  return found;
}

std::optional<PiecePair> pieces_at(const std::array<DepthField, 2>& bodies, const Vec3& move,
                                   const Vec3& point, double reach, double slack) {
  std::optional<InnerPiece> a = piece_at(bodies[0], point - move, reach, slack);
  std::optional<InnerPiece> b = a ? piece_at(bodies[1], point, reach, slack) : std::nullopt;
  return b ? std::optional(PiecePair{std::move(*a), std::move(*b)}) : std::nullopt;
}

bool offer_crossing_pieces(const std::array<DepthField, 2>& bodies, const Vec3& move, double reach,
                           double slack, const std::function<bool(const PiecePair&)>& take) {
  std::vector<SurfaceCrossing> crossings =
      surface_crossings(bodies, moved_by(bodies[0].pose, move), 2 * slack);
  if (crossings.empty()) return false;
  std::iter_swap(crossings.begin(),
                 std::ranges::max_element(crossings, {}, &SurfaceCrossing::margin));
  const auto take_at = [&](const Vec3& point) {
    const std::optional<PiecePair> pieces = pieces_at(bodies, move, point, reach, slack);
    return pieces && take(*pieces);
  };
  const auto is_within = [&](std::size_t i, const Vec3& point) {
    return !bodies[i].walls || winding_at(*bodies[i].walls, point) > 0;
  };
  for (std::size_t count = crossings.size(); count >= 3; count /= 4) {
    const Vec3 middle = middle_of(crossings, count);
    if (is_within(0, middle - move) && is_within(1, middle) && take_at(middle)) return true;
  }
  if (take_at(crossings[0].point)) return true;
  PiecePair bare;
  for (const std::size_t i : {0, 1}) {
    bare[i] = bodies[i].shape ? InnerPiece{bodies[i].shape, bodies[i].pose}
                              : piece_of(crossings[0].facets[i]);
  }
  for (Vec3& corner : bare[0].points) corner = corner - move;
  return take(bare);
}

}  // namespace abut::detail
