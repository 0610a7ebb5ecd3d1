#include "sim/hold_back.hpp"

#include "abut/proximity.hpp"
#include "sim/cells.hpp"
#include "sim/contacts.hpp"

namespace abut::detail::dynamics {
namespace {

/// After this many changes to its goal, a body rests.
constexpr int most_changes = 32;
/// A contact may close to this share of its gap or target without being held back.
constexpr double closing_share = 0.25;

// The last point in the box on the way from `from`, which is in it, to `to`.
Vec3 last_within(const Bounds& box, const Vec3& from, const Vec3& to) {
  const Vec3 nearest = max(min(to, box.max), box.min);
  if (nearest == to) return to;
  const Vec3 move = to - from;
  double share = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const double whole = coordinate(move, axis);
    if (whole != 0) share = std::min(share, coordinate(nearest - from, axis) / whole);
  }
  return max(min(from + share * move, box.max), box.min);
}

// Where it ends if it rests in a frame that makes this move.
Vec3 resting_goal(const Mover& body, const Vec3& move) {
  return body.is_fixed() ? body.position : limited(body.position + move);
}

}  // namespace

void HoldBack::run(const Group& group) {
  group_ = group;
  for (const Index i : group.bodies) {
    Mover& body = world_.movers[i];
    if (body.is_confined) body.goal = last_within(body.cell, body.position, body.goal);
  }
  frames_.clear();
  struck_.clear();
  queue_.clear();
  places_.resize(2 * group.pairs.size());
  for (std::size_t i = 0; i < group.pairs.size(); ++i) {
    const Pair& pair = world_.pairs[group.pairs[i]];
    places_[2 * i] = world_.movers[pair.a].place;
    places_[2 * i + 1] = world_.movers[pair.b].place;
    check(group.pairs[i]);
  }
  if (frames_.empty()) return;

  ends_.fill(group.bodies.size(), places_.size(), [&](Index end) { return places_[end]; });
  for (std::size_t next = 0; next < queue_.size();) {
    const Index place = queue_[next++];
    is_queued_[place] = 0;
    for (const Index end : ends_[place]) check(group.pairs[end / 2]);
  }
  return_momentum();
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
    struck_.push_back(i);
  }
  const double gap = pair.plane.gap(between);
  const double end_gap = pair.plane.gap(a.goal - b.goal);
  const bool is_safe = gap > 0 ? end_gap > closing_share * std::min(gap, pair.target)
                               : is_safe_in_contact(pair, gap, end_gap);
  if (is_safe) return;
  if (frames_.empty()) find_frames();
  Frame& frame = join_frames(i);
  if (pair.acts && !pair.struck) stop_closing(pair, frame);
  give_way(pair, gap, end_gap, frame);
}

// For bodies that overlap, or are too close for the plane to tell.
bool HoldBack::is_safe_in_contact(const Pair& pair, double gap, double end_gap) const {
  const Mover& a = world_.movers[pair.a];
  const Mover& b = world_.movers[pair.b];
  if (end_gap > 0) return true;
  const auto overlap_at = [&](Vec3 Mover::*place) {
    const auto [shape_a, pose_a] = world_.exact_piece(pair.a, pair.facet, place);
    const auto [shape_b, pose_b] = world_.exact_piece(pair.b, pair.facet, place);
    return closer_than(shape_a, pose_a, shape_b, pose_b, 0);
  };
  if (end_gap < gap - 2 * Plane::rounding(abs(a.goal) + abs(b.goal))) {
    // A crowd could not come apart if no two of it might ever sink deeper on the way.
    return gap < -pair.contact_distance && !a.is_fixed() && !b.is_fixed() &&
           overlap_at(&Mover::position);
  }
  return pair.buried || overlap_at(&Mover::position) || !overlap_at(&Mover::goal);
}

// At first the sets are the islands.
void HoldBack::find_frames() {
  const std::size_t count = group_.bodies.size();
  changes_.assign(count, 0);
  is_queued_.assign(count, 0);
  frames_.resize(count);
  first_goals_.clear();
  join_islands(world_, group_, sets_);
  for (const Index i : group_.bodies) {
    const Mover& body = world_.movers[i];
    Frame& frame = frames_[sets_.root(body.place)];
    frame.mass += 1 / body.inverse_mass;
    frame.momentum = frame.momentum + body.velocity / body.inverse_mass;
    frame.shift = frame.shift + (body.goal - body.position) / body.inverse_mass;
    frame.stands = frame.stands || body.is_confined;
    first_goals_.push_back(body.goal);
  }
  for (const Index i : group_.acting) {
    if (world_.places(world_.pairs[i]).second == no_set) join_frames(i);
  }
  for (const Index i : group_.links) {
    const auto [place, other] = world_.places(world_.links[i]);
    if (other == no_set) frames_[sets_.root(place)].freedom.block_all();
  }
}

