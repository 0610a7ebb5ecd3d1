#pragma once

#include <CLI/App.hpp>
#include <functional>

#include "abut/threads.hpp"

namespace abut::cli {

enum class ExitStatus {
  answered = 0,
  /// The question was answered, and a condition that the user set does not hold.
  check_failed = 1,
  /// Bad input, or the answer could not be computed or written.
  no_answer = 2,
};

/// Owns what a command's options are stored in. It may throw abut::Error, which main() prints.
using Run = std::function<ExitStatus(Threads)>;

// Each declares a command's options, but for --threads and --help. Numbers stay text, for
// values.hpp to read.
Run declare_clash(CLI::App& app);
Run declare_distance(CLI::App& app);
Run declare_field(CLI::App& app);
Run declare_info(CLI::App& app);
Run declare_query(CLI::App& app);
Run declare_robot(CLI::App& app);
Run declare_simulate(CLI::App& app);
Run declare_sweep(CLI::App& app);
/// `abut -i A... --distance B`, the form without a command's name.
Run declare_distance_option(CLI::App& app);

/// Runs the command that the first word names. Throws abut::Error if the words cannot be parsed.
ExitStatus parse_and_run(const std::vector<std::string>& typed);

}  // namespace abut::cli
