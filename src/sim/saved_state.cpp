#include "sim/saved_state.hpp"

#include <bit>
#include <map>

#include "abut/error.hpp"
#include "abut/shape_fields.hpp"
#include "sim/broad_phase.hpp"
#include "sim/contacts.hpp"
#include "sim/stored_form.hpp"
#include "sim/upkeep.hpp"
#include "sim/validation.hpp"

namespace abut::detail::dynamics {
namespace {

/// The bytes 0x89 "abutsim".
constexpr std::uint64_t signature = 0x6d69'7374'7562'6189;
constexpr std::uint32_t newest_version = 1;
constexpr std::uint8_t mesh_tag = 255;
/// The same, followed by its declared inside and its parts.
constexpr std::uint8_t described_mesh_tag = 254;

// FNV-1a.
std::uint64_t checksum(std::span<const std::byte> bytes) {
  std::uint64_t sum = 0xcbf29ce484222325;
  for (const std::byte byte : bytes) sum = (sum ^ std::to_integer<unsigned>(byte)) * 0x100000001b3;
  return sum;
}

std::array<std::uint64_t, 4> bits_of(const Rotation& rotation) {
  return std::bit_cast<std::array<std::uint64_t, 4>>(rotation.quaternion());
}

void require(bool holds, const char* what) {
  if (!holds) throw InvalidInput(what, "is not valid");
}

/// By their stored numbers.
constexpr std::array motions = {sim::Motion::fixed, sim::Motion::dynamic,
                                sim::Motion::collision_free};
constexpr std::array insides = {Inside::inferred, Inside::sheet, Inside::solid};

template <class T>
concept List = requires(T list) {
  list.clear();
};

// Calls `visit` on each part of an array, a tuple, a vector or a record, in order.
template <class T, class Visit>
void for_each_part(T& value, const Visit& visit) {
  if constexpr (requires { value.fields(); }) {
    auto fields = value.fields();
    for_each_part(fields, visit);
  } else if constexpr (requires { value.x; }) {
    for_each_number(value, visit);
  } else {
    std::apply([&](auto&... parts) { (visit(parts), ...); }, value);
  }
}

class StateWriter {
 public:
  template <class T>
  void put(T value) {
    if constexpr (std::is_integral_v<T>) {
      for (std::size_t i = 0; i < sizeof(T); ++i) {
        bytes.push_back(static_cast<std::byte>(static_cast<std::uint64_t>(value) >> (8 * i)));
      }
    } else if constexpr (std::is_same_v<T, double>) {
      put(std::bit_cast<std::uint64_t>(value));
    } else if constexpr (List<T>) {
      put<std::uint64_t>(value.size());
      for (const auto& item : value) put(item);
    } else {
      for_each_part(value, [this](auto& part) { this->put(std::move(part)); });
    }
  }

  void put_geometry(const Body& body) {
    if (const Mesh* mesh = body.mesh()) {
      const bool is_plain = mesh->inside() == Inside::inferred && mesh->part_starts().empty();
      put(is_plain ? mesh_tag : described_mesh_tag);
      put(std::vector(mesh->vertices().begin(), mesh->vertices().end()));
      put(std::vector(mesh->facets().begin(), mesh->facets().end()));
      if (is_plain) return;
      put(static_cast<std::uint8_t>(std::ranges::find(insides, mesh->inside()) - insides.begin()));
      put(std::vector(mesh->part_starts().begin(), mesh->part_starts().end()));
      return;
    }
    const Shape::Description& description = body.shape()->description();
    put(type_of(description).tag);
    for_each_field(description, [this](std::string_view, const auto& field) { this->put(field); });
  }

  std::vector<std::byte> bytes;
};

class StateReader {
 public:
  explicit StateReader(std::span<const std::byte> bytes) : rest_(bytes) {}

