// Poses, shapes, meshes, curves and bodies.

#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/vector.h>

#include "abut/abut.hpp"
#include "bindings.hpp"
#include "descriptions.hpp"
#include "rows.hpp"

namespace abut::python {
namespace {

template <class Number>
using Triples = nb::ndarray<nb::numpy, const Number>;

template <class Number, class Triple>
Triples<Number> view_of(std::span<const Triple> triples) {
  return Triples<Number>(reinterpret_cast<const Number*>(triples.data()), {triples.size(), 3});
}

void bind_poses(nb::module_& module) {
  module.def("pose_row", [](nb::handle poses, const char* name) {
    return answer(Cost::light, 1, &row_of, Column<Pose>(poses, name));
  });
  def_function(
      module, "pose_matrix", +[](const Pose& pose) { return pose.matrix(); }, "pose");
  def_function(
      module, "pose_inverse", +[](const Pose& pose) { return row_of(inverse(pose)); }, "pose");
  def_function(
      module, "compose",
      +[](const Pose& outer, const Pose& inner) { return row_of(compose(outer, inner)); }, "outer",
      "inner");
  def_function(
      module, "to_world", +[](const Pose& pose, const Vec3& point) { return pose.to_world(point); },
      "pose", "points");
  def_function(
      module, "to_local", +[](const Pose& pose, const Vec3& point) { return pose.to_local(point); },
      "pose", "points");
  def_function(
      module, "turn",
      +[](const Vec3& axis, double radians) {
        return Rotation::from_axis_angle(axis, radians).quaternion();
      },
      "axis", "angle");
  def_function(
      module, "pose_at",
      +[](const Pose& start, const Pose& end, double time) {
        return row_of(pose_at({start, end}, time));
      },
      "start", "end", "time");

  def_function(
      module, "pose2_row", +[](const Pose2& pose) { return pose; }, "");
  def_function(module, "pose2_from_direction", Pose2::from_direction, "position", "direction");
  def_function(
      module, "to_world2",
      +[](const Pose2& pose, const Vec2& point) { return pose.to_world(point); }, "pose", "points");
}

void bind_meshes(nb::module_& module) {
  nb::class_<Mesh>(module, "Mesh")
      .def(
          "vertices", [](const Mesh& mesh) { return view_of<double>(mesh.vertices()); },
          nb::rv_policy::reference_internal)
      .def(
          "faces", [](const Mesh& mesh) { return view_of<std::uint32_t>(mesh.facets()); },
          nb::rv_policy::reference_internal)
      .def("bounds", [](const Mesh& mesh) { return bytes_of(mesh.bounds()); })
      .def("inside", [](const Mesh& mesh) { return static_cast<int>(mesh.inside()); })
      .def("part_starts", [](const Mesh& mesh) { return table_of(mesh.part_starts()); })
      .def("is_closed",
           [](const Mesh& mesh) { return unlocked([&] { return Body(mesh).is_closed(); }); })
      .def("has_inside",
           [](const Mesh& mesh) { return unlocked([&] { return Body(mesh).has_inside(); }); })
      .def("area", &Mesh::area)
      .def("memory_bytes", &Mesh::memory_bytes)
      .def("moved", [](const Mesh& mesh, nb::handle pose, unsigned threads) {
        const auto motion = value_of<Pose>(pose, "pose");
        return unlocked([&] { return mesh.moved(motion, {threads}); });
      });
  nb::class_<MeshOptions>(module, "MeshOptions")
      .def("__init__", [](MeshOptions* self, nb::handle scale, unsigned threads,
                          std::uint8_t inside, nb::handle part_starts) {
        new (self) MeshOptions{value_of<Vec3>(scale, "scale"),
                               {threads},
                               static_cast<Inside>(inside),
                               values_of<std::uint32_t>(part_starts, "part_starts")};
      });
  module.def("indexed_mesh", [](nb::handle vertices, nb::handle faces, const MeshOptions& options) {
    auto points = values_of<Vec3>(vertices, "vertices");
    auto facets = values_of<Facet>(faces, "faces");
    return unlocked([&] { return Mesh(std::move(points), std::move(facets), options); });
  });
  module.def("triangle_mesh", [](nb::handle triangles, const MeshOptions& options) {
    const auto corners = values_of<Triangle>(triangles, "triangles");
    return unlocked([&] { return Mesh(corners, options); });
  });
  module.def("facet_bodies", [](const Mesh& mesh, unsigned threads) {
    return table_of(unlocked([&] { return find_bodies(mesh, {threads}); }).facet_body);
  });
  module.def("split_bodies", [](const Mesh& mesh, unsigned threads) {
    return unlocked([&] { return split_bodies(mesh, {threads}); });
  });
  module.def("convex_hull",
             [](const Mesh& mesh) { return unlocked([&] { return convex_hull(mesh); }); });
  module.def("tessellate", tessellate);
}

void bind_curves(nb::module_& module) {
  using LoopRows = std::vector<std::pair<nb::any, bool>>;
  nb::class_<Curve>(module, "Curve")
      .def("__init__",
           [](Curve* self, const LoopRows& given) {
             std::vector<Loop> loops;
             loops.reserve(given.size());
             for (const auto& [points, closed] : given) {
               loops.push_back({values_of<Vec2>(points, "loops"), closed});
             }
             const Unlocked released;
             new (self) Curve(std::move(loops));
           })
      .def("loops",
           [](const Curve& curve) {
             LoopRows loops;
             for (const Loop& loop : curve.loops()) {
               loops.emplace_back(table_of(loop.points), loop.closed);
             }
             return loops;
           })
      .def("segment_count", &Curve::segment_count)
      .def("segment",
           [](const Curve& curve, std::size_t index) { return bytes_of(curve.segment(index)); })
      .def("bounds",
           [](const Curve& curve) {
             return bytes_of(std::array{curve.bounds_min(), curve.bounds_max()});
           })
      .def("length", &Curve::length)
      .def("moved", [](const Curve& curve, nb::handle pose) {
        return curve.moved(value_of<Pose2>(pose, "pose"));
      });
}

void bind_patches(nb::module_& module) {
  nb::class_<FlatPatch>(module, "FlatPatch").def("__init__", [](FlatPatch* self, nb::handle rows) {
    new (self) FlatPatch(values_of<Triangle>(rows, "triangles"));
  });
}

void bind_boxes(nb::module_& module) {
  static constexpr auto parts_of = [](const OrientedBox& fitted) {
    return std::pair(bytes_of(fitted.box), bytes_of(row_of(fitted.pose)));
  };
  module.def("shape_bounds", [](const Shape& shape, nb::handle pose) {
    return answer(
        Cost::light, 1, [&](const Pose& at) { return bounds(shape, at); },
        Column<Pose>(pose, "pose"));
  });
  module.def("mesh_bounds", [](const Mesh& mesh, nb::handle pose) {
    return answer(
        Cost::light, 1, [&](const Pose& at) { return bounds(mesh, at); },
        Column<Pose>(pose, "pose"));
  });
  module.def("point_bounds",
             [](nb::handle points) { return bytes_of(bounds(values_of<Vec3>(points, "points"))); });
  module.def("fit_shape", [](const Shape& shape) { return parts_of(fit_box(shape)); });
  module.def("fit_points", [](nb::handle rows) {
    const auto points = values_of<Vec3>(rows, "points");
    return parts_of(unlocked([&] { return fit_box(points); }));
  });
  module.def("overlapping_pairs", [](nb::handle rows) {
    const auto boxes = values_of<Bounds>(rows, "boxes");
    return table_of(unlocked([&] { return overlapping_pairs(boxes); }));
  });
}

}  // namespace

void bind_geometry(nb::module_& module) {
  bind_poses(module);
  def_shape_class<Shape>(module, "Shape");
  bind_meshes(module);
  bind_curves(module);
  bind_patches(module);
  bind_boxes(module);
}

}  // namespace abut::python
