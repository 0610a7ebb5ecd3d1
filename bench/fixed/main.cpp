#include <algorithm>
#include <cmath>
#include <cstdio>
#include <exception>
#include <map>
#include <string>
#include <vector>

#include "abut/query_format.hpp"
#include "convex/cases.hpp"
#include "convex/fixed_pairs.hpp"
#include "convex/q32/contact.hpp"
#include "convex/scenes.hpp"
#include "convex/timing.hpp"
#include "fixed/characters.hpp"
#include "upright.hpp"
#include "worlds.hpp"

namespace abut::bench {
namespace {

constexpr std::size_t pose_count = 2048;
constexpr int rounds = 7;
/// Rounding the shapes and poses to Q32.32 moves a depth by a few raw units.
constexpr double agreement = 0x1p-26;

struct FixedWork {
  explicit FixedWork(const Workload& work) : a(test::to_fixed(work.a)), b(test::to_fixed(work.b)) {
    for (const Pose& pose : work.poses_a) poses_a.push_back(test::to_fixed(pose));
    for (const Pose& pose : work.poses_b) poses_b.push_back(test::to_fixed(pose));
  }

  [[nodiscard]] bool needs_exact_stage(std::size_t i) const {
    using detail::FixedShapeData;
    fixed::Proximity contact;
    Vec3 hint;
    return !detail::floating::filter_proximity(FixedShapeData::of(a), poses_a[i],
                                               FixedShapeData::of(b), poses_b[i], {.gap = false},
                                               contact, hint);
  }

  fixed::Shape a;
  fixed::Shape b;
  std::vector<fixed::Pose> poses_a;
  std::vector<fixed::Pose> poses_b;
};

/// Prints the pair's row, and returns how many depths the two number types disagree on.
int compare_with_doubles(const ShapePair& pair) {
  PoseLists poses = poses_in(pair, regimes[1], pose_count);
  const PoseLists deep = poses_in(pair, regimes[2], pose_count);
  poses.a.insert(poses.a.end(), deep.a.begin(), deep.a.end());
  poses.b.insert(poses.b.end(), deep.b.begin(), deep.b.end());
  const std::size_t count = poses.a.size();
  const FixedWork work(poses.of(pair));
  const auto doubles = make_abut(poses.of(pair));
  std::vector<double> distances(count);
  std::vector<Fixed64> depths(count);
  SlicedTimer double_timer(count);
  SlicedTimer fixed_timer(count);
  for (int round = 0; round < rounds; ++round) {
    double_timer.pass([&](Range range) { doubles->distances(range, distances); });
    fixed_timer.pass([&](Range range) {
      for (std::size_t i = range.begin; i < range.end; ++i) {
        depths[i] = fixed::contact(work.a, work.poses_a[i], work.b, work.poses_b[i]).depth;
      }
    });
  }
  int exact_runs = 0;
  int disputed = 0;
  for (std::size_t i = 0; i < count; ++i) {
    exact_runs += work.needs_exact_stage(i);
    disputed += std::abs(static_cast<double>(depths[i].raw) * 0x1p-32 + distances[i]) > agreement;
  }
  const double time = fixed_timer.nanoseconds_each();
  std::printf("| %-17s | %5.0f | %5.0f | %4.1f | %d of %zu |\n", pair.name.c_str(), time,
              double_timer.nanoseconds_each(), time / double_timer.nanoseconds_each(), exact_runs,
              count);
  return disputed;
}

double microseconds_for(const fixed::Shape& a, const fixed::Pose& pose_a, const fixed::Shape& b,
                        const fixed::Pose& pose_b) {
  SlicedTimer timer(1);
  for (int round = 0; round < rounds; ++round) {
    timer.pass([&](Range /*one*/) { static_cast<void>(fixed::contact(a, pose_a, b, pose_b)); });
  }
  return timer.nanoseconds_each() / 1000;
}

void time_hard_cases() {
  std::map<std::string, std::vector<double>> families;
  for (const Resting& resting : resting_pairs()) {
    const FixedWork work(resting_poses(resting, 0, 32).of(resting.pair));
    for (std::size_t i = 0; i < work.poses_a.size(); ++i) {
      families["resting"].push_back(
          microseconds_for(work.a, work.poses_a[i], work.b, work.poses_b[i]));
    }
  }
  for (const ReferenceCase& reference : read_cases(ABUT_CASES "fixed.jsonl")) {
    std::string id;
    const auto [a, b] = fixed::parse_query(reference.line, id);
    families[reference.id.substr(0, reference.id.find('-'))].push_back(
        microseconds_for(a.shape, a.pose, b.shape, b.pose));
  }
  std::printf("\n| family | cases | median, us | worst, us |\n| --- | ---: | ---: | ---: |\n");
  for (auto& [name, times] : families) {
    std::sort(times.begin(), times.end());
    std::printf("| %s | %zu | %.1f | %.0f |\n", name.c_str(), times.size(), times[times.size() / 2],
                times.back());
  }
}

}  // namespace
}  // namespace abut::bench

int main() {
  using namespace abut::bench;
  try {
    std::printf("| pair | Q32.32, ns | doubles, ns | ratio | exact stage |\n");
    std::printf("| --- | ---: | ---: | ---: | ---: |\n");
    int disputed = 0;
    for (const ShapePair& pair : standard_pairs()) disputed += compare_with_doubles(pair);
    time_hard_cases();
    report_upright();
    disputed += report_characters();
    disputed += report_worlds();
    std::printf("\nAnswers on which the two number types disagree: %d.\n", disputed);
    return disputed == 0 ? 0 : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "bench: %s\n", error.what());
    return 2;
  }
}
