#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "io/text.hpp"

namespace abut::detail::io {

enum class PlyType { int8, uint8, int16, uint16, int32, uint32, int64, uint64, float32, float64 };

struct PlyProperty {
  /// What the mesh needs it for.
  enum class Role { x, y, z, face, strips, none };

  Role role = Role::none;
  PlyType type = PlyType::float32;
  /// For a list, the type of its length.
  std::optional<PlyType> length_type;
};

struct PlyElement {
  /// Its kind, in the plural: "vertices", "faces", "strips", or for any other, words for a message.
  std::string things;
  std::int64_t count = 0;
  std::vector<PlyProperty> properties;
  bool is_vertex = false;
};

struct PlyHeader {
  /// None for text.
  std::optional<std::endian> byte_order;
  std::vector<PlyElement> elements;
  std::int64_t vertex_count = 0;
};

/// Reads through "end_header". Refuses vertices without x, y and z, and faces without indices.
PlyHeader read_ply_header(TextReader& text);

}  // namespace abut::detail::io
