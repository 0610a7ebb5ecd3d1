#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <new>
#include <string>
#include <vector>

#include "commands.hpp"
#include "output.hpp"

namespace abut::cli {
namespace {

// Of the exception that is being handled.
void report_exception() {
  try {
    throw;
  } catch (const std::bad_alloc&) {
    std::fputs("abut: out of memory\n", stderr);
  } catch (const std::exception& error) {
    report(error.what());
  }
}

}  // namespace
}  // namespace abut::cli

int main(int count, char** words) {
  using namespace abut::cli;
  // Memory may also run out where nothing can catch it: in a destructor, or in the thread pool.
  std::set_terminate([] {
    if (!std::current_exception()) std::abort();
    report_exception();
    std::_Exit(static_cast<int>(ExitStatus::no_answer));
  });
  // A closed pipe or a file size limit then fails the write, and we can say so.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    const ExitStatus status = parse_and_run({words + 1, words + count});
    flush_output();
    return static_cast<int>(status);
  } catch (const std::exception&) {
    report_exception();
  }
  return static_cast<int>(ExitStatus::no_answer);
}
