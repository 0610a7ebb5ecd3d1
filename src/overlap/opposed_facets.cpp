// All is in the skin's own frame. docs/overlap-method.md derives the tests.

#include "overlap/opposed_facets.hpp"

#include <algorithm>

#include "overlap/minimax.hpp"
#include "overlap/simplex_cell.hpp"
#include "runtime/cancel.hpp"

namespace abut::detail {
namespace {

using FacetNumbers = std::vector<std::uint32_t>;

// Each facet is looked at about this often at most.
constexpr std::size_t looks_at_a_facet = 64;
// So many may each be compared with all the others.
constexpr std::size_t few_to_compare = 100;

// Facets that are near one point are near one side of any plane. It tries the plane midway between
// two facets that face apart.
class FacetDivider {
 public:
  FacetDivider(const Skin& skin, double reach)
      : skin_(skin), mesh_(MeshData::of(skin.mesh.value())), reach_(reach) {}

  [[nodiscard]] std::optional<std::array<FacetNumbers, 2>> halves(
      const FacetNumbers& facets) const {
    const auto facing_away = [&](const Vec3& direction) {
      return std::ranges::min(
          facets, {}, [&](std::uint32_t facet) { return dot(skin_.normals[facet], direction); });
    };
    const std::uint32_t first = facing_away(skin_.normals[facets[facets.size() / 2]]);
    const std::uint32_t second = facing_away(skin_.normals[first]);
    const ClosestPoints gap = closest(mesh_.triangle(first).points, mesh_.triangle(second).points);
    if (gap.distance > 2 * reach_ && gap.point_a != gap.point_b) {
      const CuttingPlane between = {0.5 * (gap.point_a + gap.point_b),
                                    normalized(gap.point_b - gap.point_a)};
      if (auto found = divide(facets, between, facets.size() - 1)) return found;
    }
    Bounds box = empty_bounds;
    for (const std::uint32_t facet : facets) box = merged(box, bounds_of(mesh_.triangle(facet)));
    return divide(facets, {centre(box), unit_axis(longest_axis(box))}, facets.size() * 7 / 8);
  }

 private:
  // Nothing if a half has more than `most`.
  [[nodiscard]] std::optional<std::array<FacetNumbers, 2>> divide(const FacetNumbers& facets,
                                                                  const CuttingPlane& plane,
                                                                  std::size_t most) const {
    std::array<FacetNumbers, 2> parts;
    for (FacetNumbers& part : parts) part.reserve(facets.size());
    for (const std::uint32_t facet : facets) {
      const auto [a, b, c] = mesh_.triangle(facet).points;
      const auto [low, high] = std::minmax({plane.height(a), plane.height(b), plane.height(c)});
      if (low <= reach_) parts[0].push_back(facet);
      if (high >= -reach_) parts[1].push_back(facet);
    }
    if (std::max(parts[0].size(), parts[1].size()) > most) return std::nullopt;
    return parts;
  }

  const Skin& skin_;
  const MeshData& mesh_;
  double reach_;
};

// The planes that can touch a ball within the solid at some facets, with inward normals.
class TangentPlanes {
 public:
  TangentPlanes(const Skin& skin, std::span<const std::uint32_t> facets)
      : skin_(skin), mesh_(MeshData::of(skin.mesh.value())), facets_(facets) {}

  // One that the point is more than `most` above.
  [[nodiscard]] std::optional<CuttingPlane> far_below(const Vec3& point, double most) const {
    std::optional<CuttingPlane> found;
    const auto offer = [&](const CuttingPlane& plane) {
      if (plane.height(point) > most) std::tie(found, most) = std::pair(plane, plane.height(point));
    };
    for (const std::uint32_t facet : facets_)
      offer({mesh_.vertices[mesh_.facets[facet][0]], -skin_.normals[facet]});
    if (found) return found;
    // At an edge or a corner that juts into the solid, a plane can turn to face the point.
    for (const std::uint32_t facet : facets_) {
      const Corners<3> corners = mesh_.triangle(facet).points;
      const Vec3& normal = skin_.normals[facet];
      if (dot(normal, point - corners[0]) >= 0) continue;
      for (std::size_t i = 0; i < 3; ++i) {
        const Vec3 offset = point - corners[i];
        const Vec3 edge = corners[(i + 1) % 3] - corners[i];
        if (dot(cross(edge, normal), offset) >= 0 && is_past_neighbour(facet, i, edge, offset)) {
          const Vec3 square = across(offset, normalized(edge));
          if (square != Vec3{}) offer({corners[i], normalized(square)});
        }
        if (dot(edge, offset) <= 0 && dot(corners[(i + 2) % 3] - corners[i], offset) <= 0 &&
            is_past_corner(mesh_.facets[facet][i], offset))
          offer({corners[i], normalized(offset)});
      }
    }
    return found;
  }

