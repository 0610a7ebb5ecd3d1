#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>

#include "abut/whole_file.hpp"
#include "abut/world.hpp"

namespace abut::cli {

/// A CSV file with a row for each moving body at each step that is added. It is a WholeFile, but a
/// pipe is written directly. Throws abut::FileError.
class Trajectory {
 public:
  /// Begins with the world as it is. If that has taken steps, the file's rows up to then are kept.
  Trajectory(const std::filesystem::path& path, const sim::World& world);

  void add(const sim::World& world);
  /// Puts the rows so far under the file's name.
  void commit();

 private:
  bool keep_rows_until(std::uint64_t step);
  void write_unwritten();

  std::filesystem::path path_;
  std::optional<WholeFile> file_;
  std::ofstream pipe_;
  std::string unwritten_;
};

}  // namespace abut::cli
