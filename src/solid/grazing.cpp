// Each facet of the host has a skin: a convex region that holds all points within the depth of it.
// What the skins leave of an intruding facet is wholly inside the host or wholly outside.

#include "solid/grazing.hpp"

#include <algorithm>
#include <map>
#include <vector>

#include "runtime/cancel.hpp"

namespace abut::detail {
namespace {

using Polygon = std::vector<Vec3>;

// The points with normal · (x - origin) <= offset.
struct Wall {
  Vec3 normal;
  Vec3 origin;
  double offset;

  [[nodiscard]] double excess(const Vec3& point) const {
    return dot(normal, point - origin) - offset;
  }
};

// Two faces, three sides, and a bevel at each corner that keeps the skin within √3 depths.
using Skin = std::array<Wall, 8>;

std::optional<Skin> skin_of(const Corners<3>& facet, double depth) {
  const Vec3 normal = unit_normal(facet);
  if (normal == Vec3{}) return std::nullopt;
  const auto wall = [&](const Vec3& outward) {
    const Vec3 unit = outward == Vec3{} ? normal : normalized(outward);
    return Wall{
        unit, facet[0],
        depth + std::max({0.0, dot(unit, facet[1] - facet[0]), dot(unit, facet[2] - facet[0])})};
  };
  Skin skin = {wall(normal), wall(-normal)};
  for (std::size_t i = 0; i < 3; ++i) {
    const Vec3 arriving = normalized(facet[i] - facet[(i + 2) % 3]);
    const Vec3 leaving = normalized(facet[(i + 1) % 3] - facet[i]);
    skin[2 + i] = wall(cross(leaving, normal));
    skin[5 + i] = wall(cross(arriving + leaving, normal) + arriving - leaving);
  }
  return skin;
}

bool may_cover(const Skin& skin, const Polygon& polygon) {
  return std::ranges::all_of(skin, [&](const Wall& wall) {
    return std::ranges::any_of(polygon, [&](const Vec3& point) { return wall.excess(point) < 0; });
  });
}

// Leaves the part within the wall, and returns the part beyond it.
Polygon cut_off(Polygon& polygon, const Wall& wall) {
  Polygon within;
  Polygon beyond;
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const Vec3& from = polygon[i];
    const Vec3& to = polygon[(i + 1) % polygon.size()];
    const double here = wall.excess(from);
    const double there = wall.excess(to);
    (here > 0 ? beyond : within).push_back(from);
    if ((here > 0) == (there > 0)) continue;
    within.push_back(from + here / (here - there) * (to - from));
    beyond.push_back(within.back());
  }
  polygon = std::move(within);
  return beyond;
}

Vec3 middle_of(const Polygon& polygon) {
  Vec3 sum;
  for (const Vec3& point : polygon) sum = sum + (point - polygon[0]);
  return polygon[0] + sum / static_cast<double>(polygon.size());
}

bool has_bare_part_inside(const Polygon& facet, const std::vector<Skin>& skins,
                          const PlacedSolid& host) {
  struct Remnant {
    Polygon polygon;
    std::vector<const Skin*> skins;
  };
  std::vector<Remnant> pieces = {{facet, {}}};
  for (const Skin& skin : skins) pieces[0].skins.push_back(&skin);
  while (!pieces.empty()) {
    Remnant piece = std::move(pieces.back());
    pieces.pop_back();
    std::erase_if(piece.skins, [&](const Skin* skin) { return !may_cover(*skin, piece.polygon); });
    if (piece.skins.empty()) {
      if (host.locate(middle_of(piece.polygon)) == Location::inside) return true;
      continue;
    }
    // One from the middle of the list tends to halve it.
    const auto chosen = piece.skins.begin() + std::ssize(piece.skins) / 2;
    const Skin& skin = **chosen;
    piece.skins.erase(chosen);
    for (const Wall& wall : skin) {
      Polygon beyond = cut_off(piece.polygon, wall);
      if (!beyond.empty()) pieces.push_back({std::move(beyond), piece.skins});
    }
  }
  return false;
}

// Surfaces that coincide, as those of two copies do, hide a common inside just behind them.
bool hides_common_inside(const Corners<3>& facet, const PlacedSolid& intruder,
                         const PlacedSolid& host, const PlacedSolid& surface, double depth) {
  const Vec3 middle = middle_of({facet.begin(), facet.end()});
  const Vec3 normal = unit_normal(facet);
  if (normal == Vec3{}) return false;
  // Longer and longer steps, for as long as they stay in both bodies.
  for (const double way : {1.0, -1.0}) {
    for (double step = 1.25 * depth + intruder.placed.rounding;; step *= 1.25) {
      const Vec3 point = middle + way * step * normal;
      if (intruder.locate(point) != Location::inside || host.locate(point) != Location::inside)
        break;
      if (!surface.nearest_facet(point, depth).is_found()) return true;
    }
  }
  return false;
}

}  // namespace

bool reaches_deeper_than(const PlacedSolid& intruder, const PlacedSolid& host, double depth) {
  // Only pairs that are truly near count, in order: what else the search offers varies by
  // processor.
  std::map<std::uint32_t, std::vector<std::uint32_t>> near_facets;
  for (const Shell& shell : intruder.solid().shells.list) near_facets[shell.seed];
  const PlacedSolid surface = host.solid().shells.list.size() > 1 ? host.outer_surface() : host;
  search_pairs(intruder.placed, surface.placed, SearchOrder::depth_first, {depth},
               [&](std::uint32_t i, std::uint32_t j) {
                 if (distance_within(intruder.corners(i), surface.corners(j), depth) <= depth)
                   near_facets[i].push_back(j);
               });
  for (auto& [facet, near] : near_facets) {
    cancellation_point();
    std::ranges::sort(near);
    std::vector<Skin> skins;
    for (const std::uint32_t j : near) {
      if (const std::optional<Skin> skin = skin_of(surface.corners(j), depth))
        skins.push_back(*skin);
    }
    const Corners<3> corners = intruder.corners(facet);
    if (has_bare_part_inside({corners.begin(), corners.end()}, skins, host)) return true;
    if (hides_common_inside(corners, intruder, host, surface, depth)) return true;
  }
  return false;
}

}  // namespace abut::detail
