#pragma once

#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "abut/threads.hpp"

// Subcommands describe themselves in plain data, so that only parser.cpp compiles CLI11.
namespace abut::cli {

enum class ExitStatus {
  answered = 0,
  /// The question was answered, and a condition that the user set does not hold.
  check_failed = 1,
  /// Bad input, or the answer could not be computed or written.
  no_answer = 2,
};

struct Argument {
  /// "--poses" or "-i,--input" for an option, "FILE" for a positional argument.
  std::string names;
  /// What the help calls an option's value.
  std::string value_name;
  std::string help;
  /// A flag, an optional value, a required value, or one value and more. Numbers stay text here,
  /// for values.hpp to read.
  std::variant<bool*, std::optional<std::string>*, std::string*, std::vector<std::string>*> target;
};

struct Command {
  std::string name;
  std::string summary;
  /// Printed below the options.
  std::string examples;
  /// Without --threads and --help, which every command has.
  std::vector<Argument> arguments;
  /// Owns what the arguments point to. It may throw abut::Error, whose message main() prints.
  std::function<ExitStatus(Threads)> run;
  /// Only the Python package has it, and this program says so in place of `run`.
  bool is_in_python = false;
};

}  // namespace abut::cli
