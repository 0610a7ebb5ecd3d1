#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "abut/mesh.hpp"
#include "abut/pose.hpp"
#include "json.hpp"

namespace abut::cli {

/// Builds a binary glTF 2.0 file. Its functions throw abut::Error for what the format cannot hold.
class Glb {
 public:
  /// Coordinates in the file, which any number of nodes may show. They are stored relative to
  /// `centre`, so that 32-bit floats keep the form of a small part far from the origin.
  struct Geometry {
    Vec3 centre;
    Json primitive;
  };

  /// `colour` is linear red, green, blue and opacity. Returns the material's number.
  std::size_t add_material(std::string_view name, const std::array<double, 4>& colour);

  Geometry add_triangles(const Mesh& mesh);
  /// Each two points are a segment.
  Geometry add_lines(std::span<const Vec3> points);

  void add_node(std::string_view name, const Geometry& geometry, std::size_t material,
                const Pose& pose = {});

  /// Writes atomically. All nodes are children of one, which scales them to metres.
  void write(const std::string& path, double metres_per_unit) &&;

 private:
  Geometry add_positions(std::span<const Vec3> points);
  std::size_t add_accessor(Json accessor, std::size_t first_byte, int target);

  std::string buffer_;
  Json file_ = {{"asset", {{"version", "2.0"}, {"generator", "abut"}}}, {"scene", 0}};
};

}  // namespace abut::cli
