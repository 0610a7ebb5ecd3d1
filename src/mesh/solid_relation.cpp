#include "mesh/solid_relation.hpp"

#include <array>
#include <unordered_map>

#include "mesh/regions.hpp"
#include "predicate/orientation.hpp"
#include "predicate/triangle_relation.hpp"

namespace abut::detail {
namespace {

// Every region is bounded by facets, so looking at both sides of enough points of facets finds all.
class RegionSurvey {
 public:
  RegionSurvey(const PlacedSolid& a, const PlacedSolid& b) : solids_{&a, &b} {}

  // Enough for shells that the other body does not meet.
  void look_at_shells() {
    for (const std::size_t own : {0, 1}) {
      for (const std::uint32_t seed : solids_[own]->data.seeds) {
        if (!regions_.is_settled()) look_at_facet(own, seed);
      }
    }
  }

  void look_at_contacts() {
    SearchLimit limit = {0};
    search_pairs(solids_[0]->placed, solids_[1]->placed, SearchOrder::depth_first, limit,
                 [&](std::uint32_t i, std::uint32_t j) {
                   const std::array triangles = {solids_[0]->triangle(i), solids_[1]->triangle(j)};
                   const TriangleRelation relation = relation_of(triangles[0], triangles[1]);
                   if (relation == TriangleRelation::disjoint) return;
                   if (relation == TriangleRelation::crossing) {
                     regions_ = {true, true, true};
                   } else {
                     look_at_contact(0, i, triangles[0], triangles[1]);
                     look_at_contact(1, j, triangles[1], triangles[0]);
                   }
                   if (regions_.is_settled()) limit.reach = -1;
                 });
  }

  [[nodiscard]] const Regions& regions() const { return regions_; }

 private:
  void add(std::size_t own, bool in_own, bool in_other) {
    regions_.add(own == 0 ? in_own : in_other, own == 0 ? in_other : in_own);
  }

  // A facet with its own body on neither side, as in an open mesh, counts as a thin solid.
  void add(std::size_t own, const SolidSides& own_sides, const SolidSides& other) {
    add(own, own_sides.ahead, other.ahead);
    add(own, own_sides.behind, other.behind);
    if (!own_sides.ahead && !own_sides.behind && other.ahead == other.behind)
      add(own, true, other.ahead);
  }

  // For a facet without area, which has no sides.
  void look_at_corners(std::size_t own, const Triangle& triangle) {
    for (const Vec3& corner : triangle.points) {
      const Location location = solids_[1 - own]->locate(corner);
      if (location != Location::on_surface) add(own, true, location == Location::inside);
    }
  }

  void look_at_facet(std::size_t own, std::uint32_t facet) {
    const Triangle triangle = solids_[own]->triangle(facet);
    const std::optional<View> view = view_of(triangle);
    if (!view) return look_at_corners(own, triangle);
    const FacePoint corner = {triangle.points, view->axis};
    const SolidSides other = solids_[1 - own]->sides_of(corner);
    if (!other.ahead && !other.behind) return add(own, true, false);
    add(own, solids_[own]->sides_of(corner), other);
  }

  // With no crossing, only edges that lie in a facet can divide it. What the other body does beside
  // such an edge is the same all along it, so its first end will do, even outside the facet.
  void look_at_contact(std::size_t own, std::uint32_t facet, const Triangle& triangle,
                       const Triangle& other) {
    const std::optional<View> view = view_of(triangle);
    if (!view) return look_at_corners(own, triangle);
    const auto [entry, is_new] = own_sides_[own].try_emplace(facet);
    if (is_new) {
      const FacePoint corner = {triangle.points, view->axis};
      entry->second = solids_[own]->sides_of(corner);
      add(own, entry->second, solids_[1 - own]->sides_of(corner));
    }
    for (std::size_t i = 0; i < 3; ++i) {
      const Vec3& from = other.points[i];
      const Vec3& to = other.points[(i + 1) % 3];
      if (!cuts_inside({{from, to}}, triangle, *view)) continue;
      for (const Vec3& beside : triangle.points) {
        if (turn_about(view->axis, from, to, beside) == 0) continue;
        add(own, entry->second, solids_[1 - own]->sides_of({{from, to, beside}, view->axis}));
      }
    }
  }

  std::array<const PlacedSolid*, 2> solids_;
  std::array<std::unordered_map<std::uint32_t, SolidSides>, 2> own_sides_;
  Regions regions_;
};

BodyRelation relation_between(const PlacedSolid& a, const PlacedSolid& b, bool surfaces_meet) {
  if (!may_reach(a.placed, b.placed, 0)) return BodyRelation::separated;
  RegionSurvey survey(a, b);
  if (surfaces_meet) survey.look_at_contacts();
  survey.look_at_shells();
  return survey.regions().relation(surfaces_meet);
}

bool might_hold(const PlacedSolid& outer, const PlacedSolid& inner) {
  return !outer.data.closed && std::ranges::any_of(inner.data.seeds, [&](std::uint32_t seed) {
    return outer.might_hold(inner.corners(seed)[0]);
  });
}

}  // namespace

std::optional<Separation> separation_of(const PlacedSolid& a, const PlacedSolid& b, double limit) {
  ClosestPair pair = closest_pair(a, b, limit);
  const bool surfaces_meet = pair.is_found() && pair.reach == 0;
  const bool cross =
      surfaces_meet &&
      relation_of(a.triangle(pair.facet_a), b.triangle(pair.facet_b)) == TriangleRelation::crossing;
  const BodyRelation relation =
      cross ? BodyRelation::overlapping : relation_between(a, b, surfaces_meet);
  if (!pair.is_found()) {
    if (relation == BodyRelation::separated) return std::nullopt;
    pair = closest_pair(a, b, infinity);
  }
  const auto [distance, point_a, point_b] =
      closest(a.corners(pair.facet_a), b.corners(pair.facet_b));
  Separation found = {relation, false, 0, distance, point_a, point_b, pair.facet_a, pair.facet_b};
  if (relation == BodyRelation::touching) found.inside_unknown = !a.data.closed || !b.data.closed;
  if (relation == BodyRelation::separated) {
    found.inside_unknown = might_hold(a, b) || might_hold(b, a);
    found.clearance = distance;
  }
  return found;
}

bool collide(const PlacedSolid& a, const PlacedSolid& b) {
  return any_pair_within(a, b, 0) || relation_between(a, b, false) != BodyRelation::separated;
}

}  // namespace abut::detail
