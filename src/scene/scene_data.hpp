#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "abut/scene.hpp"

namespace abut::detail {

struct SceneData {
  struct Entry {
    std::string name;
    Body body;
    Pose pose;
    /// In `groups`.
    std::size_t group;
  };

  /// By id. A removed body leaves a gap.
  std::vector<std::optional<Entry>> entries;
  /// By id, as `placed_entry` gives them. They lie apart, so that a scan reads little.
  std::vector<Bounds> boxes;
  std::map<std::string, BodyId, std::less<>> ids_by_name;
  std::vector<std::string> groups = {""};
  std::map<std::string, std::size_t, std::less<>> groups_by_name = {{"", 0}};
  /// Each pair ascending.
  std::set<std::pair<BodyId, BodyId>> excluded_bodies;
  std::set<std::pair<std::size_t, std::size_t>> excluded_groups;
  Vec3 period;

  /// Throws InvalidInput if there is no such body.
  [[nodiscard]] const Entry& at(BodyId id) const;

  [[nodiscard]] bool is_excluded(BodyId a, BodyId b) const {
    return excluded_groups.contains(std::minmax(at(a).group, at(b).group)) ||
           excluded_bodies.contains(std::minmax(a, b));
  }
};

}  // namespace abut::detail
