#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace abut::cli {

struct Line {
  /// From 1.
  std::size_t number = 0;
  std::string_view text;
};

/// Reads lines as they arrive. Its functions throw abut::Error if the input cannot be read.
class LineSource {
 public:
  /// No path, or "-", is standard input.
  explicit LineSource(const std::optional<std::string>& path);
  ~LineSource();
  LineSource(const LineSource&) = delete;
  LineSource& operator=(const LineSource&) = delete;

  [[nodiscard]] const std::string& name() const { return name_; }

  /// Waits for one whole line, and takes the others that are there already, leaving out blank ones.
  /// They are valid until the next call. Empty at the end of the input.
  std::optional<std::vector<Line>> read_ready();

 private:
  /// Appends to the buffer, and says whether a line has ended in that part.
  bool read_more();
  [[nodiscard]] bool has_more_now() const;

  std::string name_ = "standard input";
  int descriptor_ = 0;
  std::string buffer_;
  /// How much of the buffer has been handed out.
  std::size_t used_ = 0;
  std::size_t lines_read_ = 0;
  bool at_end_ = false;
};

}  // namespace abut::cli
