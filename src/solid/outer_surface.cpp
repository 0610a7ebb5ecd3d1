// The boundary of the union of shells. Few meshes have buried walls, so a query first tries the
// facets as they are, and the mesh is cut only once a buried one turns up.

#include <algorithm>

#include "mesh/self_search.hpp"
#include "predicate/orientation.hpp"
#include "predicate/triangle_relation.hpp"
#include "runtime/cancel.hpp"
#include "solid/calm.hpp"
#include "solid/cut_facets.hpp"
#include "solid/placed_solid.hpp"

namespace abut::detail {
namespace {

// Names that only the corners of one shell have in common.
std::vector<Facet> names_by_shell(const MeshData& mesh, std::span<const std::uint32_t> shell) {
  std::vector<Facet> names = welded_facets(mesh);
  std::vector<std::uint32_t> first_shell(mesh.vertices.size(), no_facet);
  auto unused = static_cast<std::uint32_t>(mesh.vertices.size());
  for (std::size_t facet = 0; facet < names.size(); ++facet) {
    for (std::uint32_t& name : names[facet]) {
      if (first_shell[name] == no_facet) first_shell[name] = shell[facet];
      if (first_shell[name] != shell[facet]) name = unused++;
    }
  }
  return names;
}

// Ascending: each facet, with another that may divide it. Neighbours in a shell only meet, unless
// one folds over the other, as in a fan over a concave polygon.
std::vector<std::pair<std::uint32_t, std::uint32_t>> self_contacts(const PlacedSolid& body) {
  const std::vector<std::uint32_t>& shell = body.solid().shells.facet_shell;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> pairs;
  const MeshData& mesh = MeshData::of(body.mesh);
  search_self(mesh, names_by_shell(mesh, shell), {1}, [&](std::uint32_t i, std::uint32_t j) {
    const Triangle a = body.triangle(i);
    const Triangle b = body.triangle(j);
    const auto shared =
        shell[i] != shell[j] ? 0 : std::ranges::count_if(a.points, [&](const Vec3& p) {
          return std::ranges::count(b.points, p) > 0;
        });
    const TriangleRelation relation = relation_of(a, b);
    if (relation == TriangleRelation::disjoint) return true;
    if (shared == 0 || relation != TriangleRelation::touching)
      pairs.insert(pairs.end(), {{i, j}, {j, i}});
    return true;
  });
  std::ranges::sort(pairs);
  return pairs;
}

CutFacet cut_facet(const PlacedSolid& body, const Triangle& facet,
                   std::span<const Triangle> cutters, std::span<const Triangle> earlier) {
  // A facet without area adds nothing to a surface.
  const std::optional<View> view = view_of(facet);
  if (!view) return {};
  const auto outward = [&](const SolidSides& sides) {
    return view->winding * (int{sides.behind} - int{sides.ahead});
  };
  // Away from holes any point speaks for an uncut facet, and one by a corner needs no rationals.
  const Bounds box = bounds_of(facet);
  if (cutters.empty() && (!body.solid().has_open_lump() ||
                          is_calm(body, centre(box), safe_norm(box.max - box.min) / 2))) {
    const SolidSides sides = body.sides_of({facet.points, view->axis});
    return sides.is_buried() ? CutFacet{} : CutFacet{{{facet, outward(sides)}}, true};
  }
  CutFacet cut = {.is_whole = true};
  for (const Cell& cell : cut_into_cells(rational_corners(facet), cutters)) {
    const RationalPoint middle = cell.middle();
    const auto repeats = [&](const Triangle& other) { return holds(other, middle); };
    const SolidSides sides = std::ranges::any_of(earlier, repeats) ? SolidSides{true, true}
                                                                   : body.sides_of(middle, facet);
    cut.is_whole = cut.is_whole && !sides.is_buried();
    const auto& corners = cell.corners;
    for (std::size_t i = 2; i < corners.size() && !sides.is_buried(); ++i) {
      cut.pieces.push_back(
          {{{corners[0].rounded, corners[i - 1].rounded, corners[i].rounded}}, outward(sides)});
    }
  }
  return cut;
}

OuterSurface cut_outer_surface(const Mesh& mesh) {
  OuterSurface surface;
  std::vector<Triangle> pieces;
  bool is_whole = true;
  cut_facets(mesh, [&](std::uint32_t facet, const CutFacet& cut) {
    if (cut.is_whole) {
      pieces.push_back(mesh.triangle(facet));
    } else {
      for (const CutFacet::Piece& piece : cut.pieces) pieces.push_back(piece.triangle);
      is_whole = is_whole && !view_of(mesh.triangle(facet));
    }
    surface.facets.resize(pieces.size(), facet);
  });
  if (is_whole || pieces.empty()) return {};
  surface.mesh.emplace(pieces, MeshOptions{.threads = {1}, .inside = Inside::sheet});
  return surface;
}

}  // namespace

bool cut_facets(const Mesh& mesh,
                const std::function<void(std::uint32_t, const CutFacet&)>& visit) {
  const Pose unmoved;
  const PlacedSolid body(mesh, unmoved);
  const auto contacts = self_contacts(body);
  if (contacts.empty() && body.solid().shells.list.size() == 1) return false;
  auto contact = contacts.begin();
  for (std::uint32_t facet = 0; facet < body.facets.size(); ++facet) {
    cancellation_point(facet);
    const Triangle triangle = body.triangle(facet);
    const OrientedPlane plane(triangle.points[0], triangle.points[1], triangle.points[2]);
    std::vector<Triangle> cutters;
    std::vector<Triangle> earlier;
    for (; contact != contacts.end() && contact->first == facet; ++contact) {
      cutters.push_back(body.triangle(contact->second));
      const auto is_flush = [&](const Vec3& corner) { return plane.side(corner) == 0; };
      if (contact->second < facet && body.solid().outward(contact->second) != 0 &&
          std::ranges::all_of(cutters.back().points, is_flush))
        earlier.push_back(cutters.back());
    }
    visit(facet, cut_facet(body, triangle, cutters, earlier));
  }
  return true;
}

const OuterSurface& PlacedSolid::surface() const {
  return solid().outer_surface.get([&] { return cut_outer_surface(mesh); });
}

PlacedSolid PlacedSolid::outer_surface() const {
  const std::optional<Mesh>& pieces = surface().mesh;
  return {pieces ? *pieces : mesh, pose};
}

std::uint32_t PlacedSolid::source_of(std::uint32_t piece) const {
  return surface().mesh ? surface().facets[piece] : piece;
}

bool PlacedSolid::is_exposed(std::uint32_t facet, const Vec3& point, const Vec3& from) const {
  const double step = 4 * placed.rounding;
  const Vec3 away = max_abs(point - from) > step
                        ? normalized(point - from)
                        : solid().outward(facet) * unit_normal(corners(facet));
  return locate(point + step * away) == Location::outside;
}

SurfacePoint PlacedSolid::surface_point(const Vec3& point) const {
  const Location location = locate(point);
  std::uint32_t facet = nearest_facet(point, infinity).facet_a;
  ClosestPoints found = closest(Corners<1>{point}, corners(facet));
  if (location != Location::inside) return {location, found.distance, found.point_b, facet};
  if (!is_exposed(facet, found.point_b, point)) {
    const PlacedSolid outer = outer_surface();
    const std::uint32_t piece = outer.nearest_facet(point, infinity).facet_a;
    found = closest(Corners<1>{point}, outer.corners(piece));
    facet = source_of(piece);
  }
  return {location, -found.distance, found.point_b, facet};
}

}  // namespace abut::detail
