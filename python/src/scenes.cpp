// Scenes, and the files that hold meshes, curves, poses and scenes.

#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <memory>

#include "abut/abut.hpp"
#include "abut/io.hpp"
#include "abut/query_format.hpp"
#include "bindings.hpp"
#include "rows.hpp"

namespace abut::python {
namespace {

/// A query runs without the interpreter's lock, on the scene as it was when the query began. A
/// change that another thread makes meanwhile goes to a copy.
class SharedScene {
 public:
  explicit SharedScene(const Scene& scene = {}) : scene_(std::make_shared<Scene>(scene)) {}

  [[nodiscard]] std::shared_ptr<const Scene> read() const { return scene_; }

  Scene& change() {
    if (scene_.use_count() > 1) scene_ = std::make_shared<Scene>(*scene_);
    return *scene_;
  }

 private:
  std::shared_ptr<Scene> scene_;
};

/// `poses` has a pose for each moving body in each configuration.
nb::any nearest_pairs_of(const SharedScene& shared, const std::vector<BodyId>& moving,
                         nb::handle poses, unsigned threads) {
  const std::shared_ptr<const Scene> scene = shared.read();
  static_cast<void>(scene->nearest_pairs(moving, {}));
  const auto all = values_of<Pose>(poses, "poses");
  const std::size_t width = moving.size();
  const std::size_t count = all.size() / width;
  using Row = Maybe<ScenePair>;
  const Table table(count, sizeof(Row));
  run_interruptibly(count, threads, Cost::heavy, [&](std::size_t begin, std::size_t end) {
    const auto some = std::span(all).subspan(begin * width, (end - begin) * width);
    for (const std::optional<ScenePair>& pair : scene->nearest_pairs(moving, some, {1})) {
      new (table.data + begin++ * sizeof(Row)) Row(pair);
    }
  });
  return table.array;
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
             return table_of(unlocked([&] { return scene->pairs_within(limit, {threads}); }));
           })
      .def("nearest_pair",
           [](const SharedScene& shared, unsigned threads) {
             const std::shared_ptr<const Scene> scene = shared.read();
             return to_python(unlocked([&] { return scene->nearest_pair({threads}); }));
           })
      .def("any_collision",
           [](const SharedScene& shared, unsigned threads) {
             const std::shared_ptr<const Scene> scene = shared.read();
             return unlocked([&] { return scene->any_collision({threads}); });
           })
      .def("nearest_pairs", nearest_pairs_of);
}

/// Format, metres per unit, vertices, faces, and each part's name, first facet and count.
Tuple contents_of(const MeshFile& file) {
  nb::list parts;
  for (const MeshPart& part : file.parts) {
    parts.append(nb::make_tuple(text_of(part.name), part.first_facet, part.facet_count));
  }
  return nb::make_tuple(text_of(format_name(file.format)), file.metres_per_unit,
                        table_of(file.vertices), table_of(file.facets), parts);
}

/// The scene, metres per unit, and each body's path.
Tuple contents_of(const SceneFile& file) {
  nb::list paths;
  for (const std::filesystem::path& path : file.mesh_paths) paths.append(bytes_of_path(path));
  return nb::make_tuple(SharedScene(file.scene), file.metres_per_unit, paths);
}

Tuple contents_of(const Curve& curve) { return nb::make_tuple(curve); }

template <class... Contents>
Tuple contents_of(const std::variant<Contents...>& file) {
  return std::visit([](const auto& contents) { return contents_of(contents); }, file);
}

/// Calls reader(path, extra...) without the interpreter's lock.
template <class Reader, class... Extra>
auto read_unlocked(Reader reader, const nb::bytes& path, const Extra&... extra) {
  const std::filesystem::path file = path_of(path);
  return unlocked([&] { return reader(file, extra...); });
}

Tuple contents_of(const PosedShape& posed) {
  const nb::bytes pose = bytes_of(row_of(posed.pose));
  if (const auto* shape = std::get_if<Shape>(&posed.shape)) return nb::make_tuple(*shape, pose);
  return nb::make_tuple(bytes_of(std::get<Ellipsoid>(posed.shape)), pose);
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

void bind_files(nb::module_& module) {
  using Path = const nb::bytes&;
  module.def("readable_formats", [] {
    using enum MeshFormat;
    std::vector<std::string> names;
    for (const MeshFormat format : {stl, obj, ply, off, collada, gltf, three_mf}) {
      if (can_read(format)) names.emplace_back(format_name(format));
    }
    return names;
  });
  module.def("read_mesh", [](Path path, nb::handle scale, unsigned threads) {
    return read_unlocked(read_mesh, path, MeshOptions{value_of<Vec3>(scale, "scale"), {threads}});
  });
  module.def("read_mesh_file",
             [](Path path) { return contents_of(read_unlocked(read_mesh_file, path)); });
  module.def("read_curve", [](Path path) { return read_unlocked(read_curve, path); });
  module.def("read_scene", [](Path path, unsigned threads) {
    return contents_of(read_unlocked(read_scene, path, Threads{threads}));
  });
  module.def("read_mesh_or_curve",
             [](Path path) { return contents_of(read_unlocked(read_mesh_or_curve, path)); });
  module.def("read_mesh_or_scene", [](Path path, unsigned threads) {
    return contents_of(read_unlocked(read_mesh_or_scene, path, Threads{threads}));
  });
  module.def("read_poses", [](Path path) {
    std::vector<PoseRow> rows;
    for (const Pose& pose : read_unlocked(read_poses, path)) rows.push_back(row_of(pose));
    return table_of(rows);
  });
  module.def("read_curve_poses",
             [](Path path) { return table_of(read_unlocked(read_curve_poses, path)); });
  module.def("parse_query", [](const std::string& line) {
    std::string id;
    const auto [a, b] = parse_query(line, id);
    return std::pair(contents_of(a), contents_of(b));
  });
  module.def("fixed_parse_query", [](const std::string& line) {
    std::string id;
    const auto [a, b] = fixed::parse_query(line, id);
    return std::pair(std::pair(a.shape, bytes_of(a.pose)), std::pair(b.shape, bytes_of(b.pose)));
  });
}

}  // namespace abut::python
