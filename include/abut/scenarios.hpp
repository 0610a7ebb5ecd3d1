#pragma once

// Ready-made worlds for tests, benchmarks and demonstrations, in the library abut::sim.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "abut/export.hpp"
#include "abut/world.hpp"

namespace abut::sim {

enum class ScenarioGroup : std::uint8_t {
  /// No pair ever overlaps.
  simulation,
  /// Two bodies that start overlapping, without gravity. The first step parts them.
  penetration,
  /// Pairs of bodies: a hull, then its fitted box as a sensor at the same place.
  bounding_volumes,
};

/// "simulation", "penetration" or "bounding volumes".
[[nodiscard]] ABUT_API std::string_view group_name(ScenarioGroup group);

/// Its texts last as long as the program.
struct Scenario {
  std::string_view name;
  ScenarioGroup group = ScenarioGroup::simulation;
  std::string_view summary;
  /// The default of `ScenarioOptions::bodies`, or zero if the number cannot be chosen.
  std::size_t bodies = 0;
};

inline constexpr std::size_t max_scenario_bodies = 1'000'000;

struct ScenarioOptions {
  /// How many bodies move. A scenario whose number cannot be chosen ignores it.
  std::optional<std::size_t> bodies;
  std::uint64_t seed = 0;
};

/// All of them, group by group.
[[nodiscard]] ABUT_API std::vector<Scenario> scenarios();

/// Y is up, and every body is a bounded convex shape. Throws InvalidInput if there is no such
/// scenario, or `bodies` is zero or above `max_scenario_bodies`.
[[nodiscard]] ABUT_API World make_scenario(std::string_view name,
                                           const ScenarioOptions& options = {});

}  // namespace abut::sim
