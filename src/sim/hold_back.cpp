#include "sim/hold_back.hpp"

#include "sim/contacts.hpp"

namespace abut::detail::dynamics {
namespace {

/// After this many changes to its goal, a body stays where it is.
constexpr int most_changes = 32;
/// A contact may close to this share of its gap or target without being held back.
constexpr double closing_share = 0.25;

// The last point in the cell on the way to `goal`.
Vec3 within_cell(const Mover& body, const Vec3& goal) {
  const Vec3 nearest = max(min(goal, body.cell.max), body.cell.min);
  if (nearest == goal) return goal;
  const Vec3 move = goal - body.position;
  double share = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const double whole = coordinate(move, axis);
    if (whole != 0) share = std::min(share, coordinate(nearest - body.position, axis) / whole);
  }
  return max(min(body.position + share * move, body.cell.max), body.cell.min);
}

}  // namespace

void HoldBack::run(std::span<const Index> bodies, std::span<const Index> pairs) {
  for (const Index i : bodies) {
    Mover& body = world_.movers[i];
    body.goal = within_cell(body, limited(body.goal));
  }
  changes_.assign(bodies.size(), 0);
  is_queued_.assign(bodies.size(), 0);
  queue_.clear();
  places_.resize(2 * pairs.size());
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const Pair& pair = world_.pairs[pairs[i]];
    places_[2 * i] = world_.movers[pair.a].place;
    places_[2 * i + 1] = world_.movers[pair.b].place;
    check(pairs[i]);
  }
  if (queue_.empty()) return;

  ends_.fill(bodies.size(), places_.size(), [&](Index end) { return places_[end]; });
  for (std::size_t next = 0; next < queue_.size();) {
    const Index place = queue_[next++];
    is_queued_[place] = 0;
    for (const Index end : ends_[place]) check(pairs[end / 2]);
  }
}

inline void HoldBack::check(Index i) {
  const Pair& pair = world_.pairs[i];
  const Vec3 between = world_.movers[pair.a].goal - world_.movers[pair.b].goal;
  if (!(pair.plane.gap(between) >= closing_share * pair.target)) check_closely(i);
}

void HoldBack::check_closely(Index i) {
  Pair& pair = world_.pairs[i];
  const Mover& a = world_.movers[pair.a];
  const Mover& b = world_.movers[pair.b];
  if (a.goal == a.position && b.goal == b.position) return;
  const Vec3 between = world_.between(pair);
  if (!pair.acts && !pair.struck && pair.plane.gap(between) > 0) {
    if (!collides_on_way(world_, i)) return;
    pair.struck = true;
  }
  const double gap = pair.plane.gap(between);
  const double end_gap = pair.plane.gap(a.goal - b.goal);
  const bool is_safe = gap > 0 ? end_gap > closing_share * std::min(gap, pair.target)
                               : is_safe_in_contact(pair, gap, end_gap);
  if (is_safe) return;
  if (!pair.struck) stop_closing(pair);
  give_way(pair, gap, end_gap);
}

// For bodies that overlap, or are too close for the plane to tell.
bool HoldBack::is_safe_in_contact(const Pair& pair, double gap, double end_gap) const {
  const Mover& a = world_.movers[pair.a];
  const Mover& b = world_.movers[pair.b];
  if (end_gap > 0) return true;
  if (end_gap < gap - 2 * Plane::rounding(abs(a.goal) + abs(b.goal))) return false;
  if (pair.buried) return true;
  const Pieces pieces = world_.pieces(pair);
  return pieces.overlap_at(a.position, b.position) || !pieces.overlap_at(a.goal, b.goal);
}

// A contact that still closes is one that the solver ran out of sweeps for. Left alone, that speed
// would be held back again in each step, and grow.
void HoldBack::stop_closing(const Pair& pair) {
  Mover& a = world_.movers[pair.a];
  Mover& b = world_.movers[pair.b];
  const Vec3& normal = pair.plane.normal;
  const double closing = dot(normal, b.velocity - a.velocity);
  const double toward_a = std::max(-dot(normal, a.velocity), 0.0);
  const double toward_b = std::max(dot(normal, b.velocity), 0.0);
  if (!pair.acts || !(closing > 0) || toward_a + toward_b == 0) return;
  const double share = closing / (toward_a + toward_b);
  if (toward_a > 0) a.velocity = limited(a.velocity + share * toward_a * normal);
  if (toward_b > 0) b.velocity = limited(b.velocity - share * toward_b * normal);
}

// Only a body that moves toward the other gives way, and only by moving less. None is pushed, so
// the ground stops a whole pile however long the chain of contacts.
void HoldBack::give_way(const Pair& pair, double gap, double end_gap) {
  Mover& a = world_.movers[pair.a];
  Mover& b = world_.movers[pair.b];
  const Vec3& normal = pair.plane.normal;
  const Vec3 move_a = a.goal - a.position;
  const Vec3 move_b = b.goal - b.position;
  const double toward_a = std::max(-dot(normal, move_a), 0.0);
  const double toward_b = std::max(dot(normal, move_b), 0.0);
  const double excess = std::min(gap, pair.target) - end_gap;
  if (!(excess > 0 && toward_a + toward_b > 0)) {
    jam(a);
    jam(b);
    return;
  }
  // A fast body that slid along the plane would end far from what it hit, so that one stops.
  if (excess > std::min(world_.entries[pair.a].radius, world_.entries[pair.b].radius) +
                   pair.contact_distance) {
    const double share = std::max(1 - excess / (gap - end_gap), 0.0);
    set_goal(a, a.position + share * move_a);
    set_goal(b, b.position + share * move_b);
    return;
  }
  const double share = std::min(excess / (toward_a + toward_b), 1.0);
  if (toward_a > 0) set_goal(a, a.goal + share * toward_a * normal);
  if (toward_b > 0) set_goal(b, b.goal - share * toward_b * normal);
}

void HoldBack::jam(Mover& body) {
  if (body.goal == body.position) return;
  changes_[body.place] = most_changes;
  set_goal(body, body.position);
}

void HoldBack::set_goal(Mover& body, const Vec3& goal) {
  if (body.goal == body.position) return;
  if (++changes_[body.place] < most_changes) {
    body.goal = within_cell(body, goal);
  } else {
    // It must not gather speed while it stands.
    body.goal = body.position;
    body.velocity = 0.5 * body.velocity;
  }
  if (is_queued_[body.place] == 0) queue_.push_back(body.place);
  is_queued_[body.place] = 1;
}

}  // namespace abut::detail::dynamics
