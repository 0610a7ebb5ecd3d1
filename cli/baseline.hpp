#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "abut/clash.hpp"
#include "pair_rules.hpp"

namespace abut::cli {

/// Of a fault, which is a clash or a pair that is within its clearance.
enum class Change : std::uint8_t { added, worse, same };

/// "new", "worse" or "same".
std::string_view change_name(Change change);

/// What has happened since an earlier report.
struct Comparison {
  /// For each fault of this report.
  std::map<std::array<BodyId, 2>, Change> changes;
  /// The names that the earlier report has for each of its faults that is none now.
  std::vector<std::array<std::string, 2>> gone;

  [[nodiscard]] std::size_t count(Change change) const;
};

/// The faults in what `abut clash --json` once printed.
class Baseline {
 public:
  /// Throws FileError.
  explicit Baseline(const std::string& path);

  [[nodiscard]] Comparison compare(const Assembly& assembly, std::span<const Finding> findings,
                                   const PairRules& rules) const;

 private:
  struct Fault {
    std::array<std::string, 2> names;
    bool is_clash = false;
    double intrusion_bound = 0;
    double volume = 0;
    double distance = 0;
    double error_bound = 0;
  };

  static Change change_from(const Fault& old, const Finding& pair, double scale);

  /// By the two bodies' identities, in order.
  std::map<std::array<std::string, 2>, Fault> faults_;
  std::optional<double> metres_per_unit_;
};

}  // namespace abut::cli
