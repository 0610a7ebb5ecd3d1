#include <utility>

#include "abut/io.hpp"
#include "abut/whole_file.hpp"
#include "io/cad_mesh.hpp"
#include "io/readers.hpp"
#include "runtime/strict_floats.hpp"

namespace abut {

using namespace detail;
using namespace detail::io;

namespace {

MeshFile read_mesh_content(Input& input, Content content, const Reach& reach = {}) {
  switch (content) {
    case Content::binary_stl:
      return read_binary_stl(input);
    case Content::text_stl:
      return read_text_stl(input);
    case Content::obj:
      return read_obj(input);
    case Content::ply:
      return read_ply(input);
    case Content::off:
      return read_off(input);
    case Content::collada:
      return read_collada(input, reach);
    case Content::gltf:
      return read_gltf(input, reach);
    case Content::three_mf:
      return read_three_mf(input, reach);
    case Content::scene:
      input.fail("it is JSON that is not glTF. If it is a scene, a single mesh is wanted here");
    case Content::curve:
      break;
  }
  input.fail("it is a table or a curve, not a mesh");
}

}  // namespace

MeshFile io::read_any_mesh(Input& input, const Reach& reach) {
  return read_mesh_content(input, detect(input), reach);
}

MeshFile io::read_in_any_layout(Input& input, int loosest, MeshFile (*read)(Input&, int)) {
  try {
    return read(input, 0);
  } catch (const FileError&) {
    // A pipe cannot be read again.
    for (int layout = 1; layout <= loosest && input.size(); ++layout) {
      try {
        Input again(input.path());
        again.decode_text();
        return read(again, layout);
      } catch (const FileError&) {
        continue;
      }
    }
    throw;
  }
}

std::string_view format_name(MeshFormat format) {
  // In the order of MeshFormat.
  constexpr std::array<std::string_view, 10> names = {"STL",  "OBJ", "PLY",  "OFF",  "COLLADA",
                                                      "glTF", "3MF", "STEP", "IGES", "IFC"};
  return names.at(static_cast<std::size_t>(format));
}

bool can_read(MeshFormat /*format*/) { return true; }

MeshFile read_mesh_file(const std::filesystem::path& path, const CadOptions& cad) {
  const StrictFloats strict;
  if (const std::optional<CadMesh> model = read_cad_mesh(path, cad)) return model->file();
  Input input(path);
  return read_any_mesh(input, {});
}

Mesh make_mesh(MeshFile file, MeshOptions options) {
  std::vector<std::uint32_t>& starts = options.part_starts = {};
  for (const MeshPart& part : file.parts) {
    for (const std::size_t facet : {part.first_facet, part.first_facet + part.facet_count}) {
      if (facet > (starts.empty() ? 0 : starts.back()) && facet < file.facets.size())
        starts.push_back(static_cast<std::uint32_t>(facet));
    }
  }
  return {std::move(file.vertices), std::move(file.facets), options};
}

Mesh read_mesh(const std::filesystem::path& path, const MeshOptions& options) {
  return make_mesh(read_mesh_file(path, {.threads = options.threads}), options);
}

std::string read_text_file(const std::filesystem::path& path) {
  Input input(path);
  input.decode_text();
  return input.take_rest(std::uint64_t{1} << 30);
}

Curve read_curve(const std::filesystem::path& path) {
  const StrictFloats strict;
  Input input(path);
  require_text(input);
  return read_loops(input);
}

SceneFile read_scene(const std::filesystem::path& path, Threads threads, const CadOptions& cad) {
  const StrictFloats strict;
  Input input(path);
  if (detect(input) != Content::scene) input.fail("it is not a scene in JSON");
  return read_json_scene(input, threads, cad);
}

std::variant<MeshFile, SceneFile> read_mesh_or_scene(const std::filesystem::path& path,
                                                     Threads threads, const CadOptions& cad) {
  const StrictFloats strict;
  if (const std::optional<CadMesh> model = read_cad_mesh(path, cad)) return model->file();
  Input input(path);
  const Content content = detect(input);
  if (content == Content::scene) return read_json_scene(input, threads, cad);
  return read_mesh_content(input, content);
}

std::variant<MeshFile, Curve> read_mesh_or_curve(const std::filesystem::path& path,
                                                 const CadOptions& cad) {
  const StrictFloats strict;
  if (const std::optional<CadMesh> model = read_cad_mesh(path, cad)) return model->file();
  Input input(path);
  const Content content = detect(input);
  if (content == Content::curve) return read_loops(input);
  return read_mesh_content(input, content);
}

}  // namespace abut
