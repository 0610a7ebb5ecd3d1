#pragma once

// A robot's files. They are in the library abut::robot, if abut::io was built too.

#include <filesystem>
#include <optional>
#include <vector>

#include "abut/io.hpp"
#include "abut/robot.hpp"

namespace abut::robot {

struct UrdfOptions {
  /// Gives the disabled pairs. Without one they are those of `Robot::with_default_pairs`.
  std::optional<std::filesystem::path> srdf;
  /// For `package://` paths: packages, or folders that hold them. After these come the folders
  /// above the URDF, and those of ROS_PACKAGE_PATH and AMENT_PREFIX_PATH.
  std::vector<std::filesystem::path> package_dirs;
};

/// Reads the links, the joints and the collision elements. Links come depth first, and a link's
/// children in the order of their joints' names. Throws FileError, which names the link or joint.
[[nodiscard]] ABUT_API Robot read_urdf(const std::filesystem::path& path,
                                       const UrdfOptions& options = {});

/// Reads a table with a row for each configuration. Its columns are the robot's joints, in order or
/// under a header of their names, which may name other columns too.
[[nodiscard]] ABUT_API std::vector<double> read_waypoints(const std::filesystem::path& path,
                                                          const Robot& robot);

}  // namespace abut::robot
