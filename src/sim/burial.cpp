#include "sim/burial.hpp"

#include <optional>

#include "abut/mesh_contact.hpp"
#include "abut/probes.hpp"
#include "sim/broad_phase.hpp"
#include "sim/contacts.hpp"

namespace abut::detail::dynamics {
namespace {

/// How many directions are tried for one body.
constexpr std::size_t most_ways = 48;
/// In contact distances: how well a way's length is known, and by how much it must beat another.
constexpr double way_tolerance = 1e-5;

// The body is clear once it has moved `depth` along `direction`.
struct WayOut {
  Vec3 direction;
  double depth = infinity;
};

Vec3 middle_of(const WorldData& world, Index body) {
  return to_world(world.pose(body), world.entries[body].core->centre);
}

bool is_enclosed(const WorldData& world, Index body, Index ground) {
  const Body& solid = world.entries[ground].body;
  return solid.mesh() &&
         locate(solid, world.pose(ground), middle_of(world, body)) == Location::inside;
}

// A moving body, and the fixed ones that it is in.
class SunkBody {
 public:
  SunkBody(const WorldData& world, Index body) : world_(world), body_(body) {}

  void add_if_in(Index ground) {
    if (!meets(ground, {})) return;
    const Body& solid = world_.entries[ground].body;
    const Pose pose = world_.pose(ground);
    const std::size_t before = pushes_.size();
    if (solid.shape()) {
      const Proximity found =
          proximity(*entry().body.shape(), world_.pose(body_), *solid.shape(), pose);
      pushes_.push_back({found.normal, -found.distance});
    } else {
      for (const PatchContact& contact : contacts(entry().body, world_.pose(body_), solid, pose)) {
        pushes_.push_back({contact.normal, -contact.distance});
      }
    }
    if (is_enclosed(world_, body_, ground)) {
      const Vec3 middle = middle_of(world_, body_);
      const Vec3 way = closest_surface_point(solid, pose, middle).closest - middle;
      if (way != Vec3{})
        pushes_.push_back({normalized(way), norm(way) + 2 * entry().contact_distance});
    }
    // What it only touches is no part of what it must leave.
    const auto is_real = [](const WayOut& push) { return push.depth > 0; };
    if (std::ranges::any_of(std::span(pushes_).subspan(before), is_real)) grounds.push_back(ground);
  }

  /// Nothing if it is not deep, or its ordinary contacts lead it out as well, or nothing does.
  [[nodiscard]] std::optional<WayOut> way_out() const {
    const auto is_deep = [&](const WayOut& push) { return push.depth > entry().contact_distance; };
    if (std::ranges::none_of(pushes_, is_deep)) return {};
    WayOut best;
    for (const Vec3& direction : directions()) {
      const double depth = depth_along(direction, best.depth - 10 * tolerance());
      if (depth < infinity && is_vacant((depth + tolerance()) * direction))
        best = {direction, depth};
    }
    const auto is_shape = [&](Index ground) { return world_.entries[ground].core != nullptr; };
    const auto agrees = [&](const WayOut& push) {
      return dot(push.direction, best.direction) > 0x1p-20;
    };
    const bool is_ordinary = std::ranges::all_of(grounds, is_shape) &&
                             std::ranges::all_of(pushes_, agrees) &&
                             max_abs(cross(joint_push(), best.direction)) <= tolerance();
    if (best.depth == infinity || is_ordinary) return {};
    return best;
  }

  std::vector<Index> grounds;

 private:
  [[nodiscard]] const Entry& entry() const { return world_.entries[body_]; }
  [[nodiscard]] double tolerance() const { return way_tolerance * entry().contact_distance; }

  [[nodiscard]] bool meets(Index ground, const Vec3& move) const {
    const Pose moved = {limited(world_.movers[body_].position + move), entry().rotation};
    return collides(entry().body, moved, world_.entries[ground].body, world_.pose(ground));
  }

  // The move that the pushes come to, each adding what the others have left.
  [[nodiscard]] Vec3 joint_push() const {
    Vec3 move;
    for (int sweep = 0; sweep < 8; ++sweep) {
      for (const auto& [direction, depth] : pushes_) {
        move = move + std::max(depth - dot(move, direction), 0.0) * direction;
      }
    }
    return move;
  }

