#include "sim/saved_state.hpp"

#include <bit>
#include <map>
#include <optional>

#include "abut/error.hpp"
#include "abut/gjk.hpp"
#include "shape/shape_data.hpp"
#include "sim/broad_phase.hpp"
#include "sim/contacts.hpp"
#include "sim/upkeep.hpp"
#include "sim/validation.hpp"

namespace abut::detail::dynamics {
namespace {

/// The bytes 0x89 "abutsim".
constexpr std::uint64_t signature = 0x6d69'7374'7562'6189;
constexpr std::uint32_t newest_version = 1;
constexpr std::uint8_t mesh_kind = 255;

// FNV-1a.
std::uint64_t checksum(std::span<const std::byte> bytes) {
  std::uint64_t sum = 0xcbf29ce484222325;
  for (const std::byte byte : bytes) sum = (sum ^ std::to_integer<unsigned>(byte)) * 0x100000001b3;
  return sum;
}

void require(bool holds, const char* what) {
  if (!holds) throw InvalidInput(what, "is not valid");
}

// A file has each pair together with its close-up.
struct StoredWorld : WorldData {
  std::vector<WholePair> whole_pairs;
};

template <class T, class... Kinds>
concept OneOf = (std::same_as<T, Kinds> || ...);

// What is stored of each type, in order, for reading and writing alike. To change any of it is to
// make a new version.
template <class T>
auto stored_fields(T& v) {
  using Kind = std::remove_const_t<T>;
  if constexpr (OneOf<Kind, Vec2>) {
    return std::tie(v.x, v.y);
  } else if constexpr (OneOf<Kind, Vec3>) {
    return std::tie(v.x, v.y, v.z);
  } else if constexpr (OneOf<Kind, Quaternion>) {
    return std::tie(v.w, v.x, v.y, v.z);
  } else if constexpr (OneOf<Kind, Point>) {
    return std::tie();
  } else if constexpr (OneOf<Kind, Segment, Triangle, Hull>) {
    return std::tie(v.points);
  } else if constexpr (OneOf<Kind, Sphere>) {
    return std::tie(v.radius);
  } else if constexpr (OneOf<Kind, Box>) {
    return std::tie(v.half_extents);
  } else if constexpr (OneOf<Kind, Capsule>) {
    return std::tie(v.radius, v.length, v.axis);
  } else if constexpr (OneOf<Kind, Cylinder, Cone>) {
    return std::tie(v.radius, v.height, v.axis);
  } else if constexpr (OneOf<Kind, CircleSlab>) {
    return std::tie(v.radius, v.half_thickness);
  } else if constexpr (OneOf<Kind, CapsuleSlab>) {
    return std::tie(v.radius, v.length, v.half_thickness, v.axis);
  } else if constexpr (OneOf<Kind, Prism>) {
    return std::tie(v.footprint, v.half_thickness);
  } else if constexpr (OneOf<Kind, Ellipsoid>) {
    return std::tie(v.radii);
  } else if constexpr (OneOf<Kind, HalfSpace>) {
    return std::tie(v.normal);
  } else if constexpr (OneOf<Kind, sim::Properties>) {
    return std::tie(v.motion, v.mass, v.drag, v.material.restitution, v.material.friction, v.sensor,
                    v.name, v.group);
  } else if constexpr (OneOf<Kind, Mover>) {
    return std::tie(v.position, v.velocity, v.asleep, v.placed, v.fall, v.cell.min, v.cell.max,
                    v.resting_place, v.still_time);
  } else if constexpr (OneOf<Kind, WholePair>) {
    auto& [pair, close_up] = v;
    return std::tie(pair.a, pair.b, pair.facet, pair.touching, pair.acts, pair.struck,
                    pair.plane.normal, pair.target, close_up.fitted_at, close_up.load.normal,
                    close_up.load.shear, close_up.features.count, close_up.features.vertices);
  } else if constexpr (OneOf<Kind, Link>) {
    return std::tie(v.id, v.distance.a, v.distance.b, v.distance.min_length, v.distance.max_length,
                    v.distance.anchor_a, v.distance.anchor_b, v.load.normal, v.load.shear);
  } else {
    static_assert(OneOf<Kind, StoredWorld>);
    return std::tie(v.settings.gravity, v.settings.time_step, v.settings.contact_distance,
                    v.settings.sleeping, v.step_count, v.epoch_time, v.epoch_step, v.next_body,
                    v.next_link, v.movers, v.whole_pairs, v.links, v.excluded, v.excluded_groups,
                    v.touched, v.sensed);
  }
}

template <class T>
concept Whole = std::is_integral_v<T> || std::is_enum_v<T>;

template <class T>
concept List = requires(T list) {
  list.clear();
};

static_assert(sizeof(BodyId) == 8, "ids are stored as they are held");

class StateWriter {
 public:
  template <class T>
  void put(const T& value) {
    if constexpr (Whole<T>) {
      for (std::size_t i = 0; i < sizeof(T); ++i) {
        bytes.push_back(static_cast<std::byte>(static_cast<std::uint64_t>(value) >> (8 * i)));
      }
    } else if constexpr (OneOf<T, double>) {
      put(std::bit_cast<std::uint64_t>(value));
    } else if constexpr (std::ranges::range<T>) {
      if constexpr (List<T>) put<std::uint64_t>(value.size());
      for (const auto& item : value) put(item);
    } else {
      std::apply([this](const auto&... fields) { (this->put(fields), ...); }, stored_fields(value));
    }
  }

