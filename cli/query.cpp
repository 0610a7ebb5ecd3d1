#include <fmt/format.h>

#include <memory>

#include "abut/error.hpp"
#include "abut/parallel.hpp"
#include "commands.hpp"
#include "output.hpp"
#include "query_answer.hpp"
#include "query_lines.hpp"

namespace abut::cli {

namespace {

constexpr std::size_t most_reported_errors = 10;

struct QueryArguments {
  std::optional<std::string> file;
  bool fixed = false;
};

std::vector<Answer> answer_all(const std::vector<Line>& lines, const QueryArguments& options,
                               MeshCache& meshes, Threads threads) {
  std::vector<Answer> answers(lines.size());
  for_each_index(lines.size(), threads, [&](std::size_t i) {
    answers[i] = answer_query(lines[i].text, lines[i].number, options.fixed, meshes);
  });
  return answers;
}

ExitStatus run_query(const QueryArguments& options, Threads threads) {
  LineSource source(options.file);
  MeshCache meshes(std::filesystem::path(options.file.value_or("")).parent_path(), threads);
  std::size_t queries = 0;
  std::size_t errors = 0;
  while (const auto lines = source.read_ready()) {
    queries += lines->size();
    for (const Answer& answer : answer_all(*lines, options, meshes, threads)) {
      print(answer.line);
      if (answer.error && ++errors <= most_reported_errors) {
        report(fmt::format("{}: {}", source.name(), *answer.error));
      }
    }
    flush_output();
  }
  if (errors > most_reported_errors) {
    report(fmt::format("{}: {} of {} queries have errors", source.name(), errors, queries));
  }
  return errors == 0 ? ExitStatus::answered : ExitStatus::no_answer;
}

}  // namespace

Run declare_query(CLI::App& app) {
  const auto options = std::make_shared<QueryArguments>();
  app.footer(
      "Each line is one query, and is answered as soon as it is read:\n"
      R"(  {"id": 1, "a": {"type": "sphere", "radius": 1, "position": [0, 3, 0]},)"
      R"( "b": {"type": "box", "half_extents": [1, 1, 1]}})");
  app.add_option("FILE", options->file, "The queries (default, or -: standard input)");
  app.add_flag("--fixed", options->fixed, "Numbers are Q32.32 raw values");
  return [options](Threads threads) { return run_query(*options, threads); };
}

}  // namespace abut::cli
