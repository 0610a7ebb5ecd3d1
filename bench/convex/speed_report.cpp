#include <algorithm>
#include <cmath>
#include <cstdio>
#include <iomanip>
#include <sstream>

#include "convex/reports.hpp"
#include "convex/scenes.hpp"
#include "convex/timing.hpp"
#include "math/bounds.hpp"

namespace abut::bench {
namespace {

/// Too many for a branch predictor to learn, and few enough to stay in the cache.
constexpr std::size_t pose_count = 2048;
constexpr int rounds = 9;
/// A peer that is off by more than this disagrees with us.
constexpr double agreement = 1e-2;

using Query = void (Engine::*)(Range, std::span<double>);

struct Cell {
  /// Ours, Coal's and Jolt's.
  std::array<double, 3> nanoseconds{};
  /// The poses on which both peers disagree with us.
  int outvoted = 0;

  [[nodiscard]] double ratio() const {
    return std::min(nanoseconds[1], nanoseconds[2]) / nanoseconds[0];
  }
};

/// The libraries take turns, so that a slow spell of the machine falls on them all.
Cell measure(const Workload& work, Query query) {
  const std::array engines = {make_abut(work), make_coal(work), make_jolt(work)};
  std::array<std::vector<double>, 3> answers;
  Cell cell;
  std::vector<SlicedTimer> timers(engines.size(), SlicedTimer(pose_count));
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t i = 0; i < engines.size(); ++i) {
      answers[i].resize(pose_count);
      timers[i].pass([&](Range poses) { (*engines[i].*query)(poses, answers[i]); });
      cell.nanoseconds[i] = timers[i].nanoseconds_each();
    }
  }
  for (std::size_t i = 0; i < pose_count; ++i) {
    const auto agrees = [&](int peer) {
      return std::abs(answers[peer][i] - answers[0][i]) < agreement;
    };
    if (!agrees(1) && !agrees(2)) ++cell.outvoted;
  }
  return cell;
}

bool report(const char* title, Query query, const std::string& filter) {
  std::printf("| %s | abut, ns | Coal, ns | Jolt, ns | ratio |\n", title);
  std::printf("| --- | --- | --- | --- | --- |\n");
  double log_sum = 0;
  double least = detail::infinity;
  int cells = 0;
  int outvoted = 0;
  for (const ShapePair& pair : standard_pairs()) {
    if (pair.name.find(filter) == std::string::npos) continue;
    std::array<std::ostringstream, 4> columns;
    for (const Regime& regime : regimes) {
      const PoseLists poses = poses_in(pair, regime, pose_count);
      const Cell cell = measure(poses.of(pair), query);
      for (std::size_t i = 0; i < columns.size(); ++i) {
        const bool is_ratio = i == cell.nanoseconds.size();
        columns[i] << (columns[i].view().empty() ? "" : " / ") << std::fixed
                   << std::setprecision(is_ratio ? 2 : 0)
                   << (is_ratio ? cell.ratio() : cell.nanoseconds[i]);
      }
      log_sum += std::log(cell.ratio());
      least = std::min(least, cell.ratio());
      outvoted += cell.outvoted;
      ++cells;
    }
    std::printf("| %s |", pair.name.c_str());
    for (const std::ostringstream& column : columns) std::printf(" %s |", column.str().c_str());
    std::printf("\n");
  }
  if (cells == 0) return true;
  std::printf("\nAgainst the faster peer: %.2fx in the geometric mean, %.2fx in the worst cell.\n",
              std::exp(log_sum / cells), least);
  std::printf("Poses on which neither peer agrees with abut: %d.\n\n", outvoted);
  return outvoted == 0;
}

}  // namespace

bool report_distances(const std::string& filter) {
  return report("signed distance", &Engine::distances, filter);
}

bool report_intersections(const std::string& filter) {
  return report("intersection", &Engine::intersections, filter);
}

}  // namespace abut::bench
