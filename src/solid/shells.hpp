#pragma once

#include <cstdint>
#include <vector>

#include "solid/seams.hpp"

namespace abut::detail {

/// Facets joined by edges, wound the way that most of their area is. Areas and volumes are in the
/// tree's unit.
struct Shell {
  std::uint32_t first_facet;
  /// A facet with an area, if any has one.
  std::uint32_t seed = first_facet;
  /// The shell that this one is a cavity or a repeat of, or else its own number.
  std::uint32_t outer = 0;
  /// Its facets only repeat those of another shell, and so bound nothing.
  bool is_repeat = false;
  /// Another shell repeats all of it, backwards.
  bool is_two_sided = false;
  bool has_border = false;
  bool spans_parts = false;
  double area = 0;
  double hole_area = 0;
  /// The sum of the facets' areas along their normals.
  Vec3 facing;
  /// With the holes covered, and negative if it is wound inward. Zero for a flat shell, and for one
  /// under 1e-100 of the mesh's size.
  double volume = 0;
  Bounds bounds = empty_bounds;

  /// Its holes are under a tenth of its area, so that it plainly has an outside.
  [[nodiscard]] bool is_nearly_closed() const { return 10 * hole_area < area; }
  [[nodiscard]] bool is_flat() const { return norm(facing) >= flatness * area; }

  /// The share of its area that a surface which encloses nothing shows from one direction.
  static constexpr double flatness = 0.8;
};

struct Shells {
  /// In the order of their first facets.
  std::vector<Shell> list;
  std::vector<std::uint32_t> facet_shell;
  /// 1 if the facet is wound as its shell is, and otherwise -1.
  std::vector<std::int8_t> facet_sign;
  /// Each runs as its shell is wound. They are sorted by shell.
  std::vector<BorderEdge> border;
  /// Fans that cover the holes, and the shell of each.
  std::vector<std::pair<Triangle, std::uint32_t>> lids;
};

/// With their repeats and cavities.
Shells find_shells(const Mesh& mesh);

}  // namespace abut::detail
