#pragma once

#include "abut/probes.hpp"
#include "mesh/body_data.hpp"
#include "predicate/ray_crossing.hpp"

namespace abut::detail {

/// Whether a solid lies just ahead of a point, and just behind it.
struct SolidSides {
  bool ahead = false;
  bool behind = false;
};

/// A mesh body at a pose. It refers to both.
class PlacedSolid : public PlacedFacets<3> {
 public:
  PlacedSolid(const Body& body, const Pose& pose)
      : PlacedFacets<3>(place(*body.mesh(), pose)), data(BodyData::of(body)) {}

  const BodyData& data;

  [[nodiscard]] Triangle triangle(std::size_t facet) const { return {corners(facet)}; }

  [[nodiscard]] Location locate(const Vec3& point) const;

  /// Neither, for an open mesh.
  [[nodiscard]] SolidSides sides_of(const FacePoint& point) const;

  /// The nearest facet within `reach` of a point, as `facet_a`.
  [[nodiscard]] ClosestPair nearest_facet(const Vec3& point, double reach) const;

  /// Whether the mesh is open, and the point within its bounds.
  [[nodiscard]] bool might_hold(const Vec3& point) const;

 private:
  [[nodiscard]] bool is_inside(int winding) const {
    return (data.wound_alike ? winding : winding % 2) != 0;
  }
};

}  // namespace abut::detail
