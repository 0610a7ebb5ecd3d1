#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <type_traits>
#include <vector>

#include "abut/pose.hpp"
#include "abut/threads.hpp"

namespace abut::detail {

/// Calls `work(begin, end)` on ranges that together cover [0, count) once, under StrictFloats.
/// All but the last hold at least `grain`. Where the cuts fall varies, so nothing may depend on it.
/// Each range is a cancellation point. Of several exceptions, that of the first range is thrown.
void parallel_ranges(std::size_t count, std::size_t grain, Threads threads,
                     const std::function<void(std::size_t, std::size_t)>& work);

/// Calls `work(i)` for each i in [0, count), in any order.
template <class Work>
void parallel_for(std::size_t count, std::size_t grain, Threads threads, const Work& work) {
  parallel_ranges(count, grain, threads, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) work(i);
  });
}

/// `query(0)` to `query(count - 1)`, in order.
template <class Answer, class Query>
std::vector<Answer> map_indices(std::size_t count, std::size_t grain, Threads threads,
                                const Query& query) {
  // Threads cannot share the words of a vector<bool>.
  if constexpr (std::is_same_v<Answer, bool>) {
    const auto bytes = map_indices<unsigned char>(count, grain, threads, query);
    return {bytes.begin(), bytes.end()};
  } else {
    std::vector<Answer> answers(count);
    parallel_for(count, grain, threads, [&](std::size_t i) { answers[i] = query(i); });
    return answers;
  }
}

/// Those of `find(0)` to `find(count - 1)` that are not empty, in order.
template <class Found, class Find>
std::vector<Found> collect_present(std::size_t count, Threads threads, const Find& find) {
  std::vector<Found> present;
  for (const auto& answer : map_indices<std::optional<Found>>(count, 1, threads, find)) {
    if (answer) present.push_back(*answer);
  }
  return present;
}

/// How many queries two lists of poses stand for: a list of one serves them all.
/// Throws InvalidInput if the lengths differ otherwise.
std::size_t batch_size(std::size_t poses_a, std::size_t poses_b);

/// `query(pose_a, pose_b)` for each pair of poses, or of motions, in order.
template <class Answer, class Placement, class Query>
std::vector<Answer> map_poses(std::span<const Placement> poses_a,
                              std::span<const Placement> poses_b, std::size_t grain,
                              Threads threads, const Query& query) {
  const std::size_t count = batch_size(poses_a.size(), poses_b.size());
  return map_indices<Answer>(count, grain, threads, [&](std::size_t i) {
    return query(poses_a[poses_a.size() == 1 ? 0 : i], poses_b[poses_b.size() == 1 ? 0 : i]);
  });
}

}  // namespace abut::detail