  // Of equal ways the first is taken, so a body comes up rather than falls through.
  [[nodiscard]] std::vector<Vec3> directions() const {
    std::vector<Vec3> all;
    const auto add = [&](const Vec3& way) {
      if (way == Vec3{} || all.size() == most_ways) return;
      const Vec3 unit = normalized(way);
      const auto is_same = [&](const Vec3& other) { return max_abs(unit - other) < 0x1p-30; };
      if (std::ranges::none_of(all, is_same)) all.push_back(unit);
    };
    add(-world_.settings.gravity);
    add(joint_push());
    for (const WayOut& push : pushes_) add(push.direction);
    for (const Index ground : grounds) {
      for (const Vec3& axis : transposed(world_.entries[ground].rotation.matrix())) {
        add(axis);
        add(-axis);
      }
    }
    return all;
  }

  // By doubling and then halving. Infinite if it is more than `limit`.
  [[nodiscard]] double depth_along(const Vec3& direction, double limit) const {
    double sunk = 0;
    double clear = infinity;
    for (double depth = entry().contact_distance; sunk < depth && depth < clear;) {
      const auto is_in = [&](Index ground) { return meets(ground, depth * direction); };
      (std::ranges::any_of(grounds, is_in) ? sunk : clear) = depth;
      if (sunk >= std::min(limit, sim::max_magnitude)) return infinity;
      if (clear - sunk <= tolerance()) break;
      depth = std::min(2 * depth, 0.5 * (sunk + clear));
    }
    return clear < limit ? clear : infinity;
  }

  // Whether no other fixed body is in the way there.
  [[nodiscard]] bool is_vacant(const Vec3& move) const {
    const Vec3 position = world_.movers[body_].position + move;
    for (Index i = 0; i < world_.movers.size(); ++i) {
      if (!world_.movers[i].is_fixed()) continue;
      const Entry& other = world_.entries[i];
      const Vec3 offset = position - world_.movers[i].position;
      if (!overlap({entry().extent.min + offset, entry().extent.max + offset}, other.extent))
        continue;
      if (other.properties.sensor || !can_meet(world_, std::min(i, body_), std::max(i, body_)))
        continue;
      const Pose there = {limited(position), entry().rotation};
      const auto found = separation_within(entry().body, there, other.body, world_.pose(i), 0);
      if (found && found->relation > BodyRelation::touching) return false;
    }
    return true;
  }

  const WorldData& world_;
  Index body_;
  /// How each ground would push it out on its own.
  std::vector<WayOut> pushes_;
};

WholePair buried_pair(const WorldData& world, Index body, Index ground, const WayOut& way) {
  WholePair whole = make_pair_of(world, std::min(ground, body), std::max(ground, body), no_facet);
  Pair& pair = whole.pair;
  pair.buried = pair.touching = true;
  pair.enclosed = is_enclosed(world, body, ground);
  pair.target = rest_ratio * pair.contact_distance;
  pair.plane.normal = pair.a == body ? way.direction : -way.direction;
  pair.plane.offset = dot(pair.plane.normal, world.between(pair)) + way.depth;
  return whole;
}

}  // namespace

Burials find_burials(const WorldData& world, std::span<const std::array<Index, 2>> near) {
  std::map<Index, SunkBody> sunk;
  for (const auto& [a, b] : near) {
    if (!world.movers[a].placed && !world.movers[b].placed) continue;
    if (world.movers[a].is_fixed() == world.movers[b].is_fixed()) continue;
    if (world.entries[a].properties.sensor || world.entries[b].properties.sensor) continue;
    const Index body = world.movers[a].is_fixed() ? b : a;
    sunk.try_emplace(body, world, body).first->second.add_if_in(body == a ? b : a);
  }
  Burials burials;
  for (const auto& [body, in_ground] : sunk) {
    const std::optional<WayOut> way = in_ground.way_out();
    if (!way) continue;
    for (const Index ground : in_ground.grounds) {
      const WholePair whole = buried_pair(world, body, ground, *way);
      burials.emplace(std::array{whole.pair.a, whole.pair.b}, whole);
    }
  }
  return burials;
}

bool heeds_facet(const WorldData& world, const Pair& buried, Index facet) {
  if (buried.enclosed) return false;
  const Pair pair = make_pair_of(world, buried.a, buried.b, facet).pair;
  const Vec3& way = buried.plane.normal;
  // One that cuts the body may not push it back.
  return world.pieces(pair).plane_along(way).offset > buried.plane.offset + buried.target &&
         (pair.plane.gap(world.between(pair)) > 0 || dot(pair.plane.normal, way) >= 0);
}

}  // namespace abut::detail::dynamics
