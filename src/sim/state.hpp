#pragma once

#include <memory>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "abut/world.hpp"
#include "sim/plane.hpp"
#include "sim/sets.hpp"

namespace abut::detail {
namespace dynamics {

// Fractions of a pair's contact distance.

/// Where impacts and position correction aim.
inline constexpr double rest_ratio = 0.5;
/// Where a contact begins. It ends only at 1, so that a resting one does not flicker.
inline constexpr double arrival_ratio = 0.625;
/// The least gap that is aimed at: bodies that are placed touching are parted by this much.
inline constexpr double least_gap_ratio = 0.005;

/// What a step does not change in a body.
struct Entry {
  BodyId id = 0;
  Body body;
  Rotation rotation;
  /// Its velocity is not kept here.
  sim::Properties properties;

  // These follow from the rest, and the settings.
  /// Null for a mesh.
  const Core* core = nullptr;
  /// The box of the turned body, about its position.
  Bounds extent;
  /// Half the longest side of `extent`.
  double radius = 0;
  double contact_distance = 0;

  [[nodiscard]] bool is_half_space() const { return core && core->is_half_space(); }
};

/// What a step changes. Nothing of a fixed body is written during one, as threads share it.
struct Mover {
  Vec3 position;
  /// Where the step, or the present stretch of it, is to take it. Otherwise its position.
  Vec3 goal;
  Vec3 velocity;
  /// Zero for a fixed body.
  double inverse_mass = 0;
  /// Its place among the bodies of the group at hand, or `no_set` if it is fixed.
  Index place = no_set;
  bool asleep = false;
  /// It was added, moved or changed since the last step, and its pairs are void.
  bool placed = true;
  bool removed = false;
  bool cell_changed = true;
  /// A pair of it was made in this step, and touches already.
  bool has_new_contact = false;
  /// A pair of it began or ceased to touch in this step.
  bool has_changed_contact = false;
  /// Its cluster's plan for this step is void, as a cell has grown.
  bool must_replan = false;
  /// Its cell may grow no more in this step.
  bool is_confined = false;
  /// What gravity and its supports together added to its velocity in the latest step.
  Vec3 fall;
  /// Its position stays in here. The pairs are those that can meet while all bodies do so.
  Bounds cell;
  /// Where and how fast it set out in this step.
  Vec3 start;
  Vec3 start_velocity;
  /// It has stayed close to `resting_place` for `still_time`.
  Vec3 resting_place;
  double still_time = 0;

  [[nodiscard]] bool is_fixed() const { return inverse_mass == 0; }
  [[nodiscard]] bool is_awake() const { return !is_fixed() && !asleep; }
  void wake() {
    if (is_fixed()) return;
    asleep = false;
    still_time = 0;
  }
};

/// What a constraint did to `a` in a step. It starts the next step's solution.
struct Impulse {
  double normal = 0;
  Vec3 tangent;
};

/// Two bodies, or a body and a facet, that may meet.
struct Pair {
  /// Places in the world's lists, `a` < `b`.
  Index a = 0;
  Index b = 0;
  Index facet = no_facet;
  /// Within the contact distance; or, with a sensor, meeting it.
  bool touching = false;
  /// It touches and is a constraint: no nearer contact with the ground stands in for it.
  bool acts = false;
  /// The bodies have just run into `plane`, which stays until that impact is resolved.
  bool struck = false;
  /// One body is a sensor.
  bool senses = false;
  /// The body was placed deep in the ground, and leaves it through `plane`. Of a mesh it heeds only
  /// the facets that rise beyond that.
  bool buried = false;
  /// The same, but it is inside the mesh, and heeds none.
  bool enclosed = false;
  Plane plane;
  /// The gap that position correction restores.
  double target = 0;
  double contact_distance = 0;

  [[nodiscard]] auto key() const { return std::tuple(a, b, facet); }
};

/// What is read of a pair only while its bodies are close. It is kept apart, since a pass over the
/// pairs of a large pile takes as long as their bytes take to fetch.
struct PairCache {
  Impulse impulse;
  sim::Material material;
  /// The value of `between` at which the pair's plane was last the best.
  Vec3 fitted_at;
  SimplexCache features;

  /// The plane is the best somewhere else, so the next refresh must not trust it.
  void forget_fit() { fitted_at = {max_coordinate, 0, 0}; }
};

/// A pair that is not in the world's lists.
struct WholePair {
  Pair pair;
  PairCache cache;
};

/// A distance constraint.
struct Link {
  sim::ConstraintId id = 0;
  sim::Distance distance;
  Impulse impulse;

  // These follow from the rest.
  Index a = 0;
  Index b = 0;
  /// Added to the position of `a` less that of `b`, it leads from one anchor to the other.
  Vec3 anchors;
};

/// Moving bodies that are stepped together, and what joins them to each other and to the ground.
/// Each list is ascending. An island is a group that only acting pairs and links join.
struct Group {
  std::span<const Index> bodies;
  std::span<const Index> pairs;
  std::span<const Index> acting;
  std::span<const Index> links;
};

/// The bodies that pairs and links join. In a step, no cluster can affect another.
struct Clusters {
  Index count = 0;
  DisjointSets sets;
  Buckets bodies;
  Buckets pairs;
  Buckets links;
  /// For each, those of its pairs that act, ascending.
  std::vector<std::vector<Index>> acting;
  /// The pairs with a sensor, which are in no cluster.
  std::vector<Index> sensing;
};

struct Waypoint {
  /// From 0 to 1.
  double share_of_step = 0;
  Vec3 position;
};

class StepperPool;

/// Memory that the steps of one world use again and again. A copy starts without any.
class Scratch {
 public:
  Scratch() = default;
  Scratch(const Scratch& /*other*/) {}
  Scratch& operator=(Scratch other) {
    steppers.swap(other.steppers);
    return *this;
  }

