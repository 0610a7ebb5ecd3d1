#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "abut/clash.hpp"
#include "baseline.hpp"
#include "pair_rules.hpp"

namespace abut::cli {

struct ClashReport {
  /// The headings, and then a row for each pair. The first two cells are its bodies.
  using Table = std::vector<std::vector<std::string>>;

  std::span<const std::string> paths;
  const Assembly& assembly;
  const PairRules& rules;
  double within = 0;
  std::optional<double> tolerance;
  bool has_exits = false;
  /// Ordered by (a, b).
  std::vector<Finding> findings;
  std::optional<Comparison> comparison;

  [[nodiscard]] std::vector<BodyId> open_bodies() const;
  [[nodiscard]] std::size_t count_too_close() const;
  /// Nothing without a baseline, or for a pair that is no fault.
  [[nodiscard]] std::optional<std::string_view> change_of(const Finding& pair) const;

  /// The worst first.
  [[nodiscard]] std::vector<Finding> ranked() const;
  [[nodiscard]] std::string summary() const;
  [[nodiscard]] Table table(std::span<const Finding> pairs) const;
  [[nodiscard]] std::vector<std::string> notes() const;

  void print_text() const;
  void print_json() const;
  /// The notes go to standard error.
  void print_csv() const;
};

}  // namespace abut::cli
