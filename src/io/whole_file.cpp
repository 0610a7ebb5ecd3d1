#include "abut/whole_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <string>
#include <system_error>

#include "abut/io.hpp"

namespace abut {

namespace {

bool write_all(int file, std::string_view bytes) {
  while (!bytes.empty()) {
    const auto written = write(file, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(written);
  }
  return true;
}

// Not mkstemp: it ignores the umask, which a thread cannot read without changing it for all.
int create_draft(const std::filesystem::path& folder, mode_t permissions, std::string& name) {
  for (std::size_t attempt = 0;; ++attempt) {
    name = folder / (".abut-" + std::to_string(getpid()) + '-' + std::to_string(attempt));
    const int file = open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, permissions);
    if (file >= 0 || errno != EEXIST) return file;
  }
}

}  // namespace

void write_whole_file(const std::filesystem::path& path,
                      std::initializer_list<std::string_view> pieces) {
  const auto failure = [&](const std::string& cause) {
    return FileError(path, std::nullopt, "cannot write it: " + cause);
  };
  const auto system_failure = [&](int code) {
    return failure(std::generic_category().message(code));
  };
  std::error_code error;
  const std::filesystem::path target = std::filesystem::weakly_canonical(path, error);
  if (error) throw failure(error.message());
  struct stat old {};
  const bool replaces = stat(target.c_str(), &old) == 0;
  if (replaces && !S_ISREG(old.st_mode)) throw failure("it is not an ordinary file");
  // Renaming would get past a file's write protection.
  if (replaces && access(target.c_str(), W_OK) != 0) throw system_failure(errno);

  std::string draft;
  const int file = create_draft(target.parent_path(), replaces ? 0600 : 0666, draft);
  if (file < 0) throw system_failure(errno);
  // Some file systems have no permissions, and that is no reason to fail.
  if (replaces) fchmod(file, old.st_mode & 0777);
  bool whole = true;
  for (const std::string_view piece : pieces) whole = whole && write_all(file, piece);
  whole = whole && fsync(file) == 0;
  whole = close(file) == 0 && whole;
  if (whole && std::rename(draft.c_str(), target.c_str()) == 0) return;
  const int cause = errno;
  unlink(draft.c_str());
  throw system_failure(cause);
}

}  // namespace abut
