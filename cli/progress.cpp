#include "progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <utility>

#include "output.hpp"

namespace abut::cli {

namespace {

constexpr double quiet_seconds = 0.5;
constexpr std::size_t bar_width = 24;
constexpr const char* erase_line = "\r\x1b[K";

}  // namespace

ProgressBar::ProgressBar(std::string noun, std::size_t total)
    : noun_(std::move(noun)), total_(total), on_terminal_(isatty(STDERR_FILENO) != 0) {}

void ProgressBar::show(std::size_t done) {
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start_;
  if (!on_terminal_ || elapsed.count() < quiet_seconds || done == 0 || done >= total_) return;

  const double fraction = static_cast<double>(done) / static_cast<double>(total_);
  std::string bar(bar_width, '-');
  std::fill_n(bar.begin(), static_cast<std::size_t>(fraction * bar_width), '#');
  const std::string line = fmt::format("{}[{}] {} of {} {}, {:.0f} s left", erase_line, bar, done,
                                       total_, noun_, elapsed.count() * (1 / fraction - 1));
  flush_output();
  std::fputs(line.c_str(), stderr);
  visible_ = true;
}

void ProgressBar::announce() {
  if (!on_terminal_) return;
  std::fputs(fmt::format("{}{}: 0 of {} done", erase_line, noun_, total_).c_str(), stderr);
  visible_ = true;
}

void ProgressBar::erase() {
  if (std::exchange(visible_, false)) std::fputs(erase_line, stderr);
}

}  // namespace abut::cli
