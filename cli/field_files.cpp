#include "field_files.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <vector>

#include "abut/whole_file.hpp"

namespace abut::cli {

namespace {

constexpr bool is_little_endian = std::endian::native == std::endian::little;

std::string_view characters_of(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

std::string spaced(const Vec3& v) { return fmt::format("{} {} {}", v.x, v.y, v.z); }

void write_big_endian(WholeFile& file, std::span<const std::byte> bytes, std::size_t count) {
  constexpr std::size_t piece_size = 1 << 20;
  const std::size_t width = bytes.size() / count;
  for (std::size_t done = 0; done < bytes.size(); done += piece_size) {
    std::string piece(characters_of(bytes).substr(done, piece_size));
    for (std::size_t i = 0; is_little_endian && i < piece.size(); i += width)
      std::reverse(&piece[i], &piece[i] + width);
    file.write(piece);
  }
  file.write("\n");
}

void write_coordinates(WholeFile& file, const Grid& grid, std::size_t axis) {
  const double Vec3::*const along = std::array{&Vec3::x, &Vec3::y, &Vec3::z}[axis];
  std::vector<double> nodes(grid.shape[axis]);
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    nodes[i] = grid.axes[axis].empty()
                   ? grid.origin.*along + static_cast<double>(i) * grid.spacing.*along
                   : grid.axes[axis][i];
  }
  file.write(fmt::format("{}_COORDINATES {} double\n", "XYZ"[axis], nodes.size()));
  write_big_endian(file, std::as_bytes(std::span(nodes)), nodes.size());
}

}  // namespace

NodeValues node_values(std::string_view name, std::span<const double> values) {
  return {name, std::as_bytes(values), "f8", "Float64", "double"};
}

NodeValues node_values(std::string_view name, std::span<const std::int32_t> ids) {
  return {name, std::as_bytes(ids), "i4", "Int32", "int"};
}

NodeValues node_values(std::string_view name, std::span<const std::uint8_t> mask) {
  return {name, std::as_bytes(mask), "b1", "UInt8", "unsigned_char"};
}

bool is_stretched(const Grid& grid) {
  return !std::ranges::all_of(grid.axes, &std::span<const double>::empty);
}

void write_npy(const std::string& path, const Grid& grid, std::size_t dimensions,
               const NodeValues& array) {
  // Version 1.0, and the length of the rest of a header of 128 bytes, which holds any grid's.
  constexpr std::string_view start("\x93NUMPY\x01\x00\x76\x00", 10);
  const std::string fields = fmt::format("{{'descr': '{}{}', 'fortran_order': {}, 'shape': ({})}}",
                                         is_little_endian ? '<' : '>', array.numpy_type,
                                         grid.order == GridOrder::fortran ? "True" : "False",
                                         fmt::join(std::span(grid.shape).first(dimensions), ", "));
  write_whole_file(path, {start, fmt::format("{:117}\n", fields), characters_of(array.bytes)});
}

void write_vti(const std::string& path, const Grid& grid, std::span<const NodeValues> arrays) {
  const std::string extent =
      fmt::format("0 {} 0 {} 0 {}", grid.shape[0] - 1, grid.shape[1] - 1, grid.shape[2] - 1);
  WholeFile file(path);
  file.write(fmt::format(
      "<VTKFile type=\"ImageData\" version=\"1.0\" byte_order=\"{}\" header_type=\"UInt64\">\n"
      "<ImageData WholeExtent=\"{}\" Origin=\"{}\" Spacing=\"{}\">\n"
      "<Piece Extent=\"{}\">\n<PointData Scalars=\"{}\">\n",
      is_little_endian ? "LittleEndian" : "BigEndian", extent, spaced(grid.origin),
      spaced(grid.spacing), extent, arrays[0].name));
  std::size_t offset = 0;
  for (const NodeValues& array : arrays) {
    file.write(
        fmt::format("<DataArray type=\"{}\" Name=\"{}\" format=\"appended\" offset=\"{}\"/>\n",
                    array.xml_type, array.name, offset));
    offset += sizeof(std::uint64_t) + array.bytes.size();
  }
  file.write("</PointData>\n</Piece>\n</ImageData>\n<AppendedData encoding=\"raw\">\n_");
  for (const NodeValues& array : arrays) {
    const std::uint64_t size = array.bytes.size();
    file.write(characters_of(std::as_bytes(std::span(&size, 1))));
    file.write(characters_of(array.bytes));
  }
  file.write("\n</AppendedData>\n</VTKFile>\n");
  file.commit();
}

void write_vtk(const std::string& path, const Grid& grid, std::span<const NodeValues> arrays) {
  WholeFile file(path);
  file.write(fmt::format(
      "# vtk DataFile Version 3.0\nabut field\nBINARY\nDATASET {}\nDIMENSIONS {} {} {}\n",
      is_stretched(grid) ? "RECTILINEAR_GRID" : "STRUCTURED_POINTS", grid.shape[0], grid.shape[1],
      grid.shape[2]));
  if (is_stretched(grid)) {
    for (std::size_t axis = 0; axis < 3; ++axis) write_coordinates(file, grid, axis);
  } else {
    file.write(fmt::format("ORIGIN {}\nSPACING {}\n", spaced(grid.origin), spaced(grid.spacing)));
  }
  const std::size_t count = node_count(grid);
  file.write(fmt::format("POINT_DATA {}\nSCALARS {} {}\nLOOKUP_TABLE default\n", count,
                         arrays[0].name, arrays[0].legacy_type));
  write_big_endian(file, arrays[0].bytes, count);
  // A reader takes only the first scalars unless it is told otherwise, but every field.
  for (const NodeValues& array : arrays.subspan(1)) {
    file.write(fmt::format("FIELD more 1\n{} 1 {} {}\n", array.name, count, array.legacy_type));
    write_big_endian(file, array.bytes, count);
  }
  file.commit();
}

}  // namespace abut::cli
