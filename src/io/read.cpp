#include <utility>

#include "abut/io.hpp"
#include "io/readers.hpp"
#include "runtime/strict_floats.hpp"

namespace abut {

using namespace detail;
using namespace detail::io;

namespace {

#ifdef ABUT_WITH_ASSIMP
constexpr bool has_assimp = true;
#else
constexpr bool has_assimp = false;
#endif

MeshFile read_through_assimp(Input& input, MeshFormat format) {
  if constexpr (has_assimp) return read_with_assimp(input, format);
  input.fail("it is {}, and this build has no Assimp: rebuild with it, or export the model as STL",
             format_name(format));
}

MeshFile read_mesh_content(Input& input, Content content) {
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
      return read_through_assimp(input, MeshFormat::collada);
    case Content::gltf:
      return read_through_assimp(input, MeshFormat::gltf);
    case Content::three_mf:
      return read_through_assimp(input, MeshFormat::three_mf);
    case Content::scene:
      input.fail("it is JSON that is not glTF. If it is a scene, a single mesh is wanted here");
    case Content::curve:
      break;
  }
  input.fail("it is a table or a curve, not a mesh");
}

}  // namespace

std::string_view format_name(MeshFormat format) {
  // In the order of MeshFormat.
  constexpr std::array<std::string_view, 7> names = {"STL",     "OBJ",  "PLY", "OFF",
                                                     "COLLADA", "glTF", "3MF"};
  return names.at(static_cast<std::size_t>(format));
}

bool can_read(MeshFormat format) {
  const bool is_scene =
      format == MeshFormat::collada || format == MeshFormat::gltf || format == MeshFormat::three_mf;
  return has_assimp || !is_scene;
}

MeshFile read_mesh_file(const std::filesystem::path& path) {
  const StrictFloats strict;
  Input input(path);
  return read_mesh_content(input, detect(input));
}

Mesh read_mesh(const std::filesystem::path& path, const MeshOptions& options) {
  MeshFile file = read_mesh_file(path);
  return {std::move(file.vertices), std::move(file.facets), options};
}

Curve read_curve(const std::filesystem::path& path) {
  const StrictFloats strict;
  Input input(path);
  require_text(input);
  return read_loops(input);
}

SceneFile read_scene(const std::filesystem::path& path, Threads threads) {
  const StrictFloats strict;
  Input input(path);
  if (detect(input) != Content::scene) input.fail("it is not a scene in JSON");
  return read_json_scene(input, threads);
}

std::variant<MeshFile, SceneFile> read_mesh_or_scene(const std::filesystem::path& path,
                                                     Threads threads) {
  const StrictFloats strict;
  Input input(path);
  const Content content = detect(input);
  if (content == Content::scene) return read_json_scene(input, threads);
  return read_mesh_content(input, content);
}

std::variant<MeshFile, Curve> read_mesh_or_curve(const std::filesystem::path& path) {
  const StrictFloats strict;
  Input input(path);
  const Content content = detect(input);
  if (content == Content::curve) return read_loops(input);
  return read_mesh_content(input, content);
}

}  // namespace abut
