#pragma once

#include <string_view>

#include "abut/io.hpp"
#include "io/input.hpp"

// One reader a format. Each starts where `detect` leaves the input.
namespace abut::detail::io {

enum class Content { binary_stl, text_stl, obj, ply, off, collada, gltf, three_mf, curve, scene };

/// Tells the format from the first bytes, and has text decoded. Refuses anything else, and says
/// what it is if it can.
Content detect(Input& input);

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
MeshFile read_off(Input& input);
/// COLLADA, glTF or 3MF, in a child process.
MeshFile read_with_assimp(Input& input, MeshFormat format);
Curve read_loops(Input& input);
SceneFile read_json_scene(Input& input, Threads threads);

}  // namespace abut::detail::io
