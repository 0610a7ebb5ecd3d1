#include "same_bits/inputs.hpp"
#include "same_bits/workloads.hpp"

namespace abut::test {
namespace {

Vec2 plane_point(Inputs& inputs, int reach) {
  const Vec3 point = inputs.point(reach);
  return {point.x, point.y};
}

void add_curve_queries(Inputs& inputs, Threads threads, Workload& work) {
  const std::vector curves = {inputs.curve(), inputs.curve()};
  const std::vector poses = {Pose2(plane_point(inputs, 4), 0.5), Pose2(plane_point(inputs, 4))};
  const Vec2 point = plane_point(inputs, 4);
  const Motion2 motion = {Pose2({inputs.length(60, 80), 0}, 2), poses[0]};
  const double step = inputs.length(1, 2);
  const Grid grid = {.spacing = {step, step}, .shape = {12, 12, 1}, .first = {-6, -6}};
  work.emplace_back([=](Digest& digest) {
    const CurvePoint near = closest_surface_point(curves[0], poses[0], point);
    digest.add(near.location, near.signed_distance, near.closest, near.segment);
    const CurveContact met = first_contact(curves[0], motion, curves[1], {});
    digest.add(met.outcome, met.time, met.point_a, met.normal, met.segment_a, met.segment_b);
    std::vector<double> values(node_count(grid));
    std::vector<std::int32_t> ids(values.size());
    signed_distance_grid(curves, poses, grid, step, values, ids, threads);
    digest.add(values, ids);
  });
}

void add_periodic_queries(Inputs& inputs, Threads threads, Workload& work) {
  Scene scene;
  scene.set_period({inputs.length(20, 24), 0, inputs.length(12, 16)});
  for (int kind = 0; kind < 8; ++kind) {
    const Shape shape = inputs.shape(kind);
    scene.add(std::to_string(kind), shape, inputs.pose(16));
  }
  work.emplace_back([=, limit = inputs.length(2, 4)](Digest& digest) {
    for (const ScenePair& pair : scene.pairs_within(limit, threads)) digest.add(pair, pair.shift);
    digest.add(scene.nearest_pair(threads));
  });
}

}  // namespace

Workload plane_and_periods(Threads threads) {
  Workload work;
  for (Inputs& inputs : all_styles(19)) {
    add_curve_queries(inputs, threads, work);
    add_periodic_queries(inputs, threads, work);
  }
  return work;
}

}  // namespace abut::test
