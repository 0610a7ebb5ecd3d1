#include "sim/validation.hpp"

#include "abut/error.hpp"
#include "math/checks.hpp"
#include "shape/shape_data.hpp"
#include "sim/upkeep.hpp"

namespace abut::detail::dynamics {
namespace {

using sim::max_magnitude;

constexpr double least_magnitude = 1e-30;

void require_above_zero(double value, std::string_view field) {
  if (value <= 0) throw InvalidInput(std::string(field), to_text(value) + " is not above zero");
  require_between(value, least_magnitude, max_magnitude, field);
}

void require_valid_motion(const Body& body, const sim::Properties& properties) {
  if (properties.motion > sim::Motion::collision_free) {
    throw InvalidInput("motion", "is not a kind of motion");
  }
  require_vector(properties.velocity, "velocity");
  if (properties.motion == sim::Motion::fixed) {
    require_between(properties.mass, 0, max_magnitude, "mass");
    if (properties.velocity == Vec3{}) return;
    throw InvalidInput("velocity", "must be zero for a static body");
  }
  if (body.mesh()) {
    throw InvalidInput("motion", "a mesh can only be static (fixed): its convex hull can move");
  }
  if (std::holds_alternative<HalfSpace>(body.shape()->description())) {
    throw InvalidInput("motion", "a half-space can only be static (fixed)");
  }
  require_above_zero(properties.mass, "mass");
}

double reach_of(const Body& body) {
  if (body.mesh()) return max_abs(body.mesh()->bounds());
  const Core& core = ShapeData::of(*body.shape()).prepared.core();
  return core.is_half_space() ? 0 : core.reach;
}

}  // namespace

void require_between(double value, double least, double most, std::string_view field) {
  if (value >= least && value <= most) return;
  const std::string wanted =
      std::isfinite(value) ? "from " + to_text(least) + " to " + to_text(most) : "a finite number";
  throw InvalidInput(std::string(field), to_text(value) + " is not " + wanted);
}

void require_vector(const Vec3& value, std::string_view field) {
  for (const double x : {value.x, value.y, value.z}) {
    require_between(x, -max_magnitude, max_magnitude, field);
  }
}

void require_valid(const sim::Settings& settings) {
  require_vector(settings.gravity, "gravity");
  require_above_zero(settings.time_step, "time_step");
  require_above_zero(settings.contact_distance, "contact_distance");
}

void require_valid(const Body& body, const Pose& pose, const sim::Properties& properties) {
  try {
    if (body.cloud())
      throw InvalidInput("body", "is a point cloud, which the simulator does not take");
    require_between(reach_of(body), 0, max_magnitude, "size");
    require_vector(pose.position.vec(), "position");
    require_valid_motion(body, properties);
    require_between(properties.drag, 0, max_magnitude, "drag");
    require_between(properties.material.restitution, 0, 1, "restitution");
    require_between(properties.material.friction, 0, max_magnitude, "friction");
  } catch (const InvalidInput& error) {
    if (properties.name.empty()) throw;
    throw InvalidInput(error.field(),
                       error.cause() + " (body \"" + properties.name.substr(0, 80) + "\")");
  }
}

void require_valid(const WorldData& world, const sim::Distance& distance) {
  require_body(world, distance.a, "a");
  require_body(world, distance.b, "b");
  if (distance.a == distance.b) throw InvalidInput("b", "is the same body as a");
  require_between(distance.min_length, 0, max_magnitude, "min_length");
  require_between(distance.max_length, distance.min_length, max_magnitude, "max_length");
  require_vector(distance.anchor_a, "anchor_a");
  require_vector(distance.anchor_b, "anchor_b");
}

Index require_body(const WorldData& world, BodyId id, std::string_view field) {
  const Index place = place_of(world, id);
  if (place == world.entries.size() || world.entries[place].id != id ||
      world.movers[place].removed) {
    throw InvalidInput(std::string(field), "there is no body " + std::to_string(id));
  }
  return place;
}

}  // namespace abut::detail::dynamics
