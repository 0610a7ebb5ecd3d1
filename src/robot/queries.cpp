// The queries on configurations.

#include <algorithm>

#include "abut/error.hpp"
#include "math/checks.hpp"
#include "robot/posture.hpp"
#include "runtime/parallel.hpp"
#include "runtime/strict_floats.hpp"

namespace abut::robot {

using namespace detail;

namespace {

bool any_pair_collides(const Posture& posture) {
  return posture.any_pair_near(0, [&](PartPair pair) { return posture.collides(pair); });
}

struct NearPair {
  /// At most the signed distance.
  double bound;
  PartPair pair;

  bool operator<(const NearPair& other) const {
    return bound < other.bound || (bound == other.bound && pair < other.pair);
  }
};

// All the pairs within `limit`, and few others.
std::vector<NearPair> near_pairs(const Posture& posture, double limit) {
  const double reach = std::max(limit, 0.0);
  std::vector<NearPair> found;
  posture.any_pair_near(reach, [&](PartPair pair) {
    if (posture.rough_gap(pair).width > reach) return false;
    const double width = posture.gap(pair, 0, reach).width;
    // The tenth that a search may fall short by costs less to close than a `proximity` does.
    if (width <= 0.9 * reach || (width <= reach && posture.gap(pair, reach, reach).width <= reach))
      found.push_back({width > 0 ? width : -infinity, pair});
    return false;
  });
  return found;
}

std::vector<Pair> pairs_up_to(const Posture& posture, double margin) {
  std::vector<NearPair> near = near_pairs(posture, margin);
  std::ranges::sort(near, std::less<>(), &NearPair::pair);
  std::vector<Pair> pairs;
  for (const NearPair& candidate : near) {
    if (const auto pair = posture.pair_within(candidate.pair, margin)) pairs.push_back(*pair);
  }
  return pairs;
}

// Looks ever farther, so that the far obstacles of a large scene cost nothing.
std::vector<Pair> first_nearest(const Posture& posture) {
  if (posture.robot.parts.empty()) return {};
  double reach = std::max(posture.robot.parts.back().cover.radius, 0x1p-20);
  for (int round = 0; round <= 8; ++round) {
    reach = round < 8 ? 4 * reach : infinity;
    std::vector<NearPair> near = near_pairs(posture, reach);
    std::sort(near.begin(), near.end());
    std::vector<Pair> best;
    NearPair least = {reach};
    for (const auto& [bound, pair] : near) {
      if (bound > least.bound) break;
      const std::optional<Pair> found = posture.pair_within(pair, least.bound);
      if (!found || (!best.empty() && least < NearPair{found->proximity.distance, pair})) continue;
      least = {found->proximity.distance, pair};
      best = {*found};
    }
    if (!best.empty()) return best;
  }
  return {};
}

// Calls `work(posture, row)` for each configuration.
template <class Work>
void for_each_posture(const RobotData& robot, std::span<const double> rows, std::size_t count,
                      const Obstacles& obstacles, std::size_t grain, Threads threads,
                      const Work& work) {
  parallel_ranges(count, grain, threads, [&](std::size_t begin, std::size_t end) {
    Posture::Memory memory;
    Posture posture(robot, ObstacleData::of(obstacles), memory);
    for (std::size_t i = begin; i < end; ++i) {
      posture.move_to(robot.row(rows, i));
      work(posture, i);
    }
  });
}

template <class Find>
Pairs with_gradients(const RobotData& robot, std::span<const double> rows,
                     const Obstacles& obstacles, Threads threads, const Find& find) {
  const std::size_t width = robot.joint_names.size();
  std::vector<Pairs> each(robot.count_rows(rows, "q"));
  const auto answer = [&](const Posture& posture, std::size_t i) {
    auto& [pairs, gradients] = each[i];
    pairs = find(posture);
    gradients.resize(pairs.size() * width);
    for (std::size_t k = 0; k < pairs.size(); ++k) {
      pairs[k].configuration = i;
      posture.add_gradient(pairs[k], std::span(gradients).subspan(k * width, width));
    }
  };
  for_each_posture(robot, rows, each.size(), obstacles, 2, threads, answer);
  Pairs all;
  for (const auto& [pairs, gradients] : each) {
    all.pairs.insert(all.pairs.end(), pairs.begin(), pairs.end());
    all.gradients.insert(all.gradients.end(), gradients.begin(), gradients.end());
  }
  return all;
}

// It lasts until the thread's next.
Posture posture_at(const RobotData& robot, std::span<const double> q, const Obstacles& obstacles) {
  if (robot.count_rows(q, "q") != 1) throw InvalidInput("q", "must be one configuration");
  // To allocate and clear it would take a tenth of the query.
  thread_local Posture::Memory memory;
  Posture posture(robot, ObstacleData::of(obstacles), memory);
  posture.move_to(q);
  return posture;
}

}  // namespace

std::vector<Pose> Robot::link_poses(std::span<const double> q) const {
  const StrictFloats strict;
  static const Obstacles none;
  const Posture posture = posture_at(*data_, q, none);
  std::vector<Pose> poses;
  for (std::uint32_t i = 1; i < data_->nodes.size(); ++i) poses.push_back(posture.pose(i));
  return poses;
}

bool Robot::collides(std::span<const double> q, const Obstacles& obstacles) const {
  const StrictFloats strict;
  return any_pair_collides(posture_at(*data_, q, obstacles));
}

std::vector<bool> Robot::collides_batch(std::span<const double> rows, const Obstacles& obstacles,
                                        Threads threads) const {
  std::vector<unsigned char> found(data_->count_rows(rows, "q"));
  for_each_posture(*data_, rows, found.size(), obstacles, 64, threads,
                   [&](const Posture& posture, auto i) { found[i] = any_pair_collides(posture); });
  return {found.begin(), found.end()};
}

Pairs Robot::nearest_pairs(std::span<const double> rows, const Obstacles& obstacles,
                           Threads threads) const {
  return with_gradients(*data_, rows, obstacles, threads, first_nearest);
}

Pairs Robot::pairs_within(std::span<const double> rows, const Obstacles& obstacles, double margin,
                          Threads threads) const {
  require_number(margin, "margin");
  return with_gradients(*data_, rows, obstacles, threads,
                        [&](const Posture& posture) { return pairs_up_to(posture, margin); });
}

}  // namespace abut::robot
