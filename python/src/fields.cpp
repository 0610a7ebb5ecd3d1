// Grids and mass properties.

#include "abut/mass.hpp"
#include "bindings.hpp"
#include "grid_arguments.hpp"
#include "rows.hpp"
#include "shared_scene.hpp"

namespace abut::python {

void bind_fields(nb::module_& module) {
  module.attr("max_grid_nodes") = max_grid_nodes;
  module.def("signed_distance_grid",
             [](BodyRef body, nb::handle pose, const GridTuple& grid, double band,
                const NodeArray<double>& values, unsigned threads) {
               const auto at = value_of<Pose>(pose, "pose");
               unlocked([&] {
                 signed_distance_grid(body, at, grid_of(grid), band, nodes_of(values), {threads});
               });
             });
  module.def("inside_grid", [](BodyRef body, nb::handle pose, const GridTuple& grid,
                               const NodeArray<std::uint8_t>& mask, unsigned threads) {
    const auto at = value_of<Pose>(pose, "pose");
    unlocked([&] { inside_grid(body, at, grid_of(grid), nodes_of(mask), {threads}); });
  });
  module.def("scene_signed_distance_grid", [](const SharedScene& shared, const GridTuple& grid,
                                              double band, const NodeArray<double>& values,
                                              const NodeArray<std::int32_t>& ids,
                                              unsigned threads) {
    const std::shared_ptr<const Scene> scene = shared.read();
    unlocked([&] {
      signed_distance_grid(*scene, grid_of(grid), band, nodes_of(values), nodes_of(ids), {threads});
    });
  });
  module.def("scene_inside_grid", [](const SharedScene& shared, const GridTuple& grid,
                                     const NodeArray<std::uint8_t>& mask,
                                     const NodeArray<std::int32_t>& ids, unsigned threads) {
    const std::shared_ptr<const Scene> scene = shared.read();
    unlocked([&] { inside_grid(*scene, grid_of(grid), nodes_of(mask), nodes_of(ids), {threads}); });
  });
  module.def("mass_properties", [](BodyRef body, nb::handle pose) {
    const auto at = value_of<Pose>(pose, "pose");
    return bytes_of(unlocked([&] { return mass_properties(body, at); }));
  });
}

}  // namespace abut::python
