#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "abut/export.hpp"
#include "abut/geometry.hpp"
#include "abut/mesh.hpp"
#include "abut/threads.hpp"

// Surfaces whose vertices move on their own. `Mesh::with_vertices` gives each new shape.
namespace abut {

/// Two facets of one mesh, the smaller index first.
using FacetPair = std::array<std::uint32_t, 2>;

/// The facets that cross or touch each other, in ascending order. Exact.
///
/// Corners with equal coordinates are shared, whatever their indices. A shared corner or edge does
/// not count, but any other common point does: a fold over the edge, a crossing beyond the corner,
/// a repeated facet. A facet without area is the segment or point that it covers.
[[nodiscard]] ABUT_API std::vector<FacetPair> self_intersections(const Mesh& mesh,
                                                                 Threads threads = {});

/// A vertex and then a face's corners, or the ends of one edge and then of another.
using FourPoints = std::array<Vec3, 4>;

struct ContactTime {
  /// Whether they share a point at any time from 0 to 1. Exact.
  bool found = false;
  /// The first such time, rounded down to a double. It is 1 if there is none.
  double time = 1;

  friend bool operator==(const ContactTime&, const ContactTime&) = default;
};

/// When two primitives first touch, as each point moves at constant speed from `start` at time 0 to
/// `end` at time 1. They may be degenerate or stay in one plane, for any part of the way.
/// Throws InvalidInput if a coordinate is not finite or is beyond `max_coordinate`.
[[nodiscard]] ABUT_API ContactTime vertex_face_contact(const FourPoints& start,
                                                       const FourPoints& end);
[[nodiscard]] ABUT_API ContactTime edge_edge_contact(const FourPoints& start,
                                                     const FourPoints& end);

/// One answer for each start and end. A list of one serves every query.
[[nodiscard]] ABUT_API std::vector<ContactTime> vertex_face_contact_batch(
    std::span<const FourPoints> starts, std::span<const FourPoints> ends, Threads threads = {});
[[nodiscard]] ABUT_API std::vector<ContactTime> edge_edge_contact_batch(
    std::span<const FourPoints> starts, std::span<const FourPoints> ends, Threads threads = {});

/// A mesh at time 0, and where its vertices are at time 1. Without those it stays.
struct MovingMesh {
  Mesh mesh;
  std::span<const Vec3> end;
};

struct StepOptions {
  /// Whether the mesh's contacts with itself count.
  bool self_contact = true;
  Threads threads;
};

struct SafeStep {
  /// Whether a vertex touches a facet, or an edge an edge, at any time from 0 to 1. Exact.
  bool found = false;
  /// Whether facets intersect at time 0 already. Those that pass through each other's insides are
  /// no contact in themselves, so that a tangled mesh can still move.
  bool starts_intersecting = false;
  /// Whether the contact is with the mesh itself. If not, it is with `others[other]`.
  bool is_self_contact = false;
  /// The first contact's time, rounded down to a double. It is 1 if there is none.
  double time = 1;
  std::size_t other = 0;
  /// Two facets that touch then: one of the mesh, and one of what it meets.
  std::size_t facet_a = 0;
  std::size_t facet_b = 0;

  friend bool operator==(const SafeStep&, const SafeStep&) = default;
};

/// How much of the way to `end` a mesh's vertices can go, in straight lines, before its surface
/// touches itself or one of `others`. Those are not tested against themselves or each other.
///
/// Vertices that are equal both at the start and at the end are one, and primitives that share a
/// vertex are no contact. Throws InvalidInput as `Mesh::with_vertices` does.
[[nodiscard]] ABUT_API SafeStep safe_step(const Mesh& mesh, std::span<const Vec3> end,
                                          std::span<const MovingMesh> others = {},
                                          const StepOptions& options = {});

}  // namespace abut
