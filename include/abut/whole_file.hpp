#pragma once

// In the library abut::io. All here throws FileError.

#include <filesystem>
#include <initializer_list>
#include <string>
#include <string_view>

#include "abut/export.hpp"

namespace abut {

/// A file that grows as a hidden draft beside `path`, and takes that name only when it is
/// committed. So `path` is either whole or as it was. Links are followed and permissions kept.
/// Drafts that killed processes left in the same folder are removed.
class ABUT_API WholeFile {
 public:
  explicit WholeFile(const std::filesystem::path& path);
  /// Removes the draft, unless it was committed.
  ~WholeFile();
  WholeFile(const WholeFile&) = delete;
  WholeFile& operator=(const WholeFile&) = delete;

  /// After a commit, this adds to the file itself.
  void write(std::string_view bytes);
  /// Puts all that was written on the disk, under the file's own name.
  void commit();

 private:
  std::filesystem::path path_;
  /// With its links followed.
  std::filesystem::path target_;
  std::filesystem::path draft_;
  int descriptor_ = -1;
};

/// All of a text file, in UTF-8 whatever its byte order mark. Refuses one that is empty.
[[nodiscard]] ABUT_API std::string read_text_file(const std::filesystem::path& path);

/// Writes the pieces as one WholeFile.
ABUT_API void write_whole_file(const std::filesystem::path& path,
                               std::initializer_list<std::string_view> pieces);

}  // namespace abut
