#include "query.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <memory>
#include <thread>

#include "abut/error.hpp"
#include "output.hpp"
#include "query_answer.hpp"
#include "query_lines.hpp"

namespace abut::cli {

namespace {

/// Fewer lines than this take less time than starting a thread does.
constexpr std::size_t lines_per_thread = 16;
constexpr std::size_t most_reported_errors = 10;

struct Options {
  std::optional<std::string> file;
  bool fixed = false;
};

std::vector<Answer> answer_all(const std::vector<Line>& lines, const Options& options,
                               std::size_t threads) {
  std::vector<Answer> answers(lines.size());
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t i = next++; i < lines.size(); i = next++) {
      answers[i] = answer_query(lines[i].text, lines[i].number, options.fixed);
    }
  };
  std::vector<std::future<void>> helpers;
  for (std::size_t i = 1; i < std::min(threads, lines.size() / lines_per_thread); ++i) {
    // This policy defers the work if no thread can be started.
    helpers.push_back(std::async(std::launch::async | std::launch::deferred, work));
  }
  work();
  for (std::future<void>& helper : helpers) helper.get();
  return answers;
}

ExitStatus run(const Options& options, Threads threads) {
  const unsigned cores = std::max(1U, std::thread::hardware_concurrency());
  LineSource source(options.file);
  std::size_t queries = 0;
  std::size_t errors = 0;
  while (const auto lines = source.read_ready()) {
    queries += lines->size();
    for (const Answer& answer :
         answer_all(*lines, options, threads.count == 0 ? cores : std::min(threads.count, cores))) {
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

Command query_command() {
  const auto options = std::make_shared<Options>();
  return {.name = "query",
          .summary = "Signed distance between convex shapes: JSON Lines in, JSON Lines out.",
          .examples =
              "Each line is one query, and is answered as soon as it is read:\n"
              R"(  {"id": 1, "a": {"type": "sphere", "radius": 1, "position": [0, 3, 0]},)"
              R"( "b": {"type": "box", "half_extents": [1, 1, 1]}})",
          .arguments = {{"FILE", "", "The queries (default, or -: standard input)", &options->file},
                        {"--fixed", "", "Numbers are Q32.32 raw values", &options->fixed}},
          .run = [options](Threads threads) { return run(*options, threads); }};
}

}  // namespace abut::cli
