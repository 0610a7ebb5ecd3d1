#include "glb.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numeric>

#include "abut/error.hpp"
#include "abut/whole_file.hpp"
#include "bounds.hpp"

namespace abut::cli {

namespace {

// glTF takes these numbers from OpenGL.
constexpr int lines_mode = 1;
constexpr int unsigned_int_type = 5125;
constexpr int float_type = 5126;
constexpr int vertex_target = 34962;
constexpr int index_target = 34963;

void append_word(std::string& bytes, std::size_t word) {
  if (word > std::numeric_limits<std::uint32_t>::max()) {
    throw Error("--export: the bodies need more than the 4 GiB that a .glb file holds");
  }
  for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(word >> shift & 0xff);
}

float narrowed(double value) {
  if (std::abs(value) > std::numeric_limits<float>::max()) {
    throw Error("--export: a coordinate is too large for the 32-bit floats of a .glb file");
  }
  return static_cast<float>(value);
}

std::vector<double> narrowed_offset(const Vec3& point, const Vec3& centre) {
  return {narrowed(point.x - centre.x), narrowed(point.y - centre.y), narrowed(point.z - centre.z)};
}

std::vector<double> unit_xyzw(const Quaternion& q) {
  const double largest = std::max({std::abs(q.x), std::abs(q.y), std::abs(q.z), std::abs(q.w)});
  std::vector<double> parts = {q.x / largest, q.y / largest, q.z / largest, q.w / largest};
  const double length =
      std::sqrt(std::inner_product(parts.begin(), parts.end(), parts.begin(), 0.0));
  for (double& part : parts) part /= length;
  return parts;
}

}  // namespace

std::size_t Glb::add_material(std::string_view name, const std::array<double, 4>& colour) {
  file_["materials"].push_back(
      {{"name", name},
       {"pbrMetallicRoughness", Json{{"baseColorFactor", colour}, {"metallicFactor", 0}}},
       {"alphaMode", colour[3] < 1 ? "BLEND" : "OPAQUE"},
       {"doubleSided", true}});
  return file_["materials"].size() - 1;
}

std::size_t Glb::add_accessor(Json accessor, std::size_t first_byte, int target) {
  accessor["bufferView"] = file_["bufferViews"].size();
  file_["accessors"].push_back(std::move(accessor));
  file_["bufferViews"].push_back({{"buffer", 0},
                                  {"byteOffset", first_byte},
                                  {"byteLength", buffer_.size() - first_byte},
                                  {"target", target}});
  return file_["accessors"].size() - 1;
}

Glb::Geometry Glb::add_positions(std::span<const Vec3> points) {
  Bounds bounds = {points.front(), points.front()};
  for (const Vec3& point : points) extend(bounds, point);
  const Vec3 centre = centre_of(bounds);
  const std::size_t first_byte = buffer_.size();
  for (const Vec3& point : points) {
    for (const double offset : {point.x - centre.x, point.y - centre.y, point.z - centre.z}) {
      append_word(buffer_, std::bit_cast<std::uint32_t>(narrowed(offset)));
    }
  }
  const std::size_t positions = add_accessor(Json{{"type", "VEC3"},
                                                  {"componentType", float_type},
                                                  {"count", points.size()},
                                                  {"min", narrowed_offset(bounds.min, centre)},
                                                  {"max", narrowed_offset(bounds.max, centre)}},
                                             first_byte, vertex_target);
  return {centre, Json{{"attributes", Json{{"POSITION", positions}}}}};
}

Glb::Geometry Glb::add_triangles(const Mesh& mesh) {
  Geometry geometry = add_positions(mesh.vertices());
  const std::size_t first_byte = buffer_.size();
  for (const Facet& facet : mesh.facets()) {
    for (const std::uint32_t corner : facet) append_word(buffer_, corner);
  }
  const Json indices = Json{{"type", "SCALAR"},
                            {"componentType", unsigned_int_type},
                            {"count", 3 * mesh.facets().size()}};
  geometry.primitive["indices"] = add_accessor(indices, first_byte, index_target);
  return geometry;
}

Glb::Geometry Glb::add_lines(std::span<const Vec3> points) {
  Geometry geometry = add_positions(points);
  geometry.primitive["mode"] = lines_mode;
  return geometry;
}

void Glb::add_node(std::string_view name, const Geometry& geometry, std::size_t material,
                   const Pose& pose) {
  const Vec3 place = pose.to_world(geometry.centre);
  for (const double coordinate : {place.x, place.y, place.z}) narrowed(coordinate);
  file_["nodes"].push_back({{"name", name},
                            {"mesh", file_["meshes"].size()},
                            {"translation", place},
                            {"rotation", unit_xyzw(pose.rotation.quaternion())}});
  file_["meshes"].push_back({{"name", name}, {"primitives", Json::array({geometry.primitive})}});
  file_["meshes"].back()["primitives"][0]["material"] = material;
}

void Glb::write(const std::string& path, double metres_per_unit) && {
  if (!file_.contains("nodes")) throw Error("--export: there is no body to show");
  std::vector<std::size_t> children(file_["nodes"].size());
  std::iota(children.begin(), children.end(), std::size_t{0});
  file_["nodes"].push_back(
      {{"name", "assembly"}, {"scale", std::vector(3, metres_per_unit)}, {"children", children}});
  file_["scenes"][0]["nodes"][0] = children.size();
  file_["buffers"][0]["byteLength"] = buffer_.size();
  std::string json = on_one_line(file_);
  json.append((4 - json.size() % 4) % 4, ' ');

  constexpr std::size_t bytes_in_headers = 12 + 8 + 8;
  std::string head = "glTF";
  append_word(head, 2);
  append_word(head, bytes_in_headers + json.size() + buffer_.size());
  append_word(head, json.size());
  head += "JSON";
  append_word(json, buffer_.size());
  json.append("BIN\0", 4);
  write_whole_file(path, {head, json, buffer_});
}

}  // namespace abut::cli
