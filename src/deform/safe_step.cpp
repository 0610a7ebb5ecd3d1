#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <mutex>
#include <tuple>

#include "abut/body.hpp"
#include "deform/moving_pair.hpp"
#include "deform/self_intersections.hpp"
#include "deform/swept_mesh.hpp"
#include "math/checks.hpp"
#include "runtime/strict_floats.hpp"
#include "tree/pair_walk.hpp"

namespace abut {
namespace detail {
namespace {

// The first contact so far. Of several at one rounded time it keeps the least by mesh and facets,
// so the answer depends on neither the trees nor the threads.
class FirstTouch {
 public:
  // Which mesh is met, from 1 for the others, and the two facets.
  using Place = std::array<std::size_t, 3>;

  // No contact after this time matters.
  [[nodiscard]] double until() const { return until_.load(std::memory_order_relaxed); }

  void offer(const MovingPair& pair, const Place& place) {
    if (!may_touch(pair, until())) return;
    cancellation_point();
    std::unique_lock lock(mutex_);
    const double limit = place < place_ ? std::nextafter(time_, infinity) : time_;
    lock.unlock();
    const std::optional<double> time = first_touch(pair, limit);
    lock.lock();
    if (!time || std::tie(*time, place) >= std::tie(time_, place_)) return;
    time_ = *time;
    place_ = place;
    // Not so small that the tests' arithmetic turns subnormal.
    until_ = std::clamp(std::nextafter(time_, infinity), 0x1p-60, 1.0);
  }

  [[nodiscard]] SafeStep answer() const {
    if (time_ == infinity) return {};
    const auto [mesh, facet_a, facet_b] = place_;
    return {true, false, mesh == 0, time_, std::max<std::size_t>(mesh, 1) - 1, facet_a, facet_b};
  }

 private:
  std::mutex mutex_;
  double time_ = infinity;
  Place place_ = {};
  std::atomic<double> until_ = 1;
};

// Offers each pair of primitives of two meshes, or of one, whose boxes may meet in time.
class StepSearch {
 public:
  StepSearch(const SweptMesh& a, const SweptMesh& b, std::size_t number, double reach,
             FirstTouch& first)
      : meshes_{&a, &b}, is_self_(&a == &b), number_(number), reach_(reach), first_(first) {}

  void run(Threads threads) {
    walk_pairs(BoxIndices{}, threads, [&](const auto& pair, auto& due) { open(pair, due); });
  }

 private:
  [[nodiscard]] const BoxTree& tree(std::size_t side) const { return meshes_[side]->data.tree; }

  // Groups of facets alone are opened together, and otherwise the larger.
  void open(const BoxIndices& pair, std::vector<BoxIndices>& due) {
    const bool is_one_box = is_self_ && pair[0] == pair[1];
    const auto size = [&](std::size_t side) {
      const std::uint32_t node = tree(side).child(pair[side]);
      if (node == 0 || tree(side).child(node * node_width) == 0) return 0.0F;
      const MovingBox& box = meshes_[side]->boxes[pair[side]];
      const FourFloats sides = box.high[0] - box.low[0];
      return sides[0] + sides[1] + sides[2];
    };
    const std::array sizes = {size(0), size(1)};
    const auto boxes_of = [&](std::size_t side) {
      const std::uint32_t node = tree(side).child(pair[side]);
      const bool opens = node != 0 && sizes[side] >= sizes[1 - side];
      return opens ? tree(side).boxes_in(node) : BoxRange{pair[side], pair[side] + 1};
    };
    const BoxRange a = boxes_of(0);
    const BoxRange b = boxes_of(1);
    const MovingBoxTest boxes(first_.until(), reach_);
    std::array<BoxIndices, node_width * node_width> meeting;
    std::size_t count = 0;
    for (std::uint32_t i = a.first; i < a.last; ++i) {
      const MovingBox& box = meshes_[0]->boxes[i];
      if (!boxes.may_meet(box, meshes_[1]->boxes[pair[1]])) continue;
      for (std::uint32_t j = is_one_box ? i : b.first; j < b.last; ++j) {
        meeting[count] = {i, j};
        count += boxes.may_meet(box, meshes_[1]->boxes[j]) ? 1 : 0;
      }
    }
    for (const BoxIndices& inner : std::span(meeting).first(count)) {
      if (tree(0).child(inner[0]) != 0 || tree(1).child(inner[1]) != 0) {
        due.push_back(inner);
      } else {
        test_facets({tree(0).least_facet(inner[0]), tree(1).least_facet(inner[1])}, boxes);
      }
    }
  }

