#pragma once

// The simulator's files, in the library abut::io. Each function throws FileError.

#include <filesystem>
#include <vector>

#include "abut/export.hpp"
#include "abut/io.hpp"
#include "abut/threads.hpp"
#include "abut/world.hpp"

namespace abut::sim {

struct WorldFile {
  World world;
  /// The files that a scene's meshes were read from.
  std::vector<std::filesystem::path> mesh_paths;
};

/// Reads a saved state, or a scene in JSON whose bodies are then numbered in the file's order.
[[nodiscard]] ABUT_API WorldFile read_world_file(const std::filesystem::path& path,
                                                 Threads threads = {});

/// Its world alone.
[[nodiscard]] ABUT_API World read_world(const std::filesystem::path& path, Threads threads = {});

/// Saves the whole state. Whatever happens, the file is either whole or as it was.
ABUT_API void write_world(const std::filesystem::path& path, const World& world);

}  // namespace abut::sim
