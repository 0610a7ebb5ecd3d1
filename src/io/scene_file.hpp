#pragma once

#include "abut/io.hpp"
#include "io/input.hpp"
#include "io/shape_json.hpp"

// What the simulator's reader shares with the scene's.
namespace abut::detail::io {

/// `read_json_scene`, which also hands over the document. The simulator's fields are not checked.
SceneFile read_json_scene(Input& input, Threads threads, Json& document,
                          const CadOptions& cad = {});

// These throw InvalidInput.
void require_known_keys(const Json& object, std::initializer_list<std::string_view> known);
/// From `mesh`, which it must have, `scale` and `inside`.
const MeshCache::Entry& read_mesh_entry(const Json& object, MeshCache& meshes);
const std::string& read_text(const Json& value, const std::string& field);

}  // namespace abut::detail::io
