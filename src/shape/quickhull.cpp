#include "shape/quickhull.hpp"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include "math/bounds.hpp"
#include "math/vec.hpp"
#include "predicate/orientation.hpp"
#include "runtime/cancel.hpp"

namespace abut::detail {

namespace {

constexpr Index none = std::numeric_limits<Index>::max();

/// Once the tiles have about this many points above each, the surface is finished a region at a
/// time, so that the work stays in the cache.
constexpr std::size_t points_per_tile = 32;
constexpr std::size_t tiles_per_region = 128;

/// Most points of a very large cloud are inside its hull, and need no tile.
constexpr std::size_t most_reserved_tiles = 1 << 19;

constexpr std::size_t after(std::size_t corner) { return (corner + 1) % 3; }

/// The ten bits of the whole part, each followed by two zeros.
std::uint64_t spread_bits(double x) {
  auto bits = static_cast<std::uint64_t>(x);
  bits = (bits | bits << 16) & 0x030000ff;
  bits = (bits | bits << 8) & 0x0300f00f;
  bits = (bits | bits << 4) & 0x030c30c3;
  return (bits | bits << 2) & 0x09249249;
}

/// The points along a Z-order curve, with only the first of equal ones.
std::vector<Index> distinct_by_place(const PointSet& points) {
  const Index count = points.size();
  Bounds box = empty_bounds;
  for (Index point = 0; point < count; ++point) box = merged(box, points.approximate(point));
  const double stretch = 1023 / (max_abs(box.max - box.min) + 0x1p-900);
  // A cell above an index.
  std::vector<std::uint64_t> keys(count);
  for (Index point = 0; point < count; ++point) {
    const Vec3 at = stretch * (points.approximate(point) - box.min);
    keys[point] =
        (spread_bits(at.x) << 2 | spread_bits(at.y) << 1 | spread_bits(at.z)) << 32 | point;
  }
  std::ranges::sort(keys);

  const auto precedes = [&](Index a, Index b) { return points.precedes(a, b); };
  std::vector<Index> order;
  order.reserve(count);
  for (Index next = 0; next < count;) {
    const std::size_t start = order.size();
    for (const auto cell = keys[next] >> 32; next < count && keys[next] >> 32 == cell; ++next)
      order.push_back(static_cast<Index>(keys[next]));
    if (order.size() == start + 1) continue;
    std::stable_sort(order.begin() + start, order.end(), precedes);
    order.erase(std::unique(order.begin() + start, order.end(), std::not_fn(precedes)),
                order.end());
  }
  return order;
}

/// The distinct points, numbered anew so that near ones are near in memory.
class Cloud {
 public:
  explicit Cloud(const PointSet& points)
      : points_(points),
        is_in_doubles_(points.is_in_doubles()),
        sources_(distinct_by_place(points)) {
    places_.reserve(sources_.size());
    for (const Index point : sources_) places_.push_back(points.approximate(point));
  }

  [[nodiscard]] Index size() const { return static_cast<Index>(sources_.size()); }
  [[nodiscard]] Index source(Index point) const { return sources_[point]; }
  [[nodiscard]] Index number_of(Index source) const {
    return static_cast<Index>(std::ranges::find(sources_, source) - sources_.begin());
  }
  [[nodiscard]] const Vec3& approximate(Index point) const { return places_[point]; }

  [[nodiscard]] int side(Index a, Index b, Index c, Index d) const {
    if (is_in_doubles_) return detail::side(places_[a], places_[b], places_[c], places_[d]);
    return points_.side(sources_[a], sources_[b], sources_[c], sources_[d]);
  }

 private:
  const PointSet& points_;
  bool is_in_doubles_;
  std::vector<Index> sources_;
  std::vector<Vec3> places_;
};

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
  Surface(const Cloud& points, std::array<Index, 4> seed)
      : points_(points), next_outside_(points.size()), tile_leaving_(points.size()) {
    if (points.side(seed[0], seed[1], seed[2], seed[3]) > 0) std::swap(seed[0], seed[1]);
    const auto [a, b, c, d] = seed;
    tiles_.reserve(std::min(std::size_t{2} * points.size() + 64, most_reserved_tiles));
    tiles_ = {{{a, b, c}, {1, 2, 3}},
              {{b, a, d}, {0, 3, 2}},
              {{c, b, d}, {0, 1, 3}},
              {{a, c, d}, {0, 2, 1}}};
    for (Index point = 0; point < points.size(); ++point) {
      if (point == a || point == b || point == c || point == d) continue;
      for (Index tile = 0; tile < 4 && !file_point(point, tile);) ++tile;
    }
    waiting_ = {{c, 0}, {d, 1}, {d, 2}, {d, 3}};
    while (!waiting_.empty() && waiting_.size() * points_per_tile < points.size()) grow_waiting();
    std::vector<Waiting> all = std::exchange(waiting_, {});
    std::ranges::sort(all);
    for (std::span<const Waiting> rest = all; !rest.empty();) {
      const auto region = rest.first(std::min(rest.size(), tiles_per_region));
      rest = rest.subspan(region.size());
      waiting_.assign(region.begin(), region.end());
      while (!waiting_.empty()) grow_waiting();
    }
  }

