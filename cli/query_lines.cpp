#include "query_lines.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>

#include "abut/error.hpp"

namespace abut::cli {

namespace {

constexpr std::size_t batch_bytes = std::size_t{1} << 20;
constexpr std::size_t longest_line = std::size_t{256} << 20;

[[noreturn]] void fail_to_read(const std::string& name) {
  throw Error(fmt::format("{}: cannot be read: {}", name, std::strerror(errno)));
}

bool is_blank(std::string_view line) {
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  if (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
  return line.find_first_not_of(" \t\r") == std::string_view::npos;
}

}  // namespace

LineSource::LineSource(const std::optional<std::string>& path) {
  if (!path || *path == "-") return;
  name_ = *path;
  descriptor_ = ::open(path->c_str(), O_RDONLY);
  if (descriptor_ < 0) fail_to_read(name_);
}

LineSource::~LineSource() {
  if (descriptor_ != STDIN_FILENO) ::close(descriptor_);
}

bool LineSource::has_more_now() const {
  pollfd request = {.fd = descriptor_, .events = POLLIN};
  return ::poll(&request, 1, 0) > 0;
}

bool LineSource::read_more() {
  std::array<char, 65536> block;
  ssize_t count = 0;
  while ((count = ::read(descriptor_, block.data(), block.size())) < 0) {
    if (errno != EINTR && errno != EAGAIN) fail_to_read(name_);
    // The parent process may have left the descriptor non-blocking.
    pollfd request = {.fd = descriptor_, .events = POLLIN};
    ::poll(&request, 1, -1);
  }
  const std::string_view part(block.data(), static_cast<std::size_t>(count));
  const std::string_view first_line = part.substr(0, part.find('\n', 4));
  if (lines_read_ == 0 && buffer_.empty() && first_line.find('\0') != std::string::npos) {
    throw Error(name_ + ": is UTF-16 or binary, but JSON Lines is UTF-8 text");
  }
  buffer_ += part;
  at_end_ = count == 0;
  return at_end_ || part.find('\n') != std::string_view::npos;
}

std::optional<std::vector<Line>> LineSource::read_ready() {
  if (at_end_) return std::nullopt;
  buffer_.erase(0, used_);
  while (!read_more()) {
    if (buffer_.size() > longest_line) {
      throw Error(fmt::format("{}: line {}: is longer than {} MiB", name_, lines_read_ + 1,
                              longest_line >> 20));
    }
  }
  while (!at_end_ && buffer_.size() < batch_bytes && has_more_now()) read_more();

  used_ = at_end_ ? buffer_.size() : buffer_.rfind('\n') + 1;
  std::vector<Line> lines;
  for (std::size_t start = 0; start < used_;) {
    const std::size_t end = std::min(buffer_.find('\n', start), used_);
    const Line line = {++lines_read_, std::string_view(buffer_).substr(start, end - start)};
    if (!is_blank(line.text)) lines.push_back(line);
    start = end + 1;
  }
  return lines;
}

}  // namespace abut::cli
