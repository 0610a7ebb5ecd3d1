#include "solid/relation.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "predicate/orientation.hpp"
#include "predicate/triangle_relation.hpp"
#include "solid/contact_search.hpp"
#include "solid/holes.hpp"
#include "solid/regions.hpp"

namespace abut::detail {
namespace {

// Every region is bounded by facets, so looking at both sides of enough points of facets finds all.
class RegionSurvey {
 public:
  RegionSurvey(const PlacedSolid& a, const PlacedSolid& b) : solids_{&a, &b} {}

  // Enough for shells that the other body does not meet.
  void look_at_shells() {
    for (const std::size_t own : {0, 1}) {
      const PlacedSolid& other = *solids_[1 - own];
      const Bounds reach = world_bounds(other.placed);
      const Solid& solid = solids_[own]->solid();
      std::size_t seen = 0;
      const auto look_at = [&](std::size_t shell) {
        if (regions_.is_settled()) return;
        const Triangle seed = solids_[own]->triangle(solid.shells.list[shell].seed);
        if (!contains(reach, bounds_of(seed))) return;
        look_at_facet(own, seed);
        ++seen;
      };
      if (solid.has_many_shells()) {
        solid.for_shells_meeting(bounds_in_frame(other.placed, *solids_[own]), look_at);
      } else {
        for (std::size_t shell = 0; shell < solid.shells.list.size(); ++shell) look_at(shell);
      }
      if (regions_.is_settled()) return;
      if (seen < solid.shells.list.size()) add(own, true, false);
      if (other.solid().lids) look_through_holes_of(1 - own);
    }
  }

  // On a closed surface, what lies beside a facet changes only where one from another plane meets
  // it. So there the pairs in one plane, which two fans have by the million, show nothing more.
  void look_at_contacts() {
    search_contacts(*solids_[0], *solids_[1], are_closed(), [&](std::uint32_t i, std::uint32_t j) {
      look_at_pair({i, j});
      return !regions_.is_settled();
    });
  }

  // Crossing facets show a common part, and their corners mostly show the rest.
  void look_at_crossing(const std::array<std::uint32_t, 2>& facets) {
    regions_.both = has_crossing = true;
    for (const std::size_t own : {0, 1}) {
      const PlacedSolid& other = *solids_[1 - own];
      const auto is_out = [&](const Vec3& corner) {
        return other.locate(corner) == Location::outside;
      };
      bool& sticks_out = own == 0 ? regions_.only_a : regions_.only_b;
      sticks_out = sticks_out || !may_hold(other.placed, solids_[own]->placed) ||
                   std::ranges::any_of(solids_[own]->corners(facets[own]), is_out);
    }
  }

  [[nodiscard]] const Regions& regions() const { return regions_; }

  bool has_crossing = false;

 private:
  // What is known of a facet that meets the other body.
  struct Contact {
    // Its own body is the same beside all of it, and then this.
    std::optional<SolidSides> sides;
    bool is_cut = false;
  };

  [[nodiscard]] bool are_closed() const {
    return solids_[0]->solid().is_closed && solids_[1]->solid().is_closed;
  }

  // A box in the axes of `frame`'s mesh that holds the tree.
  static Bounds bounds_in_frame(const PlacedTree& placed, const PlacedSolid& frame) {
    const Matrix3 back = transposed(frame.placed.rotation);
    const Matrix3 turn = back * placed.rotation;
    const Vec3 origin = placed.centre - placed.rotation * placed.tree.centre;
    return grown(world_bounds({placed.tree, turn, back * (origin - frame.position)}),
                 4 * (placed.rounding + frame.placed.rounding));
  }

  // Each face of a tree's bounds holds a vertex.
  static bool may_hold(const PlacedTree& outer, const PlacedTree& inner) {
    const Matrix3 axes = transposed(outer.rotation) * inner.rotation;
    const Vec3 offset = transposed_times(inner.rotation, inner.centre - outer.centre);
    const Vec3 reach = transposed_times({abs(axes[0]), abs(axes[1]), abs(axes[2])},
                                        outer.tree.bounds.max - outer.tree.centre);
    const Vec3 excess = abs(offset) + (inner.tree.bounds.max - inner.tree.centre) - reach;
    return std::max({excess.x, excess.y, excess.z}) <= 4 * (outer.rounding + inner.rounding);
  }

  void add(std::size_t own, bool in_own, bool in_other) {
    regions_.add(own == 0 ? in_own : in_other, own == 0 ? in_other : in_own);
  }

