#include "sim/cluster.hpp"

#include <utility>

#include "sim/contacts.hpp"

namespace abut::detail::dynamics {
namespace {

// The caps on a step's work. A pass is one stretch of motion or one round of impacts, and costs as
// much as the cluster has bodies, pairs and links.
constexpr std::size_t pass_work = 8192;
constexpr std::size_t most_passes = 256;
constexpr Effort load_effort = {.visits = 32768, .least_sweeps = 12};
constexpr Effort impact_effort = {.visits = 8192, .least_sweeps = 4};
constexpr Effort position_effort = {.visits = 8192, .least_sweeps = 3};
constexpr int most_position_passes = 4;
constexpr int most_halvings = 8;
/// With more contacts than this, position correction takes all masses as equal.
constexpr std::size_t least_crowd = 64;

// The errors that the solver may leave in a step's motion, in contact distances.
constexpr double velocity_tolerance = 1e-7;
constexpr double position_tolerance = 1e-5;

/// A body is still while it stays within this many contact distances of one place.
constexpr double stillness = 0.1;
constexpr double seconds_to_sleep = 0.5;

double error_of(const Row& row) { return std::max(std::max(row.low, -row.high), 0.0); }

template <class Joined>
bool has_awake_body(const WorldData& world, const Joined& joined) {
  return world.movers[joined.a].is_awake() || world.movers[joined.b].is_awake();
}

}  // namespace

bool ClusterStepper::select(Index cluster, std::vector<Impact>& impacts) {
  bodies_ = world_.clusters.bodies[cluster];
  if (std::ranges::none_of(bodies_, [&](Index i) { return world_.movers[i].is_awake(); })) {
    return false;
  }
  cluster_ = cluster;
  acting_ = world_.clusters.acting[cluster];
  pairs_ = world_.clusters.pairs[cluster];
  links_ = world_.clusters.links[cluster];
  impacts_ = &impacts;
  length_scale_ = infinity;
  for (const Index i : bodies_) {
    length_scale_ = std::min(length_scale_, world_.entries[i].contact_distance);
  }
  passes_ = pass_budget();
  return true;
}

std::size_t ClusterStepper::pass_budget() const {
  const std::size_t size = bodies_.size() + pairs_.size() + links_.size();
  return std::clamp<std::size_t>(pass_work / size, 1, most_passes);
}

double ClusterStepper::speed_tolerance() const {
  return velocity_tolerance * length_scale_ / world_.settings.time_step;
}

// Returns whether a pair has begun to act.
bool ClusterStepper::refresh() {
  const bool any_new = refresh_contacts(world_, pairs_, acting_);
  world_.clusters.acting[cluster_] = acting_;
  return any_new;
}

// Before the bodies set out, so it also notes what a rewind goes back to.
void ClusterStepper::refresh_at_start() {
  refresh();
  for (const Index i : pairs_) world_.pairs[i].touched_at_start = world_.pairs[i].touching;
}

Index ClusterStepper::number_islands() {
  const auto join = [&](const auto& joined) {
    islands_.join(world_.movers[joined.a].place, world_.movers[joined.b].place);
  };
  islands_.reset(bodies_.size());
  for (const Index i : acting_) join(world_.pairs[i]);
  for (const Index i : links_) join(world_.links[i]);
  return islands_.number();
}

// Wakes each island that has a body awake, and strikes the others' contacts off the list.
void ClusterStepper::wake_touched() {
  if (std::ranges::none_of(bodies_, [&](Index i) { return world_.movers[i].asleep; })) return;
  std::vector<bool> is_awake(number_islands());
  for (const Index i : bodies_) {
    const Mover& body = world_.movers[i];
    if (!body.asleep) is_awake[islands_.set_of(body.place)] = true;
  }
  for (const Index i : bodies_) {
    Mover& body = world_.movers[i];
    if (body.asleep && is_awake[islands_.set_of(body.place)]) body.wake();
  }
  std::erase_if(acting_, [&](Index i) { return !has_awake_body(world_, world_.pairs[i]); });
}

void ClusterStepper::add_link_rows(Stage stage) {
  for (const Index i : links_) {
    Row row = DistanceConstraint(world_, world_.links[i]).constrain_velocity(stage);
    row.is_urgent = stage != Stage::impact && has_awake_body(world_, world_.links[i]);
    solver_.rows.push_back(row);
  }
}

void ClusterStepper::make_velocity_rows(Stage stage) {
  solver_.rows.clear();
  for (const Index i : acting_) {
    solver_.rows.push_back(ContactConstraint(world_, i).constrain_velocity(stage));
    solver_.rows.back().is_urgent = stage != Stage::swing;
    // From here on it is a contact like any other.
    world_.pairs[i].struck = false;
  }
  add_link_rows(stage);
}

void ClusterStepper::solve_velocities(const Effort& effort) {
  if (solver_.rows.empty()) return;
  solver_.nodes.clear();
  for (const Index i : bodies_) {
    solver_.nodes.push_back({world_.movers[i].velocity, world_.movers[i].inverse_mass});
  }
  solver_.solve(effort, speed_tolerance());
  for (const Index i : bodies_) {
    Mover& body = world_.movers[i];
    body.velocity = limited(solver_.nodes[body.place].velocity);
  }
}

void ClusterStepper::bear_loads() {
  make_velocity_rows(Stage::load);
  unconstrained_.clear();
  for (const Index i : bodies_) unconstrained_.push_back(world_.movers[i].velocity);
  solve_velocities(load_effort);
  const Row* row = solver_.rows.data();
  for (const Index i : acting_) world_.close_ups[i].load = row++->load;
  for (const Index i : links_) world_.links[i].load = row++->load;
  if (!links_.empty()) swing();
}

// Redundant or taut links may ask the impossible here. So these loads are not kept, and the change
// is cut short where it would add energy.
void ClusterStepper::swing() {
  make_velocity_rows(Stage::swing);
  std::vector<Vec3> straight;
  for (const Index i : bodies_) {
    Mover& body = world_.movers[i];
    straight.push_back(std::exchange(body.velocity, unconstrained_[body.place]));
  }
  solve_velocities(load_effort);

  // A share s of the change keeps within the energy that there was if s² * square + s * linear
  // is at most `room`. Gravity is half a step ahead of the velocities, which is allowed for.
  struct Budget {
    double square = 0;
    double linear = 0;
    double room = 0;
  };
  std::vector<Budget> budgets(number_islands());
  std::vector<bool> has_link(budgets.size());
  for (const Index i : links_) {
    const Link& link = world_.links[i];
    has_link[islands_.set_of(std::min(world_.movers[link.a].place, world_.movers[link.b].place))] =
        true;
  }
  const double kick = norm(world_.settings.gravity) * world_.settings.time_step;
  for (const Index i : bodies_) {
    const Mover& body = world_.movers[i];
    const Vec3& base = straight[body.place];
    const Vec3 change = body.velocity - base;
    Budget& budget = budgets[islands_.set_of(body.place)];
    budget.square += squared_norm(change) / body.inverse_mass;
    budget.linear += 2 * (dot(base, change) - 2 * kick * norm(change)) / body.inverse_mass;
    budget.room +=
        (squared_norm(unconstrained_[body.place]) - squared_norm(base)) / body.inverse_mass;
  }
  for (const Index i : bodies_) {
    Mover& body = world_.movers[i];
    const Index island = islands_.set_of(body.place);
    const auto [square, linear, room] = budgets[island];
    double share = has_link[island] ? 1 : 0;
    if (share > 0 && square > 0 && square + linear > room) {
      const double half = 0.5 * linear / square;
      share = std::min(std::sqrt(half * half + std::max(room, 0.0) / square) - half, 1.0);
    }
    const Vec3& base = straight[body.place];
    body.velocity = limited(base + share * (body.velocity - base));
  }
}

// One round: the contacts that are closing bounce, together with the resting contacts and links of
// their islands. A contact that bears nothing stays out, so that an impact passes along a row of
// bodies one round at a time.
bool ClusterStepper::resolve_due_impacts(double moment, double time) {
  const auto speed_of = [&](Index i) { return ContactConstraint(world_, i).impact_speed(moment); };
  // Two such bodies close at less than the least speed, since 2√3 is less than 4.
  const double slow = 0.25 * least_impact_speed(world_.settings);
  const auto is_slow = [&](Index i) { return max_abs(world_.movers[i].velocity) <= slow; };
  if (std::ranges::all_of(bodies_, is_slow) ||
      std::ranges::none_of(acting_, [&](Index i) { return speed_of(i) > 0; })) {
    return false;
  }
  std::size_t impact = impacts_->size();
  solver_.rows.clear();
  for (const Index i : acting_) {
    const Pair& pair = world_.pairs[i];
    const ContactConstraint contact(world_, i);
    if (const double speed = speed_of(i); speed > 0) {
      solver_.rows.push_back(contact.constrain_velocity_with_restitution(moment));
      impacts_->push_back({{sim::EventKind::impact, world_.entries[pair.a].id,
                            world_.entries[pair.b].id, time, pair.plane.normal, speed},
                           world_.movers[pair.a].is_fixed() ? pair.b : pair.a});
    } else if (contact.is_resting()) {
      solver_.rows.push_back(contact.constrain_velocity(Stage::impact));
      solver_.rows.back().is_urgent = false;
    }
  }
  add_link_rows(Stage::impact);
  solve_velocities(impact_effort);
  for (const Row& row : solver_.rows) {
    if (row.is_urgent) (*impacts_)[impact++].event.impulse = row.load.normal;
  }
  return true;
}

void ClusterStepper::resolve_impacts(double moment, double time) {
  while (resolve_due_impacts(moment, time) && passes_ > 1) --passes_;
}

void ClusterStepper::accelerate() {
  const sim::Settings& settings = world_.settings;
  const auto is_new = [&](Index i) { return world_.movers[i].has_new_contact; };
  if (std::ranges::any_of(bodies_, is_new)) refresh_at_start();
  wake_touched();
  // Before this step's gravity, so that a body which was held back gains nothing by it.
  resolve_impacts(0, world_.time());

  const Vec3 kick = settings.time_step * settings.gravity;
  for (const Index i : bodies_) {
    Mover& body = world_.movers[i];
    if (body.asleep) continue;
    const double slowing = 1 + world_.entries[i].properties.drag * settings.time_step;
    body.fall = body.velocity;
    body.velocity = limited((body.velocity + kick) / slowing);
  }
  bear_loads();
  for (const Index i : bodies_) {
    Mover& body = world_.movers[i];
    if (body.asleep) continue;
    body.fall = body.velocity - body.fall;
    // Any more was a jolt, not a steady pull.
    if (squared_norm(body.fall) > 1.01 * squared_norm(kick)) {
      body.fall = norm(kick) * normalized(body.fall);
    }
  }
}

void ClusterStepper::aim(double duration) {
  for (const Index i : bodies_) {
    Mover& body = world_.movers[i];
    body.goal = limited(body.position + duration * body.velocity);
  }
}

// The share of the way to the goals at which the first pair arrives, which is then `struck`.
double ClusterStepper::first_collision() {
  double first = 1;
  Pair* struck = nullptr;
  for (const Index i : pairs_) {
    Pair& pair = world_.pairs[i];
    if (pair.acts || !collides_on_way(world_, i)) continue;
    const double gap = pair.plane.gap(world_.between(pair));
    const double end_gap = pair.plane.gap(world_.movers[pair.a].goal - world_.movers[pair.b].goal);
    const double share = std::max(gap - pair.target, 0.0) / (gap - end_gap);
    if (share < first) {
      first = share;
      struck = &pair;
    }
  }
  if (struck) struck->struck = true;
  return first;
}

// Returns the sum of the rows' squared errors.
double ClusterStepper::make_position_rows(bool with_links) {
  double error = 0;
  const auto add = [&](const Constraint auto& constraint) {
    const Row& row = solver_.rows.emplace_back(constraint.constrain_position());
    error += error_of(row) * error_of(row);
  };
  solver_.rows.clear();
  for (const Index i : acting_) add(ContactConstraint(world_, i));
  for (const Index i : with_links ? links_ : links_.first(0)) {
    if (has_awake_body(world_, world_.links[i])) add(DistanceConstraint(world_, world_.links[i]));
  }
  return error;
}

// The pseudo-impulses move the goals, and leave the velocities alone. Where constraints nearly
// contradict each other their linear answer is far too long, so it is cut down.
void ClusterStepper::constrain_positions(bool with_links) {
  const auto shift_goals = [&](double share) {
    for (const Index i : bodies_) {
      Mover& body = world_.movers[i];
      body.goal = limited(body.goal + share * solver_.nodes[body.place].velocity);
    }
  };
  const auto is_short = [&](Index i) {
    return ContactConstraint(world_, i).constrain_position().is_urgent;
  };
  if (!with_links && std::ranges::none_of(acting_, is_short)) return;
  double error = make_position_rows(with_links);
  for (int pass = 0; pass < most_position_passes; ++pass) {
    if (std::ranges::none_of(solver_.rows, &Row::is_urgent)) return;
    solver_.nodes.clear();
    // In a crowd, a light body between heavy ones would never get its room back.
    const bool is_crowd = links_.empty() && acting_.size() > least_crowd;
    for (const Index i : bodies_) {
      solver_.nodes.push_back({{}, is_crowd ? 1 : world_.movers[i].inverse_mass});
    }
    solver_.solve(position_effort, position_tolerance * length_scale_);

    double allowed = 0;
    for (const Row& row : solver_.rows) allowed += 2 * error_of(row);
    double longest = allowed;
    for (const auto& node : solver_.nodes) longest = std::max(longest, max_abs(node.velocity));
    double share = allowed / longest;
    shift_goals(share);
    // Planes are linear already.
    if (!with_links) return;
    const double before = std::exchange(error, make_position_rows(with_links));
    for (int halving = 1; error > before; ++halving) {
      if (halving == most_halvings) return shift_goals(-share);
      share *= 0.5;
      shift_goals(-share);
      error = make_position_rows(with_links);
    }
  }
}

bool ClusterStepper::grow_cells(double time_left) {
  const auto stays = [&](Index i) {
    const Mover& body = world_.movers[i];
    return contains(body.cell, {body.goal, body.goal});
  };
  if (std::ranges::all_of(bodies_, stays)) return false;
  for (const Index i : bodies_) {
    Mover& body = world_.movers[i];
    body.must_travel = true;
    if (stays(i)) continue;
    // It may yet be turned in any direction.
    const double range = std::max(time_left * norm(body.velocity), norm(body.goal - body.position));
    body.cell = merged(body.cell, grown({body.position, body.position}, 1.25 * range));
    body.cell_changed = true;
  }
  return true;
}

void ClusterStepper::rewind() {
  for (const Index i : bodies_) {
    Mover& body = world_.movers[i];
    body.position = body.goal = body.start;
    body.velocity = body.start_velocity;
    world_.turns[i].clear();
  }
  for (const Index i : pairs_) {
    Pair& pair = world_.pairs[i];
    pair.touching = pair.touched_at_start;
    pair.struck = false;
  }
  refresh_at_start();
}

void ClusterStepper::travel(bool may_grow_cells) {
  const double step = world_.settings.time_step;
  for (const Index i : bodies_) world_.movers[i].must_travel = false;
  wake_touched();
  for (double left = step; left > 0; --passes_) {
    const bool is_last = passes_ <= 1;
    aim(left);
    const double share = is_last ? 1 : first_collision();
    if (share < 1) aim(share * left);
    constrain_positions(share == 1 && !links_.empty());
    if (may_grow_cells && grow_cells(left)) return;
    hold_back_.run(bodies_, pairs_);
    for (const Index i : bodies_) world_.movers[i].position = world_.movers[i].goal;
    left -= share * left;
    for (const Index i : left > 0 ? bodies_ : bodies_.first(0)) {
      world_.turns[i].push_back({1 - left / step, world_.movers[i].position});
    }

    const bool any_arrived = refresh();
    wake_touched();
    // What arrived in the last pass was held at its plane, and has its impact in the next step.
    if (is_last) return;
    if (!any_arrived) continue;
    // In semi-implicit Euler, a velocity is that of the middle of its step.
    resolve_impacts(0.5 - left / step, world_.time() + (step - left));
    make_velocity_rows(Stage::impact);
    solve_velocities(impact_effort);
    passes_ = std::max<std::size_t>(passes_, 2);
  }
}

void ClusterStepper::doze() {
  bool any_drowsy = false;
  for (const Index i : bodies_) {
    Mover& body = world_.movers[i];
    if (body.asleep) continue;
    const double room = stillness * world_.entries[i].contact_distance;
    body.still_time += world_.settings.time_step;
    if (max_abs(body.position - body.resting_place) > room ||
        max_abs(body.velocity) * world_.settings.time_step > room) {
      body.resting_place = body.position;
      body.still_time = 0;
    }
    any_drowsy = any_drowsy || body.still_time >= seconds_to_sleep;
  }
  if (!any_drowsy) return;

  std::vector<bool> is_held(number_islands());
  const auto note_hold = [&](const auto& joined, const Load& load) {
    const auto [place, other] =
        std::minmax(world_.movers[joined.a].place, world_.movers[joined.b].place);
    if (other == no_set && load.normal != 0) is_held[islands_.set_of(place)] = true;
  };
  for (const Index i : acting_) note_hold(world_.pairs[i], world_.close_ups[i].load);
  for (const Index i : links_) note_hold(world_.links[i], world_.links[i].load);
  std::vector<bool> is_restless(is_held.size());
  for (const Index i : bodies_) {
    const Mover& body = world_.movers[i];
    const Index island = islands_.set_of(body.place);
    // Nothing would stop a body that the ground does not hold, however slowly it drifts.
    const bool drifts = !is_held[island] &&
                        std::max(max_abs(body.velocity), max_abs(body.fall)) > speed_tolerance();
    if (!body.asleep && (drifts || body.still_time < seconds_to_sleep)) is_restless[island] = true;
  }
  for (const Index i : bodies_) {
    Mover& body = world_.movers[i];
    if (is_restless[islands_.set_of(body.place)]) continue;
    body.asleep = true;
    body.velocity = body.fall = {};
  }
}

}  // namespace abut::detail::dynamics
