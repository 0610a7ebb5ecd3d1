#include "same_bits/inputs.hpp"
#include "same_bits/workloads.hpp"

namespace abut::test {

Workload fields(Threads threads) {
  Workload work;
  for (Inputs& inputs : all_styles(19)) {
    Scene scene;
    for (const Mesh& mesh : inputs.meshes(threads))
      scene.add(std::to_string(scene.ids().size()), mesh, inputs.pose(2));
    for (const int kind : {3, 8}) {
      const Shape shape = inputs.shape(kind);
      scene.add(std::to_string(scene.ids().size()), shape, inputs.pose(4));
    }
    const double step = inputs.length(1, 2);
    const Grid grid = {.spacing = {step, step, step}, .shape = {9, 5, 6}, .first = {-4, -2, -3}};
    work.emplace_back([=](Digest& digest) {
      std::vector<double> values(node_count(grid));
      std::vector<std::uint8_t> mask(values.size());
      std::vector<std::int32_t> ids(values.size());
      signed_distance_grid(scene, grid, step, values, ids, threads);
      inside_grid(scene, grid, mask, {}, threads);
      digest.add(values, mask, ids);
      for (const BodyId id : scene.ids()) {
        const auto [volume, centroid, inertia, _] = mass_properties(scene.body(id), scene.pose(id));
        digest.add(volume, centroid, inertia[0], inertia[1], inertia[2]);
      }
    });
  }
  return work;
}

}  // namespace abut::test
