// Robots, point clouds and voxel grids.

#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "abut/cloud_file.hpp"
#include "abut/tessellate.hpp"
#include "abut/urdf.hpp"
#include "bindings.hpp"
#include "rows.hpp"
#include "shared_scene.hpp"

namespace abut::python {
namespace {

using robot::Obstacles;
using robot::Robot;

template <class Value>
std::span<const Value> span_of(const Rows& rows) {
  const Bytes first = rows.row(0);
  return {reinterpret_cast<const Value*>(first.data()),
          rows.count() * first.size() / sizeof(Value)};
}

template <class Value>
std::vector<Value> list_of(std::span<const Value> values) {
  return {values.begin(), values.end()};
}

struct PathRow {
  SweepOutcome outcome;
  std::size_t segment;
  double time;
  std::size_t steps;
  Maybe<robot::Pair> pair;
};

// Name, type, origin, axis, lower, upper, mimics, multiplier, offset.
using JointFields = std::tuple<std::string, int, nb::bytes, std::array<double, 3>, double, double,
                               std::string, double, double>;
using PartFields = std::pair<Body, nb::bytes>;
using LinkFields = std::tuple<std::string, std::string, JointFields, std::vector<PartFields>>;
using RobotFields = std::tuple<std::string, std::vector<LinkFields>, std::vector<robot::LinkPair>,
                               std::vector<robot::LinkPair>>;

RobotFields robot_fields(const Robot& robot) {
  const auto& [name, links, disabled, touching] = robot.description();
  std::vector<LinkFields> rows;
  for (const robot::Link& link : links) {
    const robot::Joint& joint = link.joint;
    std::vector<PartFields> parts;
    parts.reserve(link.parts.size());
    for (const auto& [body, origin] : link.parts)
      parts.emplace_back(body, bytes_of(row_of(origin)));
    rows.emplace_back(
        link.name, link.parent,
        JointFields(joint.name, static_cast<int>(joint.type), bytes_of(row_of(joint.origin)),
                    {joint.axis.x, joint.axis.y, joint.axis.z}, joint.lower, joint.upper,
                    joint.mimics, joint.multiplier, joint.offset),
        parts);
  }
  return {name, rows, disabled, touching};
}

Robot robot_of(const RobotFields& fields) {
  robot::Description description = {
      std::get<0>(fields), {}, std::get<2>(fields), std::get<3>(fields)};
  for (const auto& [link, parent, joint, parts] : std::get<1>(fields)) {
    const auto& [name, type, origin, axis, lower, upper, mimics, multiplier, offset] = joint;
    description.links.push_back({link,
                                 parent,
                                 {name,
                                  static_cast<robot::JointType>(type),
                                  value_of<Pose>(origin, "origin"),
                                  {axis[0], axis[1], axis[2]},
                                  lower,
                                  upper,
                                  mimics,
                                  multiplier,
                                  offset}});
    for (const auto& [body, pose] : parts)
      description.links.back().parts.push_back({body, value_of<Pose>(pose, "origin")});
  }
  return unlocked([&] { return Robot(description); });
}

/// Of the scene as it was. While this holds it, a change to the scene goes to a copy.
struct SceneObstacles {
  std::shared_ptr<const Scene> scene;
  Obstacles obstacles;
};

void def_clouds(nb::module_& module) {
  nb::class_<PointCloud>(module, "PointCloud")
      .def("__init__",
           [](PointCloud* self, nb::handle points, double radius) {
             auto list = list_of(span_of<Vec3>(Rows(points, "points")));
             new (self) PointCloud(unlocked([&] { return PointCloud(std::move(list), radius); }));
           })
      .def("points", [](const PointCloud& cloud) { return table_of(cloud.points()); })
      .def("radius", &PointCloud::radius)
      .def("display_mesh", display_mesh);
  module.def("read_cloud", [](const nb::bytes& path, double radius, nb::handle scale) {
    const std::filesystem::path file = path_of(path);
    const auto factors = value_of<Vec3>(scale, "scale");
    return unlocked([&] { return read_cloud(file, radius, factors); });
  });
  module.def("voxel_mesh", [](nb::handle occupied, const std::array<std::size_t, 3>& shape,
                              nb::handle origin, nb::handle spacing, unsigned threads) {
    const Rows cells(occupied, "occupied");
    const VoxelGrid grid = {shape, span_of<std::uint8_t>(cells), value_of<Vec3>(origin, "origin"),
                            value_of<Vec3>(spacing, "spacing")};
    return unlocked([&] { return voxel_mesh(grid, {threads}); });
  });
}

void def_obstacles(nb::module_& module) {
  nb::class_<SceneObstacles>(module, "Obstacles")
      .def(
          "__init__",
          [](SceneObstacles* self, const SharedScene& shared,
             const std::vector<robot::LinkPair>& touching) {
            const std::shared_ptr<const Scene> scene = shared.read();
            new (self) SceneObstacles{scene, unlocked([&] { return Obstacles(*scene, touching); })};
          })
      .def("names", [](const SceneObstacles& self) { return list_of(self.obstacles.names()); })
      .def("is_of", [](const SceneObstacles& self, const SharedScene& shared) {
        return self.scene == shared.read();
      });
}

std::pair<nb::any, nb::any> tables_of(const robot::Pairs& found) {
  return {table_of(found.pairs), table_of(found.gradients)};
}

/// For one configuration as an array of doubles, among obstacles that are still those of `shared`.
/// Otherwise nothing.
std::optional<bool> collides_at_once(const Robot& robot, nb::handle q, const SceneObstacles& among,
                                     const SharedScene& shared) {
  Py_buffer view;
  if (among.scene != shared.read()) return std::nullopt;
  if (PyObject_GetBuffer(q.ptr(), &view, PyBUF_ND | PyBUF_FORMAT) != 0) {
    PyErr_Clear();
    return std::nullopt;
  }
  const std::unique_ptr<Py_buffer, void (*)(Py_buffer*)> held(&view, PyBuffer_Release);
  const std::size_t width = robot.joint_names().size();
  if (view.ndim != 1 || std::string_view(view.format) != "d" ||
      std::cmp_not_equal(view.shape[0], width))
    return std::nullopt;
  return robot.collides({static_cast<const double*>(view.buf), width}, among.obstacles);
}

void def_robot_queries(nb::class_<Robot>& robots) {
  robots
      .def("link_poses",
           [](const Robot& robot, nb::handle q) {
             const Rows rows(q, "q");
             const std::size_t width = robot.joint_names().size();
             std::vector<PoseRow> poses;
             for (std::size_t i = 0; i < rows.count(); ++i) {
               for (const Pose& pose :
                    robot.link_poses(span_of<double>(rows).subspan(i * width, width)))
                 poses.push_back(row_of(pose));
             }
             return table_of(poses);
           })
      .def("collides",
           [](const Robot& robot, nb::handle q, const SceneObstacles& among, unsigned threads) {
             const Rows rows(q, "q");
             const auto values = span_of<double>(rows);
             if (!rows.is_batch()) return to_python(robot.collides(values, among.obstacles));
             const auto found =
                 unlocked([&] { return robot.collides_batch(values, among.obstacles, {threads}); });
             return table_of(std::vector<std::uint8_t>(found.begin(), found.end()));
           })
      .def("collides_at_once", collides_at_once)
      .def("nearest_pairs",
           [](const Robot& robot, nb::handle q, const SceneObstacles& among, unsigned threads) {
             const Rows rows(q, "q");
             return tables_of(unlocked([&] {
               return robot.nearest_pairs(span_of<double>(rows), among.obstacles, {threads});
             }));
           })
      .def("pairs_within",
           [](const Robot& robot, nb::handle q, const SceneObstacles& among, double margin,
              unsigned threads) {
             const Rows rows(q, "q");
             return tables_of(unlocked([&] {
               return robot.pairs_within(span_of<double>(rows), among.obstacles, margin, {threads});
             }));
           })
      .def("check_path", [](const Robot& robot, nb::handle waypoints, const SceneObstacles& among,
                            double clearance, double tolerance, std::size_t max_steps,
                            unsigned threads) {
        const Rows rows(waypoints, "waypoints");
        const robot::PathCheck found = unlocked([&] {
          return robot.check_path(span_of<double>(rows), among.obstacles,
                                  {clearance, tolerance, max_steps}, {threads});
        });
        return bytes_of(PathRow{found.outcome, found.segment, found.time, found.steps, found.pair});
      });
}

}  // namespace

void bind_robots(nb::module_& module) {
  def_clouds(module);
  def_obstacles(module);
  nb::class_<Robot> robots(module, "Robot");
  robots.def_static("of", robot_of)
      .def("fields", robot_fields)
      .def("joint_names", [](const Robot& robot) { return list_of(robot.joint_names()); })
      .def("limits",
           [](const Robot& robot) {
             return std::pair(list_of(robot.lower()), list_of(robot.upper()));
           })
      .def("checked_pairs", &Robot::checked_pairs)
      .def("rest", &Robot::rest)
      .def("colliding_pairs",
           [](const Robot& robot, nb::handle q) {
             return robot.colliding_pairs(span_of<double>(Rows(q, "q")));
           })
      .def("without_pairs",
           [](const Robot& robot, const std::vector<robot::LinkPair>& pairs) {
             return robot.without_pairs(pairs);
           })
      .def("with_attached",
           [](const Robot& robot, const std::string& name, const Body& body,
              const std::string& link, nb::handle pose, const std::vector<std::string>& touching) {
             return robot.with_attached(name, body, link, value_of<Pose>(pose, "pose"), touching);
           });
  def_robot_queries(robots);
  module.def(
      "read_urdf",
      [](const nb::bytes& path, const std::optional<nb::bytes>& srdf,
         const std::vector<nb::bytes>& package_dirs) {
        robot::UrdfOptions options;
        if (srdf) options.srdf = path_of(*srdf);
        for (const nb::bytes& folder : package_dirs)
          options.package_dirs.push_back(path_of(folder));
        const std::filesystem::path file = path_of(path);
        return unlocked([&] { return robot::read_urdf(file, options); });
      },
      nb::arg("path"), nb::arg("srdf").none(), nb::arg("package_dirs"));
  module.def("read_waypoints", [](const nb::bytes& path, const Robot& robot) {
    return table_of(robot::read_waypoints(path_of(path), robot));
  });
}

}  // namespace abut::python
