// The volume of the common region, without building it. Each facet's part in the other solid is
// bounded by parts of its edges and by the segments where facets cross. Each of those spans a
// tetrahedron with the facet's first corner and a fixed origin.

#include "overlap/meeting.hpp"

#include <algorithm>
#include <limits>

#include "number/dyadic.hpp"
#include "predicate/orientation.hpp"
#include "runtime/cancel.hpp"

namespace abut::detail {
namespace {

// The sign of (b - a) × (d - c) · (ε, ε², ε³).
int leading_sign(const Vec3& a, const Vec3& b, const Vec3& c, const Vec3& d) {
  for (int axis = 0; axis < 3; ++axis) {
    const auto [p, q, r, s] = std::array{seen_along(axis, a), seen_along(axis, b),
                                         seen_along(axis, c), seen_along(axis, d)};
    if ((p.x == q.x || r.y == s.y) && (p.y == q.y || r.x == s.x)) continue;
    const double left = (q.x - p.x) * (s.y - r.y);
    const double right = (q.y - p.y) * (s.x - r.x);
    if (std::abs(left - right) > 2 * epsilon * (std::abs(left) + std::abs(right)) + underflow_loss)
      return left > right ? 1 : -1;
    const auto span = [](double from, double to) { return Dyadic(to) - Dyadic(from); };
    const Dyadic area = span(p.x, q.x) * span(r.y, s.y) - span(p.y, q.y) * span(r.x, s.x);
    if (area.sign() != 0) return area.sign();
  }
  return 0;
}

// The sides of a facet's plane that another's corners are on, when those have moved by `way`.
std::array<int, 3> moved_sides(const Corners<3>& facet, const Corners<3>& other, int way) {
  const OrientedPlane plane(facet[0], facet[1], facet[2]);
  std::array sides = {plane.side(other[0]), plane.side(other[1]), plane.side(other[2])};
  if (sides[0] * sides[1] * sides[2] == 0)
    std::ranges::replace(sides, 0, way * leading_sign(facet[0], facet[1], facet[0], facet[2]));
  return sides;
}

// Whether the line of an edge that has moved by `way` passes through the facet. It heads for the
// side `heading` of the facet's plane.
bool line_pierces(const Vec3& from, const Vec3& to, const Corners<3>& facet, int way, int heading) {
  for (std::size_t i = 0; i < 3; ++i) {
    const Vec3& next = facet[(i + 1) % 3];
    int sign = side(from, to, facet[i], next);
    if (sign == 0) sign = way * leading_sign(from, to, facet[i], next);
    if (sign != heading) return false;
  }
  return true;
}

// Where an edge passes a facet's plane. The same bits whichever way it runs.
Vec3 piercing_point(Vec3 from, Vec3 to, const Corners<3>& facet) {
  if (std::tie(to.x, to.y, to.z) < std::tie(from.x, from.y, from.z)) std::swap(from, to);
  const Vec3 u = facet[1] - facet[0];
  const Vec3 v = facet[2] - facet[0];
  const Vec3 normal = cross(u, v);
  const double rise = dot(normal, to - from);
  const double error = max_abs(u) * max_abs(v) * (max_abs(from - facet[0]) + max_abs(to - from));
  double share = dot(normal, facet[0] - from) / rise;
  if (!(std::abs(rise) > 0x1p-10 * error + underflow_loss && std::isfinite(rise))) {
    const DyadicVec corner = exactly(facet[0]);
    const DyadicVec exact = cross(exactly(facet[1]) - corner, exactly(facet[2]) - corner);
    share = rounded_quotient(dot(exact, corner - exactly(from)),
                             dot(exact, exactly(to) - exactly(from)));
  }
  return share >= 1 ? to : from + std::max(share, 0.0) * (to - from);
}

class MeetingFinder {
 public:
  MeetingFinder(const Skin& a, const Pose& pose_a, const Skin& b, const Pose& pose_b)
      : skins_{&a, &b}, placed_{place(*a.mesh, pose_a), place(*b.mesh, pose_b)} {}

  Meeting find() {
    search_pairs(placed_[0].placed, placed_[1].placed, SearchOrder::depth_first, {0},
                 [&](std::uint32_t i, std::uint32_t j) {
                   try_pair({i, j});
                 });
    std::ranges::sort(crossings_, {}, &FacetCrossing::facets);
    const bool first_is_smaller = placed_[0].placed.tree.radius < placed_[1].placed.tree.radius;
    const PlacedFacets<3>& smaller = placed_[first_is_smaller ? 0 : 1];
    origin_ = crossings_.empty() ? smaller.corners(0)[0] : crossings_[0].ends[0].point;
    scale_ = unit_scale(smaller.placed.tree.radius);
    for (const std::size_t own : {0, 1}) add_skin(own);
    if (volume_ > 0) {
      found_.volume = volume_ / 6 / scale_ / scale_ / scale_;
      const Vec3 centroid = origin_ + moment_ / (4 * volume_) / scale_;
      found_.centroid = min(max(centroid, found_.bounds.min), found_.bounds.max);
    }
    const double rounding = placed_[0].placed.rounding + placed_[1].placed.rounding;
    found_.volume_error = rounding * area_ / scale_ / scale_;
    found_.crossings = std::move(crossings_);
    return std::move(found_);
  }

 private:
  static constexpr std::int16_t unknown = std::numeric_limits<std::int16_t>::min();

  struct FacetState {
    std::array<std::int16_t, 3> steps;
    bool is_crossed;
    bool is_seen;
  };

  static int way_of(std::size_t own) { return own == 0 ? 1 : -1; }

