// Curves as bodies in the plane.

#include "abut/plane.hpp"

#include <nanobind/stl/vector.h>

#include "bindings.hpp"
#include "grid_arguments.hpp"
#include "rows.hpp"

namespace abut::python {
namespace {

template <class Answer>
void def_curve_point_query(nb::module_& module, const char* name,
                           Answer (*query)(const Curve&, const Pose2&, const Vec2&)) {
  module.def(name, [=](const Curve& curve, nb::handle points, nb::handle pose, unsigned threads) {
    const auto at = [&](const Vec2& point, const Pose2& p) { return query(curve, p, point); };
    return answer(Cost::light, threads, at, Column<Vec2>(points, "points"),
                  Column<Pose2>(pose, "pose"));
  });
}

nb::any sweep_curves(const Curve& a, const Curve& b, nb::handle start_a, nb::handle end_a,
                     nb::handle start_b, nb::handle end_b, unsigned threads, bool has_tolerance,
                     double tolerance, std::size_t max_steps) {
  const SweepOptions options = {has_tolerance ? std::optional(tolerance) : std::nullopt, max_steps};
  const auto sweep = [&](const Pose2& a0, const Pose2& a1, const Pose2& b0, const Pose2& b1) {
    return first_contact(a, {a0, a1}, b, {b0, b1}, options);
  };
  return answer(Cost::heavy, threads, sweep, Column<Pose2>(start_a, "motion_a.start"),
                Column<Pose2>(end_a, "motion_a.end"), Column<Pose2>(start_b, "motion_b.start"),
                Column<Pose2>(end_b, "motion_b.end"));
}

void bind_curve_grids(nb::module_& module) {
  module.def(
      "curves_signed_distance_grid",
      [](const std::vector<Curve>& curves, nb::handle rows, const GridTuple& grid, double band,
         const NodeArray<double>& values, const NodeArray<std::int32_t>& ids, unsigned threads) {
        const auto poses = values_of<Pose2>(rows, "pose");
        unlocked([&] {
          signed_distance_grid(curves, poses, grid_of(grid), band, nodes_of(values), nodes_of(ids),
                               {threads});
        });
      });
  module.def("curves_inside_grid", [](const std::vector<Curve>& curves, nb::handle rows,
                                      const GridTuple& grid, const NodeArray<std::uint8_t>& mask,
                                      const NodeArray<std::int32_t>& ids, unsigned threads) {
    const auto poses = values_of<Pose2>(rows, "pose");
    unlocked([&] {
      inside_grid(curves, poses, grid_of(grid), nodes_of(mask), nodes_of(ids), {threads});
    });
  });
}

}  // namespace

void bind_plane(nb::module_& module) {
  bind_curve_grids(module);
  def_curve_point_query<Location>(module, "curve_locate", locate);
  def_curve_point_query<CurvePoint>(module, "curve_surface_point", closest_surface_point);
  def_pair_query<Curve, Curve, Pose2>(module, "curves_collide", Cost::light, collides);
  module.def("curves_first_contact", sweep_curves);
  def_function(
      module, "pose2_at",
      +[](const Pose2& start, const Pose2& end, const double& time) {
        return pose_at(Motion2{start, end}, time);
      },
      "start", "end", "time");
  module.def("close_loops", [](const Curve& curve, double cutoff, unsigned threads) {
    return table_of(unlocked([&] { return close_pairs(curve, cutoff, {threads}); }));
  });
  module.def("close_curves", [](const std::vector<Curve>& curves, nb::handle rows, double cutoff,
                                unsigned threads) {
    const auto poses = values_of<Pose2>(rows, "poses");
    return table_of(unlocked([&] { return close_pairs(curves, poses, cutoff, {threads}); }));
  });
}

}  // namespace abut::python
