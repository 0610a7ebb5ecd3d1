#pragma once

#include <string>
#include <vector>

#include "abut/mesh.hpp"
#include "abut/pose.hpp"

namespace abut::bench {

/// The links of a serial arm that have a collision mesh, from the base on.
struct Robot {
  std::vector<Mesh> meshes;
  /// A row of poses for each configuration, drawn within the joints' limits.
  std::vector<Pose> poses;
};

/// `urdf` is a path within example-robot-data's robots.
Robot load_robot(const std::string& urdf, std::size_t configurations);

}  // namespace abut::bench