  void test_facets(const FacetPair& pair, const MovingBoxTest& boxes) {
    const Facet& a = meshes_[0]->facets[pair[0]];
    const Facet& b = meshes_[1]->facets[pair[1]];
    const SweptMesh::Owned of_a = meshes_[0]->owned[pair[0]];
    const SweptMesh::Owned of_b = meshes_[1]->owned[pair[1]];
    // For each corner of a, a bit for the corners of b that it is.
    std::array<unsigned, 3> same = {};
    for (std::size_t i = 0; i < 3 && is_self_; ++i)
      same[i] = (a[i] == b[0] ? 1 : 0) | (a[i] == b[1] ? 2 : 0) | (a[i] == b[2] ? 4 : 0);
    // The edges that have none of these corners.
    constexpr std::array<std::uint8_t, 8> edges_without = {7, 1, 2, 0, 4, 0, 0, 0};
    // Three bits for each: corners of a, corners of b, and edges of b against each edge of a.
    unsigned due = (of_b.corners & ~(same[0] | same[1] | same[2])) << 3;
    for (unsigned i = 0; i < 3; ++i) {
      due |= of_a.corners & (same[i] == 0 ? 1U : 0U) << i;
      const unsigned apart = edges_without[same[(i + 1) % 3] | same[(i + 2) % 3]];
      due |= (of_a.edges >> i & 1) * (of_b.edges & apart) << (6 + 3 * i);
    }
    const bool is_swapped = is_self_ && pair[0] > pair[1];
    const FirstTouch::Place place = {number_, pair[is_swapped ? 1 : 0], pair[is_swapped ? 0 : 1]};
    for (; due != 0; due &= due - 1) {
      const auto bit = static_cast<unsigned>(std::countr_zero(due));
      if (bit >= 6) {
        test(0, edge_opposite(a, bit / 3 - 2), edge_opposite(b, bit % 3), boxes, place);
      } else {
        test(bit / 3, std::array{(bit < 3 ? a : b)[bit % 3]}, bit < 3 ? b : a, boxes, place);
      }
    }
  }

  // A vertex or an edge of the mesh on `side`, and a face or an edge of the other.
  template <std::size_t N>
  void test(std::size_t side, const std::array<std::uint32_t, N>& one,
            const std::array<std::uint32_t, 4 - N>& other, const MovingBoxTest& boxes,
            const FirstTouch::Place& place) {
    const SweptMesh& a = *meshes_[side];
    const SweptMesh& b = *meshes_[1 - side];
    if (!boxes.may_meet(a.box_of(one), b.box_of(other))) return;
    MovingPair pair = {N == 1 ? vertex_and_face : edge_and_edge, {}, {}};
    for (std::size_t i = 0; i < 4; ++i) {
      const std::uint32_t vertex = i < N ? one[i] : other[i - N];
      pair.start[i] = (i < N ? a : b).data.vertices[vertex];
      pair.end[i] = (i < N ? a : b).end[vertex];
    }
    first_.offer(pair, place);
  }

  std::array<const SweptMesh*, 2> meshes_;
  bool is_self_;
  std::size_t number_;
  // Of the first mesh, in the boxes' unit.
  double reach_;
  FirstTouch& first_;
};

}  // namespace
}  // namespace detail

SafeStep safe_step(const Mesh& mesh, std::span<const Vec3> end, std::span<const MovingMesh> others,
                   const StepOptions& options) {
  using namespace detail;
  const StrictFloats strict;
  std::vector<SweptMesh> meshes;
  meshes.reserve(1 + others.size());
  const SweptMesh& own = meshes.emplace_back(mesh, end, "end");
  for (std::size_t i = 0; i < others.size(); ++i) {
    const auto& [other, target] = others[i];
    meshes.emplace_back(other, target.empty() ? other.vertices() : target,
                        indexed("others", i) + ".end");
  }
  double reach = 0;
  for (const SweptMesh& swept : meshes) reach = std::max(reach, swept.reach_from(own));
  const double scale = unit_scale(reach);

  FirstTouch first;
  for (std::size_t i = 0; i < meshes.size(); ++i) {
    meshes[i].fit_boxes(own, scale);
    if (i > 0 || options.self_contact)
      StepSearch(own, meshes[i], i, scale * own.reach_from(own), first).run(options.threads);
  }
  SafeStep step = first.answer();
  step.starts_intersecting =
      std::ranges::any_of(others,
                          [&](const MovingMesh& other) { return intersects(mesh, other.mesh); }) ||
      (options.self_contact && intersects_itself(mesh, options.threads));
  return step;
}

}  // namespace abut
