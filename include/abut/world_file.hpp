#pragma once

// The simulator's files, in the library abut::io. Both functions throw FileError.

#include <filesystem>

#include "abut/export.hpp"
#include "abut/io.hpp"
#include "abut/threads.hpp"
#include "abut/world.hpp"

namespace abut::sim {

/// Reads a saved state, or a scene in JSON whose bodies are then numbered in the file's order.
[[nodiscard]] ABUT_API World read_world(const std::filesystem::path& path, Threads threads = {});

/// Saves the whole state. Whatever happens, the file is either whole or as it was.
ABUT_API void write_world(const std::filesystem::path& path, const World& world);

}  // namespace abut::sim
