#include <algorithm>
#include <atomic>
#include <tuple>

#include "abut/error.hpp"
#include "abut/scene.hpp"
#include "body/dispatch.hpp"
#include "runtime/parallel.hpp"
#include "runtime/strict_floats.hpp"
#include "scene/broad_phase.hpp"
#include "scene/images.hpp"
#include "scene/near_pairs.hpp"

namespace abut {

using namespace detail;

namespace {

// The scene's bodies at some poses, numbered without gaps.
class Arrangement {
 public:
  explicit Arrangement(const SceneData& scene) : scene_(scene) {
    bodies_.reserve(scene.ids_by_name.size());
    for (BodyId id = 0; id < scene.entries.size(); ++id) {
      if (scene.entries[id]) bodies_.push_back(placed_entry(scene, id, scene.entries[id]->pose));
    }
  }

  // It refers to the pose.
  void move(BodyId id, const Pose& pose) {
    *std::ranges::lower_bound(bodies_, id, {}, &PlacedEntry::id) = placed_entry(scene_, id, pose);
  }

  // All pairs that matter and may be within `limit`, in order.
  [[nodiscard]] std::vector<ImagePair> candidates(double limit) const {
    if (scene_.period == Vec3{}) return unshifted(boxes_within(bodies_, limit));
    const CellImages images(bodies_, scene_.period, {limit, limit, limit});
    return images.pairs_of_bodies(boxes_within(images.placed(), limit));
  }

  [[nodiscard]] std::optional<ScenePair> measure(const ImagePair& pair, double limit) const {
    const PlacedEntry& a = bodies_[pair.bodies[0]];
    const PlacedEntry& b = bodies_[pair.bodies[1]];
    const auto found =
        answer_within(a.entry->body, *a.pose, b.entry->body, shifted(*b.pose, pair.shift), limit);
    if (!found) return std::nullopt;
    return ScenePair{a.id, b.id, found->separation, found->proximity, pair.shift};
  }

  [[nodiscard]] bool collide(const ImagePair& pair) const {
    const PlacedEntry& a = bodies_[pair.bodies[0]];
    const PlacedEntry& b = bodies_[pair.bodies[1]];
    return collides(a.entry->body, *a.pose, b.entry->body, shifted(*b.pose, pair.shift));
  }

  // The pairs with the nearest boxes give a limit, within which all others are then looked at.
  [[nodiscard]] std::optional<ScenePair> nearest_pair(Threads threads) const {
    if (scene_.period != Vec3{}) return nearest_image_pair(threads);
    NearPairs pairs(scene_, bodies_);
    const std::vector<NearPair> first = pairs.nearest();
    const std::optional<ScenePair> best = nearest_among(unshifted(first), std::nullopt, threads);
    // A cloud without a ball is near nothing.
    if (!best && !first.empty())
      return nearest_among(unshifted(pairs.within(infinity)), best, threads);
    if (!best || bodies_.size() <= NearPairs::few_bodies ||
        best->separation.clearance <= first.back().gap)
      return best;
    std::vector<NearPair> rest = pairs.within(best->separation.clearance);
    std::erase_if(rest, [&](const NearPair& pair) { return pair.gap <= first.back().gap; });
    return nearest_among(unshifted(rest), best, threads);
  }

 private:
  static std::vector<ImagePair> unshifted(const std::vector<NearPair>& pairs) {
    std::vector<ImagePair> plain(pairs.size());
    std::ranges::transform(pairs, plain.begin(), [](const NearPair& pair) {
      return ImagePair{pair, {}};
    });
    return plain;
  }

  [[nodiscard]] std::vector<NearPair> boxes_within(std::span<const PlacedEntry> placed,
                                                   double limit) const {
    std::vector<Bounds> boxes(placed.size());
    std::ranges::transform(placed, boxes.begin(), &PlacedEntry::box);
    std::vector<NearPair> pairs;
    for (const IndexPair& pair : pairs_of_boxes_within(boxes, limit)) {
      if (!scene_.is_excluded(placed[pair[0]].id, placed[pair[1]].id)) pairs.push_back({0, pair});
    }
    return pairs;
  }

  // The pairs within one cell give a limit for those across its sides. An image whose box is more
  // than a period away along an axis is never the nearest.
  [[nodiscard]] std::optional<ScenePair> nearest_image_pair(Threads threads) const {
    const CellImages cell(bodies_, scene_.period, {});
    const std::optional<ScenePair> inner = nearest_among(
        cell.pairs_of_bodies(NearPairs(scene_, cell.placed()).nearest()), std::nullopt, threads);
    const double limit = inner ? inner->separation.clearance : infinity;
    const CellImages all(bodies_, scene_.period, min(scene_.period, {limit, limit, limit}));
    return nearest_among(all.pairs_of_bodies(NearPairs(scene_, all.placed()).within(limit)),
                         std::nullopt, threads);
  }

  // Nearest boxes first, so that the limit soon prunes the rest. Pairs that meet go in order.
  [[nodiscard]] std::optional<ScenePair> nearest_among(const std::vector<ImagePair>& queue,
                                                       std::optional<ScenePair> best,
                                                       Threads threads) const {
    const auto rank = [](const ScenePair& pair) {
      return std::tuple(pair.separation.clearance, pair.a, pair.b, order_of(pair.shift));
    };
    std::vector<std::optional<ScenePair>> found;
    for (std::size_t done = 0; done < queue.size(); done += found.size()) {
      const double limit = best ? best->separation.clearance : infinity;
      if (limit == 0 || queue[done].gap > limit) break;
      found.assign(std::min(threads.count == 1 ? 1 : done + 1, queue.size() - done), std::nullopt);
      parallel_for(found.size(), 4, threads,
                   [&](std::size_t i) { found[i] = measure(queue[done + i], limit); });
      for (const std::optional<ScenePair>& pair : found) {
        if (pair && (!best || rank(*pair) < rank(*best))) best = pair;
      }
    }
    return best;
  }

  const SceneData& scene_;
  std::vector<PlacedEntry> bodies_;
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
  const Arrangement bodies(*data_);
  const std::vector<ImagePair> candidates = bodies.candidates(limit);
  return collect_present<ScenePair>(candidates.size(), threads, [&](std::size_t i) {
    return bodies.measure(candidates[i], limit);
  });
}

std::optional<ScenePair> Scene::nearest_pair(Threads threads) const {
  const StrictFloats strict;
  return Arrangement(*data_).nearest_pair(threads);
}

bool Scene::any_collision(Threads threads) const {
  const StrictFloats strict;
  const Arrangement bodies(*data_);
  const std::vector<ImagePair> candidates = bodies.candidates(0);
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
  const Arrangement at_rest(*data_);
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
