#include <algorithm>
#include <cmath>
#include <cstdio>

#include "abut/query_format.hpp"
#include "convex/cases.hpp"
#include "convex/filter/estimate.hpp"
#include "convex/random_pairs.hpp"
#include "convex/reports.hpp"
#include "convex/scenes.hpp"
#include "convex/timing.hpp"
#include "shape/shape_data.hpp"

namespace abut::bench {
namespace {

using namespace detail;
using floating::DistanceBounds;

bool needs_exact_stage(const Shape& a, const Pose& pose_a, const Shape& b, const Pose& pose_b) {
  DistanceBounds bounds;
  floating::estimate({ShapeData::of(a).prepared.core(), pose_a},
                     {ShapeData::of(b).prepared.core(), pose_b}, bounds);
  return !bounds.excludes(0);
}

void count_exact_runs() {
  int runs = 0;
  std::size_t total = 0;
  for (const ShapePair& pair : standard_pairs()) {
    for (const Regime& regime : regimes) {
      const PoseLists poses = poses_in(pair, regime, 2048);
      for (std::size_t i = 0; i < poses.a.size(); ++i, ++total) {
        runs += needs_exact_stage(pair.a, poses.a[i], pair.b, poses.b[i]);
      }
    }
  }
  std::printf("On the poses above, it runs %d times in %zu.\n", runs, total);

  test::Random random(11);
  runs = 0;
  for (total = 0; total < 1000000;) {
    test::PosedPair pair = test::random_pair(random, test::Style::generic);
    for (int i = 0; i < 100; ++i, ++total) {
      test::scatter(random, test::Style::generic, pair);
      runs += needs_exact_stage(pair.a, pair.pose_a, pair.b, pair.pose_b);
    }
  }
  std::printf("On random poses of all pairs of shapes, it runs %d times in %zu.\n\n", runs, total);
}

double mean_nanoseconds(const Workload& work, std::vector<double>& distances) {
  const auto engine = make_abut(work);
  distances.resize(work.poses_a.size());
  SlicedTimer timer(distances.size());
  for (int round = 0; round < 5; ++round) {
    timer.pass([&](Range poses) { engine->distances(poses, distances); });
  }
  return timer.nanoseconds_each();
}

struct Tally {
  int answered = 0;
  int failed = 0;
  /// Off by more than 1e-12, 1e-6 and 1e-3 of the scale.
  std::array<int, 3> off{};

  void add(const std::unique_ptr<Engine>& engine, const ReferenceCase& reference) {
    if (!engine) return;
    double distance = 0;
    engine->distances({0, 1}, {&distance, 1});
    ++answered;
    failed += !std::isfinite(distance);
    const std::array<double, 3> limits = {1e-12, 1e-6, 1e-3};
    for (std::size_t i = 0; i < limits.size(); ++i) {
      off[i] += !(std::abs(distance - reference.distance) <= limits[i] * reference.scale);
    }
  }

  void print(const char* name) const {
    std::printf("| %s | %d | %d |", name, answered, failed);
    for (const int count : off) std::printf(" %.1f%% |", 100.0 * count / answered);
    std::printf("\n");
  }
};

}  // namespace

bool report_exact_stage() {
  std::printf("## The exact stage\n\n");
  count_exact_runs();
  std::printf(
      "| pair | resting, ns | shallow overlap, ns | ratio |\n| --- | ---: | ---: | ---: |\n");
  bool right = true;
  for (const Resting& resting : resting_pairs()) {
    std::vector<double> distances;
    const double sunk =
        mean_nanoseconds(resting_poses(resting, 0.01, 2048).of(resting.pair), distances);
    const double rests =
        mean_nanoseconds(resting_poses(resting, 0, 2048).of(resting.pair), distances);
    right =
        right && std::all_of(distances.begin(), distances.end(), [](double d) { return d == 0; });
    std::printf("| %s | %.0f | %.0f | %.1f |\n", resting.pair.name.c_str(), rests, sunk,
                rests / sunk);
  }
  std::printf("\n");
  return right;
}

bool report_reference_cases(const std::string& path) {
  std::array<Tally, 3> tallies;
  std::vector<std::pair<double, std::string>> times;
  int exact_runs = 0;
  int wrong_relations = 0;
  for (const ReferenceCase& c : read_cases(path)) {
    std::string id;
    const auto [a, b] = parse_query(c.line, id);
    const Workload work = {
        std::get<Shape>(a.shape), {&a.pose, 1}, std::get<Shape>(b.shape), {&b.pose, 1}};
    tallies[0].add(make_abut(work), c);
    tallies[1].add(make_coal(work), c);
    tallies[2].add(make_jolt(work), c);
    exact_runs += needs_exact_stage(work.a, a.pose, work.b, b.pose);
    wrong_relations += proximity(work.a, a.pose, work.b, b.pose).relation != c.relation;
    std::vector<double> distance;
    times.emplace_back(mean_nanoseconds(work, distance) / 1000, c.id);
  }
  if (times.empty()) return false;
  std::printf("## Reference cases\n\n");
  std::printf("| library | cases | threw or NaN | off by 1e-12 | off by 1e-6 | off by 1e-3 |\n");
  std::printf("| --- | ---: | ---: | ---: | ---: | ---: |\n");
  tallies[0].print("abut");
  tallies[1].print("Coal");
  tallies[2].print("Jolt");
  std::sort(times.begin(), times.end());
  std::printf("\nabut: %d wrong relations; the exact stage ran on %d cases.\n", wrong_relations,
              exact_runs);
  std::printf("The median case takes %.1f us, and the slowest, %s, %.0f us.\n",
              times[times.size() / 2].first, times.back().second.c_str(), times.back().first);
  return wrong_relations == 0 && tallies[0].off[0] == 0;
}

}  // namespace abut::bench
