// What a scene in Q32.32 holds. Its queries are in fixed_scene_queries.cpp.

#include "abut/fixed_scene.hpp"

#include "abut/error.hpp"
#include "abut/shape_fields.hpp"
#include "body/fixed_pieces.hpp"
#include "math/checks.hpp"
#include "mesh/fixed_mesh_data.hpp"
#include "number/word_hash.hpp"
#include "runtime/strict_floats.hpp"
#include "scene/fixed_scene_data.hpp"

namespace abut::detail {
namespace {

using FixedEntry = FixedSceneData::Entry;

constexpr std::size_t most_recent_listings = 16;

std::uint64_t hash_of_body(const fixed::Body& body) {
  if (body.mesh()) return FixedMeshData::of(*body.mesh()).hash;
  WordHash hash;
  hash.add(type_of(body.shape()->description()).tag);
  for_each_field(body.shape()->description(), [&](std::string_view, const auto& member) {
    for_each_number(member, [&](Fixed64 number) { hash.add(number.raw); });
  });
  return hash.value();
}

std::uint64_t hash_of_entry(const FixedEntry& entry) {
  WordHash hash;
  for (const std::uint64_t word :
       std::array<std::uint64_t, 3>{entry.id, entry.group, entry.body_hash})
    hash.add(word);
  const fixed::Vec3& at = entry.pose.position;
  const fixed::Quaternion& q = entry.pose.rotation.quaternion();
  for (const Fixed64 number : {at.x, at.y, at.z, q.w, q.x, q.y, q.z}) hash.add(number.raw);
  return hash.value();
}

const FixedEntry& required_entry(const FixedSceneData& scene, fixed::BodyId id) {
  const FixedEntry* const entry = scene.find(id);
  if (!entry) throw InvalidInput("id", "the scene has no body " + std::to_string(id));
  return *entry;
}

// Takes out the entry with this id, if there is one, and puts in `entry`, unless it is null.
// A new id is above all others.
void replace_entry(FixedSceneData& scene, fixed::BodyId id, const FixedEntry* entry) {
  const std::size_t number = id / FixedSceneData::Page::span;
  const auto page =
      std::ranges::lower_bound(scene.pages, number, {}, &FixedSceneData::Page::number);
  const bool is_new = page == scene.pages.end() || page->number != number;
  auto entries = std::make_shared<std::vector<FixedEntry>>();
  if (!is_new) *entries = *page->entries;
  const auto place = std::ranges::lower_bound(*entries, id, {}, &FixedEntry::id);
  if (place == entries->end()) {
    entries->push_back(*entry);
    ++scene.size;
  } else {
    scene.entry_hashes -= hash_of_entry(*place);
    if (entry) {
      *place = *entry;
    } else {
      entries->erase(place);
      --scene.size;
    }
  }
  if (entry) scene.entry_hashes += hash_of_entry(*entry);

  if (is_new) {
    scene.pages.insert(page, {number, std::move(entries)});
  } else if (entries->empty()) {
    scene.pages.erase(page);
  } else {
    page->entries = std::move(entries);
  }
}

void merge_listings(FixedSceneData& scene) {
  std::vector<FixedSceneData::Listing> listings;
  const auto keep_live = [&](const std::vector<FixedSceneData::Listing>& given) {
    std::ranges::copy_if(given, std::back_inserter(listings), [&](const auto& listing) {
      const FixedEntry* const entry = scene.find(listing.id);
      return entry && entry->serial == listing.serial;
    });
  };
  keep_live(scene.recent);
  std::size_t kept = scene.trees.size();
  while (kept > 0 && scene.trees[kept - 1]->listings.size() <=
                         2 * std::max(listings.size(), most_recent_listings))
    keep_live(scene.trees[--kept]->listings);

  std::vector<Bounds> rooms(listings.size());
  std::vector<BoundsTree::Item> items(listings.size());
  for (std::uint32_t i = 0; i < listings.size(); ++i) {
    rooms[i] = listings[i].room;
    items[i] = {centre(rooms[i]), i};
  }
  auto tree = std::make_shared<const FixedSceneData::Tree>(
      FixedSceneData::Tree{std::move(listings), BoundsTree(std::move(items), rooms)});
  scene.trees.resize(kept);
  scene.trees.push_back(std::move(tree));
  scene.recent.clear();
}

// Stores a body that is new or has moved. One that has moved gets room to move on.
void place_entry(FixedSceneData& scene, FixedEntry entry, bool has_moved) {
  const StrictFloats strict;
  entry.box = twin_bounds(entry.body, entry.pose);
  if (!has_moved || !contains(entry.room, entry.box)) {
    entry.room = grown(entry.box, has_moved ? 0.25 * max_abs(entry.box.max - entry.box.min) : 0);
    entry.serial = scene.next_serial++;
    scene.recent.push_back({entry.room, entry.id, entry.serial});
  }
  replace_entry(scene, entry.id, &entry);
  if (scene.recent.size() >= most_recent_listings) merge_listings(scene);
}

void add_entry(FixedSceneData& scene, const fixed::SceneBody& body) {
  require_index(body.group, fixed::group_count, "group");
  place_entry(scene, {body, {}, {}, 0, hash_of_body(body.body)}, false);
}

}  // namespace

const FixedEntry* FixedSceneData::find(fixed::BodyId id) const {
  const auto page = std::ranges::lower_bound(pages, id / Page::span, {}, &Page::number);
  if (page == pages.end()) return nullptr;
  const auto entry = std::ranges::lower_bound(*page->entries, id, {}, &Entry::id);
  return entry != page->entries->end() && entry->id == id ? &*entry : nullptr;
}

}  // namespace abut::detail