  // A list grows only as its items are read, so a false count cannot claim memory.
  template <class T>
  void take(T& value) {
    if constexpr (std::is_integral_v<T>) {
      value = static_cast<T>(take_bits(sizeof(T)));
    } else if constexpr (std::is_same_v<T, double>) {
      value = std::bit_cast<double>(take_bits(8));
      require(std::abs(value) <= 0x1p700, "a number");
    } else if constexpr (List<T>) {
      for (std::uint64_t count = take_bits(8); count > 0; --count) {
        value.push_back(next<typename T::value_type>());
      }
    } else {
      for_each_part(value, [this](auto& part) { this->take(part); });
    }
  }

  template <class T>
  T next() {
    T value{};
    take(value);
    return value;
  }

  Body next_geometry() {
    const auto tag = next<std::uint8_t>();
    if (tag == mesh_tag || tag == described_mesh_tag) {
      auto vertices = next<std::vector<Vec3>>();
      auto facets = next<std::vector<Facet>>();
      MeshOptions options;
      if (tag == described_mesh_tag) {
        const auto inside = next<std::uint8_t>();
        require(inside < insides.size(), "a mesh's inside");
        options.inside = insides[inside];
        take(options.part_starts);
      }
      return Mesh(std::move(vertices), std::move(facets), options);
    }
    const auto* type = std::ranges::find(shape_types, tag, &ShapeType::tag);
    require(type != shape_types.end(), "a kind of shape");
    Shape::Description description = blank_description(*type);
    for_each_field(description, [this](std::string_view, auto& field) { this->take(field); });
    return Shape(std::move(description));
  }

  [[nodiscard]] bool is_at_end() const { return rest_.empty(); }

 private:
  std::uint64_t take_bits(std::size_t size) {
    require(size <= rest_.size(), "a count");
    std::uint64_t bits = 0;
    for (std::size_t i = 0; i < size; ++i)
      bits |= std::to_integer<std::uint64_t>(rest_[i]) << 8 * i;
    rest_ = rest_.subspan(size);
    return bits;
  }

