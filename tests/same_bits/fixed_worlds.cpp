#include "convex/fixed_pairs.hpp"
#include "same_bits/inputs.hpp"
#include "same_bits/workloads.hpp"

namespace abut::test {
namespace {

void digest_casts(Digest& digest, const fixed::Scene& scene, const fixed::SceneBody& body,
                  const fixed::Vec3& way) {
  const fixed::Filter others = {.skip = body.id};
  if (const auto hit = fixed::cast_ray(scene, {body.pose.position, way}, {}, others))
    digest.add(hit->t.raw, hit->point, hit->normal, hit->facet, hit->body);
  const fixed::Pose away = {body.pose.position - way, body.pose.rotation};
  if (const auto hit = fixed::cast_shape(*body.body.shape(), away, way + way, scene, others))
    digest.add(hit->t.raw, hit->position, hit->point, hit->normal, hit->facet, hit->body);
}

void digest_proximity(Digest& digest, const fixed::Proximity& found) {
  digest.add(found.relation, found.distance.raw, found.normal, found.anchor_a, found.anchor_b,
             found.facet_a, found.facet_b);
}

}  // namespace

Workload fixed_worlds(Threads threads) {
  Workload work;
  for (const bool aligned : {false, true}) {
    Inputs inputs(20, 0, aligned);
    fixed::Scene scene;
    for (const Mesh& mesh : inputs.meshes(threads))
      scene.add(fixed::Mesh(mesh), to_fixed(inputs.pose(12)), 1);
    scene.exclude_groups(1, 1);
    std::vector<std::pair<fixed::BodyId, fixed::Vec3>> movers;
    for (int kind = 0; kind < 12; ++kind) {
      const fixed::Shape shape = to_fixed(inputs.shape(kind));
      const fixed::BodyId id = scene.add(shape, to_fixed(inputs.pose(12)));
      movers.emplace_back(
          id, scene.at(kind % 4).pose.position - scene.at(id).pose.position + fixed::Vec3{{1}});
    }
    work.emplace_back([=](Digest& digest) {
      digest.add(scene.hash());
      for (const fixed::ScenePair& pair : scene.pairs(threads))
        digest_proximity(digest, pair.proximity);
      for (const auto& [id, way] : movers) {
        const fixed::SceneBody body = scene.at(id);
        const fixed::SceneBody mesh = scene.at(id % 4);
        digest_casts(digest, scene, body, way);
        digest_proximity(digest, fixed::proximity(body.body, body.pose, mesh.body, mesh.pose));
        for (const fixed::Proximity& each :
             fixed::contacts(body.body, {body.pose.position + way}, mesh.body, mesh.pose))
          digest_proximity(digest, each);
      }
    });
  }
  return work;
}

}  // namespace abut::test
