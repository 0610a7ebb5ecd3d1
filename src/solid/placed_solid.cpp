#include "solid/placed_solid.hpp"

#include <algorithm>

#include "predicate/triangle_relation.hpp"
#include "tree/closest_facet.hpp"
#include "tree/ray_search.hpp"

namespace abut::detail {
namespace {

struct Crossing {
  std::uint32_t lump;
  WindingSteps steps;
};

// The shortest way out of a box meets the fewest facets.
FacePoint heading_out(const Vec3& point, const Bounds& box) {
  const Vec3 offset = point - centre(box);
  const Vec3 past = abs(offset) - (box.max - centre(box));
  const int axis = longest_axis({{}, past});
  return beside(point, axis, coordinate(offset, axis) < 0 ? -1 : 1);
}

Location location_of(const SolidSides& sides) {
  if (sides.ahead) return Location::inside;
  return sides.winding < 0.5 - winding_margin ? Location::outside : Location::unknown;
}

}  // namespace

// `look(facet, triangle)` sees each facet that the ray may meet.
template <class Look>
SolidSides PlacedSolid::sides_along(const FacePoint& point, const Look& look) const {
  const Solid& body = solid();
  const Bounds spot = spot_of(point.origin());
  // A closed shell counts only if its bounds hold the point, so the ray can end beyond those.
  const bool is_short = body.has_many_shells() && !body.has_open_lump();
  double length = infinity;
  if (is_short) {
    Bounds around = empty_bounds;
    body.for_shells_meeting(spot, [&](std::uint32_t shell) {
      around = merged(around, body.shells.list[shell].bounds);
    });
    if (around == empty_bounds) return {};
    length = safe_norm(around.max - around.min) + 16 * placed.rounding;
  }

  // The lump that is crossed first stays out of the list, which most meshes then never need.
  std::optional<Crossing> first;
  std::vector<Crossing> others;
  const auto visit = [&](std::uint32_t facet) {
    if (is_short && !overlap(body.shells.list[body.shells.facet_shell[facet]].bounds, spot)) return;
    const Triangle corners = triangle(facet);
    look(facet, corners);
    const auto [ahead, behind] = winding_beside(point, corners);
    if (behind == 0) return;
    const std::uint32_t lump = body.lumps[body.shells.facet_shell[facet]];
    if (!first) first = {lump};
    WindingSteps& steps =
        lump == first->lump ? first->steps : others.emplace_back(Crossing{lump}).steps;
    steps = {steps.ahead + body.turn(facet) * ahead, steps.behind + body.turn(facet) * behind};
  };
  search_ray(placed, point.origin(), point.direction(), length, std::cref(visit));

  SolidSides sides;
  WindingSteps open;
  const auto count = [&](const Crossing& sum) {
    if (sum.lump == Solid::open_lump) return void(open = sum.steps);
    sides = {sides.ahead || body.fills(sum.lump, sum.steps.ahead),
             sides.behind || body.fills(sum.lump, sum.steps.behind)};
  };
  if (first) count(*first);
  std::ranges::sort(others, {}, &Crossing::lump);
  for (auto next = others.begin(); next != others.end();) {
    Crossing sum = {next->lump};
    for (; next != others.end() && next->lump == sum.lump; ++next)
      sum.steps = {sum.steps.ahead + next->steps.ahead, sum.steps.behind + next->steps.behind};
    count(sum);
  }

  if (!body.has_open_lump() || !overlap(body.open_bounds, spot)) return sides;
  sides.winding = body.border.winding(*this, point, open.ahead);
  sides.ahead |= sides.winding > 0.5 + winding_margin;
  sides.behind |= sides.winding + (open.behind - open.ahead) > 0.5 + winding_margin;
  return sides;
}

SolidSides PlacedSolid::sides_of(const FacePoint& point) const {
  return sides_along(point, [](std::uint32_t, const Triangle&) {});
}

SolidSides PlacedSolid::sides_of(const RationalPoint& middle, const Triangle& triangle) const {
  return sides_of({triangle.points, view_of(triangle).value().axis, 1, std::array{&middle}});
}

// Any outside near the point is bounded by a cell of a facet through it.
bool PlacedSolid::surrounds(const RationalPoint& point,
                            std::span<const std::uint32_t> through) const {
  const std::vector<Triangle> walls = triangles(through);
  // One look beside each facet mostly finds the outside, with no cutting.
  for (const Triangle& wall : walls) {
    if (view_of(wall) && !sides_of(point, wall).is_buried()) return false;
  }
  for (const Triangle& wall : walls) {
    const std::optional<View> view = view_of(wall);
    if (!view) continue;
    for (const Cell& cell : cut_into_cells(rational_corners(wall), walls)) {
      const RationalPoint middle = cell.middle();
      if (!sides_of({wall.points, view->axis, 1, std::array{&point, &middle}}).is_buried())
        return false;
    }
  }
  return true;
}

// `start` is infinitely near the point.
template <class AnyPoint>
Location PlacedSolid::locate_from(const AnyPoint& point, const FacePoint& start) const {
  std::vector<std::uint32_t> through;
  const SolidSides sides = sides_along(start, [&](std::uint32_t facet, const Triangle& corners) {
    if (holds(corners, point)) through.push_back(facet);
  });
  if (through.empty()) return location_of(sides);
  std::ranges::sort(through);
  return sides.is_buried() && surrounds(RationalPoint(point), through) ? Location::inside
                                                                       : Location::on_surface;
}

Location PlacedSolid::locate(const Vec3& point) const {
  return locate_from(point, heading_out(point, world_bounds(placed)));
}

Location PlacedSolid::locate(const RationalPoint& point) const {
  return locate_from(point, {beside(point.rounded).points, 0, 1, std::array{&point}});
}

std::vector<std::uint32_t> PlacedSolid::facets_near(const Triangle& near, double reach) const {
  const BoxTree tree(near.points, std::array<Facet, 1>{{{0, 1, 2}}}, {1});
  const Pose unmoved;
  std::vector<std::uint32_t> found;
  search_pairs(placed, {tree, unmoved.rotation.matrix(), {}}, SearchOrder::depth_first, {reach},
               [&](std::uint32_t facet, std::uint32_t) {
                 if (distance_within(corners(facet), near.points, reach) <= reach)
                   found.push_back(facet);
               });
  std::ranges::sort(found);
  return found;
}

std::vector<Triangle> PlacedSolid::triangles(std::span<const std::uint32_t> chosen) const {
  std::vector<Triangle> found;
  for (const std::uint32_t facet : chosen) found.push_back(triangle(facet));
  return found;
}

ClosestPair PlacedSolid::nearest_facet(const Vec3& point, double reach) const {
  return closest_facet(*this, point, reach);
}

Vec3 unit_normal(const Corners<3>& facet) {
  if (facet[0] == facet[1] || facet[0] == facet[2]) return {};
  const Vec3 normal = cross(normalized(facet[1] - facet[0]), normalized(facet[2] - facet[0]));
  return normal == Vec3{} ? normal : normalized(normal);
}

}  // namespace abut::detail