 private:
  // Where a sliver fills a crack, the true neighbours are those that lie along the same line.
  [[nodiscard]] bool is_past_neighbour(std::uint32_t facet, std::size_t i, const Vec3& edge,
                                       const Vec3& offset) const {
    const Vec3& normal = skin_.normals[skin_.facet_across(facet, i)];
    if (normal != Vec3{} || facets_.size() > few_to_compare)
      return dot(cross(edge, normal), offset) <= 0;
    const Vec3& start = mesh_.vertices[mesh_.facets[facet][i]];
    const Vec3 along = normalized(edge);
    return std::ranges::any_of(facets_, [&](std::uint32_t other) {
      int on_line = 0;
      for (const Vec3& corner : mesh_.triangle(other).points) {
        const Vec3 square = across(corner - start, along);
        if (max_abs(square) <= crack_) {
          ++on_line;
        } else if (dot(square, offset) > 0) {
          return false;
        }
      }
      return on_line == 2 && other != facet;
    });
  }

  [[nodiscard]] bool is_past_corner(std::uint32_t vertex, const Vec3& offset) const {
    const Vec3& point = mesh_.vertices[vertex];
    const auto leads_nearer = [&](std::uint32_t facet) {
      return std::ranges::any_of(mesh_.triangle(facet).points, [&](const Vec3& corner) {
        return dot(corner - point, offset) > 0;
      });
    };
    const auto blocks = [&](std::uint32_t facet) {
      return leads_nearer(facet) &&
             distance_within(Corners<1>{point}, mesh_.triangle(facet).points, crack_) <= crack_;
    };
    return std::ranges::none_of(skin_.facets_at(vertex), leads_nearer) &&
           (facets_.size() > few_to_compare || std::ranges::none_of(facets_, blocks));
  }

  const Skin& skin_;
  const MeshData& mesh_;
  std::span<const std::uint32_t> facets_;
  double crack_ = 0x1p-44 * mesh_.tree.outreach;
};

// Any point is at least as high above one of a peak's tangent planes as the peak is deep. The point
// that is lowest above them all is found by cutting planes.
bool peaks_are_within(const Skin& skin, std::span<const std::uint32_t> facets, double depth) {
  const MeshData& mesh = MeshData::of(skin.mesh.value());
  const TangentPlanes tangents(skin, facets);
  Vec3 point = mesh.vertices[mesh.facets[facets[0]][0]];
  const double far = 16 * mesh.tree.radius;
  const SimplexCell room = {{point + Vec3{far, far, far}, point + Vec3{far, -far, -far},
                             point + Vec3{-far, far, -far}, point + Vec3{-far, -far, far}},
                            4};
  std::array<CornerValues, most_minimax_functions> lows{};
  std::size_t count = 0;
  for (int round = 0; round < 24; ++round) {
    const std::optional<CuttingPlane> plane = tangents.far_below(point, depth);
    if (!plane) return true;
    for (std::size_t i = 0; i < 4; ++i) lows[count][i] = -plane->height(room.points[i]);
    const Minimax game = minimax(std::span(lows).first(++count), 4);
    if (-game.bound > depth) return false;
    point = room.at(game.corner_weights);
    if (count < lows.size()) continue;
    const auto idle = lows.begin() + (std::ranges::min_element(game.function_weights) -
                                      game.function_weights.begin());
    std::rotate(idle, idle + 1, lows.end());
    --count;
  }
  return false;
}

}  // namespace

bool hold_no_peak(const Skin& skin, std::span<const std::uint32_t> facets,
                  const SoughtPeaks& sought) {
  std::vector<Vec3> normals;
  normals.reserve(facets.size());
  for (const std::uint32_t facet : facets) {
    if (skin.normals[facet] != Vec3{}) normals.push_back(skin.normals[facet]);
  }
  // Depth rises along any direction that leads in from all the nearest facets.
  return !balance_of(normals, sought.margin) ||
         (sought.harmless > 0 && peaks_are_within(skin, facets, sought.harmless));
}

std::vector<std::uint32_t> opposed_facets(const Skin& skin, std::vector<std::uint32_t> facets,
                                          double reach, const SoughtPeaks& sought) {
  std::erase_if(facets, [&](std::uint32_t facet) { return skin.normals[facet] == Vec3{}; });
  const FacetDivider divider(skin, reach);
  const std::size_t most_looks = looks_at_a_facet * facets.size();
  FacetNumbers opposed;
  std::vector<FacetNumbers> open;
  open.push_back(std::move(facets));
  for (std::size_t looks = 0; !open.empty();) {
    cancellation_point();
    const FacetNumbers some = std::move(open.back());
    open.pop_back();
    if (hold_no_peak(skin, some, sought)) continue;
    looks += some.size();
    if (auto parts = looks < most_looks ? divider.halves(some) : std::nullopt) {
      for (FacetNumbers& part : *parts) open.push_back(std::move(part));
    } else {
      opposed.insert(opposed.end(), some.begin(), some.end());
    }
  }
  std::ranges::sort(opposed);
  opposed.erase(std::unique(opposed.begin(), opposed.end()), opposed.end());
  return opposed;
}

}  // namespace abut::detail
