#include "sim/heaps.hpp"

namespace abut::detail::dynamics {
namespace {

/// A body is in a heap if it shares its place with this many others.
constexpr Index least_heap = 4;
constexpr Rotation unturned;

bool is_deep(const WorldData& world, const Pair& pair) {
  return pair.plane.gap(world.between(pair)) < -pair.contact_distance &&
         world.places(pair).second != no_set;
}

Bounds box_at_goal(const WorldData& world, Index body) {
  const Entry& entry = world.entries[body];
  const Vec3& goal = world.movers[body].goal;
  return grown({entry.extent.min + goal, entry.extent.max + goal}, entry.contact_distance);
}

// Packs each half of the bodies, and moves the two apart along the axis. Returns the box of all.
Bounds pack(WorldData& world, std::span<Index> bodies, int axis) {
  if (bodies.size() == 1) return box_at_goal(world, bodies[0]);
  std::ranges::sort(bodies, {}, [&](Index i) {
    return std::pair(coordinate(world.movers[i].position + centre(world.entries[i].extent), axis),
                     i);
  });
  const std::array halves = {bodies.first(bodies.size() / 2), bodies.subspan(bodies.size() / 2)};
  // Upward is most often y, which is split last.
  const int next = (axis + 2) % 3;
  const std::array boxes = {pack(world, halves[0], next), pack(world, halves[1], next)};
  const double depth = std::max(coordinate(boxes[0].max - boxes[1].min, axis), 0.0);
  Bounds all = empty_bounds;
  for (int side = 0; side < 2; ++side) {
    const Vec3 move = (side - 0.5) * depth * unturned.matrix()[axis];
    for (const Index i : halves[side]) world.movers[i].goal = limited(world.movers[i].goal + move);
    all = merged(all, {boxes[side].min + move, boxes[side].max + move});
  }
  return all;
}

}  // namespace

bool has_overlap(const WorldData& world, const Group& group) {
  return std::ranges::any_of(group.acting, [&](Index i) { return is_deep(world, world.pairs[i]); });
}

void unpack_heaps(WorldData& world, const Group& group) {
  std::vector<Index> deep;
  std::vector<Index> sharers(group.bodies.size());
  DisjointSets heaps;
  heaps.reset(group.bodies.size());
  for (const Index i : group.acting) {
    const Pair& pair = world.pairs[i];
    if (!is_deep(world, pair)) continue;
    deep.push_back(i);
    const Entry& a = world.entries[pair.a];
    const Entry& b = world.entries[pair.b];
    const Vec3 apart = world.between(pair) + centre(a.extent) - centre(b.extent);
    if (max_abs(apart) > std::min(a.radius, b.radius)) continue;
    const auto [place, other] = world.places(pair);
    ++sharers[place];
    ++sharers[other];
    heaps.join(place, other);
  }
  if (std::ranges::max(sharers) < least_heap) return;

  std::vector<std::vector<Index>> members(heaps.number());
  for (Index place = 0; place < sharers.size(); ++place) {
    if (sharers[place] >= least_heap) members[heaps.set_of(place)].push_back(group.bodies[place]);
  }
  for (std::vector<Index>& heap : members) {
    if (!heap.empty()) pack(world, heap, 0);
  }
  for (const Index i : deep) {
    Pair& pair = world.pairs[i];
    const Vec3 between = world.movers[pair.a].goal - world.movers[pair.b].goal;
    for (const Vec3& axis : unturned.matrix()) {
      const Plane plane = world.pieces(pair).plane_along(dot(axis, between) < 0 ? -axis : axis);
      if (plane.gap(between) > pair.plane.gap(between)) pair.plane = plane;
    }
    world.caches[i].features.count = 0;
    world.caches[i].forget_fit();
  }
}

}  // namespace abut::detail::dynamics
