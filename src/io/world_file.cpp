#include "abut/world_file.hpp"

#include <fmt/format.h>

#include "io/readers.hpp"
#include "io/scene_file.hpp"
#include "math/vec.hpp"
#include "runtime/strict_floats.hpp"

namespace abut::detail::io {
namespace {

constexpr std::string_view state_signature = "\211abutsim";
constexpr std::size_t max_state_bytes = std::size_t{4} << 30;

// Each leaves `value` as it is if the field is absent.

void read_if_given(const Json& object, const char* key, double& value) {
  if (object.contains(key)) value = read_number(object[key], key);
}

void read_if_given(const Json& object, const char* key, Vec3& value) {
  if (object.contains(key)) value = read_vector(object[key], key);
}

void read_if_given(const Json& object, const char* key, bool& value) {
  if (!object.contains(key)) return;
  if (!object[key].is_boolean()) refuse(object[key], key, "true or false");
  value = object[key].get<bool>();
}

sim::Settings read_settings(const Json& document, double metres_per_unit) {
  sim::Settings settings;
  settings.gravity = settings.gravity / metres_per_unit;
  settings.contact_distance /= metres_per_unit;
  read_if_given(document, "gravity", settings.gravity);
  read_if_given(document, "time_step", settings.time_step);
  read_if_given(document, "contact_distance", settings.contact_distance);
  read_if_given(document, "sleeping", settings.sleeping);
  return settings;
}

sim::Motion read_motion(const Json& object) {
  using enum sim::Motion;
  if (!object.contains("motion")) {
    return object.contains("mass") || object.contains("velocity") ? dynamic : fixed;
  }
  const std::string& name = read_text(object["motion"], "motion");
  if (name == "static") return fixed;
  if (name == "dynamic") return dynamic;
  if (name == "collision_free") return collision_free;
  refuse(object["motion"], "motion", "one of static, dynamic, collision_free");
}

sim::Properties read_properties(const Scene& scene, BodyId id, const Json& object) {
  sim::Properties properties = {
      .motion = read_motion(object), .name = scene.name(id), .group = scene.group(id)};
  read_if_given(object, "mass", properties.mass);
  read_if_given(object, "velocity", properties.velocity);
  read_if_given(object, "drag", properties.drag);
  read_if_given(object, "restitution", properties.material.restitution);
  read_if_given(object, "friction", properties.material.friction);
  read_if_given(object, "sensor", properties.sensor);
  return properties;
}

sim::Distance read_distance(const Scene& scene, const Json& object) {
  require_known_keys(
      object, {"a", "b", "length", "min_length", "max_length", "anchor_a", "anchor_b", "note"});
  const auto body_at = [&](const std::string& key) {
    const std::optional<BodyId> id = scene.find(read_text(required(object, key), key));
    if (!id) refuse(object[key], key, "the name of a body");
    return *id;
  };
  sim::Distance distance = {.a = body_at("a"), .b = body_at("b")};
  read_if_given(object, "anchor_a", distance.anchor_a);
  read_if_given(object, "anchor_b", distance.anchor_b);
  if (object.contains("min_length") || object.contains("max_length")) {
    if (object.contains("length")) {
      throw InvalidInput("length", "cannot be given with min_length or max_length");
    }
    distance.max_length = sim::max_magnitude;
    read_if_given(object, "min_length", distance.min_length);
    read_if_given(object, "max_length", distance.max_length);
    return distance;
  }
  double length = safe_norm(scene.pose(distance.a).to_world(distance.anchor_a) -
                            scene.pose(distance.b).to_world(distance.anchor_b));
  read_if_given(object, "length", length);
  if (length < 0 && object.contains("length")) refuse(object["length"], "length", "zero or more");
  distance.min_length = distance.max_length = length;
  return distance;
}

void read_simulated_scene(Input& input, Threads threads, sim::WorldFile& file) {
  Json document;
  file.scene_file = read_json_scene(input, threads, document);
  const Scene& scene = file.scene_file.scene;
  if (scene.is_periodic()) throw InvalidInput("period", "the simulator has no periodic box");
  file.settings = read_settings(document, file.scene_file.metres_per_unit.value_or(1));
  for (const BodyId id : scene.ids()) {
    file.bodies.push_back(
        read_object(document["bodies"][id], fmt::format("bodies[{}]", id), "an object",
                    [&](const Json& object) { return read_properties(scene, id, object); }));
  }
  const Json constraints = document.value("constraints", Json::array());
  if (!constraints.is_array()) refuse(constraints, "constraints", "a list of constraints");
  for (std::size_t i = 0; i < constraints.size(); ++i) {
    file.constraints.push_back(
        read_object(constraints[i], fmt::format("constraints[{}]", i), "an object with a and b",
                    [&](const Json& object) { return read_distance(scene, object); }));
  }
}

bool is_scene(Input& input) {
  try {
    return detect(input) == Content::scene;
  } catch (const FileError&) {
    return false;
  }
}

}  // namespace
}  // namespace abut::detail::io

namespace abut::sim {

WorldFile read_world_file(const std::filesystem::path& path, Threads threads) {
  using namespace detail::io;
  const detail::StrictFloats strict;
  Input input(path);
  WorldFile file = {.path = path};
  try {
    if (input.peek(state_signature.size()).starts_with(state_signature)) {
      file.state = input.take_rest(max_state_bytes);
    } else {
      if (!is_scene(input)) input.fail("it is neither a scene in JSON nor a saved state");
      read_simulated_scene(input, threads, file);
    }
  } catch (const InvalidInput& error) {
    input.fail("{}", error.what());
  }
  return file;
}

}  // namespace abut::sim
