#pragma once

#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <span>

#include "abut/field.hpp"

namespace abut::python {

/// The origin, spacing, shape, first node and stretched axes, and whether the order is Fortran's.
using GridTuple =
    std::tuple<std::array<double, 3>, std::array<double, 3>, std::array<std::size_t, 3>,
               std::array<std::int64_t, 3>, std::array<std::vector<double>, 3>, bool>;

/// It borrows the axes.
inline Grid grid_of(const GridTuple& given) {
  const auto& [origin, spacing, shape, first, axes, is_fortran] = given;
  return {{origin[0], origin[1], origin[2]},
          {spacing[0], spacing[1], spacing[2]},
          shape,
          first,
          {axes[0], axes[1], axes[2]},
          is_fortran ? GridOrder::fortran : GridOrder::c};
}

/// The memory of an array that is to be filled. Python passes the very type, so it is no copy.
template <class Value>
using NodeArray = nanobind::ndarray<nanobind::numpy, Value, nanobind::ndim<1>, nanobind::c_contig>;

template <class Value>
std::span<Value> nodes_of(const NodeArray<Value>& array) {
  return {array.data(), array.size()};
}

}  // namespace abut::python