  std::shared_ptr<StepperPool> steppers;
  std::vector<Pair> pairs;
  std::vector<PairCache> caches;
};

using IdPair = std::array<BodyId, 2>;

}  // namespace dynamics

struct WorldData {
  sim::Settings settings;
  std::uint64_t step_count = 0;
  /// The clock's reading and the step count when the time step was last set.
  double epoch_time = 0;
  std::uint64_t epoch_step = 0;
  BodyId next_body = 0;
  sim::ConstraintId next_link = 0;

  /// Side by side, by ascending id. A removed body stays until the next step.
  std::vector<dynamics::Entry> entries;
  std::vector<dynamics::Mover> movers;
  /// Side by side, by ascending key.
  std::vector<dynamics::Pair> pairs;
  std::vector<dynamics::PairCache> caches;
  /// By ascending id.
  std::vector<dynamics::Link> links;
  std::set<dynamics::IdPair> excluded;
  std::set<std::array<std::string, 2>> excluded_groups;

  /// Ascending: what the events have told of so far. In `sensed` the sensor comes first.
  std::vector<dynamics::IdPair> touched;
  std::vector<dynamics::IdPair> sensed;
  std::vector<sim::Event> events;

  /// For each body, where its path may have bent in this step.
  std::vector<std::vector<dynamics::Waypoint>> turns;
  /// The bodies that have a buried pair in this step.
  std::vector<Index> buried;

  // Kept only to spare work.
  dynamics::Clusters clusters;
  bool clusters_are_stale = true;
  /// Pairs have come or gone since `touched` was listed.
  bool touched_is_stale = true;
  dynamics::Scratch scratch;

  [[nodiscard]] double time() const {
    return epoch_time + static_cast<double>(step_count - epoch_step) * settings.time_step;
  }

  [[nodiscard]] Pose pose(Index body) const {
    return {movers[body].position, entries[body].rotation};
  }

  [[nodiscard]] Vec3 between(const dynamics::Pair& pair) const {
    return movers[pair.a].position - movers[pair.b].position;
  }

  /// Those of a pair's or link's bodies, ascending, so that a fixed body's comes second.
  template <class Joined>
  [[nodiscard]] std::pair<Index, Index> places(const Joined& joined) const {
    return std::minmax(movers[joined.a].place, movers[joined.b].place);
  }

  /// A body of the pair that is not fixed.
  [[nodiscard]] Index mover_of(const dynamics::Pair& pair) const {
    return movers[pair.a].is_fixed() ? pair.b : pair.a;
  }

  void put_pair(Index i, const dynamics::WholePair& whole) {
    pairs[i] = whole.pair;
    caches[i] = whole.cache;
  }

  [[nodiscard]] Triangle posed_facet(Index mesh, Index facet) const {
    Triangle triangle = entries[mesh].body.mesh()->triangle(facet);
    for (Vec3& corner : triangle.points) corner = to_world(pose(mesh), corner);
    return triangle;
  }

  [[nodiscard]] dynamics::TurnedPiece piece(Index body, Index facet = dynamics::no_facet) const {
    const dynamics::Entry& entry = entries[body];
    if (entry.core) return {*entry.body.shape(), *entry.core, entry.rotation};
    return {posed_facet(body, facet), movers[body].position};
  }

  /// For the exact queries: the shape at its position or its goal, or the facet.
  [[nodiscard]] std::pair<Shape, Pose> exact_piece(
      Index body, Index facet, Vec3 dynamics::Mover::*place = &dynamics::Mover::position) const {
    if (entries[body].core)
      return {*entries[body].body.shape(), {movers[body].*place, entries[body].rotation}};
    return {posed_facet(body, facet), {}};
  }

  [[nodiscard]] dynamics::PiecePair pieces(const dynamics::Pair& pair) const {
    return {piece(pair.a, pair.facet), piece(pair.b, pair.facet)};
  }

  /// Whether the pair is of a whole mesh, and so has no pieces.
  [[nodiscard]] bool is_whole_mesh(const dynamics::Pair& pair) const {
    return pair.facet == dynamics::no_facet && !(entries[pair.a].core && entries[pair.b].core);
  }
};

namespace dynamics {

/// Within `max_magnitude`. Any NaN becomes zero.
inline Vec3 limited(const Vec3& v) {
  const auto limit = [](double x) {
    if (std::abs(x) <= sim::max_magnitude) return x;
    return std::isnan(x) ? 0 : std::copysign(sim::max_magnitude, x);
  };
  return {limit(v.x), limit(v.y), limit(v.z)};
}

inline void take_places(WorldData& world, const Group& group) {
  Index place = 0;
  for (const Index i : group.bodies) world.movers[i].place = place++;
}

/// Makes `sets` the group's islands, by place.
inline void join_islands(const WorldData& world, const Group& group, DisjointSets& sets) {
  const auto join = [&](const auto& joined) {
    sets.join(world.movers[joined.a].place, world.movers[joined.b].place);
  };
  sets.reset(group.bodies.size());
  for (const Index i : group.acting) join(world.pairs[i]);
  for (const Index i : group.links) join(world.links[i]);
}

/// Sets the goals to where the velocities lead in this time.
inline void aim(WorldData& world, std::span<const Index> bodies, double duration) {
  for (const Index i : bodies) {
    Mover& body = world.movers[i];
    body.goal = limited(body.position + duration * body.velocity);
  }
}

}  // namespace dynamics
}  // namespace abut::detail
