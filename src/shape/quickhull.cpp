#include "shape/quickhull.hpp"

#include <cstdint>
#include <limits>
#include <utility>

#include "math/vec.hpp"

namespace abut::detail {

namespace {

constexpr Index none = std::numeric_limits<Index>::max();

constexpr std::size_t after(std::size_t corner) { return (corner + 1) % 3; }

struct Tile {
  std::array<Index, 3> corners{};
  /// Across the side that leaves each corner.
  std::array<Index, 3> across{};
  /// The head of a list of points strictly above this tile.
  Index first_outside = none;
  /// The last point for which `visible` was decided.
  Index seen_from = none;
  /// A visible tile is no longer part of the surface.
  bool visible = false;

  [[nodiscard]] std::size_t corner_at(Index point) const {
    if (corners[0] == point) return 0;
    return corners[1] == point ? 1 : 2;
  }
};

// A triangulated hull, grown by one far point at a time. A point replaces only the tiles that it
// is strictly above, so no tile is ever degenerate; but tiles may be coplanar, and corners may be
// left inside faces and edges. `polygons` sorts that out.
class Surface {
 public:
  Surface(const PointSet& points, std::span<const Index> chosen, std::array<Index, 4> seed)
      : points_(points), next_outside_(points.size()), tile_leaving_(points.size()) {
    if (points.side(seed[0], seed[1], seed[2], seed[3]) > 0) std::swap(seed[0], seed[1]);
    const auto [a, b, c, d] = seed;
    tiles_ = {{{a, b, c}, {1, 2, 3}},
              {{b, a, d}, {0, 3, 2}},
              {{c, b, d}, {0, 1, 3}},
              {{a, c, d}, {0, 2, 1}}};
    for (const Index point : chosen) {
      if (point == a || point == b || point == c || point == d) continue;
      for (Index tile = 0; tile < 4 && !file_point(point, tile);) ++tile;
    }
    // Oldest first refines the surface evenly, which keeps the horizons short.
    for (Index tile = 0; tile < tiles_.size(); ++tile) {
      if (!tiles_[tile].visible && tiles_[tile].first_outside != none) grow(tile);
    }
  }

  [[nodiscard]] std::vector<std::vector<Index>> polygons() const {
    std::vector<std::array<bool, 3>> crease(tiles_.size());
    std::vector<Index> creases_at(points_.size());
    for (Index tile = 0; tile < tiles_.size(); ++tile) {
      if (tiles_[tile].visible) continue;
      for (std::size_t i = 0; i < 3; ++i) {
        const Index other = tiles_[tile].across[i];
        const std::size_t j = tiles_[other].corner_at(tiles_[tile].corners[after(i)]);
        crease[tile][i] = other < tile ? crease[other][j]
                                       : side(tile, tiles_[other].corners[after(after(j))]) != 0;
        if (crease[tile][i]) ++creases_at[tiles_[tile].corners[i]];
      }
    }
    std::vector<std::vector<Index>> faces;
    std::vector<std::array<bool, 3>> unwalked = crease;
    for (Index start = 0; start < tiles_.size(); ++start) {
      for (std::size_t start_side = 0; start_side < 3; ++start_side) {
        if (!unwalked[start][start_side]) continue;
        std::vector<Index>& face = faces.emplace_back();
        Index tile = start;
        for (std::size_t i = start_side; unwalked[tile][i];) {
          unwalked[tile][i] = false;
          const Index end = tiles_[tile].corners[i = after(i)];
          // Where only two creases meet, they are parts of one edge.
          if (creases_at[end] > 2) face.push_back(end);
          while (!crease[tile][i]) {
            tile = tiles_[tile].across[i];
            i = tiles_[tile].corner_at(end);
          }
        }
      }
    }
    return faces;
  }

 private:
  [[nodiscard]] int side(Index tile, Index point) const {
    const auto& [a, b, c] = tiles_[tile].corners;
    return points_.side(a, b, c, point);
  }

