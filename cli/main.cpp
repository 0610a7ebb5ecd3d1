#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <new>
#include <string>
#include <vector>

#include "clash.hpp"
#include "command.hpp"
#include "distance.hpp"
#include "info.hpp"
#include "output.hpp"
#include "parser.hpp"
#include "query.hpp"
#include "simulate.hpp"
#include "sweep.hpp"

namespace abut::cli {
namespace {

ExitStatus run(const std::vector<std::string>& words) {
  const std::vector<Command> commands = {
      distance_command(),
      clash_command(),
      info_command(),
      query_command(),
      sweep_command(),
      simulate_command(),
      {.name = "view",
       .summary = "Look at meshes or a scene in a browser (needs abut[view])",
       .is_in_python = true},
      {.name = "testbed",
       .summary = "Play with the simulator in a browser (needs abut[view])",
       .is_in_python = true},
  };
  Command unnamed = distance_option_command();
  unnamed.summary = "Exact distance, contact and depth between bodies.";
  unnamed.examples =
      "Examples:\n"
      "  abut distance examples/bracket.stl examples/gear.stl\n"
      "  abut clash examples/gearbox.json --within 10\n"
      "  abut info examples/bracket.stl\n"
      "  abut -i examples/gear.stl examples/shaft.stl --distance examples/bracket.stl\n"
      "  abut distance --help\n\n"
      "Exit status: 0 answered, 1 a check such as --min failed, 2 bad input or no answer.";
  const ExitStatus status = parse_and_run(unnamed, commands, words);
  flush_output();
  return status;
}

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
    return static_cast<int>(run({words + 1, words + count}));
  } catch (const std::exception&) {
    report_exception();
  }
  return static_cast<int>(ExitStatus::no_answer);
}
