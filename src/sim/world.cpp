#include "abut/world.hpp"

#include "abut/cancel.hpp"
#include "abut/error.hpp"
#include "abut/proximity.hpp"
#include "runtime/strict_floats.hpp"
#include "sim/saved_state.hpp"
#include "sim/step.hpp"
#include "sim/upkeep.hpp"
#include "sim/validation.hpp"

namespace abut::sim {

using namespace detail;
using namespace detail::dynamics;

namespace {

Mover& require_moving(WorldData& world, BodyId id) {
  Mover& body = world.movers[require_body(world, id)];
  if (body.is_fixed()) throw InvalidInput("id", "body " + std::to_string(id) + " is static");
  return body;
}

std::vector<Link>::const_iterator require_link(const WorldData& world, ConstraintId id) {
  const auto link = std::ranges::lower_bound(world.links, id, {}, &Link::id);
  if (link == world.links.end() || link->id != id || is_severed(world, *link)) {
    throw InvalidInput("id", "there is no constraint " + std::to_string(id));
  }
  return link;
}

void note_link_change(WorldData& world, const Link& link) {
  world.movers[link.a].wake();
  world.movers[link.b].wake();
  world.clusters_are_stale = true;
}

void describe(WorldData& world, Index body, const Properties& properties) {
  world.entries[body].properties = properties;
  world.entries[body].properties.velocity = {};
  world.movers[body].velocity = properties.velocity;
  place_body(world, body);
}

bool is_contact(const WorldData& world, const Pair& pair) {
  return pair.touching && !pair.senses && !world.movers[pair.a].placed &&
         !world.movers[pair.b].placed;
}

}  // namespace

World::World() : data_(std::make_unique<WorldData>()) {}
World::World(const Settings& settings) : World() { set_settings(settings); }
World::World(const World& other) : data_(std::make_unique<WorldData>(*other.data_)) {}
World::~World() = default;

World& World::operator=(const World& other) {
  data_ = std::make_unique<WorldData>(*other.data_);
  return *this;
}

Settings World::settings() const { return data_->settings; }

void World::set_settings(const Settings& settings) {
  const StrictFloats strict;
  require_valid(settings);
  if (settings.time_step != data_->settings.time_step) {
    data_->epoch_time = data_->time();
    data_->epoch_step = data_->step_count;
  }
  const bool voids_pairs = settings.contact_distance != data_->settings.contact_distance;
  data_->settings = settings;
  for (Index i = 0; i < data_->movers.size(); ++i) {
    data_->movers[i].wake();
    if (voids_pairs && !data_->movers[i].removed) place_body(*data_, i);
  }
}

BodyId World::add(const Body& body, const Pose& pose, const Properties& properties) {
  const StrictFloats strict;
  require_valid(body, pose, properties);
  data_->entries.push_back({data_->next_body, body, pose.rotation});
  data_->movers.push_back({.position = pose.position.vec()});
  describe(*data_, static_cast<Index>(data_->movers.size() - 1), properties);
  return data_->next_body++;
}

void World::remove(BodyId id) {
  Mover& body = data_->movers[require_body(*data_, id)];
  body.removed = body.placed = true;
  data_->clusters_are_stale = true;
}

void World::move(BodyId id, const Pose& pose) {
  const StrictFloats strict;
  const Index body = require_body(*data_, id);
  require_vector(pose.position.vec(), "position");
  data_->movers[body].position = pose.position.vec();
  data_->entries[body].rotation = pose.rotation;
  place_body(*data_, body);
}

void World::set_properties(BodyId id, const Properties& properties) {
  const StrictFloats strict;
  const Index body = require_body(*data_, id);
  require_valid(data_->entries[body].body, data_->pose(body), properties);
  describe(*data_, body, properties);
}

void World::set_velocity(BodyId id, const Vec3& velocity) {
  Mover& body = require_moving(*data_, id);
  require_vector(velocity, "velocity");
  body.velocity = velocity;
  body.wake();
}

void World::apply_impulse(BodyId id, const Vec3& impulse) {
  const StrictFloats strict;
  Mover& body = require_moving(*data_, id);
  require_vector(impulse, "impulse");
  body.velocity = limited(body.velocity + body.inverse_mass * impulse);
  body.wake();
}

void World::wake(BodyId id) { data_->movers[require_body(*data_, id)].wake(); }

ConstraintId World::add_constraint(const Distance& distance) {
  const StrictFloats strict;
  require_valid(*data_, distance);
  Link link = {data_->next_link, distance};
  derive_link(*data_, link);
  data_->links.push_back(link);
  note_link_change(*data_, link);
  return data_->next_link++;
}

void World::remove_constraint(ConstraintId id) {
  const auto link = require_link(*data_, id);
  note_link_change(*data_, *link);
  data_->links.erase(link);
}

void World::exclude(BodyId a, BodyId b) {
  const StrictFloats strict;
  const Index first = require_body(*data_, a, "a");
  const Index second = require_body(*data_, b, "b");
  if (a == b) throw InvalidInput("b", "is the same body as a");
  data_->excluded.insert({std::min(a, b), std::max(a, b)});
  place_body(*data_, data_->movers[first].is_fixed() ? second : first);
}

void World::exclude_groups(std::string_view group_a, std::string_view group_b) {
  const StrictFloats strict;
  if (group_a.empty() || group_b.empty()) {
    throw InvalidInput(group_a.empty() ? "group_a" : "group_b", "must not be empty");
  }
  data_->excluded_groups.insert(
      {std::string(std::min(group_a, group_b)), std::string(std::max(group_a, group_b))});
  for (Index i = 0; i < data_->movers.size(); ++i) {
    const bool is_in_group = data_->entries[i].properties.group == group_a;
    if (is_in_group && !data_->movers[i].removed) place_body(*data_, i);
  }
}

void World::step(Threads threads) {
  const StrictFloats strict;
  // Half a step would be no state of the world.
  const CancelScope shield;
  take_step(*data_, threads);
}

std::vector<Event> World::events() const { return data_->events; }
std::uint64_t World::step_count() const { return data_->step_count; }

double World::time() const {
  const StrictFloats strict;
  return data_->time();
}

std::vector<BodyId> World::ids() const {
  std::vector<BodyId> ids;
  for (std::size_t i = 0; i < data_->entries.size(); ++i) {
    if (!data_->movers[i].removed) ids.push_back(data_->entries[i].id);
  }
  return ids;
}

Body World::body(BodyId id) const { return data_->entries[require_body(*data_, id)].body; }
Pose World::pose(BodyId id) const { return data_->pose(require_body(*data_, id)); }

bool World::is_asleep(BodyId id) const {
  const Index body = require_body(*data_, id);
  const auto wakes_it = [&](const Link& link) {
    return (link.a == body || link.b == body) && is_severed(*data_, link);
  };
  return data_->movers[body].asleep &&
         !(data_->clusters_are_stale && std::ranges::any_of(data_->links, wakes_it));
}

Vec3 World::velocity(BodyId id) const {
  const StrictFloats strict;
  return without_negative_zero(data_->movers[require_body(*data_, id)].velocity);
}

Properties World::properties(BodyId id) const {
  Properties properties = data_->entries[require_body(*data_, id)].properties;
  properties.velocity = velocity(id);
  return properties;
}

std::vector<ConstraintId> World::constraint_ids() const {
  std::vector<ConstraintId> ids;
  ids.reserve(data_->links.size());
  for (const Link& link : data_->links) {
    if (!is_severed(*data_, link)) ids.push_back(link.id);
  }
  return ids;
}

Distance World::constraint(ConstraintId id) const { return require_link(*data_, id)->distance; }

std::vector<Contact> World::contacts() const {
  const StrictFloats strict;
  std::vector<Contact> contacts;
  for (std::size_t i = 0; i < data_->pairs.size(); ++i) {
    const Pair& pair = data_->pairs[i];
    if (!is_contact(*data_, pair)) continue;
    const auto [shape_a, pose_a] = data_->exact_piece(pair.a, pair.facet);
    const auto [shape_b, pose_b] = data_->exact_piece(pair.b, pair.facet);
    const Proximity found = proximity(shape_a, pose_a, shape_b, pose_b);
    // Its own normal is that of an inner edge or a seam.
    if (!pair.acts && max_abs(found.normal - pair.plane.normal) > 0x1p-20) continue;
    contacts.push_back({data_->entries[pair.a].id, data_->entries[pair.b].id, found.normal,
                        found.distance, found.midpoint, data_->caches[i].impulse.normal});
  }
  return contacts;
}

std::vector<std::vector<BodyId>> World::islands() const {
  const auto moving = [&](Index body) {
    return data_->movers[body].is_fixed() || data_->movers[body].removed ? no_set : body;
  };
  DisjointSets sets;
  sets.reset(data_->movers.size());
  for (const Pair& pair : data_->pairs) {
    if (is_contact(*data_, pair)) sets.join(moving(pair.a), moving(pair.b));
  }
  for (const Link& link : data_->links) sets.join(moving(link.a), moving(link.b));
  std::vector<std::vector<BodyId>> islands(sets.number());
  for (Index i = 0; i < data_->movers.size(); ++i) {
    if (moving(i) != no_set) islands[sets.set_of(i)].push_back(data_->entries[i].id);
  }
  std::erase(islands, std::vector<BodyId>());
  return islands;
}

double World::energy() const {
  const StrictFloats strict;
  double energy = 0;
  for (std::size_t i = 0; i < data_->movers.size(); ++i) {
    const Mover& body = data_->movers[i];
    if (body.is_fixed() || body.removed) continue;
    energy += data_->entries[i].properties.mass *
              (0.5 * squared_norm(body.velocity) - dot(data_->settings.gravity, body.position));
  }
  return energy;
}

std::uint64_t World::hash() const {
  const StrictFloats strict;
  return hash_of_motion(*data_);
}

std::vector<std::byte> World::save() const {
  const StrictFloats strict;
  return encode_world(*data_);
}

World World::load(std::span<const std::byte> bytes) {
  const StrictFloats strict;
  World world;
  *world.data_ = decode_world(bytes);
  return world;
}

}  // namespace abut::sim
