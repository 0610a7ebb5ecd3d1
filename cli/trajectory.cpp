#include "trajectory.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <system_error>

#include "abut/io.hpp"
#include "csv.hpp"

namespace abut::cli {
namespace {

constexpr std::string_view trajectory_header = "step,time,body,name,x,y,z,vx,vy,vz";
constexpr std::size_t most_unwritten_bytes = 1 << 16;

[[noreturn]] void fail_to(std::string_view verb, const std::filesystem::path& path) {
  throw FileError(path, std::nullopt,
                  fmt::format("cannot {} it: {}", verb, std::generic_category().message(errno)));
}

}  // namespace

Trajectory::Trajectory(const std::filesystem::path& path, const sim::World& world)
    : path_(path), unwritten_(fmt::format("{}\n", trajectory_header)) {
  std::error_code error;
  const std::filesystem::file_status status = std::filesystem::status(path, error);
  if (exists(status) && !is_regular_file(status)) {
    pipe_.open(path);
    if (!pipe_) fail_to("write", path);
  } else {
    file_.emplace(path);
  }
  const bool goes_on = is_regular_file(status) && world.step_count() > 0;
  if (!goes_on || !keep_rows_until(world.step_count())) add(world);
}

// Returns whether there were any.
bool Trajectory::keep_rows_until(std::uint64_t step) {
  std::ifstream earlier(path_);
  if (!earlier) fail_to("read", path_);
  const auto refuse = [&](std::size_t line) {
    throw FileError(path_, line, "a resumed run adds to its trajectory, and this is not one");
  };
  std::string row;
  if (std::getline(earlier, row) && row.find(trajectory_header) == std::string::npos) refuse(1);
  bool any = false;
  // A name in quotes may go over several lines.
  bool is_in_quotes = false;
  for (std::size_t line = 2; std::getline(earlier, row); ++line) {
    if (row.ends_with('\r')) row.pop_back();
    if (!is_in_quotes) {
      if (row.empty()) continue;
      std::uint64_t row_step = 0;
      const auto read = std::from_chars(row.data(), row.data() + row.size(), row_step);
      // A killed run may have cut its last row short.
      if (row_step > step || (earlier.eof() && *read.ptr != ',')) break;
      if (read.ec != std::errc()) refuse(line);
    }
    is_in_quotes = is_in_quotes != (std::ranges::count(row, '"') % 2 == 1);
    unwritten_.append(row).push_back('\n');
    if (unwritten_.size() > most_unwritten_bytes) write_unwritten();
    any = true;
  }
  if (earlier.bad()) fail_to("read", path_);
  return any;
}

void Trajectory::add(const sim::World& world) {
  for (const BodyId id : world.ids()) {
    const sim::Properties body = world.properties(id);
    if (body.motion == sim::Motion::fixed) continue;
    unwritten_ += fmt::format("{},{},{},{},{},{}\n", world.step_count(), world.time(), id,
                              body.name.empty() ? body.name : text_cell(body.name),
                              cells(world.pose(id).position.vec()), cells(body.velocity));
  }
  if (!file_ || unwritten_.size() > most_unwritten_bytes) write_unwritten();
}

void Trajectory::write_unwritten() {
  if (file_) {
    file_->write(unwritten_);
  } else if (!(pipe_ << unwritten_ << std::flush)) {
    fail_to("write", path_);
  }
  unwritten_.clear();
}

void Trajectory::commit() {
  write_unwritten();
  if (file_) file_->commit();
}

}  // namespace abut::cli