  // A facet with its own body on neither side, as in a sheet, counts as a thin solid. False if a
  // border hides the sides.
  bool add(std::size_t own, const SolidSides& own_sides, const SolidSides& other) {
    if (!own_sides.is_known() || !other.is_known()) return false;
    add(own, own_sides.ahead, other.ahead);
    add(own, own_sides.behind, other.behind);
    if (!own_sides.ahead && !own_sides.behind && other.ahead == other.behind)
      add(own, true, other.ahead);
    return true;
  }

  void look_at_cell(std::size_t own, const RationalPoint& middle, const Triangle& triangle) {
    if (view_of(triangle)) {
      add(own, solids_[own]->sides_of(middle, triangle),
          solids_[1 - own]->sides_of(middle, triangle));
      return;
    }
    const Location location = solids_[1 - own]->locate(middle);
    if (location != Location::on_surface) add(own, true, location == Location::inside);
  }

  // The general method, for any facet.
  void look_at_cells(std::size_t own, const Triangle& triangle) {
    std::vector<Triangle> cutters;
    for (const PlacedSolid* solid : solids_) {
      for (const std::uint32_t facet : solid->facets_near(triangle))
        cutters.push_back(solid->triangle(facet));
    }
    for (const Cell& cell : cut_into_cells(rational_corners(triangle), cutters)) {
      if (!regions_.is_settled()) look_at_cell(own, cell.middle(), triangle);
    }
  }

  void look_at_facet(std::size_t own, const Triangle& triangle) {
    if (const std::optional<View> view = view_of(triangle)) {
      const FacePoint corner = {triangle.points, view->axis};
      const SolidSides other = solids_[1 - own]->sides_of(corner);
      if (other.is_known() && !other.ahead && !other.behind) return add(own, true, false);
      if (add(own, solids_[own]->sides_of(corner), other)) return;
    }
    look_at_cells(own, triangle);
  }

  [[nodiscard]] bool meets_another_shell(std::size_t own, std::uint32_t facet) const {
    const PlacedSolid& solid = *solids_[own];
    const Shells& shells = solid.solid().shells;
    return shells.list.size() > 1 &&
           std::ranges::any_of(solid.facets_near(solid.triangle(facet)), [&](std::uint32_t other) {
             return shells.facet_shell[other] != shells.facet_shell[facet];
           });
  }

  Contact& contact_of(std::size_t own, std::uint32_t facet, const Triangle& triangle) {
    const auto [entry, is_new] = contacts_[own].try_emplace(facet);
    const std::optional<View> view = is_new ? view_of(triangle) : std::nullopt;
    if (view && !meets_another_shell(own, facet)) {
      // A ray from a corner may run into the hub of a fan, or along its plane.
      const auto& [a, b, c] = triangle.points;
      const RationalPoint middle(exactly(a) + exactly(b) + exactly(c), Dyadic(3.0));
      const std::array leading = {&middle};
      const FacePoint point = {triangle.points, view->axis, 1,
                               std::span(leading).first(are_closed() ? 1 : 0)};
      const SolidSides sides = solids_[own]->sides_of(point);
      if (add(own, sides, solids_[1 - own]->sides_of(point))) entry->second.sides = sides;
    }
    return entry->second;
  }

  void look_at_pair(const std::array<std::uint32_t, 2>& facets) {
    const std::array triangles = {solids_[0]->triangle(facets[0]), solids_[1]->triangle(facets[1])};
    const TriangleRelation relation = relation_of(triangles[0], triangles[1]);
    if (relation == TriangleRelation::disjoint) return;
    if (relation == TriangleRelation::crossing) look_at_crossing(facets);
    if (regions_.is_settled()) return;
    const std::array contacts = {&contact_of(0, facets[0], triangles[0]),
                                 &contact_of(1, facets[1], triangles[1])};
    const bool is_plain =
        relation != TriangleRelation::crossing && contacts[0]->sides && contacts[1]->sides;
    for (const std::size_t own : {0, 1}) {
      if (is_plain &&
          look_beside_edges(own, *contacts[own]->sides, triangles[own], triangles[1 - own]))
        continue;
      if (!std::exchange(contacts[own]->is_cut, true)) look_at_cells(own, triangles[own]);
    }
  }

  // With no crossing, only edges that lie in a facet can divide it. What the other body does beside
  // such an edge is the same all along it, so its first end will do, even outside the facet.
  bool look_beside_edges(std::size_t own, const SolidSides& own_sides, const Triangle& triangle,
                         const Triangle& other) {
    const View view = view_of(triangle).value();
    // With only a common part left to find, a facet that stays outside divides nothing of interest.
    const auto is_on_solid_side = [&](const Vec3& corner) {
      const auto& [a, b, c] = triangle.points;
      return view.winding * side(a, b, c, corner) == (own_sides.ahead ? 1 : -1);
    };
    if (regions_.only_a && regions_.only_b && own_sides.ahead != own_sides.behind && are_closed() &&
        std::ranges::none_of(other.points, is_on_solid_side))
      return true;
    for (std::size_t i = 0; i < 3; ++i) {
      const Vec3& from = other.points[i];
      const Vec3& to = other.points[(i + 1) % 3];
      if (!cuts_inside({{from, to}}, triangle, view)) continue;
      for (const Vec3& corner : triangle.points) {
        if (turn_about(view.axis, from, to, corner) == 0) continue;
        if (!add(own, own_sides, solids_[1 - own]->sides_of({{from, to, corner}, view.axis})))
          return false;
      }
    }
    return true;
  }

