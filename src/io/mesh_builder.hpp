#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "abut/io.hpp"
#include "io/input.hpp"
#include "math/checks.hpp"
#include "mesh/weld.hpp"

namespace abut::detail::io {

inline constexpr std::size_t max_vertices = 3 * max_facets;

/// The cause for refusing an index that is counted from 0.
std::string bad_index(std::int64_t index, std::int64_t vertex_count);

/// A name from a file: trimmed, shortened, valid UTF-8.
std::string part_name(std::string_view name);

/// A file of one unnamed object has no parts.
void drop_lone_part(MeshFile& file);

/// Collects what a reader finds, and holds it to the limits. Readers check indices
/// themselves, since they can say where a bad one stands.
class MeshBuilder {
 public:
  explicit MeshBuilder(const Input& input) : input_(input) {}

  [[nodiscard]] std::size_t vertex_count() const { return file_.vertices.size(); }
  [[nodiscard]] std::size_t facet_count() const { return file_.facets.size(); }

  /// Refuses at once a header's count of `things` that the file cannot hold, or above `limit`.
  void check_declared(std::int64_t count, std::string_view things, std::uint64_t limit) const;

  [[nodiscard]] std::span<const Vec3> vertices() const { return file_.vertices; }

  /// Scanners write NaN for a point that they missed, so a vertex that is no valid point is refused
  /// only if a face uses it, and then by its `line`.
  void add_vertex(const Vec3& point, std::optional<std::size_t> line = {}) {
    if (!is_coordinate(point)) non_points_.emplace_back(vertex_count(), line);
    file_.vertices.push_back(point);
    if (vertex_count() > max_vertices) fail_many_vertices();
  }
  /// Three coordinates for each.
  void add_vertices(std::span<const double> coordinates);

  /// The index of the vertex with these bits, which is added if it is new. A reader uses either
  /// this or `add_vertex`.
  std::uint32_t shared_vertex(const Vec3& point);

  /// Its vertices may be added later. With fewer than three corners it is no surface, and is left
  /// out.
  void add_face(std::span<const std::uint32_t> corners);
  void add_facet(const Facet& facet) {
    if (facet_count() == max_facets) fail_many_facets();
    file_.facets.push_back(facet);
  }
  /// Three corners for each.
  void add_triangles(std::span<const std::uint32_t> corners);
  /// Every second facet of a strip is listed backwards.
  void add_strip(std::span<const std::uint32_t> corners);
  void add_fan(std::span<const std::uint32_t> corners);

  /// The facets that follow are an object of their own, whatever its name.
  void start_part(std::string_view name);
  /// The facets that follow are in no part.
  void end_part();

  /// Triangulates the polygons. Refuses a file without facets.
  MeshFile finish(MeshFormat format) &&;
  /// In place of `finish`, where faces do not matter.
  MeshFile unchecked() && { return std::move(file_); }

 private:
  /// Until `finish`, a polygon stands in the facets as a fan about its first corner.
  struct Fan {
    std::uint32_t first_facet;
    std::uint32_t facet_count;
  };

  [[noreturn]] void fail_many_vertices() const;
  [[noreturn]] void fail_many_facets() const;
  void refuse_used_non_points() const;

  const Input& input_;
  MeshFile file_;
  std::vector<Fan> fans_;
  /// The vertices that are no valid points, in order, with their lines.
  std::vector<std::pair<std::size_t, std::optional<std::size_t>>> non_points_;
  VertexWelder welder_;
  std::optional<MeshPart> part_;
};

}  // namespace abut::detail::io
