#include "sim/cluster.hpp"

#include "sim/cells.hpp"
#include "sim/contacts.hpp"
#include "sim/heaps.hpp"
#include "sim/sleep.hpp"

namespace abut::detail::dynamics {
namespace {

/// How often a group may be planned again for having run into another, before it keeps its draft.
constexpr std::size_t most_rounds = 64;

}  // namespace

bool ClusterStepper::select(Index cluster, std::vector<Impact>& impacts) {
  const Clusters& clusters = world_.clusters;
  number_ = cluster;
  cluster_ = {clusters.bodies[cluster], clusters.pairs[cluster], clusters.acting[cluster],
              clusters.links[cluster]};
  impacts_ = &impacts;
  if (!is_awake(cluster_)) return false;
  take_places(world_, cluster_);
  return true;
}

void ClusterStepper::refresh() {
  refresh_contacts(world_, cluster_.pairs, world_.clusters.acting[number_]);
  cluster_.acting = world_.clusters.acting[number_];
}

// Numbers the groups that are joined so far, and lists what is in each.
void ClusterStepper::split(bool with_pairs) {
  groups_ = joined_;
  group_count_ = groups_.number();
  if (group_count_ == 1) return;
  const auto of_joined = [&](const auto& joined) {
    return groups_.set_of(world_.places(joined).first);
  };
  bodies_.sort(group_count_, cluster_.bodies, [&](Index i) { return group_of(i); });
  acting_.sort(group_count_, cluster_.acting, [&](Index i) { return of_joined(world_.pairs[i]); });
  links_.sort(group_count_, cluster_.links, [&](Index i) { return of_joined(world_.links[i]); });
  pairs_.sort(group_count_ + 1, cluster_.pairs.first(with_pairs ? cluster_.pairs.size() : 0),
              [&](Index i) {
                const auto [place, other] = world_.places(world_.pairs[i]);
                const Index number = groups_.set_of(place);
                return other == no_set || groups_.set_of(other) == number ? number : group_count_;
              });
}

void ClusterStepper::split_into_islands(bool with_pairs) {
  join_islands(world_, cluster_, joined_);
  split(with_pairs);
}

Group ClusterStepper::group(Index number) const {
  if (group_count_ == 1) return cluster_;
  return {bodies_[number], pairs_[number], acting_[number], links_[number]};
}

Index ClusterStepper::group_of(Index body) const {
  return groups_.set_of(world_.movers[body].place);
}

bool ClusterStepper::is_awake(const Group& part) const {
  return std::ranges::any_of(part.bodies, [&](Index i) { return world_.movers[i].is_awake(); });
}

void ClusterStepper::accelerate() {
  const auto is_new = [&](Index i) { return world_.movers[i].has_new_contact; };
  if (std::ranges::any_of(cluster_.bodies, is_new)) refresh();
  split_into_islands();
  for (Index number = 0; number < group_count_; ++number) {
    const Group island = group(number);
    if (!is_awake(island)) continue;
    for (const Index i : island.bodies) {
      if (world_.movers[i].asleep) world_.movers[i].wake();
    }
    stepper_.select(island, *impacts_);
    stepper_.accelerate();
  }
}

void ClusterStepper::plan() {
  const auto is_planned = [&](Index i) { return world_.movers[i].must_replan; };
  if (std::ranges::any_of(cluster_.bodies, is_planned)) forget_plan();
  draft();
  if (!grow_cells(world_, cluster_.bodies, world_.settings.time_step)) refine();
}

void ClusterStepper::forget_plan() {
  for (const Index i : cluster_.bodies) {
    Mover& body = world_.movers[i];
    body.velocity = body.start_velocity;
    body.must_replan = false;
    world_.turns[i].clear();
  }
  for (const Index i : cluster_.pairs) {
    Pair& pair = world_.pairs[i];
    if (!pair.struck || pair.acts) continue;
    pair.struck = false;
    refit_plane(world_, i);
  }
}

// One straight stretch for all, in which a body that hits another waits there. That is always safe.
void ClusterStepper::draft() {
  aim(world_, cluster_.bodies, world_.settings.time_step);
  const auto is_short = [&](Index i) { return ContactConstraint(world_, i).is_short(); };
  if (!cluster_.links.empty() || std::ranges::any_of(cluster_.acting, is_short)) {
    split_into_islands(has_overlap(world_, cluster_));
    for (Index number = 0; number < group_count_; ++number) {
      const Group island = group(number);
      if ((island.acting.empty() && island.links.empty()) || !is_awake(island)) continue;
      stepper_.select(island, *impacts_);
      stepper_.constrain_positions(!island.links.empty());
    }
    take_places(world_, cluster_);
  }
  hold_back_.run(cluster_);
}

// Each group with a collision goes from impact to impact instead, on its own. Groups whose paths
// then cross are joined, and planned again.
void ClusterStepper::refine() {
  if (hold_back_.struck().empty()) return;
  std::vector<Index> struck;
  for (const Index i : hold_back_.struck()) struck.push_back(world_.mover_of(world_.pairs[i]));
  std::ranges::sort(struck);
  struck.erase(std::unique(struck.begin(), struck.end()), struck.end());
  std::vector<Index> due = struck;
  joined_ = hold_back_.sets();
  drafts_.clear();
  drafted_pairs_.clear();
  for (const Index i : cluster_.bodies) {
    drafts_.push_back({world_.movers[i].goal, world_.movers[i].velocity});
  }
  const auto must_replan = [&](Index i) { return world_.movers[i].must_replan; };
  for (std::size_t round = 1; !due.empty(); ++round) {
    split(true);
    std::vector<bool> is_due(group_count_);
    for (const Index body : due) is_due[group_of(body)] = true;
    take_back(is_due);
    // Each struck body will need a pass, and each round has shown the need of another.
    std::vector<std::size_t> passes(group_count_, round);
    for (const Index body : struck) ++passes[group_of(body)];
    for (Index number = 0; number < group_count_ && round <= most_rounds; ++number) {
      if (is_due[number] && passes[number] <= pass_budget(group(number))) replan(group(number));
    }
    take_places(world_, cluster_);
    if (std::ranges::any_of(cluster_.bodies, must_replan)) break;
    due = join_crossing_groups(is_due);
  }
  // Until the bodies arrive, a plan leaves no mark on the pairs but what they have run into.
  for (auto& [i, drafted] : drafted_pairs_) {
    Pair& pair = world_.pairs[i];
    if (!drafted.pair.acts) {
      drafted.pair.struck = pair.struck;
      if (pair.struck) drafted.pair.plane = pair.plane;
      drafted.cache.forget_fit();
    }
    world_.put_pair(i, drafted);
  }
}

// Returns the due groups to their drafts.
void ClusterStepper::take_back(const std::vector<bool>& is_due) {
  std::erase_if(*impacts_, [&](const Impact& impact) { return is_due[group_of(impact.body)]; });
  std::erase_if(drafted_pairs_, [&](const auto& drafted) {
    if (!is_due[group_of(world_.mover_of(drafted.second.pair))]) return false;
    world_.put_pair(drafted.first, drafted.second);
    return true;
  });
  for (const Index i : cluster_.bodies) {
    if (!is_due[group_of(i)]) continue;
    Mover& body = world_.movers[i];
    body.goal = drafts_[body.place].goal;
    body.velocity = drafts_[body.place].velocity;
    world_.turns[i].clear();
  }
}

void ClusterStepper::replan(const Group& part) {
  for (const Index i : part.pairs) {
    Pair& pair = world_.pairs[i];
    drafted_pairs_.push_back({i, {pair, world_.caches[i]}});
    pair.struck = pair.struck && pair.acts;
  }
  stepper_.select(part, *impacts_);
  stepper_.travel();
}

// Returns a body of each group that has grown. Two drafts never cross.
std::vector<Index> ClusterStepper::join_crossing_groups(const std::vector<bool>& is_due) {
  std::vector<Index> grown_bodies;
  if (group_count_ == 1) return grown_bodies;
  const auto is_as_drafted = [&](Index body) {
    const Mover& mover = world_.movers[body];
    return world_.turns[body].empty() && mover.goal == drafts_[mover.place].goal;
  };
  for (const Index i : pairs_[group_count_]) {
    const Pair& pair = world_.pairs[i];
    if (!is_due[group_of(pair.a)] && !is_due[group_of(pair.b)]) continue;
    if ((is_as_drafted(pair.a) && is_as_drafted(pair.b)) || !paths_may_cross(world_, i)) continue;
    joined_.join(world_.movers[pair.a].place, world_.movers[pair.b].place);
    grown_bodies.push_back(pair.a);
  }
  return grown_bodies;
}

void ClusterStepper::arrive() {
  for (const Index i : cluster_.bodies) {
    Mover& body = world_.movers[i];
    if (body.asleep && (body.goal != body.position || body.velocity != Vec3{})) body.wake();
    body.position = body.goal;
  }
  refresh();
  if (!world_.settings.sleeping || !time_stillness(world_, cluster_.bodies)) return;
  split_into_islands();
  for (Index number = 0; number < group_count_; ++number) sleep_if_at_rest(world_, group(number));
}

}  // namespace abut::detail::dynamics
