#pragma once

#include <string_view>

#include "sim/state.hpp"

// Each of these throws InvalidInput, which names the field.
namespace abut::detail::dynamics {

/// Finite and within `max_magnitude`.
void require_vector(const Vec3& value, std::string_view field);
void require_between(double value, double least, double most, std::string_view field);

void require_valid(const sim::Settings& settings);
void require_valid(const Body& body, const Pose& pose, const sim::Properties& properties);
void require_valid(const WorldData& world, const sim::Distance& distance);

/// The place of the body with this id.
Index require_body(const WorldData& world, BodyId id, std::string_view field = "id");

}  // namespace abut::detail::dynamics
