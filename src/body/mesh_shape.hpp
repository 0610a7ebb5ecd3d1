#pragma once

#include <optional>

#include "body/shape_pair.hpp"
#include "solid/holes.hpp"

namespace abut::detail {

/// A mesh, as `a`, and a convex shape. It refers to all its arguments.
class MeshAndShape {
 public:
  MeshAndShape(const PlacedSolid& mesh, const Shape& shape, const Pose& pose);
  MeshAndShape(const MeshAndShape&) = delete;

  [[nodiscard]] const PlacedSolid& mesh() const { return mesh_; }
  [[nodiscard]] const BodyView& shape() const { return shape_; }
  /// More than a distance or a point from the convex engine is off.
  [[nodiscard]] double error() const { return error_; }

  /// `separation_within`.
  [[nodiscard]] std::optional<Separation> separation(double limit) const;
  [[nodiscard]] bool collide() const { return intersect() || locate_shape(0).inside; }
  [[nodiscard]] bool intersect() const { return has_facet_with_sign(0, 0); }

  /// The first of the nearest facets within `reach` of the solid shape, as `facet_a`. With
  /// `takes_any`, the first such that it finds.
  [[nodiscard]] ClosestPair nearest_facet(double reach, bool takes_any = false) const;
  /// The facet that is deepest in a half-space.
  [[nodiscard]] std::uint32_t lowest_facet() const;
  /// `distance`, given that facet.
  [[nodiscard]] MeshDistance distance_at(const ClosestPair& nearest) const;
  [[nodiscard]] Proximity facet_proximity(std::uint32_t facet) const;

 private:
  [[nodiscard]] int compare_facet(std::uint32_t facet, double limit) const;
  [[nodiscard]] bool has_facet_with_sign(double limit, int most) const;
  [[nodiscard]] std::optional<std::uint32_t> first_entering_facet() const;
  [[nodiscard]] bool passes_the_outer_surface(const MeshDistance& meeting) const;
  [[nodiscard]] bool has_volume() const;
  [[nodiscard]] RationalPoint exactly_placed(const Vec3& local) const;
  [[nodiscard]] Location locate_middle(double free_radius) const;
  [[nodiscard]] Places locate_cells() const;
  [[nodiscard]] Places locate_shape(double free_radius, bool touches = false) const;
  [[nodiscard]] std::optional<Separation> mesh_within_shape() const;
  [[nodiscard]] MeshDistance cover(const MeshDistance& nearest) const;

  const PlacedSolid& mesh_;
  const Shape& source_;
  BodyView shape_;
  std::optional<BoxTree> slab_;  // stands in for a half-space near the mesh
  PlacedTree envelope_;
  double error_;
};

}  // namespace abut::detail
