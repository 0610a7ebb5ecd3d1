#pragma once

#include <optional>
#include <string>
#include <vector>

#include "abut/clash.hpp"

namespace abut::cli {

/// The words after each use of an option: two sets, and for a clearance its length too.
struct RuleWords {
  std::vector<std::string> between;
  std::vector<std::string> ignore;
  std::vector<std::string> clearance;
};

/// Which pairs the user asks about, and how far apart they must be.
class PairRules {
 public:
  /// Throws abut::Error for a set that holds no body, since a slip would let any check pass.
  PairRules(const RuleWords& words, const Assembly& assembly);

  [[nodiscard]] bool considers(BodyId a, BodyId b) const;
  /// The greatest that applies to this pair.
  [[nodiscard]] std::optional<double> clearance(BodyId a, BodyId b) const;
  [[nodiscard]] double greatest_clearance() const;
  /// Whether it may be within its clearance.
  [[nodiscard]] bool is_too_close(const Finding& pair) const;

 private:
  struct Rule {
    std::vector<bool> first;
    std::vector<bool> second;
    double length = 0;

    [[nodiscard]] bool holds(BodyId a, BodyId b) const {
      return (first[a] && second[b]) || (first[b] && second[a]);
    }
  };

  std::vector<Rule> between_;
  std::vector<Rule> ignored_;
  std::vector<Rule> clearances_;
};

}  // namespace abut::cli
