// The readers of meshes, curves, poses, scenes and queries.

#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "abut/io.hpp"
#include "abut/query_format.hpp"
#include "bindings.hpp"
#include "rows.hpp"
#include "shared_scene.hpp"

namespace abut::python {
namespace {

/// Format, metres per unit, vertices, faces, each part's name, first facet and count, and the
/// bound.
Tuple contents_of(const MeshFile& file) {
  nb::list parts;
  for (const MeshPart& part : file.parts) {
    parts.append(nb::make_tuple(text_of(part.name), part.first_facet, part.facet_count));
  }
  return nb::make_tuple(text_of(format_name(file.format)), file.metres_per_unit,
                        table_of(file.vertices), table_of(file.facets), parts, file.error_bound);
}

/// The scene, metres per unit, and each body's path and bound.
Tuple contents_of(const SceneFile& file) {
  nb::list paths;
  for (const std::filesystem::path& path : file.mesh_paths) paths.append(bytes_of_path(path));
  return nb::make_tuple(SharedScene(file.scene), file.metres_per_unit, paths, file.error_bounds);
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
  return nb::make_tuple(posed.body(), bytes_of(row_of(posed.pose)));
}

}  // namespace

void bind_files(nb::module_& module) {
  using Path = const nb::bytes&;
  module.def("readable_formats", [] {
    using enum MeshFormat;
    std::vector<std::string> names;
    for (const MeshFormat format : {stl, obj, ply, off, collada, gltf, three_mf, step, iges, ifc}) {
      if (can_read(format)) names.emplace_back(format_name(format));
    }
    return names;
  });
  nb::class_<CadOptions>(module, "CadOptions")
      .def(
          "__init__",
          [](CadOptions* self, std::optional<double> deflection, Path python, unsigned threads) {
            new (self) CadOptions{deflection, path_of(python), {threads}};
          },
          nb::arg().none(), nb::arg(), nb::arg());
  using Cad = const CadOptions&;
  module.def("read_mesh", [](Path path, const MeshOptions& options, Cad cad) {
    const auto read = [&](const auto& file) {
      return make_mesh(read_mesh_file(file, cad), options);
    };
    return read_unlocked(read, path);
  });
  module.def("read_mesh_file", [](Path path, Cad cad) {
    return contents_of(read_unlocked(read_mesh_file, path, cad));
  });
  module.def("read_curve", [](Path path) { return read_unlocked(read_curve, path); });
  module.def("read_scene", [](Path path, Cad cad) {
    return contents_of(read_unlocked(read_scene, path, cad.threads, cad));
  });
  module.def("read_mesh_or_curve", [](Path path, Cad cad) {
    return contents_of(read_unlocked(read_mesh_or_curve, path, cad));
  });
  module.def("read_mesh_or_scene", [](Path path, Cad cad) {
    return contents_of(read_unlocked(read_mesh_or_scene, path, cad.threads, cad));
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
    MeshCache meshes;
    const auto [a, b] = parse_query(line, id, &meshes);
    return std::pair(contents_of(a), contents_of(b));
  });
  module.def("fixed_parse_query", [](const std::string& line) {
    std::string id;
    const auto [a, b] = fixed::parse_query(line, id);
    return std::pair(std::pair(a.shape, bytes_of(a.pose)), std::pair(b.shape, bytes_of(b.pose)));
  });
}

}  // namespace abut::python
