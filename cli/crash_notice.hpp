#pragma once

#include <array>
#include <csignal>
#include <string>
#include <string_view>
#include <vector>

namespace abut::cli {

/// While it lives, a crash prints a message and ends the program as bad input does.
/// One may live at a time.
class CrashNotice {
 public:
  explicit CrashNotice(std::string_view message);
  ~CrashNotice();
  CrashNotice(const CrashNotice&) = delete;
  CrashNotice& operator=(const CrashNotice&) = delete;

 private:
  static constexpr std::array signals = {SIGSEGV, SIGBUS, SIGABRT, SIGFPE};

  std::string line_;
  /// The handler's own, since endless recursion leaves none.
  std::vector<char> stack_;
  stack_t previous_stack_{};
  std::array<struct sigaction, signals.size()> previous_actions_{};
};

}  // namespace abut::cli
