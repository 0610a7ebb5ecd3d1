#pragma once

#include <string_view>

#include "abut/io.hpp"
#include "io/input.hpp"
#include "io/sources.hpp"

// One reader a format. Each starts where `detect` leaves the input.
namespace abut::detail::io {

enum class Content { binary_stl, text_stl, obj, ply, off, collada, gltf, three_mf, curve, scene };

/// Tells the format from the first bytes, and has text decoded. Refuses anything else, and says
/// what it is if it can.
Content detect(Input& input);

enum class CadKind : std::uint8_t { step, iges, ifc };

/// Tells these formats from the first bytes. `detect` refuses them.
std::optional<CadKind> detect_cad(Input& input);

/// For a table, in place of `detect`: has its text decoded, and refuses what is plainly no table.
void require_text(Input& input);

/// Whether the facet count at the start of a binary STL file agrees with the file's size.
bool has_binary_stl_size(Input& input);

/// Whether a file's first word is OFF, with any prefix for colours or normals.
bool is_off_keyword(std::string_view word);

MeshFile read_binary_stl(Input& input);
MeshFile read_text_stl(Input& input);
MeshFile read_obj(Input& input);
MeshFile read_ply(Input& input);
/// Its vertices, whether or not it has faces.
std::vector<Vec3> read_ply_points(Input& input);
MeshFile read_off(Input& input);
MeshFile read_collada(Input& input, const Reach& reach);
MeshFile read_gltf(Input& input, const Reach& reach);
MeshFile read_three_mf(Input& input, const Reach& reach);
/// Detects the format, and calls its reader.
MeshFile read_any_mesh(Input& input, const Reach& reach);
Curve read_loops(Input& input);
SceneFile read_json_scene(Input& input, Threads threads, const CadOptions& cad);

/// Text OFF and PLY may break their lines anywhere, but programs also put values on a record's
/// line that they do not declare. So a file that `read(input, 0)` refuses is read again in the
/// looser layouts from 1 to `loosest`. The counts in its header let only the right one through.
MeshFile read_in_any_layout(Input& input, int loosest, MeshFile (*read)(Input&, int));

}  // namespace abut::detail::io
