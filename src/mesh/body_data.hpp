#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "abut/body.hpp"
#include "mesh/mesh_data.hpp"

namespace abut::detail {

/// Either `mesh` and what its edges say, or `shape`.
struct BodyData {
  std::optional<Mesh> mesh;
  bool closed = true;
  bool wound_alike = true;
  /// A facet of each shell, with an area if any has.
  std::vector<std::uint32_t> seeds;

  std::optional<Shape> shape;
  /// Around the shape, unless that is a half-space.
  std::optional<BoxTree> envelope;

  static const BodyData& of(const Body& body) { return *body.data_; }
};

/// A box that holds the body at this pose.
Bounds world_bounds(const Body& body, const Pose& pose);

}  // namespace abut::detail
