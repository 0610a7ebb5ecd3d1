#pragma once

#include <memory>
#include <vector>

#include "abut/geometry.hpp"
#include "slide/rough_level.hpp"

namespace abut::bench {

/// What every library is asked for: an upright shape, 1.8 high, that walks under gravity.
struct Gait {
  bool is_capsule = true;
  double radius = 0.3;
  double height = 1.8;
  double max_slope = 0.875;
  double step_height = 0.3;
  double time_step = 1.0 / 60;
  double gravity = 9.81;
};

/// Jolt's `CharacterVirtual`s on a terrain. They do not see each other.
class JoltCharacters {
 public:
  JoltCharacters(const test::Terrain& terrain, const Gait& gait, const std::vector<Vec3>& starts);
  ~JoltCharacters();

  /// Says whether the character ends on the ground.
  bool move(std::size_t character, const Vec3& velocity);
  [[nodiscard]] Vec3 position(std::size_t character) const;

 private:
  struct Data;
  std::unique_ptr<Data> data_;
};

/// Prints a table, and gives the number of abut's characters that end under the terrain.
int report_characters();

}  // namespace abut::bench
