#pragma once

// In the library abut::io.

#include <filesystem>
#include <initializer_list>
#include <string_view>

#include "abut/export.hpp"

namespace abut {

/// Writes the pieces to a new file beside `path`, then renames it, so that `path` is either whole
/// or as it was. Links are followed and permissions kept. Throws FileError.
ABUT_API void write_whole_file(const std::filesystem::path& path,
                               std::initializer_list<std::string_view> pieces);

}  // namespace abut
