// The peers' side of batch.py: Coal and Jolt, called from C++ on poses of their own types.

#include <array>
#include <memory>
#include <string>

#include "abut/query_format.hpp"
#include "common/timing.hpp"
#include "convex/scenes.hpp"

namespace {

using namespace abut;
using namespace abut::bench;

struct Cell {
  ShapePair pair;
  PoseLists poses;
  std::array<std::unique_ptr<Engine>, 2> peers;
};

std::unique_ptr<Cell> cell;

}  // namespace

/// Makes the cell of a query's shapes in a regime, and writes its poses: all of a's, then b's.
extern "C" void prepare_cell(const char* query, std::size_t regime, std::size_t count,
                             std::array<double, 7>* rows) {
  std::string id;
  const std::array<PosedShape, 2> shapes = parse_query(query, id);
  const ShapePair pair = {id, std::get<Shape>(shapes[0].shape), std::get<Shape>(shapes[1].shape)};
  cell = std::make_unique<Cell>(Cell{pair, poses_in(pair, regimes.at(regime), count)});
  const Workload work = cell->poses.of(cell->pair);
  cell->peers = {make_coal(work), make_jolt(work)};
  for (const std::span<const Pose> poses : {work.poses_a, work.poses_b}) {
    for (const auto& [position, rotation] : poses) {
      const auto [x, y, z] = position.vec();
      const Quaternion& q = rotation.quaternion();
      *rows++ = {x, y, z, q.w, q.x, q.y, q.z};
    }
  }
}

/// The processor's seconds for one peer's signed distances, which it writes.
extern "C" double time_peer(std::size_t peer, double* distances) {
  const std::size_t count = cell->poses.a.size();
  const double start = now(Clock::thread);
  cell->peers.at(peer)->distances({0, count}, {distances, count});
  return now(Clock::thread) - start;
}