  [[nodiscard]] IndexLists polygons() const {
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
    IndexLists faces;
    std::vector<Index> face;
    std::vector<std::array<bool, 3>> unwalked = crease;
    for (Index start = 0; start < tiles_.size(); ++start) {
      for (std::size_t start_side = 0; start_side < 3; ++start_side) {
        if (!unwalked[start][start_side]) continue;
        face.clear();
        Index tile = start;
        for (std::size_t i = start_side; unwalked[tile][i];) {
          unwalked[tile][i] = false;
          const Index end = tiles_[tile].corners[i = after(i)];
          // Where only two creases meet, they are parts of one edge.
          if (creases_at[end] > 2) face.push_back(points_.source(end));
          while (!crease[tile][i]) {
            tile = tiles_[tile].across[i];
            i = tiles_[tile].corner_at(end);
          }
        }
        faces.push_back(face);
      }
    }
    return faces;
  }

 private:
  /// A tile with points above it, after its last corner, since its place may be used again.
  using Waiting = std::pair<Index, Index>;

  // Oldest first refines the surface evenly, which keeps the horizons short.
  void grow_waiting() {
    for (const auto& [apex, place] : std::exchange(waiting_, {})) {
      cancellation_point(apex);
      const Tile& tile = tiles_[place];
      if (!tile.visible && tile.corners[2] == apex && tile.first_outside != none) grow(place);
    }
  }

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
    added_.clear();
    tiles_[start].seen_from = apex;
    tiles_[start].visible = true;
    removed_.assign(1, start);
    // The list grows while it is read.
    for (std::size_t done = 0; done < removed_.size();) {
      const Index tile = removed_[done++];
      for (std::size_t i = 0; i < 3; ++i) cross_side(tile, i, apex);
    }
    for (const Index tile : added_) {
      const Index next = tile_leaving_[tiles_[tile].corners[1]];
      tiles_[tile].across[1] = next;
      tiles_[next].across[2] = tile;
    }
    // A point above a removed tile is now either inside, or above a new tile.
    Index near = added_[0];
    for (const Index tile : removed_) {
      for (const Index corner : tiles_[tile].corners) {
        const Index leaving = tile_leaving_[corner];
        if (tiles_[leaving].corners[2] == apex) near = leaving;
      }
      for (Index point = tiles_[tile].first_outside; point != none;) {
        const Index next = next_outside_[point];
        if (point != apex) near = refile_point(point, near, added_.size());
        point = next;
      }
    }
    unused_.insert(unused_.end(), removed_.begin(), removed_.end());
    for (const Index tile : added_) {
      if (tiles_[tile].first_outside != none) waiting_.emplace_back(apex, tile);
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
    if (unused_.empty()) {
      unused_.push_back(static_cast<Index>(tiles_.size()));
      tiles_.emplace_back();
    }
    const Index added = added_.emplace_back(unused_.back());
    unused_.pop_back();
    tiles_[added] = {{from, to, apex}, {other, none, none}};
    tile_leaving_[from] = tiles_[other].across[tiles_[other].corner_at(to)] = added;
  }

  const Cloud& points_;
  std::vector<Tile> tiles_;
  std::vector<Index> next_outside_;
  std::vector<Waiting> waiting_;
  std::vector<Index> unused_;
  // Scratch for `grow`.
  std::vector<Index> added_;
  std::vector<Index> tile_leaving_;
  std::vector<Index> removed_;
};

}  // namespace

IndexLists solid_hull_faces(const PointSet& points, std::array<Index, 4> seed) {
  const Cloud cloud(points);
  for (Index& point : seed) point = cloud.number_of(point);
  return Surface(cloud, seed).polygons();
}

}  // namespace abut::detail
