#pragma once

#include <memory>
#include <span>
#include <vector>

#include "field/grid_body.hpp"

// Every grid of abut/field.hpp is one of these two. Both check the arrays' lengths, and `ids` may
// be empty. The caller holds StrictFloats.
namespace abut::detail {

using GridBodies = std::span<const std::unique_ptr<GridBody>>;

/// Throws InvalidInput unless it is positive.
void require_band(double band);

void fill_distances(GridBodies bodies, const Nodes& nodes, double band, std::span<double> values,
                    std::span<std::int32_t> ids, Threads threads);

void fill_mask(GridBodies bodies, const Nodes& nodes, std::span<std::uint8_t> mask,
               std::span<std::int32_t> ids, Threads threads);

}  // namespace abut::detail
