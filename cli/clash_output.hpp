#pragma once

#include <optional>
#include <string>
#include <vector>

#include "abut/assembly.hpp"
#include "finding.hpp"

namespace abut::cli {

struct ClashReport {
  const Assembly& assembly;
  double within = 0;
  std::optional<double> tolerance;
  /// Ordered by (a, b).
  std::vector<Finding> findings;

  [[nodiscard]] std::vector<BodyId> open_bodies() const;

  void print_text() const;
  void print_json() const;
  /// The notes go to standard error.
  void print_csv() const;
};

}  // namespace abut::cli
