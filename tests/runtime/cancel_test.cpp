#include "runtime/cancel.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <chrono>
#include <stdexcept>
#include <thread>
#include <vector>

#include "abut/abut.hpp"
#include "support/meshes.hpp"

namespace abut::test {
namespace {

// A scope first asks after 50 ms. Once that has passed, the next cancellation point throws.
template <class Work>
void expect_cancelled(const Work& work) {
  const CancelScope scope([] { return true; });
  detail::cancellation_point();
  std::this_thread::sleep_for(std::chrono::milliseconds(60));
  EXPECT_THROW(static_cast<void>(work()), Cancelled);
}

Mesh round_mesh(double radius) { return tessellate(Sphere{.radius = radius}, 64); }

TEST(Cancel, EndsABatchOnAnyNumberOfThreads) {
  for (const unsigned threads : {1U, 0U}) {
    const std::thread::id caller = std::this_thread::get_id();
    int asked = 0;
    const CancelScope scope([&] {
      EXPECT_EQ(std::this_thread::get_id(), caller);
      return ++asked == 2;
    });
    EXPECT_THROW(for_each_index(std::size_t{1} << 60, {threads}, [](std::size_t) {}), Cancelled);
    EXPECT_EQ(asked, 2);
  }
}

TEST(Cancel, ReachesAnEndlessQueryOnAnotherThread) {
  const std::thread::id caller = std::this_thread::get_id();
  std::atomic<int> begun = 0;
  const CancelScope scope([] { return true; });
  const auto work = [&](std::size_t /*index*/) {
    ++begun;
    while (begun < 2 || std::this_thread::get_id() != caller) detail::cancellation_point();
  };
  EXPECT_THROW(for_each_index(2, {}, work), Cancelled);
}

TEST(Cancel, PassesOnWhatTheFunctionThrows) {
  const CancelScope scope([]() -> bool { throw std::logic_error("interrupted"); });
  EXPECT_THROW(for_each_index(std::size_t{1} << 60, {}, [](std::size_t) {}), std::logic_error);
}

TEST(Cancel, AScopeWithoutAFunctionShields) {
  expect_cancelled([] {
    {
      const CancelScope shield;
      EXPECT_NO_THROW(detail::cancellation_point());
    }
    detail::cancellation_point();
  });
}

TEST(Cancel, EndsSingleQueriesOnMeshes) {
  const Mesh inner = round_mesh(1);
  const Mesh outer = round_mesh(2);
  MeshWarmStart warm;
  const MeshDistance expected = distance(inner, {}, outer, {}, warm);
  expect_cancelled([&] { return distance(inner, outer); });
  expect_cancelled([&] { return distance(inner, {}, outer, {}, warm); });
  expect_cancelled([&] { return brute_force_distance(inner, {}, outer, {}); });
  expect_cancelled([&] { return round_mesh(3); });
  expect_cancelled([&] { return convex_hull(inner); });
  EXPECT_EQ(distance(inner, {}, outer, {}, warm), expected);
}

TEST(Cancel, EndsAListingOfPairs) {
  const std::vector<Bounds> heap(300, Bounds{{0, 0, 0}, {1, 1, 1}});
  expect_cancelled([&] { return overlapping_pairs(heap); });
}

TEST(Cancel, EndsASweep) {
  const Body inner(round_mesh(1));
  const Body outer(grid_mesh(32, 1, [](double u, double v) {
    return Vec3{1.01 * std::cos(6 * u), 1.01 * std::sin(6 * u), v - 0.5};
  }));
  const Motion turn = {{}, {.rotation = Rotation::from_axis_angle({1, 2, 3}, 3)}};
  expect_cancelled([&] { return first_contact(inner, turn, outer, {}); });
}

TEST(Cancel, AScopeThatNeverStopsChangesNoAnswer) {
  const Mesh inner = round_mesh(1);
  const Mesh outer = round_mesh(2);
  const MeshDistance expected = distance(inner, outer);
  const CancelScope scope([] { return false; });
  EXPECT_EQ(brute_force_distance(inner, {}, round_mesh(2), {}), expected);
}

}  // namespace
}  // namespace abut::test
