#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "io/input.hpp"

struct zip;

namespace abut::detail::io {

/// How far the reader of COLLADA, glTF or 3MF follows a file.
struct Reach {
  /// The bytes that any file may unfold to. It earns more for each byte that it has.
  std::uint64_t allowance = std::uint64_t{1} << 30;
  bool opens_other_files = true;
};

/// `text` with each %XX replaced by its byte.
std::string percent_decoded(std::string_view text);

/// The bytes behind a model: its own file, the members of that if it is a ZIP archive, and the
/// files that it names. A small file can unpack, decode and repeat itself into any size, so this
/// also keeps the account of what it may unfold to.
class Sources {
 public:
  Sources(Input& input, const Reach& reach) : input_(input), reach_(reach) {}

  [[nodiscard]] const Input& input() const { return input_; }

  /// All that is left of the input.
  std::string take_input() { return take(input_); }
  /// From here on, `resolve` and `read` mean the members of this archive.
  void open_archive(std::string bytes);
  /// The members' numbers by their names, which are in lower case.
  [[nodiscard]] const std::map<std::string, std::uint64_t>& members() const { return members_; }

  /// One name for all spellings of what `uri` means in the file `from`. Refuses what is not on this
  /// machine, is missing, or is a device or a pipe, which might never end.
  [[nodiscard]] std::string resolve(std::string_view uri, const std::filesystem::path& from) const;
  /// Takes a name from `resolve` or `members`.
  std::string read(const std::string& name);

  /// Call it before making `count` things of `size` bytes. Refuses the file if it is overdrawn.
  void spend(std::uint64_t count, std::uint64_t size);

 private:
  struct Close {
    void operator()(zip* archive) const;
  };

  std::string take(Input& file);
  std::string unpack(const std::string& name);

  Input& input_;
  Reach reach_;
  std::uint64_t spent_ = 0;
  std::string packed_;
  std::unique_ptr<zip, Close> archive_;
  std::map<std::string, std::uint64_t> members_;
};

}  // namespace abut::detail::io
