#include "whole_file.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "abut/io.hpp"

namespace abut::cli {

namespace {

bool write_all(int file, std::string_view bytes) {
  while (!bytes.empty()) {
    const auto written = write(file, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(written);
  }
  return true;
}

// Those of the file that is replaced, or else those of any new file.
mode_t permissions_for(const std::filesystem::path& path) {
  if (struct stat old{}; stat(path.c_str(), &old) == 0) return old.st_mode & 0777;
  const mode_t mask = umask(0);
  umask(mask);
  return 0666 & ~mask;
}

}  // namespace

void write_whole_file(const std::string& path, std::initializer_list<std::string_view> pieces) {
  const auto failure = [&](const std::string& cause) {
    return FileError(path, std::nullopt, "cannot write it: " + cause);
  };
  std::error_code error;
  const std::filesystem::path target = std::filesystem::weakly_canonical(path, error);
  if (error) throw failure(error.message());
  const std::filesystem::file_status status = std::filesystem::status(target, error);
  if (exists(status) && !is_regular_file(status)) throw failure("it is not an ordinary file");

  std::string draft = (target.parent_path() / ".abut-XXXXXX").string();
  const int file = mkstemp(draft.data());
  if (file < 0) throw failure(std::strerror(errno));
  // Some file systems have no permissions, and that is no reason to fail.
  fchmod(file, permissions_for(target));
  bool whole = true;
  for (const std::string_view piece : pieces) whole = whole && write_all(file, piece);
  whole = whole && fsync(file) == 0;
  whole = close(file) == 0 && whole;
  if (whole && std::rename(draft.c_str(), target.c_str()) == 0) return;
  const std::string cause = std::strerror(errno);
  unlink(draft.c_str());
  throw failure(cause);
}

}  // namespace abut::cli
