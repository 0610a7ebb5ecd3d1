#include "crash_notice.hpp"

#include <unistd.h>

#include "command.hpp"
#include "output.hpp"

namespace abut::cli {

namespace {

constexpr std::size_t stack_bytes = std::size_t{1} << 18;

std::string_view last_words;

void say_and_exit(int /*signal*/) {
  [[maybe_unused]] const auto written = write(STDERR_FILENO, last_words.data(), last_words.size());
  _exit(static_cast<int>(ExitStatus::no_answer));
}

}  // namespace

CrashNotice::CrashNotice(std::string_view message)
    : line_("abut: " + printable(message) + "\n"), stack_(stack_bytes) {
  last_words = line_;
  stack_t stack{};
  stack.ss_sp = stack_.data();
  stack.ss_size = stack_.size();
  sigaltstack(&stack, &previous_stack_);
  struct sigaction action {};
  action.sa_handler = say_and_exit;
  action.sa_flags = SA_ONSTACK;
  for (std::size_t i = 0; i < signals.size(); ++i)
    sigaction(signals[i], &action, &previous_actions_[i]);
}

CrashNotice::~CrashNotice() {
  for (std::size_t i = 0; i < signals.size(); ++i)
    sigaction(signals[i], &previous_actions_[i], nullptr);
  sigaltstack(&previous_stack_, nullptr);
}

}  // namespace abut::cli
