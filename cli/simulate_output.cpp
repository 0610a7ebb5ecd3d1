#include "simulate_output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "abut/scenarios.hpp"
#include "abut/shape_fields.hpp"
#include "json.hpp"
#include "output.hpp"

namespace abut::cli {
namespace {

/// The text output lists no more bodies than this.
constexpr std::size_t most_listed_bodies = 25;

std::string_view type_of(const Body& body) {
  return body.shape() ? abut::type_of(body.shape()->description()).name : "mesh";
}

Json body_json(const sim::World& world, BodyId id) {
  const Body body = world.body(id);
  Json placed;
  if (const Shape* shape = body.shape()) {
    placed["type"] = type_of(body);
    for_each_field(shape->description(), [&](std::string_view name, const auto& member) {
      placed[std::string(name)] = member;
    });
  } else {
    placed["facets"] = body.mesh()->facets().size();
  }
  const Pose pose = world.pose(id);
  const Quaternion& turn = pose.rotation.quaternion();
  placed.update({{"position", pose.position.vec()},
                 {"quat_wxyz", std::vector{turn.w, turn.x, turn.y, turn.z}}});

  const sim::Properties properties = world.properties(id);
  const bool moves = properties.motion != sim::Motion::fixed;
  Json json = {{"id", id},
               {"name", properties.name},
               {body.shape() ? "shape" : "mesh", placed},
               {"velocity", properties.velocity},
               {"dynamic", moves}};
  if (moves) json.update({{"mass", properties.mass}, {"asleep", world.is_asleep(id)}});
  if (properties.motion == sim::Motion::collision_free) json["collision_free"] = true;
  if (properties.sensor) json["sensor"] = true;
  return json;
}

std::vector<BodyId> moving_bodies(const sim::World& world) {
  std::vector<BodyId> ids = world.ids();
  std::erase_if(ids, [&](BodyId id) { return world.properties(id).motion == sim::Motion::fixed; });
  return ids;
}

std::string label_of(const sim::World& world, BodyId id) {
  const std::string name = world.properties(id).name;
  return name.empty() ? fmt::format("{} {}", type_of(world.body(id)), id) : printable(name);
}

void print_world_text(const sim::World& world, const std::string& hash) {
  const std::vector<BodyId> moving = moving_bodies(world);
  std::size_t asleep = 0;
  for (const BodyId id : moving) asleep += world.is_asleep(id) ? 1 : 0;
  print_field("time", fmt::format("{} s, after {}", rounded(world.time()),
                                  counted(world.step_count(), "step")));
  print_field("bodies", fmt::format("{} dynamic ({} asleep), {} static", moving.size(), asleep,
                                    world.ids().size() - moving.size()));
  print_field("contacts", fmt::format("{}, in {}", world.contacts().size(),
                                      counted(world.islands().size(), "island")));
  print_field("energy", rounded(world.energy()));
  print_field("hash", hash);
  if (moving.empty()) print("Nothing moves. In a scene file, give a body a \"mass\".\n");
  if (moving.size() > most_listed_bodies) return;
  for (const BodyId id : moving) {
    print(fmt::format("{}: at {}, {}\n", label_of(world, id),
                      rounded(world.pose(id).position.vec()),
                      world.is_asleep(id) ? "asleep" : "velocity " + rounded(world.velocity(id))));
  }
}

}  // namespace

void print_scenarios(bool as_json) {
  std::string_view heading;
  for (const sim::Scenario& scenario : sim::scenarios()) {
    const std::string_view group = sim::group_name(scenario.group);
    if (as_json) {
      Json json = {{"name", scenario.name}, {"group", group}, {"summary", scenario.summary}};
      if (scenario.bodies > 0) json["bodies"] = scenario.bodies;
      print_line(json);
      continue;
    }
    if (std::exchange(heading, group) != group) print(fmt::format("{}:\n", group));
    print(fmt::format("  {:<19}{}{}\n", scenario.name, scenario.summary,
                      scenario.bodies > 0 ? fmt::format(" (--bodies {})", scenario.bodies) : ""));
  }
}

void print_world(const sim::World& world, bool as_json) {
  const std::string hash = fmt::format("{:016x}", world.hash());
  if (!as_json) return print_world_text(world, hash);
  print_opening({{"hash", hash},
                 {"steps", world.step_count()},
                 {"time", world.time()},
                 {"energy", world.energy()}});
  print_list("bodies", world.ids(), [&](BodyId id) { return body_json(world, id); });
  print("}\n");
}

void print_events(const sim::World& world, bool as_json) {
  constexpr std::array<std::string_view, 5> kinds = {"impact", "contact_begun", "contact_ended",
                                                     "sensor_entered", "sensor_left"};
  // A saved state can hold a contact with a body that was removed just before it.
  const std::vector<BodyId> ids = world.ids();
  const auto label = [&](BodyId id) {
    return std::ranges::binary_search(ids, id) ? label_of(world, id) : fmt::format("body {}", id);
  };
  for (const sim::Event& event : world.events()) {
    const std::string_view kind = kinds.at(static_cast<std::size_t>(event.kind));
    const bool is_impact = event.kind == sim::EventKind::impact;
    if (as_json) {
      Json json = {{"event", kind}, {"time", event.time}, {"a", event.a}, {"b", event.b}};
      if (is_impact) {
        json.update({{"normal", event.normal}, {"speed", event.speed}, {"impulse", event.impulse}});
      }
      print_line(json);
      continue;
    }
    print(fmt::format("{:.6f} s  {:<14}  {} and {}{}\n", event.time, kind, label(event.a),
                      label(event.b), is_impact ? ", at speed " + rounded(event.speed) : ""));
  }
}

}  // namespace abut::cli