// Returns the frame that both bodies of pair `i` are then in.
HoldBack::Frame& HoldBack::join_frames(Index i) {
  const auto [place, other_place] = world_.places(world_.pairs[i]);
  const Index root = sets_.root(place);
  if (other_place == no_set) {
    Freedom& freedom = frames_[root].freedom;
    if (world_.caches[i].material.friction > 0) freedom.block_all();
    freedom.block(world_.pairs[i].plane.normal);
    return frames_[root];
  }
  const Index other_root = sets_.root(other_place);
  Frame& frame = frames_[std::min(root, other_root)];
  if (root == other_root) return frame;
  const Frame& other = frames_[std::max(root, other_root)];
  sets_.join(root, other_root);
  frame.mass += other.mass;
  frame.momentum = frame.momentum + other.momentum;
  frame.shift = frame.shift + other.shift;
  frame.taken = frame.taken + other.taken;
  frame.freedom.restrict_to(other.freedom);
  frame.stands = frame.stands || other.stands;
  return frame;
}

// A contact that still closes is one that the solver ran out of sweeps for. Left alone, that speed
// would be held back again in each step, and grow.
void HoldBack::stop_closing(const Pair& pair, Frame& frame) {
  Mover& a = world_.movers[pair.a];
  Mover& b = world_.movers[pair.b];
  const Vec3& normal = pair.plane.normal;
  const double closing = dot(normal, b.velocity - a.velocity);
  if (!(closing > 0)) return;
  const double drift = a.is_fixed() || b.is_fixed() ? 0 : dot(normal, frame.velocity());
  const double toward_a = std::max(drift - dot(normal, a.velocity), 0.0);
  const double toward_b = std::max(dot(normal, b.velocity) - drift, 0.0);
  const auto slow = [&](Mover& body, double toward) {
    if (toward == 0) return;
    const Vec3 change = closing * (toward / (toward_a + toward_b)) * normal;
    body.velocity = limited(body.velocity + change);
    frame.taken = frame.taken - change / body.inverse_mass;
  };
  slow(a, toward_a);
  slow(b, -toward_b);
}

// Only a body that moves toward the other gives way, and only by moving less. None is pushed, so
// the ground stops a whole pile however long the chain of contacts.
void HoldBack::give_way(const Pair& pair, double gap, double end_gap, Frame& frame) {
  const Mover& a = world_.movers[pair.a];
  const Mover& b = world_.movers[pair.b];
  const Vec3& normal = pair.plane.normal;
  const Vec3 drift = frame.move();
  const Vec3 move_a = a.goal - resting_goal(a, drift);
  const Vec3 move_b = b.goal - resting_goal(b, drift);
  const double toward_a = std::max(-dot(normal, move_a), 0.0);
  const double toward_b = std::max(dot(normal, move_b), 0.0);
  const double excess = std::min(gap, pair.target) - end_gap;
  if (!(excess > 0 && toward_a + toward_b > 0)) return jam(pair, frame);
  // A fast body that slid along the plane would end far from what it hit, so that one stops.
  if (excess > std::min(world_.entries[pair.a].radius, world_.entries[pair.b].radius) +
                   pair.contact_distance) {
    const double share = std::max(1 - excess / (gap - end_gap), 0.0);
    set_goal(pair.a, resting_goal(a, drift) + share * move_a, frame);
    set_goal(pair.b, resting_goal(b, drift) + share * move_b, frame);
    return;
  }
  const double share = std::min(excess / (toward_a + toward_b), 1.0);
  if (toward_a > 0) set_goal(pair.a, a.goal + share * toward_a * normal, frame);
  if (toward_b > 0) set_goal(pair.b, b.goal - share * toward_b * normal, frame);
}

// Both bodies rest. If they do already, it is the rounding of their common move that is not safe.
void HoldBack::jam(const Pair& pair, Frame& frame) {
  const auto rests = [&](Index i) {
    return world_.movers[i].goal == resting_goal(world_.movers[i], frame.move());
  };
  if (rests(pair.a) && rests(pair.b)) {
    frame.stands = true;
    if (!frame.freedom.is_whole()) frame.freedom.block_all();
  }
  for (const Index i : {pair.a, pair.b}) {
    if (rests(i)) continue;
    changes_[world_.movers[i].place] = most_changes;
    set_goal(i, {}, frame);
  }
}

void HoldBack::set_goal(Index body, const Vec3& goal, Frame& frame) {
  Mover& mover = world_.movers[body];
  const Vec3 rest = resting_goal(mover, frame.move());
  if (mover.goal == rest) return;
  if (changes_[mover.place] + 1 < most_changes) {
    ++changes_[mover.place];
    const Vec3& first = first_goals_[mover.place];
    const Entry& entry = world_.entries[body];
    const Bounds leash = grown(merged({rest, rest}, first),
                               0.5 * entry.contact_distance + leeway(entry, first - rest));
    mover.goal = limited(last_within(mover.is_confined ? mover.cell : leash, rest, goal));
  } else {
    mover.goal = rest;
    // It must not gather speed while it rests.
    const Vec3 loss = 0.5 * (mover.velocity - frame.velocity());
    mover.velocity = mover.velocity - loss;
    frame.taken = frame.taken + loss / mover.inverse_mass;
  }
  if (is_queued_[mover.place] == 0) queue_.push_back(mover.place);
  is_queued_[mover.place] = 1;
}

// As a common velocity, which changes no contact within the set. The ground keeps its part.
void HoldBack::return_momentum() {
  for (const Index i : group_.bodies) {
    Mover& body = world_.movers[i];
    const Frame& frame = frames_[sets_.root(body.place)];
    const Vec3 share = frame.freedom.part_of(frame.taken);
    if (share != Vec3{}) body.velocity = limited(body.velocity + share / frame.mass);
  }
}

}  // namespace abut::detail::dynamics
