#pragma once

#include <optional>
#include <span>
#include <vector>

#include "solid/placed_solid.hpp"

namespace abut::detail {

/// The boundary of a mesh's solid in its plainest form: wound outward, without buried walls or
/// repeats, and with every hole and crack covered. So as many facets run each edge one way as the
/// other, and its winding number is 1 in the solid and 0 outside.
struct Skin {
  explicit Skin(const Mesh& source);

  /// For what `tessellate` gives, which is a skin already. It gets no normals.
  struct OfPolytope {};
  Skin(const Mesh& polytope, OfPolytope) : mesh(polytope) { link_facets(); }

  /// Made on first use.
  static const Skin& of(const Mesh& mesh);

  [[nodiscard]] std::span<const std::uint32_t> facets_at(std::uint32_t vertex) const {
    return std::span(fans_).subspan(fan_starts_[vertex],
                                    fan_starts_[vertex + 1] - fan_starts_[vertex]);
  }

  /// The facet across an edge of another, or that one again if there is none.
  [[nodiscard]] std::uint32_t facet_across(std::uint32_t facet, std::size_t edge) const;

  /// Ascending: the facets whose bounds meet a box in the mesh's frame.
  [[nodiscard]] std::vector<std::uint32_t> facets_about(const Bounds& box) const;

  /// The solid as a shape, or null if it is not convex to within 2^-40 of its size. It must have a
  /// mesh.
  [[nodiscard]] const Shape* hull_if_convex() const;

  /// Nothing if the mesh has no inside.
  std::optional<Mesh> mesh;
  /// For each facet: unit, or zero if it is too narrow to have one.
  std::vector<Vec3> normals;
  /// A vertex of each connected part.
  std::vector<std::uint32_t> seeds;
  /// Of a mesh that has an inside, the facets that bound none of it.
  std::optional<Mesh> loose;

 private:
  void link_facets();
  [[nodiscard]] std::optional<Shape> convex_shape() const;

  std::vector<std::uint32_t> fan_starts_;
  std::vector<std::uint32_t> fans_;
  Lazy<std::optional<Shape>> hull_;
  Lazy<BoundsTree> facet_tree_;
};

/// Unit, and square to the longest edge however thin the triangle is. Zero if it is no wider than
/// `least_width`.
Vec3 steady_normal(const Corners<3>& triangle, double least_width);

/// The winding number of a skin at the point moved by `way` (ε, ε², ε³), `way` being 1 or -1.
/// Exact.
int winding_at(const PlacedFacets<3>& skin, const Vec3& point, int way = 1);

}  // namespace abut::detail
