#pragma once

#include "abut/field.hpp"
#include "c/call.hpp"

namespace abut::detail::c {

/// It borrows the stretched axes.
Grid grid_of(const abut_grid* grid);

template <class Value>
std::span<Value> node_array(const Grid& grid, Value* array, const char* name) {
  const std::size_t count = node_count(grid);
  return {required(array, count, name), count};
}

inline std::span<std::int32_t> optional_ids(const Grid& grid, std::int32_t* ids) {
  return {ids, ids == nullptr ? 0 : node_count(grid)};
}

}  // namespace abut::detail::c
