// The C++ side of main.py: the library's own batches, timed from within.

#include <array>
#include <cstddef>
#include <string>
#include <vector>

#include "abut/abut.hpp"
#include "abut/io.hpp"
#include "abut/query_format.hpp"
#include "common/timing.hpp"

namespace {

using namespace abut;

struct Run {
  const std::array<double, 7>* rows;
  std::size_t count;
  unsigned threads;
  /// Filled with the distances.
  double* distances;
  /// Filled with the seconds to make the poses from the rows, and those of the batch itself.
  std::array<double, 2> seconds;
};

template <class Batch>
void time_batch(Run& run, const Batch& batch) {
  const bench::Clock clock = run.threads == 1 ? bench::Clock::thread : bench::Clock::wall;
  const double start = bench::now(clock);
  std::vector<Pose> poses;
  poses.reserve(run.count);
  for (const auto& [x, y, z, qw, qx, qy, qz] : std::span(run.rows, run.count)) {
    poses.push_back({{x, y, z}, {qw, qx, qy, qz}});
  }
  const double ready = bench::now(clock);
  const auto answers = batch(std::vector<Pose>(1), poses, Threads{run.threads});
  run.seconds = {ready - start, bench::now(clock) - ready};
  for (std::size_t i = 0; i < run.count; ++i) run.distances[i] = answers[i].distance;
}

}  // namespace

extern "C" void time_shapes(const char* query, Run* run) {
  std::string id;
  const std::array<PosedShape, 2> pair = parse_query(query, id);
  time_batch(*run, [&](const auto& poses_a, const auto& poses_b, Threads threads) {
    return proximity_batch(std::get<Shape>(pair[0].shape), poses_a, std::get<Shape>(pair[1].shape),
                           poses_b, threads);
  });
}

extern "C" void time_meshes(const char* path_a, const char* path_b, Run* run) {
  const Mesh a = read_mesh(path_a);
  const Mesh b = read_mesh(path_b);
  time_batch(*run, [&](const auto& poses_a, const auto& poses_b, Threads threads) {
    return distance_batch(a, poses_a, b, poses_b, threads);
  });
}
