#include "solid/holes.hpp"

#include <algorithm>
#include <map>

namespace abut::detail {
namespace {

constexpr int most_samples = 256;

// Whether the visitor has a point in `box` that is inside (`way` is 1) or outside (-1). Boxes are
// halved in the order of their samples' winding numbers, with a bonus for size.
bool has_place(const PlacedSolid& host, const Visitor& visitor, const Bounds& box, int way) {
  const double error = visitor.rounding + 4 * host.placed.rounding;
  const double whole = safe_norm(box.max - box.min) + error;
  std::multimap<double, Bounds, std::greater<>> queue;
  const auto sample = [&](const Bounds& part) {
    const double size = safe_norm(part.max - part.min);
    const Vec3 point = visitor.nearest(centre(part));
    if (safe_norm(point - centre(part)) > size / 2 + error) return false;
    const bool is_on_facet = host.nearest_facet(point, error).is_found();
    const SolidSides sides = is_on_facet ? SolidSides{} : host.sides_of(beside(point));
    const double lead = is_on_facet ? -0.5 : way * (sides.winding - 0.5);
    queue.emplace(lead + 2 * size / whole, part);
    return way > 0 ? sides.ahead : !sides.ahead && lead > winding_margin;
  };
  if (sample(box)) return true;
  for (int count = 0; count < most_samples && !queue.empty(); count += 2) {
    const Bounds part = queue.extract(queue.begin()).mapped();
    const int axis = longest_axis(part);
    const double middle = coordinate(centre(part), axis);
    if (sample({part.min, with_coordinate(part.max, axis, middle)}) ||
        sample({with_coordinate(part.min, axis, middle), part.max}))
      return true;
  }
  return false;
}

}  // namespace

Places look_through_holes(const PlacedSolid& host, const Visitor& visitor) {
  const std::optional<Mesh>& lids = host.solid().lids;
  const Bounds around = world_bounds(host.placed);
  if (!lids || !overlap(around, visitor.bounds)) return {};
  // The inside ends near the lids. Where holes are wide, it ends well short of them.
  if (!visitor.meets(PlacedSolid(*lids, host.pose)) &&
      std::abs(host.sides_of(beside(visitor.seed)).winding - 0.5) > 0.3)
    return {};
  const Bounds common = {max(around.min, visitor.bounds.min), min(around.max, visitor.bounds.max)};
  if (!has_place(host, visitor, common, 1)) return {};
  const bool is_bounded = std::isfinite(max_abs(visitor.bounds));
  return {true, !is_bounded || has_place(host, visitor, visitor.bounds, -1)};
}

}  // namespace abut::detail
