#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "abut/body.hpp"
#include "abut/cad.hpp"
#include "runtime/lazy.hpp"

namespace abut::detail {

/// By how much a scaling along the axes, and a turn after it, lengthens at most.
double lengthening_of(const Matrix3& stretch);

/// A part from CAD at one fineness, and how far its facets may lie from its true surfaces.
/// It is immutable, and all its instances share it. Lengths are in the assembly's unit.
class FacetedPart {
 public:
  struct Source {
    std::shared_ptr<const cad::Part> part;
    /// Applied to its points: the change of unit, and any mirroring or scaling of its instances.
    Matrix3 stretch{};
    /// The file's numbers are not to be trusted below this.
    double precision = 0;
    Inside inside = Inside::inferred;
  };

  /// The faces that matter to a query.
  struct Nearby {
    std::vector<std::size_t> faces;
    /// The greatest of their deflections, and at least the precision.
    double deflection = 0;
    /// A bound on the volume between their facets and their surfaces.
    double volume = 0;
  };

  /// `aims` are as `cad::Part::tessellate` takes them. Throws Error.
  explicit FacetedPart(const Source& source, const std::vector<double>& aims = {});

  [[nodiscard]] const Mesh& mesh() const { return mesh_; }
  [[nodiscard]] double precision() const { return source_.precision; }
  /// About the least deflection that refining gives, and at least the precision.
  [[nodiscard]] double resolution() const { return resolution_; }
  /// Of its roughest face, and at least the precision.
  [[nodiscard]] double deflection() const { return deflection_; }

  /// The inexact faces whose true surfaces may come within `reach` of another solid.
  [[nodiscard]] Nearby faces_near(const Pose& pose, const Body& other, const Pose& other_pose,
                                  double reach) const;

  /// Whether `refined` can do much better for this face, and it is rougher than `wanted`.
  [[nodiscard]] bool can_refine(std::size_t face, double wanted) const;

  /// With each face as near to the deflection that is wanted of it as the limits allow. If the
  /// mesher fails or leaves a crack, the facets stay as they are, and those faces count as refined.
  [[nodiscard]] std::shared_ptr<const FacetedPart> refined(std::span<const double> wanted) const;
  /// The same for every face, or null if none would gain.
  [[nodiscard]] std::shared_ptr<const FacetedPart> all_refined(double wanted) const;

 private:
  struct RoughFace {
    std::size_t number = 0;
    Bounds bounds;
    double area = 0;
    Lazy<Mesh> sheet;
  };

  FacetedPart(Source source, std::vector<double> aims, cad::Tessellation tessellation);

  [[nodiscard]] double next_aim(std::size_t face, double wanted) const;
  [[nodiscard]] std::vector<Triangle> triangles_of(const cad::Face& face) const;

  Source source_;
  /// By how much `stretch` lengthens at most.
  double scale_;
  /// These two are in the part's own unit.
  std::vector<double> aims_;
  std::vector<cad::Face> faces_;
  Mesh mesh_;
  double deflection_;
  double resolution_;
  std::vector<std::unique_ptr<RoughFace>> rough_faces_;
};

}  // namespace abut::detail
