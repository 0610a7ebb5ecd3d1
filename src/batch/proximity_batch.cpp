// Two shapes take so little time that the work round each query shows, so a batch shares it.

#include <algorithm>
#include <array>
#include <new>

#include "abut/batches.hpp"
#include "abut/error.hpp"
#include "body/shape_pair.hpp"
#include "convex/filter/closed_forms.hpp"
#include "runtime/cancel.hpp"
#include "runtime/parallel.hpp"
#include "runtime/strict_floats.hpp"

namespace abut {

using namespace detail;

namespace {

std::span<const Pose> poses_for(std::span<const Pose> poses, std::size_t begin, std::size_t count) {
  return poses.size() == 1 ? poses : poses.subspan(begin, count);
}

[[gnu::flatten]] void answer_run(const Shape& a, std::span<const Pose> poses_a, const Shape& b,
                                 std::span<const Pose> poses_b, std::span<Proximity> answers) {
  const floating::PlacedRun run_a = {ShapeData::of(a).prepared.core(), poses_a};
  const floating::PlacedRun run_b = {ShapeData::of(b).prepared.core(), poses_b};
  std::array<floating::DistanceBounds, floating::longest_run> bounds;
  if (floating::has_closed_form(run_a.core, run_b.core))
    floating::estimate_run(run_a, run_b, answers, bounds);
  for (std::size_t i = 0; i < answers.size(); ++i) {
    const BodyView first(a, run_a[i].pose);
    const BodyView second(b, run_b[i].pose);
    if (!bounds[i].excludes(0)) new (&answers[i]) Proximity(proximity_of(first, second));
    if (const auto nested = nesting_of(first, second, answers[i]))
      answers[i].nesting = nested->nesting;
  }
}

}  // namespace

void proximity_into(BodyRef a, std::span<const Pose> poses_a, BodyRef b,
                    std::span<const Pose> poses_b, std::span<Proximity> answers) {
  if (answers.size() != batch_size(poses_a.size(), poses_b.size()))
    throw InvalidInput("answers", "must be as many as the queries");
  const StrictFloats strict;
  const bool are_shapes = a.shape && b.shape;
  for (std::size_t begin = 0, count = 0; begin < answers.size(); begin += count) {
    if (begin > 0) cancellation_point();
    count = std::min<std::size_t>(answers.size() - begin, are_shapes ? floating::longest_run : 1);
    const std::span p = poses_for(poses_a, begin, count);
    const std::span q = poses_for(poses_b, begin, count);
    if (are_shapes) {
      answer_run(*a.shape, p, *b.shape, q, answers.subspan(begin, count));
    } else {
      answers[begin] = proximity(a, p[0], b, q[0]);
    }
  }
}

std::vector<Proximity> proximity_batch(BodyRef a, std::span<const Pose> poses_a, BodyRef b,
                                       std::span<const Pose> poses_b, Threads threads) {
  std::vector<Proximity> answers(batch_size(poses_a.size(), poses_b.size()));
  const auto fill = [&](std::size_t begin, std::size_t end) {
    proximity_into(a, poses_for(poses_a, begin, end - begin), b,
                   poses_for(poses_b, begin, end - begin),
                   std::span(answers).subspan(begin, end - begin));
  };
  parallel_ranges(answers.size(), a.shape && b.shape ? 128 : 1, threads, fill);
  return answers;
}

}  // namespace abut
