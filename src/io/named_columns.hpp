#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "abut/export.hpp"

namespace abut::detail::io {

/// The rows of a table with these columns, in this order or in a header's. It is exported for
/// abut::robot.
ABUT_API std::vector<double> read_named_columns(const std::filesystem::path& path,
                                                std::span<const std::string> names);

}  // namespace abut::detail::io
