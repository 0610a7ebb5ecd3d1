#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "abut/pose.hpp"
#include "abut/threads.hpp"

namespace abut::detail {

/// Calls `work(begin, end)` on ranges that together cover [0, count) once, under StrictFloats.
/// A range is not split below about `grain`. Where the cuts fall varies, so nothing may depend on
/// it.
void parallel_ranges(std::size_t count, std::size_t grain, Threads threads,
                     const std::function<void(std::size_t, std::size_t)>& work);

/// Calls `work(i)` for each i in [0, count), in any order.
template <class Work>
void parallel_for(std::size_t count, std::size_t grain, Threads threads, const Work& work) {
  parallel_ranges(count, grain, threads, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) work(i);
  });
}

/// Those of `find(0)` to `find(count - 1)` that are not empty, in order.
template <class Found, class Find>
std::vector<Found> collect_present(std::size_t count, Threads threads, const Find& find) {
  std::vector<std::optional<Found>> answers(count);
  parallel_for(count, 1, threads, [&](std::size_t i) { answers[i] = find(i); });
  std::vector<Found> present;
  for (const std::optional<Found>& answer : answers) {
    if (answer) present.push_back(*answer);
  }
  return present;
}

/// How many queries two lists of poses stand for: a list of one serves them all.
/// Throws InvalidInput if the lengths differ otherwise.
std::size_t batch_size(std::span<const Pose> poses_a, std::span<const Pose> poses_b);

/// `query(pose_a, pose_b)` for each pair of poses, in order.
template <class Answer, class Query>
std::vector<Answer> map_poses(std::span<const Pose> poses_a, std::span<const Pose> poses_b,
                              std::size_t grain, Threads threads, const Query& query) {
  std::vector<Answer> answers(batch_size(poses_a, poses_b));
  parallel_for(answers.size(), grain, threads, [&](std::size_t i) {
    answers[i] = query(poses_a[poses_a.size() == 1 ? 0 : i], poses_b[poses_b.size() == 1 ? 0 : i]);
  });
  return answers;
}

/// The same for yes-or-no queries. Threads cannot share the words of a vector<bool>.
template <class Query>
std::vector<bool> test_poses(std::span<const Pose> poses_a, std::span<const Pose> poses_b,
                             std::size_t grain, Threads threads, const Query& query) {
  const auto bytes = map_poses<unsigned char>(poses_a, poses_b, grain, threads, query);
  return {bytes.begin(), bytes.end()};
}

}  // namespace abut::detail
