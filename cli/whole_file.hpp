#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

namespace abut::cli {

/// Writes the pieces to a new file beside `path`, then renames it, so that `path` is either whole
/// or as it was. Throws abut::FileError.
void write_whole_file(const std::string& path, std::initializer_list<std::string_view> pieces);

}  // namespace abut::cli