  std::span<const std::byte> rest_;
};

stored::World stored_form_of(const WorldData& world) {
  const sim::Settings& settings = world.settings;
  stored::World form = {settings.gravity,  settings.time_step, settings.contact_distance,
                        settings.sleeping, world.step_count,   world.epoch_time,
                        world.epoch_step,  world.next_body,    world.next_link};
  for (const Mover& body : world.movers) {
    form.motions.push_back({body.position, body.velocity, body.asleep, body.placed, body.fall,
                            body.cell.min, body.cell.max, body.resting_place, body.still_time});
  }
  for (std::size_t i = 0; i < world.pairs.size(); ++i) {
    const Pair& pair = world.pairs[i];
    const PairCache& cache = world.caches[i];
    form.pairs.push_back({pair.a, pair.b, pair.facet, pair.touching, pair.acts, pair.struck,
                          pair.plane.normal, pair.target, cache.fitted_at,
                          std::tuple(cache.impulse.normal, cache.impulse.tangent),
                          cache.features.count, cache.features.vertices});
  }
  for (const Link& link : world.links) {
    const sim::Distance& kept = link.distance;
    form.links.push_back({link.id, kept.a, kept.b, kept.min_length, kept.max_length, kept.anchor_a,
                          kept.anchor_b, std::tuple(link.impulse.normal, link.impulse.tangent)});
  }
  form.excluded.assign(world.excluded.begin(), world.excluded.end());
  form.excluded_groups.assign(world.excluded_groups.begin(), world.excluded_groups.end());
  form.touched = world.touched;
  form.sensed = world.sensed;
  return form;
}

// Bodies that share a shape or mesh store it once, where it is first used.
void put_bodies(StateWriter& writer, const WorldData& world) {
  std::map<const void*, std::uint32_t> numbers;
  for (const Entry& entry : world.entries) {
    const void* data = entry.core;
    if (!data) data = entry.body.mesh()->facets().data();
    const auto known = numbers.emplace(data, static_cast<std::uint32_t>(numbers.size()));
    writer.put(known.first->second);
    if (known.second) writer.put_geometry(entry.body);
    const sim::Properties& given = entry.properties;
    const auto motion = std::ranges::find(motions, given.motion) - motions.begin();
    writer.put(stored::Body{entry.id, bits_of(entry.rotation), static_cast<std::uint8_t>(motion),
                            given.mass, given.drag, given.material.restitution,
                            given.material.friction, given.sensor, given.name, given.group});
  }
}

void restore_body(WorldData& world, const Body& geometry, const stored::Body& body,
                  const stored::Motion& motion) {
  const auto place = static_cast<Index>(world.entries.size());
  require(body.id < world.next_body && (place == 0 || body.id > world.entries.back().id),
          "a body's number");
  require(body.motion < motions.size(), "a body's motion");
  const Pose pose = {motion.position, std::bit_cast<Quaternion>(body.quaternion)};
  sim::Properties properties = {.motion = motions[body.motion],
                                .mass = body.mass,
                                .velocity = motion.velocity,
                                .drag = body.drag,
                                .material = {body.restitution, body.friction},
                                .sensor = body.sensor,
                                .name = body.name,
                                .group = body.group};
  require_valid(geometry, pose, properties);
  properties.velocity = {};
  world.entries.push_back({body.id, geometry, pose.rotation, properties});
  world.movers.push_back({.position = motion.position, .velocity = motion.velocity});
  place_body(world, place);

  Mover& mover = world.movers.back();
  const Bounds cell = {motion.cell_min, motion.cell_max};
  require(contains(cell, mover.cell) && max_abs(cell) < 1e70, "a body's cell");
  require(!motion.asleep || (!mover.is_fixed() && motion.velocity == Vec3{}), "a body's sleep");
  require(max_abs(motion.fall) < 1e70 && (!mover.is_fixed() || motion.fall == Vec3{}), "a fall");
  std::tie(mover.asleep, mover.placed, mover.fall, mover.cell, mover.resting_place,
           mover.still_time) = std::tie(motion.asleep, motion.placed, motion.fall, cell,
                                        motion.resting_place, motion.still_time);
}

Impulse impulse_of(const stored::Impulse& impulse) {
  return {std::get<0>(impulse), std::get<1>(impulse)};
}

bool has_vertex(const Entry& entry, Index vertex) {
  return vertex < (entry.core ? entry.core->vertices.size() : 3);
}

// A plane's offset is worked out anew, so that no file can forge a proof.
void restore_pair(WorldData& world, const stored::Pair& form) {
  WholePair whole = {{.a = form.a,
                      .b = form.b,
                      .facet = form.facet,
                      .touching = form.touching,
                      .acts = form.acts,
                      .struck = form.struck,
                      .plane = {form.normal},
                      .target = form.target},
                     {.impulse = impulse_of(form.impulse),
                      .fitted_at = form.fitted_at,
                      .features = {form.simplex, form.simplex_size}}};
  Pair& pair = whole.pair;
  const SimplexCache& features = whole.cache.features;
  require(pair.a < pair.b && pair.b < world.entries.size(), "a pair's bodies");
  const Entry& a = world.entries[pair.a];
  const Entry& b = world.entries[pair.b];
  require(can_meet(world, pair.a, pair.b), "a pair's bodies");
  const Mesh* mesh = a.core ? b.body.mesh() : a.body.mesh();
  const bool has_facet = mesh != nullptr && !a.properties.sensor && !b.properties.sensor;
  require(has_facet ? pair.facet < mesh->facets().size() : pair.facet == no_facet,
          "a pair's facet");
  require(std::abs(squared_norm(pair.plane.normal) - 1) < 0x1p-46, "a pair's normal");
  require(features.count <= 3, "a pair's features");
  for (int i = 0; i < features.count; ++i) {
    const auto& [on_a, on_b] = features.vertices[i];
    require(has_vertex(a, on_a) && has_vertex(b, on_b), "a pair's features");
  }
  derive_pair(world, whole);
  require(pair.senses || (pair.target > 0 && pair.target <= pair.contact_distance), "a pair's gap");
  world.pairs.push_back(pair);
  world.caches.push_back(whole.cache);
}

template <class Items, class Key = std::identity>
bool is_ascending(const Items& items, const Key& key = {}) {
  return std::ranges::adjacent_find(items, std::greater_equal<>(), key) == items.end();
}

WorldData take_world(StateReader& reader) {
  const auto form = reader.next<stored::World>();
  WorldData world = {
      .settings = {form.gravity, form.time_step, form.contact_distance, form.sleeping},
      .step_count = form.step_count,
      .epoch_time = form.epoch_time,
      .epoch_step = form.epoch_step,
      .next_body = form.next_body,
      .next_link = form.next_link,
      .excluded = {form.excluded.begin(), form.excluded.end()},
      .excluded_groups = {form.excluded_groups.begin(), form.excluded_groups.end()},
      .touched = form.touched,
      .sensed = form.sensed};
  require_valid(world.settings);
  require(world.epoch_step <= world.step_count, "the clock");
  require(std::max(world.next_body, world.next_link) < std::uint64_t{1} << 62, "the next number");
  std::vector<Body> geometries;
  for (const stored::Motion& motion : form.motions) {
    const auto number = reader.next<std::uint32_t>();
    require(number <= geometries.size(), "a shape's number");
    if (number == geometries.size()) geometries.push_back(reader.next_geometry());
    restore_body(world, geometries[number], reader.next<stored::Body>(), motion);
  }
  require(reader.is_at_end(), "its length");
  for (const stored::Pair& pair : form.pairs) restore_pair(world, pair);
  for (const stored::Link& kept : form.links) {
    Link& link = world.links.emplace_back(
        Link{kept.id,
             {kept.a, kept.b, kept.min_length, kept.max_length, kept.anchor_a, kept.anchor_b},
             impulse_of(kept.impulse)});
    require(link.id < world.next_link, "a constraint's number");
    require_valid(world, link.distance);
    derive_link(world, link);
  }
  require(is_ascending(world.pairs, &Pair::key) && is_ascending(world.links, &Link::id) &&
              is_ascending(world.touched) && is_ascending(world.sensed),
          "the order of a list");
  return world;
}

}  // namespace

std::vector<std::byte> encode_world(const WorldData& original) {
  WorldData world = original;
  tidy(world);
  StateWriter writer;
  writer.put(signature);
  writer.put(newest_version);
  writer.put(stored_form_of(world));
  put_bodies(writer, world);
  writer.put(checksum(writer.bytes));
  return std::move(writer.bytes);
}

WorldData decode_world(std::span<const std::byte> bytes) {
  constexpr std::size_t sum_size = sizeof(std::uint64_t);
  if (bytes.size() < sizeof(signature) || StateReader(bytes).next<std::uint64_t>() != signature) {
    throw InvalidInput("state", "is not a saved state of abut's simulator");
  }
  if (bytes.size() < sizeof(signature) + sizeof(newest_version) + sum_size) {
    throw InvalidInput("state", "is cut short");
  }
  const std::span<const std::byte> summed = bytes.first(bytes.size() - sum_size);
  StateReader reader(summed.subspan(sizeof(signature)));
  if (const auto version = reader.next<std::uint32_t>(); version != newest_version) {
    throw InvalidInput("state", "has version " + std::to_string(version) +
                                    ", and the newest that this abut reads is " +
                                    std::to_string(newest_version));
  }
  if (StateReader(bytes.last(sum_size)).next<std::uint64_t>() != checksum(summed)) {
    throw InvalidInput("state", "is damaged or cut short: its checksum is wrong");
  }
  try {
    return take_world(reader);
  } catch (const InvalidInput& error) {
    throw InvalidInput("state", std::string("is damaged: ") + error.what());
  }
}

std::uint64_t hash_of_motion(const WorldData& world) {
  StateWriter writer;
  writer.put(world.step_count);
  for (std::size_t i = 0; i < world.movers.size(); ++i) {
    if (world.movers[i].removed) continue;
    writer.put<std::uint64_t>(world.entries[i].id);
    writer.put(bits_of(world.entries[i].rotation));
    writer.put(without_negative_zero(world.movers[i].position));
    writer.put(without_negative_zero(world.movers[i].velocity));
  }
  return checksum(writer.bytes);
}

}  // namespace abut::detail::dynamics
