#include "tree/flat_leaves.hpp"

#include <bit>

#include "tree/heights.hpp"

namespace abut::detail {
namespace {

constexpr std::size_t most_seen_leaves = 256;

// Enough to leave only the corners on an edge in question, and too little to cost a last bit.
constexpr double edge_tilt = 0x1p-31;
constexpr double steepest_tilt = 0x1p-10;

double lowest_along(const Vec3& direction, const Corners<3>& corners) {
  return std::min(std::min(dot(direction, corners[0]), dot(direction, corners[1])),
                  dot(direction, corners[2]));
}

}  // namespace

[[gnu::flatten]] const FlatLeaves::SeenLeaf& FlatLeaves::see(std::size_t side, std::uint32_t leaf,
                                                             const Vec3& up) {
  const BoxTree& tree = meshes_[side]->placed.tree;
  const std::uint32_t node = tree.child(leaf);
  if (seen_[side].empty())
    seen_[side].resize(std::min(most_seen_leaves, std::bit_ceil(tree.nodes.size())));
  SeenLeaf& seen = seen_[side][node & (seen_[side].size() - 1)];
  if (seen.boxes.first == node * node_width && seen.up == up) return seen;

  seen.up = up;
  seen.boxes = tree.boxes_in(node);
  seen.level = wide_dot(up, scale_ * meshes_[side]->corners(tree.least_facet(leaf))[0]);
  seen.relief = 0;
  const Vec3 x = perpendicular(up);
  const Vec3 y = cross(up, x);
  for (std::uint32_t box = seen.boxes.first; box < seen.boxes.last; ++box) {
    SeenFacet& facet = seen.facets[box % node_width];
    facet.index = tree.least_facet(box);
    facet.corners = meshes_[side]->corners(facet.index);
    for (Vec3& corner : facet.corners) {
      const Vec3 point = scale_ * corner;
      corner = {dot(x, point), dot(y, point), (wide_dot(up, point) - seen.level).high};
      seen.relief = std::max(seen.relief, std::abs(corner.z));
    }
    const auto& [p, q, r] = facet.corners;
    const Vec3 normal = cross(q - p, r - p);
    facet.tilt = {normal.x / normal.z, normal.y / normal.z, 0};
    facet.outline = bounds_of(facet.corners);
    for (std::size_t i = 0; i < 3; ++i) {
      const Vec3 outward = cross(facet.corners[(i + 1) % 3] - facet.corners[i], {0, 0, normal.z});
      facet.normals[i] = 1 / norm(outward) * outward;
    }
  }
  return seen;
}

// The sum of the normals of those edges that have all of `to` beyond them.
Vec3 FlatLeaves::way_out(const SeenFacet& from, const SeenFacet& to) {
  Vec3 sum;
  for (std::size_t i = 0; i < 3; ++i) {
    const Vec3& normal = from.normals[i];
    const double gap = lowest_along(normal, to.corners) - dot(normal, from.corners[i]);
    sum = sum + static_cast<double>(gap > -plain_rounding) * normal;
  }
  return sum;
}

// The gap along a direction near z, less what its length and its tilt's rounding take from `reach`.
[[gnu::flatten]] double FlatLeaves::surplus(const SeenFacet& a, const SeenFacet& b, double reach) {
  const Vec3 tilt = a.tilt + edge_tilt * (way_out(a, b) - way_out(b, a));
  const double slope = std::abs(tilt.x) + std::abs(tilt.y);
  // A facet without area gives NaN.
  if (!(slope < steepest_tilt)) return -infinity;
  const Vec3 direction = {tilt.x, tilt.y, 1};
  return lowest_along(direction, b.corners) + lowest_along(-direction, a.corners) -
         reach * squared_norm(tilt) / 2 - plain_rounding * (1 + reach) * slope;
}

void FlatLeaves::visit_pairs(const BoxIndices& leaves, const Vec3& up, const ClosestPair& best,
                             const std::function<void(const BoxIndices&)>& visit) {
  const SeenLeaf& a = see(0, leaves[0], up);
  const SeenLeaf& b = see(1, leaves[1], up);
  const double old_reach = best.reach;
  const double reach = scale_ * old_reach;
  const double over = (b.level - a.level - DoubleDouble{reach}).high;
  const double stretch = reach * (wide_dot(up, up) - DoubleDouble{1}).high / 2;
  const double lead = over - stretch - height_rounding -
                      plain_rounding * (std::abs(over) + std::abs(stretch) + a.relief + b.relief);
  // By these the kernel answers no less than `reach`, and more.
  const double to_tie = -0.49 * (scale_ * (old_reach - std::nextafter(old_reach, 0.0)));
  const double to_lose = 0.51 * (scale_ * (std::nextafter(old_reach, infinity) - old_reach));
  // Facets this far apart across `up` are more than `reach` apart.
  const double aside =
      std::sqrt(3 * reach * std::max(to_lose + a.relief + b.relief - lead, 0.0)) + plain_rounding;

  for (std::uint32_t i = a.boxes.first; i < a.boxes.last; ++i) {
    const SeenFacet& one = a.facets[i % node_width];
    const Bounds near = grown(one.outline, aside);
    unsigned due = 0;
    for (std::uint32_t k = 0; k < b.boxes.last - b.boxes.first; ++k) {
      const Bounds& other = b.facets[k].outline;
      const Vec3 gap = max(other.min - near.max, near.min - other.max);
      const double rise = lead + (other.min.z - one.outline.max.z);
      due |= static_cast<unsigned>(std::max(std::max(gap.x, gap.y), rise - to_lose) <= 0) << k;
    }
    for (; due != 0; due &= due - 1) {
      const std::uint32_t k = std::countr_zero(due);
      const double needed =
          best.is_beaten_by(old_reach, one.index, b.facets[k].index) ? to_lose : to_tie;
      if (lead + surplus(one, b.facets[k], reach) < needed) visit({i, b.boxes.first + k});
    }
  }
}

}  // namespace abut::detail
