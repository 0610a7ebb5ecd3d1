// Curves in the plane.

#include <string>
#include <utility>

#include "abut/plane.hpp"
#include "c/grid.hpp"
#include "c/values.hpp"

using namespace abut;
using namespace abut::detail::c;

namespace {

Pose2 pose2_of(const abut_pose2* pose, const char* name) {
  if (pose == nullptr) return {};
  try {
    return Pose2({pose->position[0], pose->position[1]}, pose->radians);
  } catch (const InvalidInput& error) {
    refuse_part(name, error);
  }
}

std::vector<Pose2> pose2_list(const abut_pose2* poses, std::size_t count) {
  std::vector<Pose2> list(count);
  for (std::size_t i = 0; poses != nullptr && i < count; ++i)
    list[i] = pose2_of(poses + i, ("poses[" + std::to_string(i) + "]").c_str());
  return list;
}

std::vector<Vec2> vec2_list(const double* xy, std::size_t count) {
  required(xy, count, "points");
  std::vector<Vec2> list(count);
  for (std::size_t i = 0; i < count; ++i) list[i] = {xy[2 * i], xy[2 * i + 1]};
  return list;
}

std::vector<Curve> curve_list(const abut_curve* const* curves, std::size_t count) {
  required(curves, count, "curves");
  std::vector<Curve> list;
  list.reserve(count);
  for (std::size_t i = 0; i < count; ++i) list.push_back(held(curves[i], "each of curves"));
  return list;
}

Grid plane_grid_of(const abut_grid* grid) {
  Grid nodes = grid_of(grid);
  nodes.shape[2] = 1;
  return nodes;
}

abut_closest_segments plain_segments(const CurveDistance& found) {
  return {.distance = found.distance,
          .point_a = {found.point_a.x, found.point_a.y},
          .point_b = {found.point_b.x, found.point_b.y},
          .segment_a = found.segment_a,
          .segment_b = found.segment_b,
          .intersecting = found.intersecting};
}

}  // namespace

