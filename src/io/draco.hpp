#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "io/sources.hpp"

namespace abut::detail::io {

struct DracoMesh {
  /// Three for each vertex.
  std::vector<double> coordinates;
  /// Three for each facet.
  std::vector<std::uint32_t> indices;
};

/// Decodes a stream of version 2.2, the one of glTF, whose positions are in the given attribute.
/// If they are `normalized`, integers stand for fractions of their type's largest value.
/// Nothing if it is damaged or of another version.
std::optional<DracoMesh> decode_draco(Sources& sources, std::string_view bytes,
                                      std::uint32_t attribute, bool normalized);

}  // namespace abut::detail::io
