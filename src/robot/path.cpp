// Conservative advancement in joint space. Each pair is proven clear up to a time of its own, and
// the robot always moves to the earliest of those. docs/robots.md derives the bounds.

#include <algorithm>
#include <atomic>

#include "abut/error.hpp"
#include "math/checks.hpp"
#include "robot/posture.hpp"
#include "runtime/cancel.hpp"
#include "runtime/parallel.hpp"
#include "runtime/strict_floats.hpp"

namespace abut::robot {

using namespace detail;

namespace {

// Bounds that hold for a whole move, each summed over the joints from the world to a node.
struct ChainBounds {
  double length = 0;   // from origin to origin
  double turning = 0;  // angular speeds
  double moment = 0;   // angular speeds, each times the length up to its joint
  double sliding = 0;  // linear speeds
};

// The point x of a link moves at linear + angular × x.
struct LinkVelocity {
  Vec3 angular;
  Vec3 linear;
};

/// This many of a hole's cells count as a step.
constexpr std::size_t cells_for_a_step = 64;

struct WatchedPair {
  PartPair pair;
  // Bounds for every point of `a`, seen from `b`, over the whole move.
  double speed = 0;
  double acceleration = 0;
  // The pair was examined at one time, and is clear up to the other.
  double examined = 0;
  double clear_until = 0;
  // Neither body enters the other by a hole before this time.
  double sealed_until = 0;
  // How far to look for the other surface, beyond the clearance. Zero before the first look.
  double look = 0;
  // The room at a hole when the way ahead was last sampled.
  double room_at_look = infinity;
};

class MoveProof {
 public:
  MoveProof(const RobotData& robot, const ObstacleData& obstacles, const PathOptions& options)
      : posture_(robot, obstacles, memory_),
        options_(options),
        chains_(robot.nodes.size()),
        rates_(robot.nodes.size()),
        velocities_(robot.nodes.size()),
        q_(robot.joint_names.size()) {}

  PathCheck check(std::span<const double> from, std::span<const double> to) {
    from_ = from;
    to_ = to;
    bound_chains();
    move_to(0);
    watch_pairs();
    for (steps_ = 1;; ++steps_) {
      cancellation_point();
      double next = infinity;
      for (WatchedPair& watched : watched_) {
        // A pair that is half way to its next turn takes it now, which shares the kinematics.
        const bool is_due = watched.clear_until - time_ <= time_ - watched.examined;
        const SweepOutcome outcome = is_due ? advance(watched) : SweepOutcome::clear;
        if (outcome != SweepOutcome::clear) return ended(outcome, watched.pair);
        next = std::min(next, watched.clear_until);
      }
      std::erase_if(watched_, [](const WatchedPair& watched) { return watched.clear_until > 1; });
      if (watched_.empty()) return {.steps = steps_};
      if (steps_ >= options_.max_steps || !(next > time_)) {
        const auto first = std::ranges::min_element(watched_, {}, &WatchedPair::clear_until);
        return ended(SweepOutcome::undecided, first->pair);
      }
      move_to(next);
    }
  }

 private:
  void bound_chains() {
    for (std::size_t i = 1; i < chains_.size(); ++i) {
      const RobotData::Node& node = posture_.robot.nodes[i];
      ChainBounds& chain = chains_[i] = chains_[node.parent];
      chain.length += norm(node.position);
      if (node.type == JointType::fixed) continue;
      const double start = node.value(from_);
      rates_[i] = (to_[node.variable] - from_[node.variable]) * node.multiplier;
      if (node.type == JointType::prismatic) {
        chain.length += std::max(std::abs(start), std::abs(start + rates_[i]));
        chain.sliding += std::abs(rates_[i]);
      } else {
        chain.turning += std::abs(rates_[i]);
        chain.moment += std::abs(rates_[i]) * chain.length;
      }
    }
  }

  // Only the joints between the two links count, each with the length of chain from it to `a`.
  [[nodiscard]] WatchedPair with_bounds(std::uint32_t part_a, std::uint32_t node_b) const {
    const RobotData::Part& part = posture_.robot.parts[part_a];
    const ChainBounds& a = chains_[part.node];
    const ChainBounds& b = chains_[node_b];
    const ChainBounds& common = chains_[posture_.robot.common_ancestor(part.node, node_b)];
    const double tip = a.length + norm(part.centre) + part.cover.radius;
    const double turning_a = a.turning - common.turning;
    const double turning_b = b.turning - common.turning;
    const double rounding =
        0x1p-40 * ((a.turning + b.turning) * tip + b.moment + a.sliding + b.sliding);
    const double speed = turning_a * tip + turning_b * (tip - 2 * common.length) + b.moment -
                         a.moment + (a.sliding + b.sliding - 2 * common.sliding) + rounding;
    return {.speed = speed, .acceleration = 2 * (turning_a + turning_b) * speed};
  }

