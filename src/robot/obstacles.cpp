#include <algorithm>

#include "abut/error.hpp"
#include "robot/model.hpp"
#include "runtime/strict_floats.hpp"

namespace abut::robot {

using namespace detail;

Obstacles::Obstacles(const Scene& scene, const std::vector<std::array<std::string, 2>>& touching) {
  const StrictFloats strict;
  if (scene.is_periodic()) throw InvalidInput("period", "a robot's scene has no periodic box");
  ObstacleData data;
  std::vector<BoundsTree::Item> items;
  for (const BodyId id : scene.ids()) {
    const auto number = static_cast<std::uint32_t>(data.list.size());
    const Body body = scene.body(id);
    const Pose pose = scene.pose(id);
    const Cover cover = cover_of(body, false);
    const double scale = max_abs(pose.position.vec()) + max_abs(cover.centre) + cover.radius;
    data.list.push_back({body, pose, cover, scale});
    data.names.push_back(scene.name(id));
    const Matrix3& turn = pose.rotation.matrix();
    const Vec3 half = Matrix3{abs(turn[0]), abs(turn[1]), abs(turn[2])} * cover.half;
    const Vec3 middle = to_world(pose, cover.centre);
    data.boxes.push_back(grown({middle - half, middle + half}, cover_rounding * scale));
    if (cover.is_half_space()) {
      data.boxes.back() = grown({}, infinity);
      data.unbounded.push_back(number);
    } else {
      items.push_back({middle, number});
    }
  }
  data.tree = BoundsTree(std::move(items), data.boxes);
  for (const auto& [link, name] : touching) {
    const auto found = std::ranges::find(data.names, name);
    if (found == data.names.end())
      throw InvalidInput("touching", "there is no obstacle called \"" + name + "\"");
    std::vector<std::string>& links = data.list[found - data.names.begin()].touching;
    links.insert(std::ranges::upper_bound(links, link), link);
  }
  data_ = std::make_shared<const ObstacleData>(std::move(data));
}

std::span<const std::string> Obstacles::names() const noexcept { return data_->names; }

}  // namespace abut::robot
