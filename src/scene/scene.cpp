// What a scene holds. Its queries are in scene_queries.cpp.

#include "abut/scene.hpp"

#include "abut/error.hpp"
#include "math/checks.hpp"
#include "runtime/strict_floats.hpp"
#include "scene/near_pairs.hpp"

namespace abut {

using detail::SceneData;

namespace {

std::size_t group_number(SceneData& scene, std::string_view group) {
  const auto [entry, is_new] =
      scene.groups_by_name.try_emplace(std::string(group), scene.groups.size());
  if (is_new) scene.groups.push_back(entry->first);
  return entry->second;
}

}  // namespace

const SceneData::Entry& SceneData::at(BodyId id) const {
  if (id >= entries.size() || !entries[id])
    throw InvalidInput("id", "the scene has no body " + std::to_string(id));
  return *entries[id];
}

Scene::Scene() : data_(std::make_unique<SceneData>()) {}
Scene::Scene(const Scene& other) : data_(std::make_unique<SceneData>(*other.data_)) {}
Scene::~Scene() = default;

Scene& Scene::operator=(const Scene& other) {
  if (this != &other) data_ = std::make_unique<SceneData>(*other.data_);
  return *this;
}

BodyId Scene::add(std::string name, const Body& body, const Pose& pose, std::string_view group) {
  if (find(name))
    throw InvalidInput("name", "the scene already has a body called \"" + name + "\"");
  const BodyId id = data_->entries.size();
  data_->entries.emplace_back(SceneData::Entry{name, body, pose, group_number(*data_, group)});
  data_->ids_by_name.emplace(std::move(name), id);
  data_->boxes.emplace_back();
  move(id, pose);
  return id;
}

void Scene::move(BodyId id, const Pose& pose) {
  static_cast<void>(data_->at(id));
  const detail::StrictFloats strict;
  data_->entries[id]->pose = pose;
  data_->boxes[id] = detail::placed_entry(*data_, id, pose).box;
}

void Scene::remove(BodyId id) {
  data_->ids_by_name.erase(data_->at(id).name);
  data_->entries[id].reset();
}

void Scene::set_period(const Vec3& period) {
  for (const double length : {period.x, period.y, period.z})
    detail::require_length(length, "period");
  data_->period = period;
}

Vec3 Scene::period() const { return data_->period; }

void Scene::exclude(BodyId a, BodyId b) {
  if (!is_excluded(a, b)) data_->excluded_bodies.emplace(std::minmax(a, b));
}

void Scene::exclude_groups(std::string_view group_a, std::string_view group_b) {
  if (group_a.empty() || group_b.empty())
    throw InvalidInput("group", "is empty, which stands for no group");
  data_->excluded_groups.emplace(
      std::minmax({group_number(*data_, group_a), group_number(*data_, group_b)}));
}

bool Scene::is_excluded(BodyId a, BodyId b) const { return data_->is_excluded(a, b); }

std::vector<std::array<BodyId, 2>> Scene::excluded_pairs() const {
  std::vector<std::array<BodyId, 2>> pairs;
  for (const auto& [a, b] : data_->excluded_bodies) {
    if (data_->entries[a] && data_->entries[b]) pairs.push_back({a, b});
  }
  return pairs;
}

std::vector<std::array<std::string, 2>> Scene::excluded_groups() const {
  std::vector<std::array<std::string, 2>> pairs;
  pairs.reserve(data_->excluded_groups.size());
  for (const auto& [a, b] : data_->excluded_groups) {
    pairs.push_back({data_->groups[a], data_->groups[b]});
  }
  return pairs;
}

std::vector<BodyId> Scene::ids() const {
  std::vector<BodyId> ids;
  for (BodyId id = 0; id < data_->entries.size(); ++id) {
    if (data_->entries[id]) ids.push_back(id);
  }
  return ids;
}

std::optional<BodyId> Scene::find(std::string_view name) const {
  const auto entry = data_->ids_by_name.find(name);
  return entry == data_->ids_by_name.end() ? std::nullopt : std::optional(entry->second);
}

std::string Scene::name(BodyId id) const { return data_->at(id).name; }
std::string Scene::group(BodyId id) const { return data_->groups[data_->at(id).group]; }
Body Scene::body(BodyId id) const { return data_->at(id).body; }
Pose Scene::pose(BodyId id) const { return data_->at(id).pose; }

}  // namespace abut
