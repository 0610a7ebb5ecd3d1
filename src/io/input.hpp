#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct UConverter;

namespace abut::detail::io {

/// A file or a pipe, read once through a window, so that a large file takes little memory.
class Input {
 public:
  /// Refuses a file that cannot be opened or is empty.
  explicit Input(std::filesystem::path path);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// In lower case, with its dot.
  [[nodiscard]] std::string extension() const;
  /// Of the whole file. A pipe has none.
  [[nodiscard]] std::optional<std::uint64_t> size() const { return size_; }

  /// The bytes ahead: `count` or more, unless the file ends first. Valid until the next peek.
  std::string_view peek(std::size_t count) {
    if (window_.size() - position_ < count) fill(count);
    return std::string_view(window_).substr(position_);
  }

  /// Passes bytes that `peek` has shown.
  void skip(std::size_t count) { position_ += count; }

  /// Passes a byte order mark. The bytes ahead are then the text that it announces, in UTF-8.
  void decode_text();

  /// All the bytes ahead. Refuses more than `limit`.
  std::string take_rest(std::uint64_t limit);

  /// Throws FileError.
  template <class... Values>
  [[noreturn]] void fail(fmt::format_string<const Values&...> cause,
                         const Values&... values) const {
    fail_at(std::nullopt, fmt::format(cause, values...));
  }
  [[noreturn]] void fail_at(std::optional<std::size_t> line, std::string cause) const;

 private:
  struct Close {
    void operator()(std::FILE* file) const { std::fclose(file); }
    void operator()(UConverter* converter) const;
  };

  void fill(std::size_t count);
  void decode_from(std::size_t start);

  std::filesystem::path path_;
  std::unique_ptr<std::FILE, Close> file_;
  std::optional<std::uint64_t> size_;
  bool at_end_ = false;
  /// Null for bytes and for UTF-8.
  std::unique_ptr<UConverter, Close> converter_;
  std::string window_;
  std::size_t position_ = 0;
};

}  // namespace abut::detail::io
