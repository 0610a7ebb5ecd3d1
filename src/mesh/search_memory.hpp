#pragma once

#include <array>
#include <memory>

#include "abut/mesh_distance.hpp"
#include "mesh/mesh_data.hpp"
#include "tree/search_front.hpp"

namespace abut::detail {

/// What a MeshWarmStart holds.
struct SearchMemory {
  static SearchMemory& of(MeshWarmStart& warm);

  /// The pair that a cold search finds.
  ClosestPair closest_pair(const Mesh& mesh_a, const PlacedFacets<3>& a, const Mesh& mesh_b,
                           const PlacedFacets<3>& b);

 private:
  // Where two meshes lie with respect to each other, to within `rounding`.
  struct Placement {
    // From the axes of `b` to those of `a`.
    Matrix3 turn;
    // From the centre of `a` to that of `b`, in the axes of each.
    std::array<Vec3, 2> offset;
    double rounding = 0;
  };

  [[nodiscard]] double motion_to(const Placement& now, double radius_a, double radius_b) const;
  void resume(const PlacedFacets<3>& a, const PlacedFacets<3>& b, ClosestPair& best);

  // The rest is about these, and about nothing if either is empty.
  std::array<std::weak_ptr<const MeshData>, 2> meshes_;
  Placement placement_;
  ClosestPair closest_;
  SearchFront front_;
};

}  // namespace abut::detail
