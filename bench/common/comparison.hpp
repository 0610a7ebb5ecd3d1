#pragma once

#include <algorithm>
#include <cstdio>
#include <sstream>
#include <string>
#include <vector>

#include "common/timing.hpp"

namespace abut::bench {

/// A Markdown table. Each row has our time, the peers', and the fastest peer's over ours.
class Comparison {
 public:
  /// `units` is how many of the table's time unit make a second.
  Comparison(const std::string& title, double units, const std::vector<std::string>& peers)
      : units_(units), columns_(peers.size() + 1) {
    text_ << "\n| " << title << " | abut |";
    for (const std::string& peer : peers) text_ << ' ' << peer << " |";
    text_ << " ratio |\n| --- |";
    for (std::size_t i = 0; i <= columns_; ++i) text_ << " ---: |";
    text_.precision(4);
  }

  /// Times `work(i)` for each contender in turn, ours first, and keeps the best. Three rounds of
  /// long turns warm the caches, unless they take seconds. Short ones fill up half a second, so
  /// that all meet a shared machine's best state.
  template <class Work>
  void add_row(const std::string& label, std::size_t items, const Work& work) {
    std::vector<double> seconds(columns_, 1e9);
    const double start = now(Clock::thread);
    for (int round = 0; now(Clock::thread) - start < (round < 3 ? 2 : 0.5); ++round) {
      const double turn = round < 3 ? 0.05 : 0.005;
      for (std::size_t i = 0; i < columns_; ++i)
        seconds[i] = std::min(seconds[i], least_seconds(1, turn, [&] { work(i); }));
    }
    ratios_.push_back(*std::min_element(seconds.begin() + 1, seconds.end()) / seconds[0]);
    text_ << "\n| " << label << " |";
    for (const double time : seconds)
      text_ << ' ' << time * units_ / static_cast<double>(items) << " |";
    text_ << ' ' << std::round(10 * ratios_.back()) / 10 << " |";
  }

  void print() const {
    std::printf("%s\n\nGeometric mean %.1f, least %.1f.\n", text_.str().c_str(),
                geometric_mean(ratios_), std::ranges::min(ratios_));
    std::fflush(stdout);
  }

 private:
  double units_;
  std::size_t columns_;
  std::ostringstream text_;
  std::vector<double> ratios_;
};

}  // namespace abut::bench
