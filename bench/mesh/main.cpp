// Mesh distance, intersection and tree building beside Coal and FCL. Prints Markdown.
// usage: bench_mesh [POSES_A_CELL [MESH MESH]...], where a mesh is a file

#include <array>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "abut/error.hpp"
#include "abut/mesh_distance.hpp"
#include "common/comparison.hpp"
#include "common/sample_mesh.hpp"
#include "math/checks.hpp"
#include "mesh/contender.hpp"
#include "support/placing.hpp"

namespace abut::bench {
namespace {

struct MeshPair {
  const char* a;
  const char* b;
  int subdivisions;
};

constexpr std::array<MeshPair, 4> mesh_pairs = {{{"bunny00", "ChineseDragon-10kv", 0},
                                                 {"armadillo", "refined_elephant", 0},
                                                 {"fandisk", "turbine", 0},
                                                 {"bunny00", "refined_elephant", 2}}};

// As fractions of the diagonal. The negative one crosses.
constexpr std::array gaps = {0.5, 0.05, 0.001, -0.05};

// How far a body goes in a frame, as a fraction of the diagonal.
constexpr std::array frame_steps = {1e-2, 1e-3, 1e-4};

// From each start, frames of a straight glide across the line of centres and a steady turn, which
// move the body about equally.
std::vector<Pose> smooth_paths(std::span<const Pose> starts, double step) {
  using namespace detail;
  constexpr int frames = 50;
  test::Random random(2);
  std::vector<Pose> path;
  for (const Pose& start : starts) {
    const Vec3 glide = step / 2 * normalized(cross(start.position.vec(), random.direction()));
    const Vec3 axis = random.direction();
    for (int i = 0; i < frames; ++i) {
      const Pose turn = {.rotation = Rotation::from_axis_angle(axis, step * i)};
      path.push_back({start.position.vec() + i * glide, compose(start, turn).rotation});
    }
  }
  return path;
}

Mesh rebuilt(const Mesh& mesh, Threads threads) {
  return {{mesh.vertices().begin(), mesh.vertices().end()},
          {mesh.facets().begin(), mesh.facets().end()},
          {.threads = threads}};
}

class Abut : public Contender {
 public:
  void build(std::size_t which, const Mesh& mesh) override { meshes_[which] = rebuilt(mesh, {1}); }
  void set_poses(std::span<const Pose> poses) override { poses_ = poses; }
  void distances(std::span<double> answers) override {
    for (std::size_t i = 0; i < answers.size(); ++i)
      answers[i] = distance(*meshes_[0], at_rest_, *meshes_[1], poses_[i]).distance;
  }
  void intersections(std::span<double> answers) override {
    for (std::size_t i = 0; i < answers.size(); ++i)
      answers[i] = intersects(*meshes_[0], at_rest_, *meshes_[1], poses_[i]) ? 1 : 0;
  }

 private:
  std::array<std::optional<Mesh>, 2> meshes_;
  Pose at_rest_;
  std::span<const Pose> poses_;
};

// Ours first, then the peers.
using Contenders = std::array<std::unique_ptr<Contender>, 3>;

class Benchmark {
 public:
  explicit Benchmark(std::size_t pose_count) : pose_count_(pose_count) {}

  void run(const MeshPair& pair) {
    const std::array meshes = {sample_mesh(pair.a, pair.subdivisions),
                               sample_mesh(pair.b, pair.subdivisions)};
    const std::size_t facets = meshes[0].facets().size() + meshes[1].facets().size();
    const std::string name = std::filesystem::path(pair.a).stem().string() + " / " +
                             std::filesystem::path(pair.b).stem().string() +
                             (pair.subdivisions > 0 ? ", subdivided" : "");
    std::fprintf(stderr, "%s: %zu and %zu facets\n", name.c_str(), meshes[0].facets().size(),
                 meshes[1].facets().size());

    building_.add_row(name, facets, [&](std::size_t i) {
      for (const std::size_t which : {0, 1}) contenders_[i]->build(which, meshes[which]);
    });
    std::vector<Pose> all_poses;
    test::Random random(1);
    for (const double gap : gaps) {
      std::vector<Pose> poses(pose_count_);
      for (Pose& pose : poses) pose = test::pose_at_gap(meshes[0], meshes[1], gap, random);
      compare_queries(name + ", " + (gap < 0 ? "crossing" : detail::to_text(gap)), poses);
      if (gap == gaps[1])
        compare_starts(name, meshes, std::span(poses).first(pose_count_ / 20 + 1));
      all_poses.insert(all_poses.end(), poses.begin(), poses.end());
    }

    const Pose at_rest;
    const double batch = two_thread_gain([&](Threads threads) {
      return distance_batch(meshes[0], {&at_rest, 1}, meshes[1], all_poses, threads);
    });
    const double build =
        two_thread_gain([&](Threads threads) { return rebuilt(meshes[0], threads); });
    std::printf("| %s | %.0f | %.2f | %.2f |\n", name.c_str(),
                static_cast<double>(meshes[0].memory_bytes() + meshes[1].memory_bytes()) /
                    static_cast<double>(facets),
                batch, build);
  }

