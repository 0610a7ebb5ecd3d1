#pragma once

#include <array>
#include <string>
#include <vector>

#include "convex/engine.hpp"

namespace abut::bench {

struct ShapePair {
  std::string name;
  Shape a;
  Shape b;
};

/// Twelve pairs, each shape about 1 across.
std::vector<ShapePair> standard_pairs();

/// A range of signed distances.
struct Regime {
  const char* name;
  double low;
  double high;
};

inline constexpr std::array<Regime, 3> regimes = {
    {{"apart", 0.01, 0.5}, {"shallow", -0.05, -0.001}, {"deep", -0.5, -0.2}}};

struct PoseLists {
  std::vector<Pose> a;
  std::vector<Pose> b;

  [[nodiscard]] Workload of(const ShapePair& pair) const { return {pair.a, a, pair.b, b}; }
};

/// Uniform among the relative poses whose distance is in the regime. Always the same ones.
PoseLists poses_in(const ShapePair& pair, const Regime& regime, std::size_t count);

/// `a` stands on `b` when its position is `height` above it.
struct Resting {
  ShapePair pair;
  Quaternion turn;
  double height;
};

std::vector<Resting> resting_pairs();

/// At random places and yaws, `sink` below contact.
PoseLists resting_poses(const Resting& resting, double sink, std::size_t count);

}  // namespace abut::bench