extern "C" {

abut_status abut_curve_create(const double* points, const size_t* loop_sizes,
                              const abut_bool* closed, size_t loop_count, abut_curve** curve) {
  return create(curve, "curve", [&] {
    required(loop_sizes, loop_count, "loop_sizes");
    std::vector<Loop> loops(loop_count);
    for (std::size_t i = 0; i < loop_count; ++i) {
      loops[i] = {vec2_list(points, loop_sizes[i]), closed == nullptr || closed[i] != 0};
      points += 2 * loop_sizes[i];
    }
    return Curve(std::move(loops));
  });
}

void abut_curve_free(abut_curve* curve) { delete curve; }

abut_status abut_curve_distance(const abut_curve* a, const abut_pose2* pose_a, const abut_curve* b,
                                const abut_pose2* pose_b, abut_closest_segments* result) {
  return answer(result, "result", [&] {
    return plain_segments(abut::distance(held(a, "a"), pose2_of(pose_a, "pose_a"), held(b, "b"),
                                         pose2_of(pose_b, "pose_b")));
  });
}

abut_status abut_curve_intersects(const abut_curve* a, const abut_pose2* pose_a,
                                  const abut_curve* b, const abut_pose2* pose_b,
                                  abut_bool* result) {
  return answer(result, "result", [&] {
    return intersects(held(a, "a"), pose2_of(pose_a, "pose_a"), held(b, "b"),
                      pose2_of(pose_b, "pose_b"));
  });
}

abut_status abut_curve_collides(const abut_curve* a, const abut_pose2* pose_a, const abut_curve* b,
                                const abut_pose2* pose_b, abut_bool* result) {
  return answer(result, "result", [&] {
    return collides(held(a, "a"), pose2_of(pose_a, "pose_a"), held(b, "b"),
                    pose2_of(pose_b, "pose_b"));
  });
}

abut_status abut_curve_locate(const abut_curve* curve, const abut_pose2* pose, const double* points,
                              size_t count, uint32_t threads, abut_location* results) {
  return call([&] {
    required(results, count, "results");
    const std::vector<Location> found = locate_batch(held(curve, "curve"), pose2_of(pose, "pose"),
                                                     vec2_list(points, count), {threads});
    for (std::size_t i = 0; i < count; ++i) results[i] = static_cast<abut_location>(found[i]);
  });
}

abut_status abut_curve_surface_points(const abut_curve* curve, const abut_pose2* pose,
                                      const double* points, size_t count, uint32_t threads,
                                      abut_curve_point* results) {
  return call([&] {
    required(results, count, "results");
    const std::vector<CurvePoint> found = closest_surface_point_batch(
        held(curve, "curve"), pose2_of(pose, "pose"), vec2_list(points, count), {threads});
    std::ranges::transform(found, results, [](const CurvePoint& point) {
      return abut_curve_point{point.signed_distance,
                              {point.closest.x, point.closest.y},
                              point.segment,
                              static_cast<abut_location>(point.location)};
    });
  });
}

abut_status abut_curve_first_contact(const abut_curve* a, const abut_pose2* from_a,
                                     const abut_pose2* to_a, const abut_curve* b,
                                     const abut_pose2* from_b, const abut_pose2* to_b,
                                     const double* tolerance, abut_curve_contact* result) {
  return answer(result, "result", [&] {
    SweepOptions options;
    if (tolerance != nullptr) options.tolerance = *tolerance;
    const CurveContact found =
        first_contact(held(a, "a"), {pose2_of(from_a, "from_a"), pose2_of(to_a, "to_a")},
                      held(b, "b"), {pose2_of(from_b, "from_b"), pose2_of(to_b, "to_b")}, options);
    return abut_curve_contact{.time = found.time,
                              .normal = {found.normal.x, found.normal.y},
                              .point_a = {found.point_a.x, found.point_a.y},
                              .point_b = {found.point_b.x, found.point_b.y},
                              .tolerance = found.tolerance,
                              .segment_a = found.segment_a,
                              .segment_b = found.segment_b,
                              .outcome = static_cast<abut_sweep_outcome>(found.outcome)};
  });
}

abut_status abut_curves_close_pairs(const abut_curve* const* curves, const abut_pose2* poses,
                                    size_t curve_count, double cutoff, uint32_t threads,
                                    abut_curve_pair** pairs, size_t* count) {
  const auto find = [&] {
    return close_pairs(curve_list(curves, curve_count), pose2_list(poses, curve_count), cutoff,
                       {threads});
  };
  return answer_list(pairs, "pairs", count, find, [](const CloseCurves& pair) {
    return abut_curve_pair{pair.a, pair.b, plain_segments(pair.closest)};
  });
}

abut_status abut_curves_signed_distance_grid(const abut_curve* const* curves,
                                             const abut_pose2* poses, size_t curve_count,
                                             const abut_grid* grid, double band, uint32_t threads,
                                             double* values, int32_t* ids) {
  return call([&] {
    const Grid nodes = plane_grid_of(grid);
    signed_distance_grid(curve_list(curves, curve_count), pose2_list(poses, curve_count), nodes,
                         band, node_array(nodes, values, "values"), optional_ids(nodes, ids),
                         {threads});
  });
}

abut_status abut_curves_inside_grid(const abut_curve* const* curves, const abut_pose2* poses,
                                    size_t curve_count, const abut_grid* grid, uint32_t threads,
                                    uint8_t* mask, int32_t* ids) {
  return call([&] {
    const Grid nodes = plane_grid_of(grid);
    inside_grid(curve_list(curves, curve_count), pose2_list(poses, curve_count), nodes,
                node_array(nodes, mask, "mask"), optional_ids(nodes, ids), {threads});
  });
}

}  // extern "C"