  void try_pair(const std::array<std::uint32_t, 2>& facets) {
    const std::array corners = {placed_[0].corners(facets[0]), placed_[1].corners(facets[1])};
    std::array<std::array<int, 3>, 2> sides;
    for (const std::size_t own : {0, 1}) {
      sides[own] = moved_sides(corners[1 - own], corners[own], way_of(own));
      const auto [p, q, r] = sides[own];
      if (p != 0 && p == q && q == r) return;
    }
    FacetCrossing crossing = {facets};
    for (std::uint8_t own = 0; own < 2; ++own) {
      for (std::uint8_t i = 0; i < 3; ++i) {
        const int heading = sides[own][(i + 1) % 3];
        const Vec3& from = corners[own][i];
        const Vec3& to = corners[own][(i + 1) % 3];
        if (heading == sides[own][i] ||
            !line_pierces(from, to, corners[1 - own], way_of(own), heading))
          continue;
        crossing.ends[heading == way_of(own) ? 0 : 1] = {
            piercing_point(from, to, corners[1 - own]), own, i, static_cast<std::int8_t>(-heading)};
      }
    }
    if (crossing.ends[0].step != 0) crossings_.push_back(crossing);
  }

  void add_tetrahedron(int weight, const Vec3& a, const Vec3& b, const Vec3& c) {
    const Vec3 corner = scale_ * (a - origin_);
    const Vec3 u = scale_ * (b - a);
    const Vec3 v = scale_ * (c - a);
    const double volume = weight * dot(corner, cross(u, v));
    volume_ += volume;
    area_ += std::abs(weight) * max_abs(u) * max_abs(v);
    moment_ = moment_ + volume * (3 * corner + u + v);
  }

  void add_corner(const Vec3& point) {
    found_.bounds = merged(found_.bounds, point);
    for (const std::size_t own : {0, 1}) {
      const Vec3 local =
          transposed_times(placed_[own].placed.rotation, point - placed_[own].position);
      found_.own_bounds[own] = merged(found_.own_bounds[own], local);
    }
  }

  void add_skin(std::size_t own) {
    const PlacedFacets<3>& placed = placed_[own];
    states_.assign(placed.facets.size(), {});
    windings_.assign(placed.vertices.size(), unknown);
    for (const auto& [facets, ends] : crossings_) {
      FacetState& state = states_[facets[own]];
      state.is_crossed = true;
      const Corners<3> corners = placed.corners(facets[own]);
      add_tetrahedron(way_of(own), corners[0], ends[0].point, ends[1].point);
      for (const Piercing& end : ends) {
        if (end.owner != own) continue;
        add_corner(end.point);
        state.steps[end.edge] = static_cast<std::int16_t>(state.steps[end.edge] + end.step);
        // The other two edges run through the first corner, and so span nothing.
        if (end.edge == 1) add_tetrahedron(end.step, corners[0], end.point, corners[2]);
      }
    }
    for (const FacetCrossing& crossing : crossings_)
      flood(own, placed.facets[crossing.facets[own]][0]);
    for (const std::uint32_t seed : skins_[own]->seeds) flood(own, seed);
  }

  // One ray gives the winding number at the seed, and the steps give it at every vertex that facets
  // in the region join to it.
  void flood(std::size_t own, std::uint32_t seed) {
    if (windings_[seed] != unknown) return;
    const PlacedFacets<3>& placed = placed_[own];
    const Vec3 start = placed.placed.rotation * placed.vertices[seed] + placed.position;
    windings_[seed] = static_cast<std::int16_t>(winding_at(placed_[1 - own], start, way_of(own)));
    for (pending_ = {seed}; !pending_.empty();) {
      const std::uint32_t vertex = pending_.back();
      pending_.pop_back();
      if (windings_[vertex] != 0)
        add_corner(placed.placed.rotation * placed.vertices[vertex] + placed.position);
      for (const std::uint32_t facet : skins_[own]->facets_at(vertex)) {
        const FacetState& state = states_[facet];
        if (!state.is_seen && (state.is_crossed || windings_[vertex] != 0))
          add_facet(own, facet, vertex);
      }
    }
  }

  void add_facet(std::size_t own, std::uint32_t facet, std::uint32_t known) {
    cancellation_point(found_.facets[own].size());
    found_.facets[own].push_back(facet);
    states_[facet].is_seen = true;
    const Facet& vertices = placed_[own].facets[facet];
    const Corners<3> corners = placed_[own].corners(facet);
    const auto first =
        static_cast<std::size_t>(std::ranges::find(vertices, known) - vertices.begin());
    for (std::size_t k = first; k < first + 3; ++k) {
      const std::int16_t winding = windings_[vertices[k % 3]];
      const std::uint32_t next = vertices[(k + 1) % 3];
      if (windings_[next] != unknown) continue;
      windings_[next] = static_cast<std::int16_t>(winding + states_[facet].steps[k % 3]);
      pending_.push_back(next);
    }
    found_.windings[own].push_back(windings_[vertices[0]]);
    add_tetrahedron(windings_[vertices[1]], corners[0], corners[1], corners[2]);
  }

  std::array<const Skin*, 2> skins_;
  std::array<PlacedFacets<3>, 2> placed_;
  std::vector<FacetCrossing> crossings_;
  // Of the skin that is being added.
  std::vector<FacetState> states_;
  std::vector<std::int16_t> windings_;
  std::vector<std::uint32_t> pending_;
  // Six times the volume, and 24 times its moment, about the origin and times the scale.
  Vec3 origin_;
  double scale_ = 1;
  double volume_ = 0;
  Vec3 moment_;
  // About as much as the area of the triangles that have been added.
  double area_ = 0;
  Meeting found_;
};

}  // namespace

Meeting meeting_of(const Skin& a, const Pose& pose_a, const Skin& b, const Pose& pose_b) {
  return MeetingFinder(a, pose_a, b, pose_b).find();
}

}  // namespace abut::detail