  void put_geometry(const Body& body) {
    if (const Mesh* mesh = body.mesh()) {
      put(mesh_kind);
      put(std::vector(mesh->vertices().begin(), mesh->vertices().end()));
      put(std::vector(mesh->facets().begin(), mesh->facets().end()));
      return;
    }
    put(static_cast<std::uint8_t>(body.shape()->description().index()));
    std::visit([this](const auto& kind) { this->put(kind); }, body.shape()->description());
  }

  std::vector<std::byte> bytes;
};

class StateReader {
 public:
  explicit StateReader(std::span<const std::byte> bytes) : rest_(bytes) {}

  // A list grows only as its items are read, so a false count cannot claim memory.
  template <class T>
  void take(T& value) {
    if constexpr (Whole<T>) {
      value = static_cast<T>(take_bits(sizeof(T)));
    } else if constexpr (OneOf<T, double>) {
      value = std::bit_cast<double>(take_bits(8));
      require(std::abs(value) <= 0x1p700, "a number");
    } else if constexpr (List<T>) {
      for (std::uint64_t count = take_bits(8); count > 0; --count) {
        value.insert(value.end(), next<typename T::value_type>());
      }
    } else if constexpr (std::ranges::range<T>) {
      for (auto& item : value) take(item);
    } else {
      std::apply([this](auto&... fields) { (this->take(fields), ...); }, stored_fields(value));
    }
  }

  template <class T>
  T next() {
    T value{};
    take(value);
    return value;
  }

