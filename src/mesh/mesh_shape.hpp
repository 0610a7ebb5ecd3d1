#pragma once

#include <optional>

#include "abut/probes.hpp"
#include "convex/query.hpp"
#include "mesh/solid.hpp"

namespace abut::detail {

/// `closest_surface_point` for a shape.
SurfacePoint surface_point_of(const BodyView& shape, const Vec3& point);

/// Zero if and only if the two meet, even where a gap rounds to zero.
double clearance_of(const Proximity& found);

/// A mesh and a convex shape. It refers to all its arguments.
class MeshAndShape {
 public:
  MeshAndShape(const PlacedSolid& mesh, const Body& shape, const Pose& pose);
  MeshAndShape(const MeshAndShape&) = delete;

  /// `separation_within`, with the mesh as `a`.
  [[nodiscard]] std::optional<Separation> separation(double limit) const;
  [[nodiscard]] bool collide() const;

  /// Whether some facet must move more than `depth` to leave the shape. Exact.
  [[nodiscard]] bool has_facet_deeper_than(double depth) const;

  /// The shape's centre, rounded.
  [[nodiscard]] Vec3 centre() const { return to_world(shape_.pose(), shape_.core().centre); }

 private:
  // Where points of the shape were found, with respect to the mesh.
  struct Places {
    bool inside = false;
    bool outside = false;
    bool on_surface = false;
  };

  [[nodiscard]] Proximity facet_proximity(std::uint32_t facet) const;
  [[nodiscard]] int compare_facet(std::uint32_t facet, double limit) const;
  [[nodiscard]] bool has_facet_with_sign(double limit, int most) const;
  [[nodiscard]] ClosestPair nearest_facet(double reach) const;
  [[nodiscard]] Places locate_shape(double free_radius) const;
  [[nodiscard]] std::optional<Separation> mesh_within_shape() const;

  const PlacedSolid& mesh_;
  BodyView shape_;
  std::optional<BoxTree> slab_;  // stands in for a half-space near the mesh
  PlacedTree envelope_;
  double error_;  // of a distance from the convex engine
};

}  // namespace abut::detail
