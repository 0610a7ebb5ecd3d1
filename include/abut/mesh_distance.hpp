#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "abut/body.hpp"
#include "abut/export.hpp"
#include "abut/geometry.hpp"
#include "abut/mesh.hpp"
#include "abut/pose.hpp"
#include "abut/threads.hpp"

namespace abut {

namespace detail {
struct SearchMemory;
}

/// The closest pair of facets of two meshes. Among equally close pairs it is the one with the
/// smallest (facet_a, facet_b).
struct MeshDistance {
  /// Between the surfaces. Zero if and only if they intersect.
  double distance = 0;
  /// Whether the surfaces share a point. Exact.
  bool intersecting = false;
  std::size_t facet_a = 0;
  std::size_t facet_b = 0;
  /// The closest points, in the world frame. When the surfaces intersect, both are one common
  /// point.
  Vec3 point_a;
  Vec3 point_b;

  friend bool operator==(const MeshDistance&, const MeshDistance&) = default;
};

/// The distance between two bodies, a mesh being its facets alone. For two meshes it has the same
/// bits as `brute_force_distance`, and as the query on `a.moved(pose_a)` and `b.moved(pose_b)`.
[[nodiscard]] ABUT_API MeshDistance distance(BodyRef a, const Pose& pose_a, BodyRef b,
                                             const Pose& pose_b);
[[nodiscard]] ABUT_API MeshDistance distance(BodyRef a, BodyRef b);

/// What one distance query leaves for the next, for meshes that move a little between frames.
///
/// It changes the time that a query takes and no bit of its answer, whatever it was last used for.
/// Keep one for each pair of meshes, and use it on one thread at a time. It keeps no mesh alive.
class ABUT_API MeshWarmStart {
 public:
  /// Empty, as one that was moved from is.
  MeshWarmStart() noexcept;
  MeshWarmStart(const MeshWarmStart& other);
  MeshWarmStart(MeshWarmStart&& other) noexcept;
  MeshWarmStart& operator=(const MeshWarmStart& other);
  MeshWarmStart& operator=(MeshWarmStart&& other) noexcept;
  ~MeshWarmStart();

 private:
  friend struct detail::SearchMemory;
  std::unique_ptr<detail::SearchMemory> memory_;
};

/// The same bits as without `warm`, which it reads and then updates.
[[nodiscard]] ABUT_API MeshDistance distance(const Mesh& a, const Pose& pose_a, const Mesh& b,
                                             const Pose& pose_b, MeshWarmStart& warm);

/// The same answer from a loop over all pairs of facets, without the trees.
[[nodiscard]] ABUT_API MeshDistance brute_force_distance(const Mesh& a, const Pose& pose_a,
                                                         const Mesh& b, const Pose& pose_b,
                                                         Threads threads = {});
/// Now and then it calls `progress`, on the calling thread, with the number of A's facets done.
[[nodiscard]] ABUT_API MeshDistance
brute_force_distance(const Mesh& a, const Pose& pose_a, const Mesh& b, const Pose& pose_b,
                     Threads threads, const std::function<void(std::size_t)>& progress);

/// The answer of `distance` if its distance is less than `cutoff`. Faster the smaller the cutoff.
/// Throws InvalidInput if `cutoff` is NaN.
[[nodiscard]] ABUT_API std::optional<MeshDistance> distance_below(BodyRef a, const Pose& pose_a,
                                                                  BodyRef b, const Pose& pose_b,
                                                                  double cutoff);

// Batches, as in abut/body.hpp.

[[nodiscard]] ABUT_API std::vector<MeshDistance> distance_batch(BodyRef a,
                                                                std::span<const Pose> poses_a,
                                                                BodyRef b,
                                                                std::span<const Pose> poses_b,
                                                                Threads threads = {});

[[nodiscard]] ABUT_API std::vector<std::optional<MeshDistance>> distance_below_batch(
    BodyRef a, std::span<const Pose> poses_a, BodyRef b, std::span<const Pose> poses_b,
    double cutoff, Threads threads = {});

}  // namespace abut
