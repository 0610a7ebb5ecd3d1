#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "abut/mesh_cache.hpp"

namespace abut::cli {

struct Answer {
  /// JSON, with its line end.
  std::string line;
  /// What `line` says if it is an error.
  std::optional<std::string> error;
};

Answer answer_query(std::string_view query, std::size_t line_number, bool fixed, MeshCache& meshes);

}  // namespace abut::cli
