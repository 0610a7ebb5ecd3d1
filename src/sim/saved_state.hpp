#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "sim/state.hpp"

// docs/simulator-method.md lays out the format.
namespace abut::detail::dynamics {

std::vector<std::byte> encode_world(const WorldData& original);

/// Throws InvalidInput.
WorldData decode_world(std::span<const std::byte> bytes);

std::uint64_t hash_of_motion(const WorldData& world);

}  // namespace abut::detail::dynamics
