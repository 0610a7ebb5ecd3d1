#include "sim/step.hpp"

#include <mutex>
#include <utility>

#include "runtime/parallel.hpp"
#include "sim/broad_phase.hpp"
#include "sim/cluster.hpp"

namespace abut::detail::dynamics {

// A stepper remembers nothing of one cluster in the next, so any will do for any thread.
class StepperPool {
 public:
  std::unique_ptr<ClusterStepper> borrow(WorldData& world) {
    const std::scoped_lock lock(mutex_);
    if (idle_.empty()) return std::make_unique<ClusterStepper>(world);
    std::unique_ptr<ClusterStepper> stepper = std::move(idle_.back());
    idle_.pop_back();
    return stepper;
  }

  void give_back(std::unique_ptr<ClusterStepper> stepper) {
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(stepper));
  }

 private:
  std::mutex mutex_;
  std::vector<std::unique_ptr<ClusterStepper>> idle_;
};

namespace {

/// How often the clusters may set out again with larger cells, before bodies are held in theirs.
constexpr int most_attempts = 12;
/// With fewer bodies and pairs than this, a step is over before another thread could help.
constexpr std::size_t least_shared_work = 64;

// Calls `work(stepper, cluster)` on each cluster with a body awake, and adds the impacts in order.
template <class Work>
void for_each_cluster(WorldData& world, Threads threads, std::vector<Impact>& impacts,
                      const Work& work) {
  std::vector<std::vector<Impact>> found(world.clusters.count);
  parallel_ranges(found.size(), 1, threads, [&](std::size_t begin, std::size_t end) {
    std::unique_ptr<ClusterStepper> stepper = world.scratch.steppers->borrow(world);
    for (auto cluster = static_cast<Index>(begin); cluster < end; ++cluster) {
      if (stepper->select(cluster, found[cluster])) work(*stepper, cluster);
    }
    world.scratch.steppers->give_back(std::move(stepper));
  });
  for (const std::vector<Impact>& some : found) {
    impacts.insert(impacts.end(), some.begin(), some.end());
  }
}

// A cluster that outgrows its cells may join others, and then all of them set out again.
std::vector<Impact> travel_all(WorldData& world, Threads threads) {
  std::vector<Impact> impacts;
  bool may_grow = !shorten_cells(world);
  update_pairs(world);
  for_each_cluster(world, threads, impacts,
                   [&](ClusterStepper& stepper, Index) { stepper.travel(may_grow); });
  for (int attempt = 2; std::ranges::any_of(world.movers, &Mover::must_travel); ++attempt) {
    may_grow = !shorten_cells(world) && attempt < most_attempts;
    update_pairs(world);
    const DisjointSets& sets = world.clusters.sets;
    std::vector<bool> is_due(world.clusters.count);
    for (Index i = 0; i < world.movers.size(); ++i) {
      if (world.movers[i].must_travel) is_due[sets.set_of(i)] = true;
    }
    std::erase_if(impacts, [&](const Impact& impact) { return is_due[sets.set_of(impact.body)]; });
    for_each_cluster(world, threads, impacts, [&](ClusterStepper& stepper, Index cluster) {
      if (!is_due[cluster]) return;
      stepper.rewind();
      stepper.travel(may_grow);
    });
  }
  return impacts;
}

bool crosses(const WorldData& world, Pair& pair, const Vec3& from, const Vec3& to) {
  if (pair.plane.gap(from) > 0 && pair.plane.gap(to) > 0) return false;
  const Pieces pieces = world.pieces(pair);
  pair.plane = pieces.best_plane(from, pair.plane, pair.features);
  const double least = std::min(0.5 * pair.plane.gap(from), 1e-6 * pair.contact_distance);
  return least > 0 && pair.plane.gap(to) < least &&
         pieces.meet_on_path(from, to, least, pair.plane, pair.features);
}

// Updates `touching`. Returns whether the body met the sensor at any time in this step.
bool sense(WorldData& world, Pair& pair) {
  pair.touching = !(pair.plane.gap(world.between(pair)) > 0) &&
                  collides(world.entries[pair.a].body, world.pose(pair.a),
                           world.entries[pair.b].body, world.pose(pair.b));
  if (pair.touching || world.is_whole_mesh(pair)) return pair.touching;
  const bool a_senses = world.entries[pair.a].properties.sensor;
  const Mover& sensor = world.movers[a_senses ? pair.a : pair.b];
  Vec3 from = world.movers[pair.a].start - world.movers[pair.b].start;
  for (const auto& [share, position] : world.turns[a_senses ? pair.b : pair.a]) {
    const Vec3 apart = sensor.start + share * (sensor.position - sensor.start) - position;
    const Vec3 to = a_senses ? apart : -apart;
    if (crosses(world, pair, from, to)) return true;
    from = to;
  }
  return from != world.between(pair) && crosses(world, pair, from, world.between(pair));
}

void report_impacts(WorldData& world, const std::vector<Impact>& impacts) {
  const auto key = [](const sim::Event& event) {
    return std::tie(event.a, event.b, event.time, event.normal);
  };
  for (const Impact& impact : impacts) {
    sim::Event event = impact.event;
    event.time = std::min(event.time, world.time());
    event.normal = without_negative_zero(event.normal);
    // Facets of one plane share an impact.
    if (!world.events.empty() && key(world.events.back()) == key(event)) {
      world.events.back().impulse += event.impulse;
    } else {
      world.events.push_back(event);
    }
  }
  std::ranges::stable_sort(world.events, {}, &sim::Event::time);
}

void report_missing(WorldData& world, sim::EventKind kind, const std::vector<IdPair>& these,
                    const std::vector<IdPair>& from) {
  std::vector<IdPair> missing;
  std::ranges::set_difference(these, from, std::back_inserter(missing));
  for (const auto& [a, b] : missing) world.events.push_back({kind, a, b, world.time()});
}

void report_changes(WorldData& world) {
  using enum sim::EventKind;
  std::vector<IdPair> touched;
  std::vector<IdPair> sensed;
  std::vector<IdPair> visited = world.sensed;
  touched.reserve(world.touched.size());
  for (Pair& pair : world.pairs) {
    if (!pair.touching && !pair.senses) continue;
    IdPair ids = {world.entries[pair.a].id, world.entries[pair.b].id};
    if (!pair.senses) {
      if (touched.empty() || touched.back() != ids) touched.push_back(ids);
      continue;
    }
    if (!world.entries[pair.a].properties.sensor) std::swap(ids[0], ids[1]);
    if (sense(world, pair)) visited.push_back(ids);
    if (pair.touching) sensed.push_back(ids);
  }
  std::ranges::sort(sensed);
  std::ranges::sort(visited);
  visited.erase(std::unique(visited.begin(), visited.end()), visited.end());

  report_missing(world, contact_begun, touched, world.touched);
  report_missing(world, contact_ended, world.touched, touched);
  report_missing(world, sensor_entered, visited, world.sensed);
  report_missing(world, sensor_left, visited, sensed);
  world.touched = std::move(touched);
  world.sensed = std::move(sensed);
}

}  // namespace