  Body next_geometry() {
    const auto kind = next<std::uint8_t>();
    if (kind != mesh_kind) return Body(Shape(next_description(kind)));
    auto vertices = next<std::vector<Vec3>>();
    return Body(Mesh(std::move(vertices), next<std::vector<Facet>>()));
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

  template <std::size_t first = 0>
  Shape::Description next_description(std::size_t kind) {
    if constexpr (first + 1 < std::variant_size_v<Shape::Description>) {
      if (kind > first) return next_description<first + 1>(kind);
    }
    require(kind == first, "a kind of shape");
    return next<std::variant_alternative_t<first, Shape::Description>>();
  }

  std::span<const std::byte> rest_;
};

// Bodies that share a shape or mesh store it once, where it is first used.
void put_entries(StateWriter& writer, const WorldData& world) {
  std::map<const void*, Index> numbers;
  for (const Entry& entry : world.entries) {
    const void* data = entry.core;
    if (!data) data = entry.body.mesh()->facets().data();
    const auto known = numbers.emplace(data, static_cast<Index>(numbers.size()));
    writer.put(known.first->second);
    if (known.second) writer.put_geometry(entry.body);
    writer.put(entry.id);
    writer.put(entry.rotation.quaternion());
    writer.put(entry.properties);
  }
}

void take_entries(StateReader& reader, WorldData& world) {
  std::vector<Body> geometries;
  for (Index i = 0; i < world.movers.size(); ++i) {
    const auto number = reader.next<Index>();
    require(number <= geometries.size(), "a shape's number");
    if (number == geometries.size()) geometries.push_back(reader.next_geometry());
    const auto id = reader.next<BodyId>();
    require(id < world.next_body && (i == 0 || id > world.entries.back().id), "a body's number");
    // A quaternion may be of any finite size.
    const Rotation rotation =
        std::bit_cast<Quaternion>(reader.next<std::array<std::uint64_t, 4>>());
    world.entries.push_back({id, geometries[number], rotation, reader.next<sim::Properties>()});
  }
}

void restore_body(WorldData& world, Index i) {
  Mover& mover = world.movers[i];
  const Mover stored = mover;
  sim::Properties properties = world.entries[i].properties;
  properties.velocity = stored.velocity;
  require_valid(world.entries[i].body, world.pose(i), properties);
  place_body(world, i);
  require(contains(stored.cell, mover.cell) && max_abs(stored.cell) < 1e70, "a body's cell");
  require(!stored.asleep || (!mover.is_fixed() && stored.velocity == Vec3{}), "a body's sleep");
  require(max_abs(stored.fall) < 1e70 && (!mover.is_fixed() || stored.fall == Vec3{}), "a fall");
  stored_fields(mover) = stored_fields(stored);
}

bool has_vertex(const Entry& entry, Index vertex) {
  return vertex < (entry.core ? entry.core->vertices.size() : 3);
}

// A plane's offset is worked out anew, so that no file can forge a proof.
void restore_pair(WorldData& world, WholePair whole) {
  Pair& pair = whole.pair;
  const Features& features = whole.close_up.features;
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
  world.close_ups.push_back(whole.close_up);
}

template <class Items, class Key = std::identity>
bool is_ascending(const Items& items, const Key& key = {}) {
  return std::ranges::adjacent_find(items, std::greater_equal<>(), key) == items.end();
}

WorldData take_world(StateReader& reader) {
  StoredWorld stored;
  reader.take(stored);
  WorldData& world = stored;
  require_valid(world.settings);
  require(world.epoch_step <= world.step_count, "the clock");
  require(std::max(world.next_body, world.next_link) < std::uint64_t{1} << 62, "the next number");
  take_entries(reader, world);
  require(reader.is_at_end(), "its length");
  for (Index i = 0; i < world.movers.size(); ++i) restore_body(world, i);
  for (const WholePair& whole : stored.whole_pairs) restore_pair(world, whole);
  for (Link& link : world.links) {
    require(link.id < world.next_link, "a constraint's number");
    require_valid(world, link.distance);
    derive_link(world, link);
  }
  require(is_ascending(world.pairs, &Pair::key) && is_ascending(world.links, &Link::id) &&
              is_ascending(world.touched) && is_ascending(world.sensed),
          "the order of a list");
  return std::move(world);
}

}  // namespace

std::vector<std::byte> encode_world(const WorldData& original) {
  StoredWorld world = {original};
  tidy(world);
  for (std::size_t i = 0; i < world.pairs.size(); ++i) {
    world.whole_pairs.push_back({world.pairs[i], world.close_ups[i]});
  }
  StateWriter writer;
  writer.put(signature);
  writer.put(newest_version);
  writer.put(world);
  put_entries(writer, world);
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
    writer.put(world.entries[i].id);
    writer.put(world.entries[i].rotation.quaternion());
    writer.put(without_negative_zero(world.movers[i].position));
    writer.put(without_negative_zero(world.movers[i].velocity));
  }
  return checksum(writer.bytes);
}

}  // namespace abut::detail::dynamics
