#include "sim/step.hpp"

#include <mutex>
#include <utility>

#include "runtime/parallel.hpp"
#include "sim/broad_phase.hpp"
#include "sim/cells.hpp"
#include "sim/cluster.hpp"
#include "sim/events.hpp"
#include "sim/upkeep.hpp"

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

/// How often the clusters may be planned with larger cells, before bodies are confined to theirs.
constexpr int most_attempts = 24;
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

// A cluster that outgrows its cells may join others, and then all of them are planned again.
std::vector<Impact> plan_all(WorldData& world, Threads threads) {
  std::vector<Impact> impacts;
  shorten_cells(world);
  update_pairs(world);
  for_each_cluster(world, threads, impacts, [](ClusterStepper& stepper, Index) { stepper.plan(); });
  for (int attempt = 2; std::ranges::any_of(world.movers, &Mover::must_replan); ++attempt) {
    shorten_cells(world);
    update_pairs(world);
    const DisjointSets& sets = world.clusters.sets;
    std::vector<bool> is_due(world.clusters.count);
    for (Index i = 0; i < world.movers.size(); ++i) {
      if (world.movers[i].must_replan) is_due[sets.set_of(i)] = true;
      if (attempt == most_attempts) world.movers[i].is_confined = true;
    }
    std::erase_if(impacts, [&](const Impact& impact) { return is_due[sets.set_of(impact.body)]; });
    for_each_cluster(world, threads, impacts, [&](ClusterStepper& stepper, Index cluster) {
      if (is_due[cluster]) stepper.plan();
    });
  }
  return impacts;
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
    body.is_confined = false;
  }
  world.turns.resize(world.movers.size());
  for (std::vector<Waypoint>& turns : world.turns) turns.clear();
  fit_cells(world);
  const std::vector<Impact> later = plan_all(world, threads);
  for_each_cluster(world, threads, impacts,
                   [](ClusterStepper& stepper, Index) { stepper.arrive(); });

  ++world.step_count;
  impacts.insert(impacts.end(), later.begin(), later.end());
  report_events(world, impacts);

  for (Mover& body : world.movers) body.has_new_contact = body.has_changed_contact = false;
  // A way out of the ground is good for one step.
  for (const Index body : std::exchange(world.buried, {})) place_body(world, body);
}

}  // namespace abut::detail::dynamics