void take_step(WorldData& world, Threads threads) {
  if (world.movers.size() + world.pairs.size() < least_shared_work) threads = {1};
  if (!world.scratch.steppers) world.scratch.steppers = std::make_shared<StepperPool>();
  tidy(world);
  update_pairs(world);
  std::vector<Impact> impacts;
  for_each_cluster(world, threads, impacts,
                   [](ClusterStepper& stepper, Index) { stepper.accelerate(); });

  for (Mover& body : world.movers) {
    body.start = body.position;
    body.start_velocity = body.velocity;
  }
  world.turns.resize(world.movers.size());
  for (std::vector<Waypoint>& turns : world.turns) turns.clear();
  fit_cells(world);
  const std::vector<Impact> later = travel_all(world, threads);
  if (world.settings.sleeping) {
    for_each_cluster(world, threads, impacts,
                     [](ClusterStepper& stepper, Index) { stepper.doze(); });
  }

  ++world.step_count;
  impacts.insert(impacts.end(), later.begin(), later.end());
  world.events.clear();
  report_impacts(world, impacts);
  report_changes(world);

  for (Mover& body : world.movers) body.has_new_contact = false;
  // A way out of a mesh is good for one step.
  for (const Index body : std::exchange(world.buried, {})) place_body(world, body);
}

}  // namespace abut::detail::dynamics
