#include "trajectory.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "abut/io.hpp"
#include "csv.hpp"

namespace abut::cli {

Trajectory::Trajectory(const std::string& path) : path_(path) {
  std::error_code error;
  const std::filesystem::file_status status = std::filesystem::status(path_, error);
  if (exists(status) && !is_regular_file(status)) {
    file_ = std::fopen(path.c_str(), "w");
  } else if (!exists(status) || access(path.c_str(), W_OK) == 0) {
    target_ = std::filesystem::weakly_canonical(path_, error);
    if (!error) open_draft();
  }
  if (file_ == nullptr) fail();
  // Some file systems have no permissions, and that is no reason to fail.
  if (is_regular_file(status))
    permissions(draft_, status.permissions() & std::filesystem::perms::all, error);
}

// A run that was killed leaves its draft, and in a container the next has the same process id.
void Trajectory::open_draft() {
  for (std::size_t attempt = 0;; ++attempt) {
    draft_ = target_.parent_path() / fmt::format(".abut-{}-{}.csv", getpid(), attempt);
    file_ = std::fopen(draft_.c_str(), "wx");
    if (file_ != nullptr || errno != EEXIST) return;
  }
}

Trajectory::~Trajectory() {
  if (file_ != nullptr) std::fclose(file_);
  if (!draft_.empty()) unlink(draft_.c_str());
}

void Trajectory::fail() const {
  throw FileError(path_, std::nullopt,
                  "cannot write it: " + std::generic_category().message(errno));
}

void Trajectory::add(const sim::World& world) {
  for (const BodyId id : world.ids()) {
    const sim::Properties body = world.properties(id);
    if (body.motion == sim::Motion::fixed) continue;
    unwritten_ += fmt::format("{},{},{},{},{},{}\n", world.step_count(), world.time(), id,
                              body.name.empty() ? body.name : text_cell(body.name),
                              cells(world.pose(id).position.vec()), cells(body.velocity));
  }
  if (std::fwrite(unwritten_.data(), 1, unwritten_.size(), file_) != unwritten_.size()) fail();
  unwritten_.clear();
}

void Trajectory::finish() {
  if (std::fflush(file_) != 0) fail();
  if (draft_.empty()) return;
  if (fsync(fileno(file_)) != 0 || std::rename(draft_.c_str(), target_.c_str()) != 0) fail();
  draft_.clear();
}

}  // namespace abut::cli
