#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "abut/field.hpp"

// Files of arrays on a grid. Each is written whole or not at all.
namespace abut::cli {

/// A number for each node, in the grid's order.
struct NodeValues {
  std::string_view name;
  std::span<const std::byte> bytes;
  /// As NumPy, VTK's XML formats and its legacy format name the type.
  std::string_view numpy_type;
  std::string_view xml_type;
  std::string_view legacy_type;
};

NodeValues node_values(std::string_view name, std::span<const double> values);
NodeValues node_values(std::string_view name, std::span<const std::int32_t> ids);
NodeValues node_values(std::string_view name, std::span<const std::uint8_t> mask);

/// The array has the grid's first two axes, or all three.
void write_npy(const std::string& path, const Grid& grid, std::size_t dimensions,
               const NodeValues& array);

// For VTK the grid must be in Fortran's order, and start at its origin.

/// Image data in XML, for a grid without stretched axes.
void write_vti(const std::string& path, const Grid& grid, std::span<const NodeValues> arrays);

/// The legacy format: structured points, or if an axis is stretched, a rectilinear grid.
void write_vtk(const std::string& path, const Grid& grid, std::span<const NodeValues> arrays);

bool is_stretched(const Grid& grid);

}  // namespace abut::cli