  void watch_pairs() {
    watched_.clear();
    const auto watch = [&](WatchedPair watched, PartPair pair) {
      watched.pair = pair;
      watched_.push_back(watched);
    };
    for (std::uint32_t part = 0; part < posture_.robot.parts.size(); ++part) {
      const WatchedPair bounds = with_bounds(part, 0);
      posture_.obstacles_near(part, bounds.speed + options_.clearance,
                              [&](PartPair pair) { watch(bounds, pair); });
    }
    // The later part is mostly the farther out, and so the one to see from the other.
    for (const auto& [a, b] : posture_.robot.pairs)
      watch(with_bounds(b, posture_.robot.parts[a].node), {b, a});
  }

  void move_to(double time) {
    time_ = time;
    for (std::size_t i = 0; i < q_.size(); ++i)
      q_[i] = time == 1 ? to_[i] : from_[i] + time * (to_[i] - from_[i]);
    posture_.move_to(q_);
    for (std::uint32_t i = 1; i < velocities_.size(); ++i) {
      const RobotData::Node& node = posture_.robot.nodes[i];
      auto& [angular, linear] = velocities_[i] = velocities_[node.parent];
      if (node.type == JointType::fixed) continue;
      const Vec3 rate = rates_[i] * (posture_.frame(i).rotation * node.axis);
      const bool turns = node.type == JointType::revolute;
      if (turns) angular = angular + rate;
      linear = linear + (turns ? cross(posture_.frame(i).position, rate) : rate);
    }
  }

  // How long `a` needs to go a length toward a plane that moves with `b`, or without a normal, in
  // any direction.
  [[nodiscard]] double time_to_go(const WatchedPair& watched, double room,
                                  const Vec3& normal = {}) const {
    if (!(room > 0)) return 0;
    const double at_full_speed = room / watched.speed;
    if (at_full_speed > 1) return at_full_speed;
    const double radius = posture_.robot.parts[watched.pair.a].cover.radius;
    const LinkVelocity& a = velocities_[posture_.robot.parts[watched.pair.a].node];
    const LinkVelocity& b = velocities_[posture_.node_of_b(watched.pair)];
    const Vec3 spin = a.angular - b.angular;
    const Vec3 velocity = a.linear - b.linear + cross(spin, posture_.centre_of(watched.pair.a));
    const double now = normal == Vec3{}
                           ? norm(spin) * radius + norm(velocity)
                           : norm(cross(normal, spin)) * radius - dot(normal, velocity);
    const double closing = std::max(now + 0x1p-30 * watched.speed, -watched.speed);
    // The root of room = closing t + acceleration t² / 2.
    const double root = std::sqrt(closing * closing + 2 * watched.acceleration * room);
    const double curved =
        closing >= 0 ? 2 * room / (closing + root) : (root - closing) / watched.acceleration;
    return std::max(at_full_speed, curved);
  }

  // Proves the pair clear for longer, by the cheapest bound that gains enough.
  SweepOutcome advance(WatchedPair& watched) {
    const PartPair pair = watched.pair;
    const double radius = posture_.robot.parts[pair.a].cover.radius;
    const double left = 1 - time_;
    const double enough = options_.clearance + watched.speed * left + options_.tolerance;
    Gap gap = posture_.rough_gap(pair);
    double gain = time_to_go(watched, gap.width - options_.clearance, gap.normal);
    if (gain <= std::min(left, 0.25)) {
      gap = posture_.gap(pair, options_.clearance, enough);
      gain = std::max(gain, time_to_go(watched, gap.width - options_.clearance, gap.normal));
    }
    watched.examined = time_;
    watched.clear_until = std::max(watched.clear_until, time_ + gain);
    const double room = gap.width - options_.clearance;
    const bool is_slow = room <= options_.tolerance || gain * watched.speed < radius / 256;
    return gain <= left && is_slow ? advance_bodies(watched, enough) : SweepOutcome::clear;
  }

