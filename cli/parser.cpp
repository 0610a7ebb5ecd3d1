#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <array>
#include <filesystem>
#include <limits>
#include <optional>

#include "abut/error.hpp"
#include "abut/version.hpp"
#include "commands.hpp"
#include "output.hpp"
#include "values.hpp"

namespace abut::cli {

namespace {

struct Command {
  const char* name;
  const char* summary;
  /// Null if only the Python package has the command.
  Run (*declare)(CLI::App&) = nullptr;
};

const std::array commands = {
    Command{"distance", "Find how far apart two meshes or two curves are, and where",
            declare_distance},
    Command{"clash", "List the bodies of an assembly that touch, overlap, are nested or are close",
            declare_clash},
    Command{"info", "Describe a mesh, a curve or a scene: its size, unit and bodies", declare_info},
    Command{"query", "Find distance or depth between shapes or meshes: JSON Lines in and out",
            declare_query},
    Command{"sweep", "Find when a moving mesh first touches another", declare_sweep},
    Command{"field", "Write the signed distance or the inside of a mesh or a scene on a grid",
            declare_field},
    Command{"robot", "Prove that a robot's path is clear, or find its first contact",
            declare_robot},
    Command{"simulate", "Let bodies fall and collide, without ever overlapping", declare_simulate},
    Command{"view", "Look at meshes or a scene in a browser (needs abut[view])"},
    Command{"testbed", "Play with the simulator in a browser (needs abut[view])"}};

Run declare_program(CLI::App& app) {
  app.footer(
      "Examples:\n"
      "  abut distance examples/bracket.stl examples/gear.stl\n"
      "  abut clash examples/gearbox.json --within 10\n"
      "  abut info examples/bracket.stl\n"
      "  abut -i examples/gear.stl examples/shaft.stl --distance examples/bracket.stl\n"
      "  abut distance --help\n\n"
      "Exit status: 0 answered, 1 a check such as --min failed, 2 bad input or no answer.");
  for (const Command& command : commands)
    app.add_subcommand(command.name, command.summary)->group("Commands");
  return declare_distance_option(app);
}

// CLI11 takes "[a,b]" for a list, and gives "--pose-b=" the next word. A NUL at the end, which no
// argument can have, hides both from it.
std::string shielded(const std::string& word) {
  return word.ends_with(']') || word.ends_with('=') ? word + '\0' : word;
}

std::string unshielded(const std::string& word) { return word.substr(0, word.find('\0')); }

// CLI11 would also take an empty value, or "{}", for none at all.
void take_values_as_typed(CLI::Option* option) {
  if (option->get_expected_min() == 0) return void(option->disable_flag_override());
  option->option_text(option->nonpositional() ? option->get_type_name() : " ");
  option->transform([option](const std::string& word) {
    if (word == "{}" || unshielded(word).empty())
      throw Error(option->get_name() + " needs a value");
    return unshielded(word);
  });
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

[[noreturn]] void refuse_command(const std::string& word) {
  if (std::error_code missing; std::filesystem::is_regular_file(word, missing)) {
    throw Error("a command must come before the files, as in 'abut info " + word +
                "' or 'abut distance A B'; see 'abut --help'");
  }
  std::string names;
  for (const Command& command : commands)
    names += (names.empty() ? "" : ", ") + std::string(command.name);
  throw Error((word.empty() ? "no command is given" : "'" + word + "' is not a command") +
              ". The commands are " + names + "; see 'abut --help'");
}

// CLI11 words these as "--min: 1 required D missing" and "--min: At Most 1 required but ...".
std::string in_plain_words(const CLI::ParseError& error) {
  std::string message = error.what();
  const std::string option = message.substr(0, message.find(':'));
  if (dynamic_cast<const CLI::ArgumentMismatch*>(&error) == nullptr) return message;
  if (message.ends_with(" missing")) return option + " needs a value";
  const bool is_repeated =
      message.starts_with(option + ": At Most") || message.starts_with(option + ": At most");
  return is_repeated ? option + " is given more than once" : message;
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

ExitStatus parse_and_run(const std::vector<std::string>& typed) {
  const std::vector<std::string> words = with_command_first(typed);
  const std::string first = words.empty() ? "" : words.front();
  const auto* named = std::ranges::find(commands, first, &Command::name);
  const bool is_named = named != commands.end();
  if (!is_named && !first.starts_with('-')) refuse_command(first);
  if (is_named && named->declare == nullptr) {
    throw Error("'" + first + "' comes with the Python package: in abut's checkout, run './dev " +
                first + "' or pip install '.[view]'");
  }

  const std::string program = is_named ? "abut " + first : "abut";
  CLI::App app(is_named ? named->summary : "Exact distance, contact and depth between bodies.",
               program);
  app.get_formatter()->column_width(26);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.set_help_flag("-h,--help", "Print this help");
  std::optional<std::string> threads;
  const Run run = (is_named ? named->declare : declare_program)(app);
  app.add_option("--threads", threads, "Use at most N threads (default: all)")->type_name("N");
  if (!is_named)
    app.set_version_flag("--version", "abut " + std::string(version()), "Print the version");
  for (CLI::Option* option : app.get_options()) take_values_as_typed(option);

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
  return run(
      {threads ? static_cast<unsigned>(parse_count(*threads, "--threads", most_threads)) : 0});
}

}  // namespace abut::cli
