#include "slide/recovery.hpp"

#include <array>

namespace abut::detail::sliding {
namespace {

/// A shape in a mesh is let out through this share of its size, or if it is thin, of the mesh's.
/// One that is deeper in may be meant to be there, as in a room.
constexpr double slight_share = 1.0 / 16;

// The deepest obstacle goes first: its normal is the ground's own, and frees its neighbours too.
std::optional<Vec3> pushed_clear(Surroundings& around, const Vec3& place, Surroundings::Test test,
                                 Touch touch, double clearance) {
  // Farther than this, the shape would be squeezed along a narrow wedge.
  const double depth = clearance - touch.plane.gap(place);
  const double farthest =
      4 * depth + std::min(8 * around.margins().lip + 32 * depth, 2 * around.margins().size);
  const Vec3 surface = touch.plane.normal;
  Polyhedron pushes;
  Vec3 last;
  while (pushes.size() < Polyhedron::most_planes) {
    pushes.add({touch.plane.normal, touch.plane.gap(place) - clearance});
    const std::optional<Vec3> push = pushes.nearest({});
    if (!push || *push == last || safe_norm(*push) > farthest) break;
    last = *push;
    std::optional<Touch> next = around.crossing(place, place + last);
    if (!next) next = around.deepest(place + last, test, surface);
    if (!next) return place + last;
    touch = *next;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Vec3> pushed_out(Surroundings& around, const Vec3& place, Surroundings::Test test) {
  const std::optional<Touch> touch = around.deepest(place, test);
  if (!touch) return place;
  if (auto clear = pushed_clear(around, place, test, *touch, around.margins().skin)) return clear;
  // An exact fit has no room for a skin.
  return pushed_clear(around, place, test, *touch, 0);
}

std::optional<Vec3> probed_out(Surroundings& around, const Vec3& place, const Vec3& up) {
  constexpr auto sunk = Surroundings::Test::sunk;
  const std::optional<Touch> deepest = around.deepest(place, sunk);
  const double enclosure = deepest ? 0 : around.ground().enclosure(place);
  const Margins margins = around.margins();
  const double inside = slight_share * std::max(margins.size, margins.is_thin() ? enclosure : 0);
  const double farthest = std::max(enclosure > 0 ? inside : margins.size, 4 * margins.skin);
  const Vec3 first = deepest ? deepest->plane.normal : up;
  const Vec3 u = perpendicular(up);
  const Vec3 v = cross(up, u);
  std::optional<Vec3> best;
  for (double share = 0x1p-16; share <= 1 && !best; share *= 16) {
    for (const Vec3& direction : {first, up, -up, u, -u, v, -v}) {
      const Vec3 push = share * farthest * direction;
      if (around.deepest(place + push, sunk) || around.ground().enclosure(place + push) > 0 ||
          (enclosure == 0 && around.crossing(place, place + push)))
        continue;
      const std::optional<Hit> back = around.cast(place + push, -push);
      const Vec3 needed = back ? (1 - back->share) * push : push;
      if (!best || safe_norm(needed) < safe_norm(*best)) best = needed;
    }
  }
  return best ? std::optional(place + *best) : std::nullopt;
}

}  // namespace abut::detail::sliding