  // Bodies that have been apart so far can only meet at their surfaces, or by a hole.
  SweepOutcome advance_bodies(WatchedPair& watched, double enough) {
    const PartPair pair = watched.pair;
    const double rounding = posture_.rounding(pair);
    if (time_ == 0 && posture_.collides(pair)) return SweepOutcome::contact_at_start;
    // To show that there is some room costs far less than to measure it.
    if (watched.look == 0) watched.look = posture_.robot.parts[pair.a].cover.radius / 16;
    const double look = std::min(watched.look, 2 * enough) + 2 * options_.tolerance + rounding;
    const double limit = options_.clearance + look;
    const double gap = posture_.surface_gap(pair, limit);
    const double found = gap - options_.clearance;
    watched.look = gap < limit ? 0.6 * found : 1.25 * look;
    if (time_ == 0 && found <= 0) return SweepOutcome::contact_at_start;
    if (time_ > 0 && found <= options_.tolerance) return SweepOutcome::contact;
    const auto until = [&](double room) {
      return time_ + time_to_go(watched, room - std::min(room / 2, 0x1p-10 * rounding));
    };
    const double apart_until = until(found);
    if (watched.sealed_until < apart_until && watched.speed > 0) {
      const double finest = std::min(options_.tolerance, found) / 8;
      const auto [room, work] = posture_.room_by_holes(pair, 2 * enough + rounding, finest);
      steps_ += work / cells_for_a_step;
      watched.sealed_until = std::max(watched.sealed_until, until(room));
      const double size =
          posture_.robot.parts[pair.a].cover.radius + posture_.cover_of_b(pair).radius;
      if (room == 0 && std::max(watched.clear_until, watched.sealed_until) <= time_)
        return collides_within(watched, size) ? SweepOutcome::contact : SweepOutcome::undecided;
      // To close in on a hole down to the tolerance takes seconds.
      if (room < std::min({size / 256, found / 4, watched.room_at_look / 2})) {
        watched.room_at_look = room;
        if (collides_within(watched, size / 8)) return SweepOutcome::contact;
      }
    }
    const double sealed_until = watched.speed > 0 ? watched.sealed_until : infinity;
    watched.clear_until = std::max(watched.clear_until, std::min(apart_until, sealed_until));
    return SweepOutcome::clear;
  }

  // Whether a few samples find that the pair collides before it has gone this far.
  bool collides_within(const WatchedPair& watched, double length) {
    const double now = time_;
    const double soon = length / watched.speed;
    bool enters = false;
    for (int halvings = 8; halvings >= 0 && !enters; --halvings) {
      move_to(std::min(now + soon / (1 << halvings), 1.0));
      enters = posture_.collides(watched.pair);
    }
    move_to(now);
    return enters;
  }

  [[nodiscard]] PathCheck ended(SweepOutcome outcome, PartPair pair) const {
    const auto [a, b] = std::minmax(pair.a, pair.b);
    return {outcome, 0, time_, steps_, posture_.pair_within({a, b}, infinity)};
  }

  Posture::Memory memory_;
  Posture posture_;
  PathOptions options_;
  std::span<const double> from_;
  std::span<const double> to_;
  double time_ = 0;
  std::size_t steps_ = 0;
  // For each node.
  std::vector<ChainBounds> chains_;
  std::vector<double> rates_;
  std::vector<LinkVelocity> velocities_;
  std::vector<double> q_;
  std::vector<WatchedPair> watched_;
};

}  // namespace

PathCheck Robot::check_path(std::span<const double> waypoints, const Obstacles& obstacles,
                            const PathOptions& options, Threads threads) const {
  const StrictFloats strict;
  require_length(options.clearance, "clearance");
  require_length(options.tolerance, "tolerance");
  const std::size_t count = data_->count_rows(waypoints, "waypoints");
  if (count == 0) throw InvalidInput("waypoints", "must hold a configuration");
  std::vector<PathCheck> moves(std::max<std::size_t>(count - 1, 1));
  // No move after one that is not clear need be looked at.
  std::atomic<std::size_t> first_blocked = moves.size();
  const auto check_moves = [&](std::size_t begin, std::size_t end) {
    MoveProof proof(*data_, ObstacleData::of(obstacles), options);
    for (std::size_t i = begin; i < end && i < first_blocked; ++i) {
      moves[i] =
          proof.check(data_->row(waypoints, i), data_->row(waypoints, std::min(i + 1, count - 1)));
      if (moves[i].outcome != SweepOutcome::clear) first_blocked = i;
    }
  };
  parallel_ranges(moves.size(), 8, threads, check_moves);
  PathCheck found;
  for (std::size_t i = 0; i < moves.size() && found.outcome == SweepOutcome::clear; ++i) {
    moves[i].segment = i;
    moves[i].steps += found.steps;
    found = moves[i];
  }
  if (found.segment > 0 && found.outcome == SweepOutcome::contact_at_start)
    found.outcome = SweepOutcome::contact;
  return found;
}

}  // namespace abut::robot
