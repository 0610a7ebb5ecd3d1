#include "sim/group.hpp"

#include <utility>

#include "sim/cells.hpp"
#include "sim/contacts.hpp"
#include "sim/heaps.hpp"

namespace abut::detail::dynamics {
namespace {

// The caps on a step's work. A pass is one stretch of motion or one round of impacts, and counts
// for as much as the group has bodies, contacts and links.
constexpr std::size_t pass_work = 4096;
constexpr std::size_t most_passes = 256;
constexpr Effort load_effort = {.visits = 32768, .least_sweeps = 12};
constexpr Effort impact_effort = {.visits = 8192, .least_sweeps = 4};
constexpr Effort position_effort = {.visits = 8192, .least_sweeps = 3};
/// Bodies that overlap are parted at once if they can be, heeding all that is near, or those
/// that got clear would jam the rest.
constexpr Effort parting_effort = {.visits = 8192, .least_sweeps = 400};
constexpr int most_position_passes = 4;
constexpr int most_halvings = 8;
/// With more contacts than this, position correction takes all masses as equal.
constexpr std::size_t least_crowd = 64;

/// The error that the solver may leave in a position, in contact distances.
constexpr double position_tolerance = 1e-5;

double error_of(const Row& row) { return std::max(std::max(row.low, -row.high), 0.0); }

}  // namespace

std::size_t pass_budget(const Group& group) {
  const std::size_t size = group.bodies.size() + group.acting.size() + group.links.size();
  return std::clamp<std::size_t>(pass_work / size, 1, most_passes);
}

void GroupStepper::select(const Group& group, std::vector<Impact>& impacts) {
  group_ = group;
  impacts_ = &impacts;
  take_places(world_, group);
  length_scale_ = infinity;
  for (const Index i : group.bodies) {
    length_scale_ = std::min(length_scale_, world_.entries[i].contact_distance);
  }
  passes_ = pass_budget(group);
}

void GroupStepper::add_link_rows(Stage stage) {
  for (const Index i : group_.links) {
    Row row = DistanceConstraint(world_, world_.links[i]).constrain_velocity(stage);
    row.is_urgent = stage != Stage::impact;
    solver_.rows.push_back(row);
  }
}

void GroupStepper::make_velocity_rows(Stage stage) {
  solver_.rows.clear();
  for (const Index i : group_.acting) {
    Row& row = solver_.rows.emplace_back(ContactConstraint(world_, i).constrain_velocity(stage));
    row.is_urgent = stage != Stage::swing;
    if (world_.pairs[i].struck) row.low = -infinity;
  }
  add_link_rows(stage);
}

void GroupStepper::solve_velocities(const Effort& effort) {
  if (solver_.rows.empty()) return;
  solver_.nodes.clear();
  for (const Index i : group_.bodies) {
    solver_.nodes.push_back({world_.movers[i].velocity, world_.movers[i].inverse_mass});
  }
  solver_.solve(effort, speed_tolerance(world_.settings, length_scale_));
  for (const Index i : group_.bodies) {
    Mover& body = world_.movers[i];
    body.velocity = limited(solver_.nodes[body.place].velocity);
  }
}

void GroupStepper::bear_loads() {
  make_velocity_rows(Stage::load);
  unconstrained_.clear();
  for (const Index i : group_.bodies) unconstrained_.push_back(world_.movers[i].velocity);
  solve_velocities(load_effort);
  const Row* row = solver_.rows.data();
  for (const Index i : group_.acting) world_.caches[i].impulse = row++->impulse;
  for (const Index i : group_.links) world_.links[i].impulse = row++->impulse;
  if (!group_.links.empty()) swing();
}

// Redundant or taut links may ask the impossible here. So these loads are not kept, and the change
// is cut short where it would add energy.
void GroupStepper::swing() {
  make_velocity_rows(Stage::swing);
  std::vector<Vec3> straight;
  for (const Index i : group_.bodies) {
    Mover& body = world_.movers[i];
    straight.push_back(std::exchange(body.velocity, unconstrained_[body.place]));
  }
  solve_velocities(load_effort);

  // A share s of the change keeps within the energy that there was if s² * square + s * linear
  // is at most `room`. Gravity is half a step ahead of the velocities, which is allowed for.
  double square = 0;
  double linear = 0;
  double room = 0;
  const double kick = norm(world_.settings.gravity) * world_.settings.time_step;
  for (const Index i : group_.bodies) {
    const Mover& body = world_.movers[i];
    const Vec3& base = straight[body.place];
    const Vec3 change = body.velocity - base;
    square += squared_norm(change) / body.inverse_mass;
    linear += 2 * (dot(base, change) - 2 * kick * norm(change)) / body.inverse_mass;
    room += (squared_norm(unconstrained_[body.place]) - squared_norm(base)) / body.inverse_mass;
  }
  if (!(square > 0 && square + linear > room)) return;
  const double half = 0.5 * linear / square;
  const double share = std::min(std::sqrt(half * half + std::max(room, 0.0) / square) - half, 1.0);
  for (const Index i : group_.bodies) {
    Mover& body = world_.movers[i];
    const Vec3& base = straight[body.place];
    body.velocity = limited(base + share * (body.velocity - base));
  }
}

// One round: the contacts that are closing bounce, together with the resting contacts and links of
// their islands. A contact that bears nothing stays out, so that an impact passes along a row of
// bodies one round at a time.
bool GroupStepper::resolve_due_impacts(double moment, double time) {
  const auto speed_of = [&](Index i) { return ContactConstraint(world_, i).impact_speed(moment); };
  // Two such bodies close at less than the least speed, since 2√3 is less than 4.
  const double slow = 0.25 * least_impact_speed(world_.settings);
  const auto is_slow = [&](Index i) { return max_abs(world_.movers[i].velocity) <= slow; };
  if (std::ranges::all_of(group_.bodies, is_slow) ||
      std::ranges::none_of(group_.acting, [&](Index i) { return speed_of(i) > 0; })) {
    return false;
  }
  std::size_t impact = impacts_->size();
  solver_.rows.clear();
  for (const Index i : group_.acting) {
    const Pair& pair = world_.pairs[i];
    const ContactConstraint contact(world_, i);
    if (const double speed = speed_of(i); speed > 0) {
      solver_.rows.push_back(contact.constrain_velocity_with_restitution(moment));
      impacts_->push_back({{sim::EventKind::impact, world_.entries[pair.a].id,
                            world_.entries[pair.b].id, time, pair.plane.normal, speed},
                           world_.mover_of(pair)});
    } else if (contact.is_resting()) {
      solver_.rows.push_back(contact.constrain_velocity(Stage::impact));
      solver_.rows.back().is_urgent = false;
    }
  }
  add_link_rows(Stage::impact);
  solve_velocities(impact_effort);
  for (const Row& row : solver_.rows) {
    if (row.is_urgent) (*impacts_)[impact++].event.impulse = row.impulse.normal;
  }
  return true;
}

void GroupStepper::resolve_impacts(double moment, double time) {
  bool is_capped = false;
  while (!is_capped && resolve_due_impacts(moment, time)) {
    is_capped = passes_ <= 1;
    if (!is_capped) --passes_;
  }
  // From here on each is a contact like any other, unless its impact waits for the next step.
  for (const Index i : group_.acting) {
    world_.pairs[i].struck = is_capped && ContactConstraint(world_, i).can_wait_to_bounce();
  }
}

void GroupStepper::accelerate() {
  const sim::Settings& settings = world_.settings;
  // The velocities are those of the middle of the last step. A body that was held back has not
  // fallen since, and must gain nothing.
  const bool was_held =
      std::ranges::any_of(group_.acting, [&](Index i) { return world_.pairs[i].struck; });
  resolve_impacts(was_held ? 0 : 0.5, world_.time());

  const Vec3 kick = settings.time_step * settings.gravity;
  for (const Index i : group_.bodies) {
    Mover& body = world_.movers[i];
    const double slowing = 1 + world_.entries[i].properties.drag * settings.time_step;
    body.fall = body.velocity;
    body.velocity = limited((body.velocity + kick) / slowing);
  }
  bear_loads();
  for (const Index i : group_.bodies) {
    Mover& body = world_.movers[i];
    body.fall = body.velocity - body.fall;
    // Any more was a jolt, not a steady pull.
    if (squared_norm(body.fall) > 1.01 * squared_norm(kick)) {
      body.fall = norm(kick) * normalized(body.fall);
    }
  }
}

// The share of the way to the goals at which the first pair to collide arrives. It is then
// `struck`.
double GroupStepper::first_collision() {
  double first_touch = infinity;
  double arrival = 1;
  Pair* struck = nullptr;
  for (const Index i : group_.pairs) {
    Pair& pair = world_.pairs[i];
    if (pair.acts || !collides_on_way(world_, i)) continue;
    const double gap = pair.plane.gap(world_.between(pair));
    const double end_gap = pair.plane.gap(world_.movers[pair.a].goal - world_.movers[pair.b].goal);
    if (const double touch = gap / (gap - end_gap); touch < first_touch) {
      first_touch = touch;
      arrival = std::max(gap - pair.target, 0.0) / (gap - end_gap);
      struck = &pair;
    }
  }
  if (struck) struck->struck = true;
  return std::min(arrival, 1.0);
}

// Returns the sum of the rows' squared errors.
double GroupStepper::make_position_rows(bool with_links, bool with_all_pairs) {
  double error = 0;
  const auto add = [&](const auto& constraint) {
    const Row& row = solver_.rows.emplace_back(constraint.constrain_position());
    error += error_of(row) * error_of(row);
  };
  solver_.rows.clear();
  for (const Index i : with_all_pairs ? group_.pairs : group_.acting) {
    const Pair& pair = world_.pairs[i];
    // Each body of a heap had a contact with every other, and most of those end far apart.
    const bool is_far =
        with_all_pairs && world_.places(pair).second != no_set &&
        pair.plane.gap(world_.movers[pair.a].goal - world_.movers[pair.b].goal) >
            2 * std::max(world_.entries[pair.a].radius, world_.entries[pair.b].radius);
    if (!pair.struck && !is_far) add(ContactConstraint(world_, i));
  }
  for (const Index i : with_links ? group_.links : group_.links.first(0)) {
    add(DistanceConstraint(world_, world_.links[i]));
  }
  return error;
}

// The pseudo-impulses move the goals, and leave the velocities alone. Where constraints nearly
// contradict each other their linear answer is far too long, so it is cut down.
void GroupStepper::constrain_positions(bool with_links) {
  const auto shift_goals = [&](double share) {
    for (const Index i : group_.bodies) {
      Mover& body = world_.movers[i];
      body.goal = limited(body.goal + share * solver_.nodes[body.place].velocity);
    }
  };
  const auto is_short = [&](Index i) { return ContactConstraint(world_, i).is_short(); };
  if (!with_links && std::ranges::none_of(group_.acting, is_short)) return;
  const bool must_part = has_overlap(world_, group_);
  if (must_part) unpack_heaps(world_, group_);
  double error = make_position_rows(with_links, must_part);
  for (int pass = 0; pass < most_position_passes; ++pass) {
    if (std::ranges::none_of(solver_.rows, &Row::is_urgent)) return;
    solver_.nodes.clear();
    // In a crowd, a light body between heavy ones would never get its room back.
    const bool is_crowd = group_.links.empty() && group_.acting.size() > least_crowd;
    for (const Index i : group_.bodies) {
      solver_.nodes.push_back({{}, is_crowd ? 1 : world_.movers[i].inverse_mass});
    }
    solver_.solve(must_part ? parting_effort : position_effort, position_tolerance * length_scale_);

    double allowed = 0;
    for (const Row& row : solver_.rows) allowed += 2 * error_of(row);
    double longest = allowed;
    for (const auto& node : solver_.nodes) longest = std::max(longest, max_abs(node.velocity));
    double share = allowed / longest;
    shift_goals(share);
    // Planes are linear already.
    if (!with_links) return;
    const double before = std::exchange(error, make_position_rows(with_links, must_part));
    for (int halving = 1; error > before; ++halving) {
      if (halving == most_halvings) return shift_goals(-share);
      share *= 0.5;
      shift_goals(-share);
      error = make_position_rows(with_links, must_part);
    }
  }
}

void GroupStepper::travel() {
  const double step = world_.settings.time_step;
  for (const Index i : group_.bodies) world_.movers[i].velocity = world_.movers[i].start_velocity;
  // A body that was set down on the ground is lifted first, or it would meet the next tile's side.
  bool must_lift = std::ranges::any_of(group_.acting, [&](Index i) {
    const Pair& pair = world_.pairs[i];
    return pair.plane.gap(world_.between(pair)) < 0.5 * least_gap_ratio * pair.contact_distance;
  });
  for (double left = step;; --passes_) {
    aim(world_, group_.bodies, left);
    double share = 1;
    if (passes_ > 1) share = std::exchange(must_lift, false) ? 0 : first_collision();
    if (share < 1) aim(world_, group_.bodies, share * left);
    constrain_positions(share == 1 && !group_.links.empty());
    hold_back_.run(group_);
    grow_cells(world_, group_.bodies, left);
    // What arrives at the step's end has its impact at the start of the next.
    if (share == 1) break;
    left -= share * left;
    for (const Index i : group_.bodies) {
      Mover& body = world_.movers[i];
      body.position = body.goal;
      world_.turns[i].push_back({1 - left / step, body.position});
    }

    const bool any_arrived = refresh_contacts(world_, group_.pairs, acting_);
    group_.acting = acting_;
    if (!any_arrived) continue;
    // In semi-implicit Euler, a velocity is that of the middle of its step.
    resolve_impacts(0.5 - left / step, world_.time() + (step - left));
    make_velocity_rows(Stage::impact);
    solve_velocities(impact_effort);
    passes_ = std::max<std::size_t>(passes_, 2);
  }
  for (const Index i : group_.bodies) world_.movers[i].position = world_.movers[i].start;
}

}  // namespace abut::detail::dynamics
