#pragma once

#include <vector>

#include "abut/probes.hpp"
#include "predicate/facet_cells.hpp"
#include "solid/solid.hpp"

namespace abut::detail {

/// A winding number within this of a half is neither inside nor outside, as in a flat hole.
inline constexpr double winding_margin = 0x1p-20;

/// Whether a solid lies just ahead of a point, and just behind it.
struct SolidSides {
  bool ahead = false;
  bool behind = false;
  /// That of the open lump, just ahead.
  double winding = 0;

  /// False on a border, where the open lump has no side.
  [[nodiscard]] bool is_known() const { return !std::isnan(winding); }
  [[nodiscard]] bool is_buried() const { return ahead && behind; }
};

/// A mesh as a solid, at a pose. It refers to both. It is exported for abut::sim.
class ABUT_API PlacedSolid : public PlacedFacets<3> {
 public:
  PlacedSolid(const Mesh& source, const Pose& at)
      : PlacedFacets<3>(place(source, at)), mesh(source), pose(at) {}

  const Mesh& mesh;
  const Pose& pose;

  [[nodiscard]] const Solid& solid() const { return Solid::of(mesh); }
  [[nodiscard]] Triangle triangle(std::size_t facet) const { return {corners(facet)}; }

  /// A box in the mesh's frame that holds a point of the world's.
  [[nodiscard]] Bounds spot_of(const Vec3& point) const {
    const Vec3 local = transposed_times(placed.rotation, point - position);
    return grown({local, local}, 4 * placed.rounding);
  }

  /// A point on a buried wall is inside.
  [[nodiscard]] Location locate(const Vec3& point) const;
  [[nodiscard]] Location locate(const RationalPoint& point) const;

  [[nodiscard]] SolidSides sides_of(const FacePoint& point) const;
  /// Of a cell of a triangle that has an area.
  [[nodiscard]] SolidSides sides_of(const RationalPoint& middle, const Triangle& triangle) const;

  /// Ascending: the facets within `reach` of a triangle.
  [[nodiscard]] std::vector<std::uint32_t> facets_near(const Triangle& near,
                                                       double reach = 0) const;
  [[nodiscard]] std::vector<Triangle> triangles(std::span<const std::uint32_t> chosen) const;

  /// The nearest facet within `reach` of a point, as `facet_a`. It may be buried.
  [[nodiscard]] ClosestPair nearest_facet(const Vec3& point, double reach) const;

  /// `closest_surface_point`.
  [[nodiscard]] SurfacePoint surface_point(const Vec3& point) const;

  /// True if the outside lies just beyond a facet's point, as seen from one that is inside. False
  /// if it is on a buried wall, and at times if it is not.
  [[nodiscard]] bool is_exposed(std::uint32_t facet, const Vec3& point, const Vec3& from) const;

  /// The facets without their buried parts. It cuts the mesh on first use.
  [[nodiscard]] PlacedSolid outer_surface() const;
  /// The facet that one of `outer_surface` is a piece of.
  [[nodiscard]] std::uint32_t source_of(std::uint32_t piece) const;

 private:
  template <class Look>
  SolidSides sides_along(const FacePoint& point, const Look& look) const;
  template <class AnyPoint>
  Location locate_from(const AnyPoint& point, const FacePoint& start) const;
  [[nodiscard]] bool surrounds(const RationalPoint& point,
                               std::span<const std::uint32_t> through) const;
  [[nodiscard]] const OuterSurface& surface() const;
};

/// Zero for a triangle without area.
Vec3 unit_normal(const Corners<3>& facet);

}  // namespace abut::detail
