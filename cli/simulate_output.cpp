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

JsonObject body_json(const sim::World& world, BodyId id) {
  const Body body = world.body(id);
  JsonObject placed;
  if (const Shape* shape = body.shape()) {
    placed.add("type", type_of(body));
    for_each_field(shape->description(), [&](std::string_view name, const auto& member) {
      if constexpr (requires { member.begin(); }) {
        placed.add(name, std::vector(member.begin(), member.end()));
      } else {
        placed.add(name, member);
      }
    });
  } else {
    placed.add("facets", body.mesh()->facets().size());
  }
  const Pose pose = world.pose(id);
  const Quaternion& turn = pose.rotation.quaternion();
  placed.add("position", pose.position.vec())
      .add("quat_wxyz", std::vector{turn.w, turn.x, turn.y, turn.z});

  const sim::Properties properties = world.properties(id);
  const bool moves = properties.motion != sim::Motion::fixed;
  JsonObject json;
  json.add("id", id)
      .add("name", properties.name)
      .add(body.shape() ? "shape" : "mesh", placed)
      .add("velocity", properties.velocity)
      .add("dynamic", moves);
  if (moves) json.add("mass", properties.mass).add("asleep", world.is_asleep(id));
  if (properties.motion == sim::Motion::collision_free) json.add("collision_free", true);
  if (properties.sensor) json.add("sensor", true);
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
      JsonObject json;
      json.add("name", scenario.name).add("group", group).add("summary", scenario.summary);
      if (scenario.bodies > 0) json.add("bodies", scenario.bodies);
      print(json.line());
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
  std::vector<JsonObject> bodies;
  for (const BodyId id : world.ids()) bodies.push_back(body_json(world, id));
  print(JsonObject()
            .add("hash", hash)
            .add("steps", world.step_count())
            .add("time", world.time())
            .add("energy", world.energy())
            .add("bodies", bodies)
            .line());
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
      JsonObject json;
      json.add("event", kind).add("time", event.time).add("a", event.a).add("b", event.b);
      if (is_impact) {
        json.add("normal", event.normal).add("speed", event.speed).add("impulse", event.impulse);
      }
      print(json.line());
      continue;
    }
    print(fmt::format("{:.6f} s  {:<14}  {} and {}{}\n", event.time, kind, label(event.a),
                      label(event.b), is_impact ? ", at speed " + rounded(event.speed) : ""));
  }
}

}  // namespace abut::cli
