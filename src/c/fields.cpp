#include "abut/mass.hpp"
#include "c/grid.hpp"
#include "c/values.hpp"

using namespace abut;
using namespace abut::detail::c;

Grid detail::c::grid_of(const abut_grid* grid) {
  if (required(grid, "grid")->order != ABUT_C_ORDER && grid->order != ABUT_FORTRAN_ORDER)
    throw InvalidInput("order", "must be ABUT_C_ORDER or ABUT_FORTRAN_ORDER");
  Grid made = {.origin = vec3(grid->origin),
               .spacing = vec3(grid->spacing),
               .order = static_cast<GridOrder>(grid->order)};
  const std::array axes = {grid->xs, grid->ys, grid->zs};
  for (std::size_t i = 0; i < 3; ++i) {
    made.shape[i] = grid->shape[i];
    made.first[i] = grid->first[i];
    if (axes[i] != nullptr) made.axes[i] = {axes[i], grid->shape[i]};
  }
  return made;
}

extern "C" {

abut_status abut_body_signed_distance_grid(const abut_body* body, const abut_pose* pose,
                                           const abut_grid* grid, double band, uint32_t threads,
                                           double* values) {
  return call([&] {
    const Grid nodes = grid_of(grid);
    signed_distance_grid(held(body, "body"), pose_of(pose, "pose"), nodes, band,
                         node_array(nodes, values, "values"), {threads});
  });
}

abut_status abut_body_inside_grid(const abut_body* body, const abut_pose* pose,
                                  const abut_grid* grid, uint32_t threads, uint8_t* mask) {
  return call([&] {
    const Grid nodes = grid_of(grid);
    inside_grid(held(body, "body"), pose_of(pose, "pose"), nodes, node_array(nodes, mask, "mask"),
                {threads});
  });
}

abut_status abut_scene_signed_distance_grid(const abut_scene* scene, const abut_grid* grid,
                                            double band, uint32_t threads, double* values,
                                            int32_t* ids) {
  return call([&] {
    const Grid nodes = grid_of(grid);
    signed_distance_grid(held(scene, "scene"), nodes, band, node_array(nodes, values, "values"),
                         optional_ids(nodes, ids), {threads});
  });
}

abut_status abut_scene_inside_grid(const abut_scene* scene, const abut_grid* grid, uint32_t threads,
                                   uint8_t* mask, int32_t* ids) {
  return call([&] {
    const Grid nodes = grid_of(grid);
    inside_grid(held(scene, "scene"), nodes, node_array(nodes, mask, "mask"),
                optional_ids(nodes, ids), {threads});
  });
}

abut_status abut_body_mass_properties(const abut_body* body, const abut_pose* pose,
                                      abut_mass_properties* result) {
  return answer(result, "result", [&] {
    const MassProperties found = mass_properties(held(body, "body"), pose_of(pose, "pose"));
    abut_mass_properties plain = {.volume = found.volume,
                                  .inside_estimated = found.inside_estimated};
    store(found.centroid, plain.centroid);
    for (std::size_t i = 0; i < 3; ++i) store(found.inertia[i], plain.inertia[i]);
    return plain;
  });
}

}  // extern "C"
