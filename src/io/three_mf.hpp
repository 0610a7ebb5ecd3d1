#pragma once

#include <map>
#include <string>

#include "io/input.hpp"

namespace abut::detail::io {

/// For COLLADA, glTF and an unpacked 3MF model, which Assimp holds in memory several times over.
inline constexpr std::uint64_t max_assimp_bytes = std::uint64_t{2} << 30;
inline constexpr std::size_t max_scene_depth = 1000;

/// What Assimp does not pass on from a 3MF file.
struct ThreeMfNotes {
  double metres_per_unit = 0;
  /// From Assimp's name of a node to the file's.
  std::map<std::string, std::string, std::less<>> names;
};

/// Also refuses the references that Assimp would drop without a word, or follow for ever.
ThreeMfNotes read_three_mf_notes(const Input& input);

}  // namespace abut::detail::io
