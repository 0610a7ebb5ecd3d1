// Meshes, casts and scenes in Q32.32.

#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/vector.h>

#include <bit>
#include <map>

#include "bindings.hpp"
#include "fixed_bodies.hpp"
#include "rows.hpp"

namespace abut::python {
namespace {

using Exclusions = std::array<fixed::Groups, fixed::group_count>;

/// A body of a scene, for a pickle. `body` counts the distinct ones.
struct MemberRow {
  fixed::BodyId id;
  std::size_t body;
  std::size_t group;
  std::array<Fixed64, 7> pose;
};

fixed::Body owned_body(nb::handle given) {
  const fixed::BodyRef body = fixed_body_of(given);
  return body.mesh ? fixed::Body(*body.mesh) : fixed::Body(*body.shape);
}

nb::object object_of(const fixed::Body& body) {
  return body.mesh() ? nb::cast(*body.mesh(), nb::rv_policy::copy)
                     : nb::cast(*body.shape(), nb::rv_policy::copy);
}

std::optional<Fixed64> raw_limit(std::optional<std::int64_t> raw) {
  return raw ? std::optional(Fixed64{*raw}) : std::nullopt;
}

void bind_fixed_meshes(nb::module_& module) {
  nb::class_<fixed::Mesh>(module, "FixedMesh")
      .def("vertices", [](const fixed::Mesh& mesh) { return table_of(mesh.vertices()); })
      .def("faces", [](const fixed::Mesh& mesh) { return table_of(mesh.facets()); })
      .def("inside", [](const fixed::Mesh& mesh) { return static_cast<int>(mesh.inside()); })
      .def("part_starts", [](const fixed::Mesh& mesh) { return table_of(mesh.part_starts()); })
      .def("memory_bytes", &fixed::Mesh::memory_bytes);
  module.def("fixed_mesh", [](nb::handle vertices, nb::handle faces, const MeshOptions& options) {
    auto points = values_of<fixed::Vec3>(vertices, "vertices");
    auto facets = values_of<Facet>(faces, "faces");
    return unlocked([&] {
      return fixed::Mesh(std::move(points), std::move(facets), options.inside, options.part_starts);
    });
  });
  module.def("fixed_rounded_mesh",
             [](const Mesh& mesh) { return unlocked([&] { return fixed::Mesh(mesh); }); });
}

void bind_fixed_body_queries(nb::module_& module) {
  module.def("fixed_proximity", [](nb::handle a, nb::handle b, nb::handle pose_a, nb::handle pose_b,
                                   unsigned threads) {
    const fixed::BodyRef first = fixed_body_of(a);
    const fixed::BodyRef second = fixed_body_of(b);
    const auto at = [&](const fixed::Pose& p, const fixed::Pose& q) {
      return fixed::proximity(first, p, second, q);
    };
    return answer(first.mesh || second.mesh ? Cost::heavy : Cost::light, threads, at,
                  Column<fixed::Pose>(pose_a, "pose_a"), Column<fixed::Pose>(pose_b, "pose_b"));
  });
  module.def("fixed_contacts",
             [](nb::handle a, nb::handle b, nb::handle pose_a, nb::handle pose_b) {
               const fixed::BodyRef first = fixed_body_of(a);
               const fixed::BodyRef second = fixed_body_of(b);
               const auto p = value_of<fixed::Pose>(pose_a, "pose_a");
               const auto q = value_of<fixed::Pose>(pose_b, "pose_b");
               return table_of(unlocked([&] { return fixed::contacts(first, p, second, q); }));
             });
  module.def("fixed_cast_ray", [](nb::handle target, nb::handle pose, nb::handle origin,
                                  nb::handle direction, std::optional<std::int64_t> max_t,
                                  unsigned threads) {
    const fixed::BodyRef body = fixed_body_of(target);
    const auto cast = [&](const fixed::Vec3& from, const fixed::Vec3& along,
                          const fixed::Pose& at) {
      return fixed::cast_ray(body, at, {from, along}, raw_limit(max_t));
    };
    return answer(Cost::light, threads, cast, Column<fixed::Vec3>(origin, "origin"),
                  Column<fixed::Vec3>(direction, "direction"), Column<fixed::Pose>(pose, "pose"));
  });
  module.def("fixed_cast_shape", [](nb::handle target, nb::handle body_pose,
                                    const fixed::Shape& shape, nb::handle pose, nb::handle move,
                                    unsigned threads) {
    const fixed::BodyRef body = fixed_body_of(target);
    const auto cast = [&](const fixed::Pose& from, const fixed::Vec3& by, const fixed::Pose& at) {
      return fixed::cast_shape(shape, from, by, body, at);
    };
    return answer(Cost::heavy, threads, cast, Column<fixed::Pose>(pose, "pose"),
                  Column<fixed::Vec3>(move, "move"), Column<fixed::Pose>(body_pose, "body_pose"));
  });
}

Tuple stored_contents(const SharedFixedScene& scene) {
  const fixed::SceneContents contents = scene.read()->contents();
  nb::list bodies;
  std::map<const void*, std::size_t> numbers;
  std::vector<MemberRow> rows;
  rows.reserve(contents.bodies.size());
  for (const auto& [id, body, pose, group] : contents.bodies) {
    const void* const shared = body.mesh()
                                   ? static_cast<const void*>(body.mesh()->vertices().data())
                                   : &body.shape()->description();
    const auto [number, is_new] = numbers.try_emplace(shared, numbers.size());
    if (is_new) bodies.append(object_of(body));
    rows.push_back({id, number->second, group, std::bit_cast<std::array<Fixed64, 7>>(pose)});
  }
  return Tuple(nb::make_tuple(bodies, table_of(rows), contents.next_id, contents.excluded));
}

SharedFixedScene restored_scene(const std::vector<nb::object>& bodies, nb::handle rows,
                                fixed::BodyId next_id, const Exclusions& excluded) {
  fixed::SceneContents contents = {.next_id = next_id, .excluded = excluded};
  for (const MemberRow& row : values_of<MemberRow>(rows, "members")) {
    if (row.body >= bodies.size()) throw InvalidInput("members", "one names no body");
    contents.bodies.push_back({row.id, owned_body(bodies[row.body]),
                               decode<fixed::Pose>(std::as_bytes(std::span(row.pose))), row.group});
  }
  return SharedFixedScene(fixed::Scene(contents));
}

void def_fixed_scene_contents(nb::class_<SharedFixedScene>& scenes) {
  using fixed::BodyId;
  using Self = SharedFixedScene;
  scenes.def(nb::init<>())
      .def("snapshot", [](const Self& scene) { return scene; })
      .def("add",
           [](Self& scene, nb::handle body, nb::handle pose, std::size_t group) {
             return scene.change().add(owned_body(body), value_of<fixed::Pose>(pose, "pose"),
                                       group);
           })
      .def("move",
           [](Self& scene, nb::handle ids, nb::handle poses) {
             const auto moved = values_of<BodyId>(ids, "id");
             const auto to = values_of<fixed::Pose>(poses, "pose");
             if (moved.size() != to.size()) throw InvalidInput("pose", "needs one row for each id");
             for (const BodyId id : moved) static_cast<void>(scene.read()->at(id));
             for (std::size_t i = 0; i < moved.size(); ++i) scene.change().move(moved[i], to[i]);
           })
      .def("set_group",
           [](Self& scene, BodyId id, std::size_t group) { scene.change().set_group(id, group); })
      .def("remove", [](Self& scene, BodyId id) { scene.change().remove(id); })
      .def("exclude_groups",
           [](Self& scene, std::size_t a, std::size_t b) { scene.change().exclude_groups(a, b); })
      .def("size", [](const Self& scene) { return scene.read()->size(); })
      .def("contains", [](const Self& scene, BodyId id) { return scene.read()->contains(id); })
      .def("body",
           [](const Self& scene, BodyId id) { return object_of(scene.read()->at(id).body); })
      .def("pose", [](const Self& scene, BodyId id) { return bytes_of(scene.read()->at(id).pose); })
      .def("group", [](const Self& scene, BodyId id) { return scene.read()->at(id).group; })
      .def("hash", [](const Self& scene) { return scene.read()->hash(); })
      .def("contents", stored_contents)
      .def_static("restored", restored_scene);
}

void def_fixed_scene_queries(nb::class_<SharedFixedScene>& scenes) {
  using Self = SharedFixedScene;
  scenes
      .def("pairs",
           [](const Self& shared, unsigned threads) {
             const auto scene = shared.read();
             return table_of(unlocked([&] { return scene->pairs({threads}); }));
           })
      .def("overlaps",
           [](const Self& shared, fixed::Groups groups, nb::handle skip, nb::handle given,
              nb::handle pose) {
             const auto scene = shared.read();
             const fixed::BodyRef body = fixed_body_of(given);
             const auto at = value_of<fixed::Pose>(pose, "pose");
             const fixed::Filter filter = filter_of(groups, value_of<std::int64_t>(skip, "skip"));
             return unlocked([&] { return scene->overlaps(body, at, filter); });
           })
      .def("cast_ray",
           [](const Self& shared, fixed::Groups groups, nb::handle skip, nb::handle origin,
              nb::handle direction, std::optional<std::int64_t> max_t, unsigned threads) {
             const auto scene = shared.read();
             const auto cast = [&](const fixed::Vec3& from, const fixed::Vec3& along,
                                   std::int64_t self) {
               return fixed::cast_ray(*scene, {from, along}, raw_limit(max_t),
                                      filter_of(groups, self));
             };
             return answer(Cost::light, threads, cast, Column<fixed::Vec3>(origin, "origin"),
                           Column<fixed::Vec3>(direction, "direction"),
                           Column<std::int64_t>(skip, "skip"));
           })
      .def("cast_shape", [](const Self& shared, fixed::Groups groups, nb::handle skip,
                            const fixed::Shape& shape, nb::handle pose, nb::handle move,
                            unsigned threads) {
        const auto scene = shared.read();
        const auto cast = [&](const fixed::Pose& from, const fixed::Vec3& by, std::int64_t self) {
          return fixed::cast_shape(shape, from, by, *scene, filter_of(groups, self));
        };
        return answer(Cost::heavy, threads, cast, Column<fixed::Pose>(pose, "pose"),
                      Column<fixed::Vec3>(move, "move"), Column<std::int64_t>(skip, "skip"));
      });
}

}  // namespace

void bind_fixed_worlds(nb::module_& module) {
  bind_fixed_meshes(module);
  bind_fixed_body_queries(module);
  nb::class_<SharedFixedScene> scenes(module, "FixedScene");
  def_fixed_scene_contents(scenes);
  def_fixed_scene_queries(scenes);
}

}  // namespace abut::python
