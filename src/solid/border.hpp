#pragma once

#include <span>
#include <vector>

#include "predicate/ray_crossing.hpp"
#include "solid/seams.hpp"

namespace abut::detail {

/// The border of open shells, which turns a ray's count of crossings into their winding number.
///
/// Each edge adds the spherical triangle that it spans with the point opposite the ray (the
/// antipodal method, arXiv 2605.01536). A far run of edges counts as its chord and a dipole.
class Border {
 public:
  Border() = default;
  /// As many edges must arrive at each vertex as leave it.
  Border(const MeshData& mesh, std::span<const BorderEdge> edges);

  /// Roughly, but within 1e-12 where it is near a half, whatever the crossings. On the border, or
  /// within rounding of it, it is NaN.
  [[nodiscard]] double winding(const PlacedFacets<3>& mesh, const FacePoint& point,
                               double crossings) const;

  /// Bounds that hold the winding number, less a whole number, in a ball of the world frame. The
  /// ball may cross facets. They are infinite if it meets the border.
  [[nodiscard]] std::array<double, 2> range(const PlacedFacets<3>& mesh, const Vec3& centre,
                                            double radius) const;

 private:
  // Whole loops, or a run of one. Lengths are in the tree's frame.
  struct Node {
    Vec3 centre;
    double radius = 0;
    // The radius, or if less, the size of one hole with the area of them all.
    double spread = 0;
    // The area of a surface that spans the edges and the chord, and their length without it.
    double fans = 0;
    double length = 0;
    // Of the edges, closed by the chord.
    Vec3 area;
    // The run's places in `path_`.
    std::uint32_t first = 0;
    std::uint32_t last = 0;
    bool is_whole = false;
    // The node after all that this one holds.
    std::uint32_t next = 0;
  };
  struct Loop;

  void add_loops(const MeshData& mesh, std::span<Loop> loops);
  void add_run(const MeshData& mesh, std::uint32_t first, std::uint32_t last);
  [[nodiscard]] Node node_of(const MeshData& mesh, std::span<const Loop> runs) const;
  [[nodiscard]] double sum(const PlacedFacets<3>& mesh, const FacePoint& point, double far) const;

  // Each loop's vertices, with the first again at its end.
  std::vector<std::uint32_t> path_;
  std::vector<Node> nodes_;
};

}  // namespace abut::detail
