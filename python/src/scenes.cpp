// Scenes, and close pairs among many meshes.

#include <nanobind/stl/array.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <memory>

#include "abut/abut.hpp"
#include "bindings.hpp"
#include "rows.hpp"
#include "shared_scene.hpp"

namespace abut::python {
namespace {

/// In Python a pair is a Separation with more fields, which come first.
struct PairRow {
  BodyId a;
  BodyId b;
  Proximity proximity;
  Vec3 shift;
  Separation separation;
};

Maybe<PairRow> row_of_pair(const std::optional<ScenePair>& pair) {
  return pair ? std::optional(
                    PairRow{pair->a, pair->b, pair->proximity, pair->shift, pair->separation})
              : std::nullopt;
}

/// `poses` has a pose for each moving body in each configuration.
nb::any nearest_pairs_of(const SharedScene& shared, const std::vector<BodyId>& moving,
                         nb::handle poses, unsigned threads) {
  const std::shared_ptr<const Scene> scene = shared.read();
  const auto all = values_of<Pose>(poses, "poses");
  const auto pairs = unlocked([&] { return scene->nearest_pairs(moving, all, {threads}); });
  std::vector<Maybe<PairRow>> rows(pairs.size());
  std::ranges::transform(pairs, rows.begin(), row_of_pair);
  return table_of(rows);
}

void def_scene_contents(nb::class_<SharedScene>& scenes) {
  scenes.def(nb::init<>())
      .def("snapshot", [](const SharedScene& scene) { return scene; })
      .def("add",
           [](SharedScene& scene, const std::string& name, const Body& body, nb::handle pose,
              const std::string& group) {
             return scene.change().add(name, body, value_of<Pose>(pose, "pose"), group);
           })
      .def("move", [](SharedScene& scene, BodyId id,
                      nb::handle pose) { scene.change().move(id, value_of<Pose>(pose, "pose")); })
      .def("remove", [](SharedScene& scene, BodyId id) { scene.change().remove(id); })
      .def("set_period",
           [](SharedScene& scene, nb::handle period) {
             scene.change().set_period(value_of<Vec3>(period, "period"));
           })
      .def("period", [](const SharedScene& scene) { return bytes_of(scene.read()->period()); })
      .def("exclude", [](SharedScene& scene, BodyId a, BodyId b) { scene.change().exclude(a, b); })
      .def("exclude_groups", [](SharedScene& scene, const std::string& a,
                                const std::string& b) { scene.change().exclude_groups(a, b); })
      .def("is_excluded", [](const SharedScene& scene, BodyId a,
                             BodyId b) { return scene.read()->is_excluded(a, b); })
      .def("excluded_pairs",
           [](const SharedScene& scene) { return scene.read()->excluded_pairs(); })
      .def("excluded_groups",
           [](const SharedScene& scene) { return scene.read()->excluded_groups(); })
      .def("ids", [](const SharedScene& scene) { return scene.read()->ids(); })
      .def("name", [](const SharedScene& scene, BodyId id) { return scene.read()->name(id); })
      .def("group", [](const SharedScene& scene, BodyId id) { return scene.read()->group(id); })
      .def("body", [](const SharedScene& scene, BodyId id) { return scene.read()->body(id); })
      .def("pose", [](const SharedScene& scene, BodyId id) {
        return bytes_of(row_of(scene.read()->pose(id)));
      });
}

void def_scene_queries(nb::class_<SharedScene>& scenes) {
  scenes
      .def("pairs_within",
           [](const SharedScene& shared, double limit, unsigned threads) {
             const std::shared_ptr<const Scene> scene = shared.read();
             std::vector<PairRow> rows;
             for (const ScenePair& pair :
                  unlocked([&] { return scene->pairs_within(limit, {threads}); }))
               rows.push_back(row_of_pair(pair).value);
             return table_of(rows);
           })
      .def("overlaps",
           [](const SharedScene& shared, bool with_exits, unsigned threads) {
             const std::shared_ptr<const Scene> scene = shared.read();
             const auto exits = with_exits ? std::optional(ExitOptions{}) : std::nullopt;
             return table_of(unlocked([&] { return overlaps(*scene, exits, {threads}); }));
           })
      .def("nearest_pair",
           [](const SharedScene& shared, unsigned threads) {
             const std::shared_ptr<const Scene> scene = shared.read();
             const auto row = row_of_pair(unlocked([&] { return scene->nearest_pair({threads}); }));
             return to_python(row.found ? std::optional(row.value) : std::nullopt);
           })
      .def("any_collision",
           [](const SharedScene& shared, unsigned threads) {
             const std::shared_ptr<const Scene> scene = shared.read();
             return unlocked([&] { return scene->any_collision({threads}); });
           })
      .def("nearest_pairs", nearest_pairs_of);
}

}  // namespace

void bind_scenes(nb::module_& module) {
  nb::class_<SharedScene> scenes(module, "Scene");
  def_scene_contents(scenes);
  def_scene_queries(scenes);
  module.def("close_parts", [](const Mesh& mesh, double cutoff, unsigned threads) {
    return table_of(unlocked([&] { return close_pairs(mesh, cutoff, {threads}); }));
  });
  module.def("close_pairs", [](const std::vector<Mesh>& meshes, nb::handle rows, double cutoff,
                               unsigned threads) {
    const auto poses = values_of<Pose>(rows, "poses");
    return table_of(unlocked([&] { return close_pairs(meshes, poses, cutoff, {threads}); }));
  });
}

}  // namespace abut::python