namespace abut::fixed {

using namespace detail;

Scene::Scene() : data_(std::make_unique<FixedSceneData>()) {}
Scene::Scene(const Scene& other) : data_(std::make_unique<FixedSceneData>(*other.data_)) {}
Scene::~Scene() = default;

Scene::Scene(const SceneContents& contents) : Scene() {
  for (const SceneBody& body : contents.bodies) {
    if (body.id < data_->next_id || body.id >= contents.next_id)
      throw InvalidInput("bodies", "the ids must ascend, and be below next_id");
    add_entry(*data_, body);
    data_->next_id = body.id + 1;
  }
  data_->next_id = contents.next_id;
  for (std::size_t a = 0; a < group_count; ++a) {
    for (std::size_t b = 0; b < group_count; ++b) {
      if ((contents.excluded[a] >> b & 1) != 0) exclude_groups(a, b);
    }
  }
}

Scene& Scene::operator=(const Scene& other) {
  if (this != &other) data_ = std::make_unique<FixedSceneData>(*other.data_);
  return *this;
}

BodyId Scene::add(const Body& body, const Pose& pose, std::size_t group) {
  add_entry(*data_, {data_->next_id, body, pose, group});
  return data_->next_id++;
}

void Scene::move(BodyId id, const Pose& pose) {
  FixedEntry entry = required_entry(*data_, id);
  if (entry.pose == pose) return;
  entry.pose = pose;
  place_entry(*data_, std::move(entry), true);
}

void Scene::set_group(BodyId id, std::size_t group) {
  require_index(group, group_count, "group");
  FixedEntry entry = required_entry(*data_, id);
  entry.group = group;
  replace_entry(*data_, id, &entry);
}

void Scene::remove(BodyId id) { replace_entry(*data_, required_entry(*data_, id).id, nullptr); }

void Scene::exclude_groups(std::size_t group_a, std::size_t group_b) {
  require_index(group_a, group_count, "group_a");
  require_index(group_b, group_count, "group_b");
  data_->excluded[group_a] |= Groups{1} << group_b;
  data_->excluded[group_b] |= Groups{1} << group_a;
}

std::size_t Scene::size() const noexcept { return data_->size; }
bool Scene::contains(BodyId id) const noexcept { return data_->find(id) != nullptr; }
SceneBody Scene::at(BodyId id) const { return required_entry(*data_, id); }

SceneContents Scene::contents() const {
  SceneContents contents = {.next_id = data_->next_id, .excluded = data_->excluded};
  contents.bodies.reserve(data_->size);
  for (const FixedSceneData::Page& page : data_->pages)
    contents.bodies.insert(contents.bodies.end(), page.entries->begin(), page.entries->end());
  return contents;
}

std::uint64_t Scene::hash() const noexcept {
  WordHash hash;
  hash.add(data_->entry_hashes);
  hash.add(data_->next_id);
  for (const Groups groups : data_->excluded) hash.add(groups);
  return hash.value();
}

}  // namespace abut::fixed
