#pragma once

#include <cstdio>
#include <functional>
#include <string>

#include "common/timing.hpp"

namespace abut::bench {

/// Work whose input is ready.
using Job = std::function<void()>;

/// A Markdown table of ratios between two jobs, each with the most that it should be.
class Table {
 public:
  /// Only rows whose name holds `filter` are run.
  Table(const char* header, std::string filter) : filter_(std::move(filter)) {
    std::printf("\n| %s | ratio | aim |\n| --- | ---: | ---: | ---: | ---: | ---: |\n", header);
  }

  /// `job` at a tenth of the size, and at the size.
  void add_growth(const std::string& name, int size, const std::function<Job(int)>& job) {
    add_row(name, size, 15, [&](bool is_full) { return job(is_full ? size : size / 10); });
  }

  /// `job(true)` over `job(false)`.
  void add_row(const std::string& name, int size, double aim, const std::function<Job(bool)>& job) {
    if (name.find(filter_) == std::string::npos) return;
    const double base = seconds_of(job(false));
    const double hard = seconds_of(job(true));
    std::printf("| %s | %d | %.4g | %.4g | %.1f | %g |\n", name.c_str(), size, 1e3 * base,
                1e3 * hard, hard / base, aim);
    std::fflush(stdout);
  }

 private:
  // Long work is steady enough at one run.
  static double seconds_of(const Job& job) {
    const double first = least_seconds(1, 0, job);
    return first > 1 ? first : std::min(first, least_seconds(1, 0.05, job));
  }

  std::string filter_;
};

/// Parts that are mated or at rest, and crowds of bodies, at two sizes.
void add_growing_jobs(Table& table);

/// Hard cases beside easy ones of the same size.
void add_hard_jobs(Table& table);

}  // namespace abut::bench
