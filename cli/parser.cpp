#include "parser.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <filesystem>
#include <limits>

#include "abut/error.hpp"
#include "abut/version.hpp"
#include "output.hpp"
#include "values.hpp"

namespace abut::cli {

namespace {

// CLI11 takes "[a,b]" for a list, and gives "--pose-b=" the next word. A NUL at the end, which no
// argument can have, hides both from it.
std::string shielded(const std::string& word) {
  return word.ends_with(']') || word.ends_with('=') ? word + '\0' : word;
}

std::string unshielded(const std::string& word) { return word.substr(0, word.find('\0')); }

void declare(CLI::App& app, const Argument& argument) {
  if (bool* const* flag = std::get_if<bool*>(&argument.target)) {
    app.add_flag_callback(
           argument.names, [set = *flag] { *set = true; }, argument.help)
        ->disable_flag_override();
    return;
  }
  const auto store = [target = argument.target](const CLI::results_t& values) {
    if (const auto* optional = std::get_if<std::optional<std::string>*>(&target)) {
      **optional = values.front();
    } else if (const auto* single = std::get_if<std::string*>(&target)) {
      **single = values.front();
    } else {
      *std::get<std::vector<std::string>*>(target) = values;
    }
    return true;
  };
  CLI::Option* option = app.add_option(argument.names, store, argument.help);
  option->transform([option](const std::string& word) {
    if (unshielded(word).empty() && option->nonpositional())
      throw Error(option->get_name() + " needs a value");
    return unshielded(word);
  });
  option->type_name(argument.value_name);
  option->option_text(argument.value_name.empty() ? " " : argument.value_name);
  option->required(!std::holds_alternative<std::optional<std::string>*>(argument.target));
  if (std::holds_alternative<std::vector<std::string>*>(argument.target)) {
    option->expected(1, -1)->allow_extra_args();
  }
}

void declare(CLI::App& app, const Command& command, std::optional<std::string>& threads) {
  app.footer(command.examples);
  for (const Argument& argument : command.arguments) declare(app, argument);
  declare(app, {"--threads", "N", "Use at most N threads (default: all)", &threads});
}

std::string names_of(std::span<const Command> commands) {
  std::string names;
  for (const Command& command : commands) names += (names.empty() ? "" : ", ") + command.name;
  return names;
}

// People also write `abut version`, `abut help info` and `abut --threads 2 info`.
std::vector<std::string> with_command_first(std::vector<std::string> words) {
  if (words.empty()) return words;
  if (words[0] == "version") words[0] = "--version";
  if (words[0] == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
  }
  const std::ptrdiff_t before = words[0] == "--threads" ? 2 : words[0].starts_with("--threads=");
  if (before < std::ssize(words) && !words[before].starts_with('-')) {
    std::rotate(words.begin(), words.begin() + before, words.begin() + before + 1);
  }
  return words;
}

[[noreturn]] void refuse_command(const std::string& word, std::span<const Command> commands) {
  if (std::error_code missing; std::filesystem::is_regular_file(word, missing)) {
    throw Error("a command must come before the files, as in 'abut info " + word +
                "' or 'abut distance A B'; see 'abut --help'");
  }
  throw Error((word.empty() ? "no command is given" : "'" + word + "' is not a command") +
              ". The commands are " + names_of(commands) + "; see 'abut --help'");
}

// CLI11 words these as "--min: 1 required D missing" and "--min: At Most 1 required but ...".
std::string in_plain_words(const CLI::ParseError& error) {
  std::string message = error.what();
  const std::string option = message.substr(0, message.find(':'));
  if (dynamic_cast<const CLI::ArgumentMismatch*>(&error) == nullptr) return message;
  if (message.ends_with(" missing")) return option + " needs a value";
  return message.starts_with(option + ": At Most") ? option + " is given more than once" : message;
}

// A word that was not understood is the likelier fault, and often why another seems to be missing.
std::string complaint(const CLI::App& app, const CLI::ParseError& error) {
  const std::vector<std::string> left = app.remaining();
  if (left.empty()) return in_plain_words(error);
  const std::string word = unshielded(left.front());
  if (word.find_first_not_of("+-.,0123456789") == std::string::npos) {
    return "'" + word + "' is left over: join the numbers of a pose with commas and no spaces";
  }
  return "'" + word + (word.starts_with('-') ? "' is not an option" : "' is one argument too many");
}

}  // namespace

ExitStatus parse_and_run(const Command& unnamed, std::span<const Command> commands,
                         const std::vector<std::string>& typed) {
  const std::vector<std::string> words = with_command_first(typed);
  const std::string first = words.empty() ? "" : words.front();
  const auto named = std::find_if(commands.begin(), commands.end(),
                                  [&](const Command& command) { return command.name == first; });
  const bool is_named = named != commands.end();
  if (!is_named && !first.starts_with('-')) refuse_command(first, commands);
  if (is_named && named->is_in_python) {
    throw Error("'" + first + "' comes with the Python package: in abut's checkout, run './dev " +
                first + "' or pip install '.[view]'");
  }

  const Command& command = is_named ? *named : unnamed;
  const std::string program = is_named ? "abut " + command.name : "abut";
  CLI::App app(command.summary, program);
  app.get_formatter()->column_width(26);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.set_help_flag("-h,--help", "Print this help");
  std::optional<std::string> threads;
  declare(app, command, threads);
  if (!is_named) {
    app.set_version_flag("--version", "abut " + std::string(version()), "Print the version");
    for (const Command& listed : commands) {
      app.add_subcommand(listed.name, listed.summary)->group("Commands");
    }
  }

  std::vector<std::string> reversed;
  std::transform(words.rbegin(), words.rend() - (is_named ? 1 : 0), std::back_inserter(reversed),
                 shielded);
  try {
    app.parse(reversed);
  } catch (const CLI::CallForHelp&) {
    print(app.help());
    return ExitStatus::answered;
  } catch (const CLI::CallForVersion& version_line) {
    print(version_line.what() + std::string("\n"));
    return ExitStatus::answered;
  } catch (const CLI::ParseError& error) {
    throw Error(complaint(app, error) + "; see '" + program + " --help'");
  }
  if (!app.get_subcommands().empty()) throw Error("the command must come first; see 'abut --help'");
  constexpr unsigned most_threads = std::numeric_limits<unsigned>::max();
  return command.run(
      {threads ? static_cast<unsigned>(parse_count(*threads, "--threads", most_threads)) : 0});
}

}  // namespace abut::cli