  void look_through_holes_of(std::size_t host) {
    const PlacedSolid& body = *solids_[1 - host];
    const auto nearest = [&](const Vec3& point) {
      const std::uint32_t facet = body.nearest_facet(point, infinity).facet_a;
      return closest(Corners<1>{point}, body.corners(facet)).point_b;
    };
    const Places places = look_through_holes(
        *solids_[host],
        {world_bounds(body.placed), body.corners(0)[0], 4 * body.placed.rounding,
         [&](const PlacedSolid& lids) { return any_pair_within<3>(lids, body, 0); }, nearest});
    if (places.inside) add(host, true, true);
    if (places.outside) add(host, false, true);
  }

  std::array<const PlacedSolid*, 2> solids_;
  std::array<std::unordered_map<std::uint32_t, Contact>, 2> contacts_;
  Regions regions_;
};

// The cover over a nested body ends at the outer surface of the one around it.
Separation past_buried_walls(const PlacedSolid& a, const PlacedSolid& b, bool a_is_outer,
                             const Separation& nearest) {
  const PlacedSolid& outer = a_is_outer ? a : b;
  const auto facet = static_cast<std::uint32_t>(a_is_outer ? nearest.facet_a : nearest.facet_b);
  const std::array points = {nearest.point_a, nearest.point_b};
  const Vec3& on_outer = points[a_is_outer ? 0 : 1];
  if (outer.is_exposed(facet, on_outer, points[a_is_outer ? 1 : 0])) return nearest;
  const PlacedSolid surface = outer.outer_surface();
  const PlacedSolid& first = a_is_outer ? surface : a;
  const PlacedSolid& second = a_is_outer ? b : surface;
  Separation found =
      separation_at(answer_at(closest_pair<3>(first, second, infinity), first, second));
  std::size_t& piece = a_is_outer ? found.facet_a : found.facet_b;
  piece = outer.source_of(static_cast<std::uint32_t>(piece));
  return found;
}

}  // namespace

void note_estimate(const PlacedSolid& mesh, Separation& found) {
  const Solid& solid = mesh.solid();
  found.inside_estimated |= solid.is_estimated();
  found.inside_unknown |= solid.is_doubtful && found.relation != BodyRelation::separated &&
                          found.relation != BodyRelation::touching;
}

std::optional<Separation> separation_of(const PlacedSolid& a, const PlacedSolid& b, double limit) {
  ClosestPair pair = closest_pair<3>(a, b, limit);
  const bool surfaces_meet = pair.is_found() && pair.reach == 0;
  const bool are_near = surfaces_meet || may_reach(a.placed, b.placed, 0);
  RegionSurvey survey(a, b);
  if (surfaces_meet &&
      relation_of(a.triangle(pair.facet_a), b.triangle(pair.facet_b)) == TriangleRelation::crossing)
    survey.look_at_crossing({pair.facet_a, pair.facet_b});
  if (surfaces_meet && !survey.regions().is_settled()) survey.look_at_contacts();
  if (are_near && !survey.regions().is_settled()) survey.look_at_shells();
  const BodyRelation relation = survey.regions().relation(surfaces_meet);
  if (!pair.is_found()) {
    if (relation == BodyRelation::separated) return std::nullopt;
    pair = closest_pair<3>(a, b, infinity);
  }

  Separation found = separation_at(answer_at(pair, a, b));
  if (relation == BodyRelation::a_inside_b || relation == BodyRelation::b_inside_a)
    found = past_buried_walls(a, b, relation == BodyRelation::b_inside_a, found);
  found.relation = relation;
  if (relation == BodyRelation::separated) found.clearance = found.distance;
  if (are_near && !survey.has_crossing) {
    note_estimate(a, found);
    note_estimate(b, found);
  }
  return found;
}

bool share_an_inside(const PlacedSolid& a, const PlacedSolid& b) {
  if (!may_reach(a.placed, b.placed, 0)) return false;
  RegionSurvey survey(a, b);
  survey.look_at_shells();
  return survey.regions().both;
}

}  // namespace abut::detail
