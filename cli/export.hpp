#pragma once

#include <optional>
#include <span>
#include <string>

#include "abut/clash.hpp"

// The option --export.
namespace abut::cli {

struct Exhibit {
  std::string name;
  Body body;
  Pose pose;
};

inline constexpr const char* export_help =
    "Write the bodies, coloured by relation, and the closest points";

inline Vec3 move_of(const Proximity& exit) {
  const auto& [x, y, z] = exit.normal;
  return {-exit.distance * x, -exit.distance * y, -exit.distance * z};
}

/// Throws abut::Error unless `path` ends in .glb and is none of the inputs.
void require_export_path(const std::string& path, std::span<const std::string> inputs);

/// Writes each body in the colour of its gravest finding, and each finding's witness segment.
/// A clash also gets its common region, and its exit if it has one.
/// The findings' `a` and `b` are places in `exhibits`.
void export_glb(const std::string& path, std::span<const Exhibit> exhibits,
                std::span<const Finding> findings, std::optional<double> metres_per_unit);

}  // namespace abut::cli
