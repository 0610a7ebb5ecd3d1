#include <array>

#include "abut/io.hpp"
#include "io/readers.hpp"
#include "io/table.hpp"
#include "runtime/strict_floats.hpp"

namespace abut {

using namespace detail;
using namespace detail::io;

namespace {

constexpr std::size_t max_poses = 100'000'000;

constexpr std::array<std::string_view, 7> pose_columns = {
    "x tx px posx positionx translationx",
    "y ty py posy positiony translationy",
    "z tz pz posz positionz translationz",
    "qw w q0 quatw quaternionw orientationw rotationw rotw",
    "qx q1 quatx quaternionx orientationx rotationx rotx",
    "qy q2 quaty quaterniony orientationy rotationy roty",
    "qz q3 quatz quaternionz orientationz rotationz rotz"};

constexpr std::array<std::string_view, 3> curve_pose_columns = {"u x tx", "v y ty",
                                                                "angle radians theta"};

Pose pose_from_row(std::span<const double> n) {
  return {{n[0], n[1], n[2]}, n.size() > 3 ? Rotation(n[3], n[4], n[5], n[6]) : Rotation()};
}

Pose2 pose2_from_row(std::span<const double> n) {
  return Pose2({n[0], n[1]}, n.size() > 2 ? n[2] : 0);
}

template <class AnyPose>
std::vector<AnyPose> read_rows(const std::filesystem::path& path, const Layout& layout,
                               AnyPose (*make)(std::span<const double>)) {
  const StrictFloats strict;
  Input input(path);
  require_text(input);
  Table table(input, layout);
  std::vector<AnyPose> poses;
  while (table.next()) {
    if (table.values().empty()) continue;
    if (poses.size() == max_poses) input.fail("it has more than the limit of {} poses", max_poses);
    try {
      poses.push_back(make(table.values()));
    } catch (const InvalidInput& error) {
      table.text().fail("{}", error.what());
    }
  }
  if (poses.empty()) input.fail("it has no poses: a row is {}", layout.description);
  return poses;
}

}  // namespace

std::vector<Pose> read_poses(const std::filesystem::path& path) {
  return read_rows(path, {pose_columns, 3, "x,y,z or x,y,z,qw,qx,qy,qz"}, pose_from_row);
}

std::vector<Pose2> read_curve_poses(const std::filesystem::path& path) {
  return read_rows(path, {curve_pose_columns, 2, "u,v or u,v,angle in radians"}, pose2_from_row);
}

}  // namespace abut
