// abut's loops among a host's own threads, oneTBB work and forks.

#include <gtest/gtest.h>
#include <sys/wait.h>
#include <tbb/info.h>
#include <tbb/task_group.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <string>
#include <thread>
#include <vector>

#include "abut/abut.hpp"
#include "support/meshes.hpp"

namespace abut::test {
namespace {

template <class Work>
void in_cancelled_task(const Work& work) {
  tbb::task_group host;
  host.run_and_wait([&] {
    host.cancel();
    work();
  });
}

TEST(HostThreads, ABatchInCancelledWorkGivesEveryAnswer) {
  const Shape ball = Sphere{.radius = 1};
  const std::vector<Pose> poses(2000, Pose{.position = {1, 0, 0}});
  for (const unsigned threads : {0U, 2U}) {
    std::vector<bool> hits;
    in_cancelled_task([&] { hits = intersects_batch(ball, poses, ball, poses, {threads}); });
    EXPECT_EQ(std::count(hits.begin(), hits.end(), true), 2000);
  }
}

TEST(HostThreads, AMeshBuiltInCancelledWorkIsWhole) {
  const auto build = [] {
    return grid_mesh(80, 80, [](double u, double v) { return Vec3{u, v, u * v}; });
  };
  const Pose above = {.position = {0, 0, 3}};
  MeshDistance found;
  in_cancelled_task([&] { found = distance(build(), {}, cube_mesh(), above); });
  EXPECT_EQ(found, distance(build(), {}, cube_mesh(), above));
  EXPECT_EQ(found.distance, 2);
}

TEST(HostThreads, TheFirstErrorIsPassedOn) {
  for (const unsigned threads : {1U, 2U, 0U}) {
    try {
      for_each_index(5000, {threads}, [](std::size_t i) {
        if (i == 70) std::this_thread::sleep_for(std::chrono::milliseconds(20));
        if (i >= 70) throw Error(std::to_string(i));
      });
      ADD_FAILURE();
    } catch (const Error& error) {
      EXPECT_STREQ(error.what(), "70");
    }
  }
}

// Each of two calls waits for the other to begin.
bool two_calls_meet(std::chrono::milliseconds patience) {
  std::atomic<int> begun = 0;
  std::atomic<bool> met = true;
  for_each_index(2, {}, [&](std::size_t /*index*/) {
    const auto end = std::chrono::steady_clock::now() + patience;
    for (++begun; begun < 2 && met;) {
      if (std::chrono::steady_clock::now() > end) met = false;
      std::this_thread::yield();
    }
  });
  return met;
}

template <class Test>
bool holds_in_child(const Test& test) {
  const pid_t child = fork();
  if (child == 0) {
    alarm(120);
    _exit(test() ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  return status == 0;
}

TEST(HostThreads, AForkedChildHasThreadsOnlyIfTheyWereReleased) {
  if (tbb::info::default_concurrency() < 2) GTEST_SKIP() << "one processor";
  using std::chrono_literals::operator""ms;
  ASSERT_TRUE(two_calls_meet(60'000ms));
  EXPECT_TRUE(holds_in_child([] { return !two_calls_meet(20ms); }));
  release_threads();
  EXPECT_TRUE(holds_in_child([] { return two_calls_meet(60'000ms); }));
  EXPECT_TRUE(two_calls_meet(60'000ms));
}

}  // namespace
}  // namespace abut::test
