#include "mesh/solid.hpp"

#include "tree/ray_search.hpp"

namespace abut::detail {
namespace {

constexpr Matrix3 identity = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

}  // namespace

Location PlacedSolid::locate(const Vec3& point) const {
  int winding = 0;
  double length = data.closed ? infinity : 0;
  const auto visit = [&](std::uint32_t facet) {
    const std::optional<int> step = winding_along_x(point, triangle(facet));
    winding += step.value_or(0);
    if (!step) length = -1;
  };
  search_ray(placed, point, identity[0], length, std::cref(visit));
  if (length < 0) return Location::on_surface;
  if (!data.closed) return Location::unknown;
  return is_inside(winding) ? Location::inside : Location::outside;
}

SolidSides PlacedSolid::sides_of(const FacePoint& point) const {
  if (!data.closed) return {};
  WindingSteps winding;
  const auto visit = [&](std::uint32_t facet) {
    const WindingSteps steps = winding_beside(point, triangle(facet));
    winding = {winding.ahead + steps.ahead, winding.behind + steps.behind};
  };
  search_ray(placed, point.points[0], identity[point.axis], infinity, std::cref(visit));
  return {is_inside(winding.ahead), is_inside(winding.behind)};
}

ClosestPair PlacedSolid::nearest_facet(const Vec3& point, double reach) const {
  static const BoxTree dot(Envelope{});
  ClosestPair best = {{reach}};
  const auto visit = [&](std::uint32_t facet, std::uint32_t) {
    best.offer(distance_within(Corners<1>{point}, corners(facet), best.reach), facet, 0);
  };
  search_pairs(placed, {dot, identity, point}, SearchOrder::best_first, best, std::cref(visit));
  return best;
}

bool PlacedSolid::might_hold(const Vec3& point) const {
  const Vec3 local = transposed_times(placed.rotation, point - position);
  return !data.closed && contains(grown(placed.tree.bounds, placed.rounding), {local, local});
}

}  // namespace abut::detail