  // Lists the point under the tile if it is above it.
  bool file_point(Index point, Index tile) {
    if (side(tile, point) <= 0) return false;
    next_outside_[point] = std::exchange(tiles_[tile].first_outside, point);
    return true;
  }

  // Tries the `count` new tiles, both ways around the apex from `start`, and returns the one that
  // takes the point, or else `start`. Near points go to near tiles, so a long horizon costs little.
  Index refile_point(Index point, Index start, std::size_t count) {
    std::array<Index, 2> heads = {start, tiles_[start].across[2]};
    for (std::size_t i = 0; i < count; ++i) {
      Index& head = heads[i % 2];
      if (file_point(point, head)) return head;
      head = tiles_[head].across[1 + i % 2];
    }
    return start;
  }

  [[nodiscard]] Index farthest_outside(const Tile& tile) const {
    const Vec3 origin = points_.approximate(tile.corners[0]);
    const Vec3 normal = cross(points_.approximate(tile.corners[1]) - origin,
                              points_.approximate(tile.corners[2]) - origin);
    Index best = none;
    std::pair<double, std::uint32_t> best_rank;
    for (Index point = tile.first_outside; point != none; point = next_outside_[point]) {
      // Equal heights are shuffled, because taking points in their sorted order is quadratic.
      const std::pair rank{dot(normal, points_.approximate(point) - origin), point * 0x9e3779b1U};
      if (best == none || rank > best_rank) {
        best = point;
        best_rank = rank;
      }
    }
    return best;
  }

  void grow(Index start) {
    const Index apex = farthest_outside(tiles_[start]);
    const auto first_new = static_cast<Index>(tiles_.size());
    tiles_[start].seen_from = apex;
    tiles_[start].visible = true;
    removed_.assign(1, start);
    // The list grows while it is read.
    for (std::size_t done = 0; done < removed_.size();) {
      const Index tile = removed_[done++];
      for (std::size_t i = 0; i < 3; ++i) cross_side(tile, i, apex);
    }
    for (Index tile = first_new; tile < tiles_.size(); ++tile) {
      const Index next = tile_leaving_[tiles_[tile].corners[1]];
      tiles_[tile].across[1] = next;
      tiles_[next].across[2] = tile;
    }
    // A point above a removed tile is now either inside, or above a new tile.
    Index near = first_new;
    for (const Index tile : removed_) {
      for (const Index corner : tiles_[tile].corners) {
        if (tile_leaving_[corner] >= first_new) near = tile_leaving_[corner];
      }
      for (Index point = tiles_[tile].first_outside; point != none;) {
        const Index next = next_outside_[point];
        if (point != apex) near = refile_point(point, near, tiles_.size() - first_new);
        point = next;
      }
    }
  }

  // Removes the neighbour too if the apex sees it, and otherwise joins their side to the apex.
  void cross_side(Index tile, std::size_t i, Index apex) {
    const Index other = tiles_[tile].across[i];
    if (std::exchange(tiles_[other].seen_from, apex) != apex) {
      tiles_[other].visible = side(other, apex) > 0;
      if (tiles_[other].visible) removed_.push_back(other);
    }
    if (tiles_[other].visible) return;
    const Index from = tiles_[tile].corners[i];
    const Index to = tiles_[tile].corners[after(i)];
    tile_leaving_[from] = static_cast<Index>(tiles_.size());
    tiles_[other].across[tiles_[other].corner_at(to)] = tile_leaving_[from];
    tiles_.push_back({{from, to, apex}, {other, none, none}});
  }

  const PointSet& points_;
  std::vector<Tile> tiles_;
  std::vector<Index> next_outside_;
  // Scratch for `grow`.
  std::vector<Index> tile_leaving_;
  std::vector<Index> removed_;
};

}  // namespace

std::vector<std::vector<Index>> solid_hull_faces(const PointSet& points,
                                                 std::span<const Index> chosen,
                                                 std::array<Index, 4> seed) {
  return Surface(points, chosen, seed).polygons();
}

}  // namespace abut::detail
