#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "abut/export.hpp"
#include "abut/geometry.hpp"
#include "abut/pose.hpp"
#include "abut/threads.hpp"

namespace abut {

namespace detail {
struct MeshData;
}

/// The most facets in a mesh, and the most segments in a curve.
inline constexpr std::size_t max_facets = 500'000'000;

/// Three indices into a mesh's vertices.
using Facet = std::array<std::uint32_t, 3>;

/// What a mesh encloses. docs/solids.md gives the rules.
enum class Inside : std::uint8_t {
  /// What its shells and their windings show.
  inferred,
  /// Nothing, even if it is closed.
  sheet,
  /// What each shell wraps round, however wide its holes and whichever way it faces.
  solid,
};

struct MeshOptions {
  /// Multiplies each vertex, axis by axis. A negative factor mirrors; an odd number of them also
  /// swaps each facet's last two corners, so that the outside stays the outside.
  Vec3 scale = {1, 1, 1};
  Threads threads;
  Inside inside = Inside::inferred;
  /// Ascending: the facets at which another part begins, as where a file starts an object. Closed
  /// parts stay apart where they share an edge, and none is another's cavity.
  std::vector<std::uint32_t> part_starts;
};

/// A set of triangles, with the tree that makes queries on it fast.
///
/// It may be open, non-manifold or self-crossing, and facets may be degenerate. It is immutable:
/// copies share their data, and any number of threads may query it.
class ABUT_API Mesh {
 public:
  /// Throws InvalidInput if there is no facet, an index is out of range, a scale factor is zero,
  /// or a scaled coordinate is not finite or is beyond `max_coordinate`. If no facet uses such a
  /// vertex, it becomes the origin instead.
  Mesh(std::vector<Vec3> vertices, std::vector<Facet> facets, const MeshOptions& options = {});

  /// One facet for each triangle, in order. Equal corners become one vertex.
  explicit Mesh(std::span<const Triangle> triangles, const MeshOptions& options = {});

  // Without move operations, no mesh is ever left empty.
  Mesh(const Mesh&) = default;
  Mesh& operator=(const Mesh&) = default;

  [[nodiscard]] std::span<const Vec3> vertices() const noexcept;
  [[nodiscard]] std::span<const Facet> facets() const noexcept;
  [[nodiscard]] Inside inside() const noexcept;
  [[nodiscard]] std::span<const std::uint32_t> part_starts() const noexcept;

  /// A facet's corners. Throws InvalidInput if there is no such facet.
  [[nodiscard]] Triangle triangle(std::size_t facet) const;

  /// Of the vertices that facets use.
  [[nodiscard]] Bounds bounds() const noexcept;
  [[nodiscard]] double area() const;

  /// What the vertices, the facets and the tree occupy.
  [[nodiscard]] std::size_t memory_bytes() const noexcept;

  /// A mesh of the vertices that `pose.to_world` gives. Queries take poses, and give the same
  /// bits without this copy.
  [[nodiscard]] Mesh moved(const Pose& pose, Threads threads = {}) const;

  /// The same facets, parts and kind of inside, with a new position for each vertex. The tree is
  /// refitted, or built again if it has decayed; every answer has the bits of a fresh mesh's.
  /// Throws InvalidInput if the count differs, and for a coordinate as the constructor does.
  [[nodiscard]] Mesh with_vertices(std::vector<Vec3> vertices, Threads threads = {}) const;

 private:
  friend struct detail::MeshData;
  std::shared_ptr<const detail::MeshData> data_;
};

}  // namespace abut
