#pragma once

// The simulator's files. They need both abut::io and abut::sim. Each function throws FileError.

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "abut/export.hpp"
#include "abut/io.hpp"
#include "abut/threads.hpp"
#include "abut/whole_file.hpp"
#include "abut/world.hpp"

namespace abut::sim {

/// What a file holds: either a saved state, or a scene with the simulator's fields.
struct WorldFile {
  std::filesystem::path path;
  std::string state;
  SceneFile scene_file;
  Settings settings;
  std::vector<Properties> bodies;
  std::vector<Distance> constraints;
};

[[nodiscard]] ABUT_API WorldFile read_world_file(const std::filesystem::path& path,
                                                 Threads threads = {});

/// A scene's bodies are numbered in the file's order.
[[nodiscard]] inline World make_world(const WorldFile& file) {
  std::string field;
  try {
    if (!file.state.empty()) return World::load(std::as_bytes(std::span(file.state)));
    const Scene& scene = file.scene_file.scene;
    World world(file.settings);
    for (const auto& [a, b] : scene.excluded_groups()) world.exclude_groups(a, b);
    for (BodyId id = 0; id < file.bodies.size(); ++id) {
      field = "bodies[" + std::to_string(id) + "].";
      world.add(scene.body(id), scene.pose(id), file.bodies[id]);
    }
    for (const auto& [a, b] : scene.excluded_pairs()) world.exclude(a, b);
    for (std::size_t i = 0; i < file.constraints.size(); ++i) {
      field = "constraints[" + std::to_string(i) + "].";
      world.add_constraint(file.constraints[i]);
    }
    return world;
  } catch (const InvalidInput& error) {
    throw FileError(file.path, std::nullopt, field + error.what());
  }
}

/// Reads a saved state, or a scene in JSON.
[[nodiscard]] inline World read_world(const std::filesystem::path& path, Threads threads = {}) {
  return make_world(read_world_file(path, threads));
}

/// Saves the whole state. Whatever happens, the file is either whole or as it was.
inline void write_world(const std::filesystem::path& path, const World& world) {
  const std::vector<std::byte> bytes = world.save();
  write_whole_file(path, {{reinterpret_cast<const char*>(bytes.data()), bytes.size()}});
}

}  // namespace abut::sim
