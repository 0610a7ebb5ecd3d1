#pragma once

#include <chrono>
#include <cstddef>
#include <string>

namespace abut::cli {

/// A progress bar on standard error. It appears only on a terminal, and only after half a second.
class ProgressBar {
 public:
  /// `noun` names what is counted, in the plural.
  ProgressBar(std::string noun, std::size_t total);
  ~ProgressBar() { erase(); }
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  void show(std::size_t done);

  /// Says at once what is to be done, for work that may give no sign of life for a while.
  void announce();

  /// Call it before printing, which may go to the same terminal.
  void erase();

 private:
  std::string noun_;
  std::size_t total_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  bool on_terminal_;
  bool visible_ = false;
};

}  // namespace abut::cli
