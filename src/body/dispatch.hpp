#pragma once

#include <optional>

#include "abut/mesh_distance.hpp"
#include "abut/proximity.hpp"
#include "body/balls.hpp"
#include "body/mesh_shape.hpp"
#include "runtime/parallel.hpp"
#include "runtime/strict_floats.hpp"

namespace abut::detail {

/// `separation` and `proximity` at once.
struct PairAnswer {
  Separation separation;
  Proximity proximity;
};

// An answer with the bodies exchanged.
inline bool mirrored(bool verdict) { return verdict; }
MeshDistance mirrored(MeshDistance found);
Separation mirrored(Separation found);
Proximity mirrored(Proximity found);
inline PairAnswer mirrored(const PairAnswer& found) {
  return {mirrored(found.separation), mirrored(found.proximity)};
}
template <class Answer>
std::optional<Answer> mirrored(const std::optional<Answer>& found) {
  return found ? std::optional(mirrored(*found)) : std::nullopt;
}

// Out of line, so that two shapes do not pay for its frame.
template <class Mixed, class Meshes>
[[gnu::noinline]] auto dispatch_on_mesh(const Mesh& a, const Pose& pose_a, BodyRef b,
                                        const Pose& pose_b, const Mixed& mixed,
                                        const Meshes& meshes) {
  const PlacedSolid mesh(a, pose_a);
  return b.shape ? mixed(MeshAndShape(mesh, *b.shape, pose_b))
                 : meshes(mesh, PlacedSolid(*b.mesh, pose_b));
}

/// Answers by `shapes` with two BodyViews, `mixed` with a MeshAndShape, or `meshes` with two
/// PlacedSolids. The answer for a shape and a mesh is that for a mesh and a shape, `mirrored`.
/// A query that takes clouds has narrowed them to balls before.
template <class Shapes, class Mixed, class Meshes>
auto dispatch(BodyRef a, const Pose& pose_a, BodyRef b, const Pose& pose_b, const Shapes& shapes,
              const Mixed& mixed, const Meshes& meshes) {
  const StrictFloats strict;
  if (a.shape && b.shape) return shapes(BodyView(*a.shape, pose_a), BodyView(*b.shape, pose_b));
  if (a.cloud || b.cloud) refuse_clouds("this query", a, b);
  if (a.mesh) return dispatch_on_mesh(*a.mesh, pose_a, b, pose_b, mixed, meshes);
  return mirrored(dispatch_on_mesh(*b.mesh, pose_b, a, pose_a, mixed, meshes));
}

/// The batch form of `query(a, pose_a, b, pose_b, extra...)`.
template <auto query, class... Extra>
auto pair_batch(BodyRef a, std::span<const Pose> poses_a, BodyRef b, std::span<const Pose> poses_b,
                Threads threads, const Extra&... extra) {
  const auto at = [&](const Pose& p, const Pose& q) { return query(a, p, b, q, extra...); };
  // Some tens of microseconds of work, which hides the cost of handing it to a thread.
  using Answer = decltype(at(Pose{}, Pose{}));
  const std::size_t grain_for_meshes = std::is_same_v<Answer, bool> ? 8 : 1;
  return map_poses<Answer>(poses_a, poses_b, a.shape && b.shape ? 128 : grain_for_meshes, threads,
                           at);
}

/// If the clearance is at most `limit`. It does not search for the exit of a mesh.
std::optional<PairAnswer> answer_within(BodyRef a, const Pose& pose_a, BodyRef b,
                                        const Pose& pose_b, double limit);

}  // namespace abut::detail
