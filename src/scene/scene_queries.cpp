#include <algorithm>
#include <atomic>
#include <tuple>

#include "abut/error.hpp"
#include "abut/scene.hpp"
#include "body/dispatch.hpp"
#include "body/envelope.hpp"
#include "runtime/parallel.hpp"
#include "runtime/strict_floats.hpp"
#include "scene/broad_phase.hpp"
#include "scene/scene_data.hpp"

namespace abut {

using namespace detail;

namespace {

// The scene's bodies at some poses, numbered without gaps.
class Arrangement {
 public:
  Arrangement(const SceneData& scene, std::vector<BodyId> ids)
      : scene_(scene), ids_(std::move(ids)) {
    for (const BodyId id : ids_) {
      poses_.push_back(&scene.at(id).pose);
      boxes_.push_back(box_of(poses_.size() - 1));
    }
  }

  // It refers to the pose.
  void move(BodyId id, const Pose& pose) {
    const auto i = static_cast<std::size_t>(std::ranges::lower_bound(ids_, id) - ids_.begin());
    poses_[i] = &pose;
    boxes_[i] = box_of(i);
  }

  // All pairs that matter and may be within `limit`, in order.
  [[nodiscard]] std::vector<IndexPair> candidates(double limit) const {
    std::vector<IndexPair> pairs = pairs_of_boxes_within(boxes_, limit);
    std::erase_if(pairs, [&](const IndexPair& pair) {
      return scene_.is_excluded(ids_[pair[0]], ids_[pair[1]]);
    });
    return pairs;
  }

  [[nodiscard]] std::optional<ScenePair> measure(const IndexPair& pair, double limit) const {
    const auto [a, b] = pair;
    const auto found = answer_within(body(a), *poses_[a], body(b), *poses_[b], limit);
    return found ? std::optional(ScenePair{ids_[a], ids_[b], found->separation, found->proximity})
                 : std::nullopt;
  }

  [[nodiscard]] bool collide(const IndexPair& pair) const {
    return collides(body(pair[0]), *poses_[pair[0]], body(pair[1]), *poses_[pair[1]]);
  }

  // The broad phase looks further and further, until it has seen every pair that could be nearer.
  [[nodiscard]] std::optional<ScenePair> nearest_pair(Threads threads) const {
    for (double limit = ids_.size() <= few_bodies ? infinity : 0;; limit = wider(limit)) {
      const std::optional<ScenePair> nearest = nearest_among(candidates(limit), infinity, threads);
      if (nearest && nearest->separation.clearance > limit) {
        const double clearance = nearest->separation.clearance;
        return nearest_among(candidates(clearance), clearance, threads);
      }
      if (nearest || limit == infinity) return nearest;
    }
  }

 private:
  // Listing all pairs of this many costs less than one mesh distance.
  static constexpr std::size_t few_bodies = 32;

  [[nodiscard]] const Body& body(std::size_t i) const { return scene_.at(ids_[i]).body; }

  // Grown by the error of a rounded distance, so that boxes never seem further apart than bodies.
  [[nodiscard]] Bounds box_of(std::size_t i) const {
    const Bounds box = world_bounds(body(i), *poses_[i]);
    return grown(box, 0x1p-36 * std::min(max_abs(box) + max_abs(poses_[i]->position.vec()),
                                         8 * max_coordinate));
  }

  [[nodiscard]] double wider(double limit) const {
    Bounds all = empty_bounds;
    for (const Bounds& box : boxes_) all = merged(all, box);
    const double span = max_abs(all.max - all.min);
    if (limit > 0 && limit < span) return 4 * limit;
    const double first = span / static_cast<double>(boxes_.size());
    return limit == 0 && first > 0 ? first : infinity;
  }

  // Nearest boxes first, so that the limit soon prunes the rest. Pairs that meet go in order.
  [[nodiscard]] std::optional<ScenePair> nearest_among(const std::vector<IndexPair>& pairs,
                                                       double limit, Threads threads) const {
    std::vector<std::pair<double, IndexPair>> queue;
    queue.reserve(pairs.size());
    for (const IndexPair& pair : pairs)
      queue.emplace_back(safe_norm(gaps(boxes_[pair[0]], boxes_[pair[1]])), pair);
    std::ranges::sort(queue);

    std::optional<ScenePair> best;
    const auto rank = [](const ScenePair& pair) {
      return std::tuple(pair.separation.clearance, pair.a, pair.b);
    };
    std::vector<std::optional<ScenePair>> found;
    for (std::size_t done = 0; done < queue.size() && queue[done].first <= limit;
         done += found.size()) {
      found.assign(std::min(threads.count == 1 ? 1 : done + 1, queue.size() - done), std::nullopt);
      parallel_for(found.size(), 4, threads,
                   [&](std::size_t i) { found[i] = measure(queue[done + i].second, limit); });
      for (const std::optional<ScenePair>& pair : found) {
        if (pair && (!best || rank(*pair) < rank(*best))) best = pair;
      }
      if (best) limit = best->separation.clearance;
      if (best && limit == 0) break;
    }
    return best;
  }

  const SceneData& scene_;
  std::vector<BodyId> ids_;
  std::vector<const Pose*> poses_;
  std::vector<Bounds> boxes_;
};

void require_configurations(const SceneData& scene, std::span<const BodyId> moving,
                            std::size_t pose_count) {
  if (moving.empty()) throw InvalidInput("moving", "names no body");
  for (const BodyId id : moving) static_cast<void>(scene.at(id));
  if (std::set(moving.begin(), moving.end()).size() != moving.size())
    throw InvalidInput("moving", "names a body twice");
  if (pose_count % moving.size() != 0) {
    throw InvalidInput("poses", std::to_string(pose_count) + " are no whole number of rows of " +
                                    std::to_string(moving.size()));
  }
}

}  // namespace

std::vector<ScenePair> Scene::pairs_within(double limit, Threads threads) const {
  const StrictFloats strict;
  require_number(limit, "limit");
  if (limit < 0) return {};
  const Arrangement bodies(*data_, ids());
  const std::vector<IndexPair> candidates = bodies.candidates(limit);
  return collect_present<ScenePair>(candidates.size(), threads, [&](std::size_t i) {
    return bodies.measure(candidates[i], limit);
  });
}

std::optional<ScenePair> Scene::nearest_pair(Threads threads) const {
  const StrictFloats strict;
  return Arrangement(*data_, ids()).nearest_pair(threads);
}

bool Scene::any_collision(Threads threads) const {
  const StrictFloats strict;
  const Arrangement bodies(*data_, ids());
  const std::vector<IndexPair> candidates = bodies.candidates(0);
  std::atomic<bool> found = false;
  parallel_for(candidates.size(), 16, threads, [&](std::size_t i) {
    if (!found && bodies.collide(candidates[i])) found = true;
  });
  return found;
}

std::vector<std::optional<ScenePair>> Scene::nearest_pairs(std::span<const BodyId> moving,
                                                           std::span<const Pose> poses,
                                                           Threads threads) const {
  const StrictFloats strict;
  require_configurations(*data_, moving, poses.size());
  const Arrangement at_rest(*data_, ids());
  std::vector<std::optional<ScenePair>> answers(poses.size() / moving.size());
  parallel_ranges(answers.size(), 1, threads, [&](std::size_t begin, std::size_t end) {
    Arrangement bodies = at_rest;
    for (std::size_t row = begin; row < end; ++row) {
      for (std::size_t k = 0; k < moving.size(); ++k)
        bodies.move(moving[k], poses[row * moving.size() + k]);
      answers[row] = bodies.nearest_pair({1});
    }
  });
  return answers;
}

}  // namespace abut
