#include "abut/whole_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <string>
#include <system_error>

#include "abut/io.hpp"

// A folder's drafts take the least free numbers, and each is locked while its writer lives.
namespace abut {

namespace {

/// The search for abandoned drafts ends after this many free numbers in a row.
constexpr std::size_t longest_draft_gap = 16;

[[noreturn]] void fail_to_write(const std::filesystem::path& path,
                                const std::string& cause = std::generic_category().message(errno)) {
  throw FileError(path, std::nullopt, "cannot write it: " + cause);
}

std::filesystem::path draft_name(const std::filesystem::path& folder, std::size_t number) {
  return folder / (".abut-draft-" + std::to_string(number));
}

// It may have been renamed or removed since it was opened.
bool still_names(const std::filesystem::path& name, int descriptor) {
  struct stat named {};
  struct stat held {};
  return lstat(name.c_str(), &named) == 0 && fstat(descriptor, &held) == 0 &&
         named.st_dev == held.st_dev && named.st_ino == held.st_ino;
}

void remove_abandoned_drafts(const std::filesystem::path& folder) {
  for (std::size_t number = 0, gap = 0; gap < longest_draft_gap; ++number) {
    const std::filesystem::path name = draft_name(folder, number);
    const int draft = open(name.c_str(), O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    gap = draft < 0 ? gap + 1 : 0;
    if (draft < 0) continue;
    if (flock(draft, LOCK_EX | LOCK_NB) == 0 && still_names(name, draft)) unlink(name.c_str());
    close(draft);
  }
}

// Not mkstemp: it ignores the umask, which a thread cannot read without changing it for all.
int create_draft(const std::filesystem::path& folder, mode_t permissions,
                 std::filesystem::path& name) {
  for (std::size_t number = 0;; ++number) {
    name = draft_name(folder, number);
    const int draft = open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, permissions);
    if (draft < 0 && errno == EEXIST) continue;
    if (draft < 0) return draft;
    // Until it is locked, another writer may take it for abandoned.
    const bool is_taken = flock(draft, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    if (!is_taken && still_names(name, draft)) return draft;
    close(draft);
  }
}

}  // namespace

WholeFile::WholeFile(const std::filesystem::path& path) : path_(path) {
  std::error_code error;
  target_ = std::filesystem::weakly_canonical(path, error);
  if (error) fail_to_write(path, error.message());
  struct stat old {};
  const bool replaces = stat(target_.c_str(), &old) == 0;
  if (replaces && !S_ISREG(old.st_mode)) fail_to_write(path, "it is not an ordinary file");
  // Renaming would get past a file's write protection.
  if (replaces && access(target_.c_str(), W_OK) != 0) fail_to_write(path);

  remove_abandoned_drafts(target_.parent_path());
  descriptor_ = create_draft(target_.parent_path(), replaces ? 0600 : 0666, draft_);
  if (descriptor_ < 0) fail_to_write(path);
  // Some file systems have no permissions, and that is no reason to fail.
  if (replaces) fchmod(descriptor_, old.st_mode & 0777);
}

WholeFile::~WholeFile() {
  if (!draft_.empty()) unlink(draft_.c_str());
  close(descriptor_);
}

void WholeFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const auto written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail_to_write(path_);
    if (written > 0) bytes.remove_prefix(written);
  }
}

void WholeFile::commit() {
  if (fsync(descriptor_) != 0) fail_to_write(path_);
  if (!draft_.empty() && std::rename(draft_.c_str(), target_.c_str()) != 0) fail_to_write(path_);
  draft_.clear();
}

void write_whole_file(const std::filesystem::path& path,
                      std::initializer_list<std::string_view> pieces) {
  WholeFile file(path);
  for (const std::string_view piece : pieces) file.write(piece);
  file.commit();
}

}  // namespace abut
