#pragma once

// In the library abut::io.

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "abut/export.hpp"
#include "abut/geometry.hpp"

namespace abut {

/// An issue for the authors of a building's models.
struct BcfTopic {
  std::string title;
  std::string description;
  /// What its viewpoint looks at, in metres, and the elements that it selects.
  Vec3 at;
  std::vector<std::string> guids;
  /// A PNG file in base 64, or nothing.
  std::string picture;
};

/// Writes BCF 2.1. `python` is as in AssemblyOptions. Throws Error.
ABUT_API void write_bcf(const std::filesystem::path& path, std::span<const BcfTopic> topics,
                        const std::filesystem::path& python);

}  // namespace abut
