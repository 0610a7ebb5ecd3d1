#include "body/fixed_pair.hpp"
#include "ray/fixed_ray_search.hpp"
#include "runtime/parallel.hpp"
#include "runtime/strict_floats.hpp"
#include "scene/broad_phase.hpp"
#include "scene/fixed_scene_data.hpp"
#include "scene/fixed_scene_pieces.hpp"
#include "sweep/fixed_cast.hpp"

namespace abut::detail {
namespace {

bool are_in_contact(fixed::BodyRef a, const fixed::Pose& pose, const fixed::SceneBody& b) {
  const fixed::Relation relation = relation_of(a, pose, b.body, b.pose);
  return relation == fixed::Relation::touching || relation == fixed::Relation::overlapping;
}

TargetsNear targets_in(const fixed::Scene& scene, const fixed::Filter& filter) {
  return [&](const Bounds& box) {
    const std::vector<const fixed::SceneBody*> bodies = bodies_near(scene, filter, box);
    std::vector<CastTarget> targets;
    targets.reserve(bodies.size());
    for (const fixed::SceneBody* each : bodies)
      targets.push_back({each->body, &each->pose, each->id});
    return targets;
  };
}

}  // namespace

std::vector<const fixed::SceneBody*> bodies_near(const fixed::Scene& scene,
                                                 const fixed::Filter& filter, const Bounds& box) {
  std::vector<const fixed::SceneBody*> bodies;
  FixedSceneData::of(scene).search(
      filter, box.min, [&](const Bounds& other) { return overlap(other, box); },
      [&](const fixed::SceneBody& body) { bodies.push_back(&body); });
  std::ranges::sort(bodies, {}, &fixed::SceneBody::id);
  return bodies;
}

void add_pieces_near(const fixed::Scene& scene, const fixed::Filter& filter, const Bounds& box,
                     std::vector<FixedPiece>& pieces) {
  for (const fixed::SceneBody* each : bodies_near(scene, filter, box))
    add_pieces_near(each->body, each->pose, box, pieces, each->id);
}

}  // namespace abut::detail

namespace abut::fixed {

using namespace detail;

std::vector<ScenePair> Scene::pairs(Threads threads) const {
  const StrictFloats strict;
  std::vector<const SceneBody*> bodies;
  std::vector<Bounds> boxes;
  bodies.reserve(size());
  boxes.reserve(size());
  for (const FixedSceneData::Page& page : data_->pages) {
    for (const FixedSceneData::Entry& entry : *page.entries) {
      bodies.push_back(&entry);
      boxes.push_back(entry.box);
    }
  }
  std::vector<IndexPair> near = pairs_of_boxes_within(boxes, 0);
  std::erase_if(near, [&](const IndexPair& pair) {
    return (data_->excluded[bodies[pair[0]]->group] >> bodies[pair[1]]->group & 1) != 0;
  });
  return collect_present<ScenePair>(
      near.size(), threads, [&](std::size_t i) -> std::optional<ScenePair> {
        const SceneBody& a = *bodies[near[i][0]];
        const SceneBody& b = *bodies[near[i][1]];
        if (!are_in_contact(a.body, a.pose, b)) return std::nullopt;
        return ScenePair{a.id, b.id, proximity(a.body, a.pose, b.body, b.pose)};
      });
}

std::vector<BodyId> Scene::overlaps(BodyRef body, const Pose& pose, const Filter& filter) const {
  const StrictFloats strict;
  std::vector<BodyId> ids;
  for (const SceneBody* other : bodies_near(*this, filter, twin_bounds(body, pose))) {
    if (are_in_contact(body, pose, *other)) ids.push_back(other->id);
  }
  return ids;
}

std::optional<RayHit> cast_ray(const Scene& scene, const Ray& ray, std::optional<Fixed64> max_t,
                               const Filter& filter) {
  const StrictFloats strict;
  FixedRaySearch search(ray, max_t);
  FixedSceneData::of(scene).search(
      filter, twin_of(ray.origin), [&](const Bounds& box) { return search.may_meet(box); },
      [&](const SceneBody& each) { search.add(each.body, each.pose, each.id); });
  return search.hit();
}

std::vector<std::optional<RayHit>> cast_ray_batch(const Scene& scene, std::span<const Ray> rays,
                                                  std::optional<Fixed64> max_t,
                                                  const Filter& filter, Threads threads) {
  require_fixed_rays(rays);
  return map_indices<std::optional<RayHit>>(rays.size(), 32, threads, [&](std::size_t i) {
    return cast_ray(scene, rays[i], max_t, filter);
  });
}

std::optional<ShapeHit> cast_shape(const Shape& shape, const Pose& pose, const Vec3& move,
                                   const Scene& scene, const Filter& filter) {
  return cast_shape_among(shape, pose, move, targets_in(scene, filter));
}

std::vector<std::optional<ShapeHit>> cast_shape_batch(const Shape& shape,
                                                      std::span<const Pose> poses,
                                                      std::span<const Vec3> moves,
                                                      const Scene& scene, const Filter& filter,
                                                      Threads threads) {
  return cast_shapes_among(shape, poses, moves, targets_in(scene, filter), threads);
}

}  // namespace abut::fixed
