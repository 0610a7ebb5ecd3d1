#pragma once

#include <functional>
#include <optional>

#include "convex/query.hpp"
#include "overlap/skin.hpp"

namespace abut::detail {

/// A plane through a point, with a unit normal.
struct CuttingPlane {
  Vec3 point;
  Vec3 normal;

  [[nodiscard]] double height(const Vec3& x) const { return dot(normal, x - point); }
};

/// A facet of a mesh, or a tangent plane of a shape. No point is deeper in the body than it is far
/// from a wall, and that distance is a convex function.
struct Wall {
  /// Of a plane, only the first is used.
  Corners<3> corners;
  /// Outward. Zero for a facet without area.
  Vec3 normal;
  std::uint32_t facet = no_facet;

  [[nodiscard]] CuttingPlane plane() const { return {corners[0], normal}; }
  /// Square to the facet, through an edge, and facing away from it. The facet must have a normal.
  [[nodiscard]] CuttingPlane fence(std::size_t edge) const;
  /// From the facet's nearest point.
  [[nodiscard]] Vec3 offset_to(const Vec3& point) const;
  /// Negative beyond a plane.
  [[nodiscard]] double distance(const Vec3& point) const {
    return facet == no_facet ? -plane().height(point) : norm(offset_to(point));
  }
  [[nodiscard]] double size() const {
    const Bounds box = bounds_of(corners);
    return facet == no_facet ? infinity : max_abs(box.max - box.min);
  }
};

/// A point's distance from a body's surface.
struct DepthProbe {
  /// Negative outside.
  double depth = 0;
  Vec3 nearest;
  /// It holds `nearest`.
  Wall wall;
};

/// The facets of a mesh as walls. It refers to its arguments.
class PlacedWalls : public PlacedFacets<3> {
 public:
  /// Without `normals`, they are worked out when needed.
  PlacedWalls(const Mesh& source, const Pose& pose, std::span<const Vec3> normals = {})
      : PlacedFacets<3>(place(source, pose)), mesh(source), normals_(normals) {}

  [[nodiscard]] Wall wall(std::uint32_t facet) const;

  /// The first of the nearest walls within `reach` that `accept`, if given, takes.
  [[nodiscard]] std::optional<Wall> nearest(
      const Vec3& point, double reach, const std::function<bool(const Wall&)>& accept = {}) const;

  /// The walls within `reach`, with their distances, nearest first.
  [[nodiscard]] std::vector<std::pair<double, std::uint32_t>> within(const Vec3& point,
                                                                     double reach) const;

  /// Whether any facet is within `reach` of a triangle.
  [[nodiscard]] bool reaches(const Corners<3>& triangle, double reach) const;

  const Mesh& mesh;

 private:
  std::span<const Vec3> normals_;
};

/// Depth in a body at a pose. It refers to both.
class DepthField {
 public:
  DepthField(BodyRef body, const Pose& at);

  /// False for a sheet, and for a shape without volume.
  [[nodiscard]] bool is_solid() const { return walls || is_solid_shape_; }

  [[nodiscard]] double size() const { return max_abs(bounds.max - bounds.min); }

  /// For a solid or a shape. `reach` may say how near its surface is known to be.
  [[nodiscard]] DepthProbe probe(const Vec3& point, double reach = infinity) const;
  /// The same for a mesh, with the point taken to be inside.
  [[nodiscard]] DepthProbe probe_within(const Vec3& point, double reach) const;

  const Pose& pose;
  /// Of a shape.
  const Shape* shape;
  /// Of a mesh; the walls, only if it has an inside.
  const Skin* skin = nullptr;
  std::optional<PlacedWalls> walls;
  /// The facets that bound no solid.
  std::optional<Mesh> sheet;
  Bounds bounds;
  /// A few times more than rounding moves one of its points.
  double rounding;

 private:
  bool is_solid_shape_ = false;
};

/// The point nearest to the origin of the hull of some vectors, roughly. The search ends early
/// when all are seen to lie more than `margin` along one direction, and then gives nothing.
std::optional<Vec3> balance_of(std::span<const Vec3> vectors, double margin);

}  // namespace abut::detail