  // Whether the answers agreed.
  [[nodiscard]] bool report() const {
    for (const Comparison* table : {&distance_, &intersects_, &warm_, &building_}) table->print();
    std::printf(
        "\nLargest difference in distance: Coal %.2g, FCL %.2g. In verdict: Coal %g, FCL %g.\n",
        distance_difference_[1], distance_difference_[2], verdict_difference_[1],
        verdict_difference_[2]);
    std::printf("Warm answers %s the cold ones.\n", warm_agrees_ ? "equal" : "DIFFER FROM");
    return warm_agrees_ && std::min(distance_difference_[1], distance_difference_[2]) < 1e-9 &&
           std::min(verdict_difference_[1], verdict_difference_[2]) == 0;
  }

 private:
  template <class Work>
  static double two_thread_gain(const Work& work) {
    const auto seconds = [&](unsigned count) {
      return least_seconds(
          3, 0.5, [&] { work(Threads{count}); }, Clock::wall);
    };
    return seconds(1) / seconds(2);
  }

  void compare_queries(const std::string& label, std::span<const Pose> poses) {
    std::array<std::vector<double>, 3> answers;
    answers.fill(std::vector<double>(poses.size()));
    const auto note_differences = [&](std::array<double, 3>& largest) {
      for (std::size_t peer = 1; peer < answers.size(); ++peer) {
        for (std::size_t i = 0; i < poses.size(); ++i) {
          largest[peer] =
              std::max(largest[peer], std::abs(std::max(answers[peer][i], 0.0) - answers[0][i]));
        }
      }
    };
    for (const auto& contender : contenders_) contender->set_poses(poses);
    distance_.add_row(label, poses.size(),
                      [&](std::size_t i) { contenders_[i]->distances(answers[i]); });
    note_differences(distance_difference_);
    intersects_.add_row(label, poses.size(),
                        [&](std::size_t i) { contenders_[i]->intersections(answers[i]); });
    note_differences(verdict_difference_);
  }

  void compare_starts(const std::string& name, const std::array<Mesh, 2>& meshes,
                      std::span<const Pose> starts) {
    for (const double step : frame_steps) {
      const std::vector<Pose> path = smooth_paths(starts, step);
      std::array<std::vector<MeshDistance>, 2> answers;
      warm_.add_row(name + ", " + detail::to_text(step), path.size(), [&](std::size_t is_cold) {
        MeshWarmStart warm;
        answers[is_cold].clear();
        for (const Pose& pose : path) {
          answers[is_cold].push_back(is_cold != 0 ? distance(meshes[0], {}, meshes[1], pose)
                                                  : distance(meshes[0], {}, meshes[1], pose, warm));
        }
      });
      warm_agrees_ &= answers[0] == answers[1];
    }
  }

  std::size_t pose_count_;
  Contenders contenders_ = {std::make_unique<Abut>(), make_coal(), make_fcl()};
  Comparison distance_{"distance, µs", 1e6, {"Coal", "FCL"}};
  Comparison intersects_{"intersects, µs", 1e6, {"Coal", "FCL"}};
  Comparison warm_{"warm start, µs a frame", 1e6, {"abut, cold"}};
  bool warm_agrees_ = true;
  Comparison building_{"building, µs a facet", 1e6, {"Coal", "FCL"}};
  std::array<double, 3> distance_difference_ = {};
  std::array<double, 3> verdict_difference_ = {};
};

}  // namespace
}  // namespace abut::bench

int main(int argc, char** argv) try {
  abut::bench::Benchmark benchmark(argc > 1 ? std::max(std::atoi(argv[1]), 1) : 200);
  std::printf(
      "| meshes | bytes a facet | batch, 2 threads over 1 | building, 2 threads over 1 |\n| --- | "
      "---: | ---: | ---: |\n");
  for (int i = 2; i + 1 < argc; i += 2) benchmark.run({argv[i], argv[i + 1], 0});
  if (argc <= 2) {
    for (const auto& pair : abut::bench::mesh_pairs) benchmark.run(pair);
  }
  return benchmark.report() ? 0 : 1;
} catch (const abut::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
