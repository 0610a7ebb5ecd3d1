#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace abut::detail {

/// The file that a URDF in `folder` means by a path, a file:// or a package:// name. Throws
/// InvalidInput if no package of that name holds it.
std::filesystem::path resource_path(std::string name, const std::filesystem::path& folder,
                                    std::vector<std::filesystem::path> package_dirs);

}  // namespace abut::detail
