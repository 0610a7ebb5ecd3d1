// Each test here is a lower bound along some direction, and is safe along any. All the rest is
// about guessing good directions cheaply: see docs/mesh-method.md.

#include "tree/tie_search.hpp"

#include <limits>

#include "tree/height_bound.hpp"

namespace abut::detail {
namespace {

// A box this thin, in its tree's unit, may hold facets of one plane.
constexpr float flat_half = 0x1p-18F;

// Distances that differ by less than this, relative to the whole pair, tie in single precision.
constexpr double tying_fraction = 0x1p-15;

// Each pair of boxes pays for measuring this many facets, so a guess that never helps slows the
// search only by a fixed factor.
constexpr std::int64_t wide_credit_per_pair = 2;
constexpr std::int64_t plain_credit_per_pair = 32;

// Parting two fans measures each facet a few dozen times on each level of the trees.
constexpr std::int64_t fan_credit_per_facet = 256;

// A call of the kernel takes as long as measuring this many facets.
constexpr std::int64_t kernel_cost = 64;

// A facet's normal says little of a group larger than this.
constexpr std::int64_t most_facets_under_a_normal = 1024;

using FacetPair = std::array<std::uint32_t, 2>;

double reach_along(const Vec3& up, const Corners<3>& corners) {
  return std::max({dot(up, corners[0]), dot(up, corners[1]), dot(up, corners[2])});
}

bool is_sliver(const Corners<3>& corners) {
  const auto& [a, b, c] = corners;
  const auto [least, most] = std::minmax({max_abs(b - a), max_abs(c - b), max_abs(a - c)});
  return least > 0 && 16 * least < most;
}

class TieFilter {
 public:
  TieFilter(const PlacedFacets<3>& a, const PlacedFacets<3>& b, bool are_curves,
            const ClosestPair& best)
      : meshes_{&a, &b},
        are_curves_(are_curves),
        best_(best),
        radii_(a.placed.tree.radius + b.placed.tree.radius),
        rounding_(a.placed.rounding + b.placed.rounding),
        world_scale_(unit_scale(max_abs(merged(world_bounds(a.placed), world_bounds(b.placed))))),
        along_best_(a, b, world_scale_),
        along_flat_(a, b, world_scale_),
        along_tilt_(a, b, world_scale_) {
    along_tilt_.fund(fan_credit_per_facet * (std::ssize(a.facets) + std::ssize(b.facets)));
  }

  // False only if no pair of facets in the boxes beats the best.
  bool admits(const OfferedBoxes& offered) {
    const BoxIndices& boxes = offered.boxes;
    if (offered.depth <= flat_depth_) flat_depth_ = no_depth;
    boxes_ = boxes;
    facets_ = {tree(0).least_facet(boxes[0]), tree(1).least_facet(boxes[1])};
    if (loses_at(0)) return false;
    if (best_.reach == infinity) return true;
    along_best_.fund(wide_credit_per_pair);
    along_flat_.fund(wide_credit_per_pair);
    plain_credit_ += plain_credit_per_pair;

    const bool are_facets = tree(0).child(boxes[0]) == 0 && tree(1).child(boxes[1]) == 0;
    if (!are_facets && !offered.ties && along_best_.direction() == Vec3{}) return true;
    samples_ = {meshes_[0]->corners(facets_[0]), meshes_[1]->corners(facets_[1])};
    if (are_facets) return !facets_lose();
    return !(offered.ties ? groups_lose(offered.depth) : loses_along(along_best_));
  }

 private:
  static constexpr std::uint32_t no_depth = std::numeric_limits<std::uint32_t>::max();

  [[nodiscard]] const BoxTree& tree(std::size_t side) const { return meshes_[side]->placed.tree; }

  bool groups_lose(std::uint32_t depth) {
    if (flat_depth_ != no_depth && loses_along(along_flat_)) return true;
    const std::array normals = {facing_normal(samples_[0]), facing_normal(samples_[1])};
    if (plainly_loses_along(normals[0]) || plainly_loses_along(normals[1]) ||
        loses_along(along_best_))
      return true;
    if (flat_depth_ == no_depth && adopt_flat(depth) && loses_along(along_flat_)) return true;
    return wedges_lose(normals[0]);
  }

  // Of two fans, one over the other, every pair of facets is stacked at the hubs.
  bool wedges_lose(const Vec3& normal) {
    if (!is_sliver(samples_[0]) || !is_sliver(samples_[1]) || !samples_tie_along(normal))
      return false;
    const Vec3 up = tilted(normal);
    if (up == normal || std::abs(sample_gap(up) - best_.reach) > rounding_) return false;
    along_tilt_.aim(up);
    return loses_at(along_tilt_.between(boxes_));
  }

  bool facets_lose() {
    const std::array normals = {facing_normal(samples_[0]), facing_normal(samples_[1])};
    if (std::max(sample_gap(normals[0]), sample_gap(normals[1])) > best_.reach + rounding_)
      return true;
    if (facets_lose_along(normals[0]) || facets_lose_along(normals[1]) ||
        (flat_depth_ != no_depth && loses_along(along_flat_)) || loses_along(along_best_))
      return true;
    follow_best();
    return false;
  }

  [[nodiscard]] bool loses_at(double bound) const {
    return !best_.is_beaten_by(bound, facets_[0], facets_[1]);
  }

  // Of length 1 and toward `b`, or zero.
  [[nodiscard]] Vec3 facing_normal(const Corners<3>& corners) const {
    const Vec3 normal = raw_normal(corners);
    const double square = squared_norm(normal);
    return square > 0x1p-900 ? 1 / std::sqrt(square) * normal : Vec3{};
  }

  // From the two shorter edges, which loses least on a sliver.
  [[nodiscard]] Vec3 raw_normal(const Corners<3>& corners) const {
    const auto edge = [&](std::size_t from, std::size_t to) {
      return edge_scale_ * (corners[to] - corners[from]);
    };
    std::array edges = {edge(0, 1), edge(1, 2), edge(2, 0)};
    if (are_curves_) {
      edges[1] = {0, 0, 1};
    } else if (max_abs(edges[2]) < std::max(max_abs(edges[0]), max_abs(edges[1]))) {
      edges[max_abs(edges[0]) < max_abs(edges[1]) ? 1 : 0] = edges[2];
    }
    const Vec3 normal = cross(edges[0], edges[1]);
    return dot(normal, samples_[1][0] - samples_[0][0]) < 0 ? -normal : normal;
  }

  // The boxes' gap along a direction is at most this.
  [[nodiscard]] double sample_gap(const Vec3& unit) const {
    return -reach_along(-unit, samples_[1]) - reach_along(unit, samples_[0]);
  }

  [[nodiscard]] bool samples_tie_along(const Vec3& unit) const {
    return unit != Vec3{} && std::abs(sample_gap(unit) - best_.reach) <=
                                 tying_fraction * (radii_ + best_.reach) + rounding_;
  }

  bool loses_along(HeightBound& bound) const {
    return samples_tie_along(bound.direction()) && loses_at(bound.between(boxes_));
  }

  [[nodiscard]] bool facets_lose_along(const Vec3& normal) const {
    return samples_tie_along(normal) &&
           loses_at(height_bound(samples_[0], samples_[1], tilted(normal), world_scale_));
  }

  // Facets that are stacked only at a corner or an edge are judged there alone, by tilting the
  // direction so that the other corners recede by far more than their rounding.
  [[nodiscard]] Vec3 tilted(const Vec3& normal) const {
    const double tilt = std::sqrt(0x1p-20 * (rounding_ / (best_.reach + 0x1p10 * rounding_)));
    return normal + tilt * (ways_out(0, normal) - ways_out(1, normal));
  }

  // Seen along `normal`, the sum of the outward normals of a facet's edges that have the other
  // facet outside them or nearly so.
  [[nodiscard]] Vec3 ways_out(std::size_t side, const Vec3& normal) const {
    const Corners<3>& own = samples_[side];
    Vec3 sum;
    for (std::size_t i = 0; i < 3; ++i) {
      const Vec3 across = cross(edge_scale_ * (own[(i + 1) % 3] - own[i]), normal);
      const double width = dot(across, own[(i + 2) % 3] - own[i]);
      const Vec3 out = width > 0 ? -across : across;
      const double depth = reach_along(-out, samples_[1 - side]) + dot(out, own[i]);
      if (depth < 0x1p-8 * std::abs(width) && max_abs(out) > 0x1p-500)
        sum = sum + 1 / max_abs(out) * out;
    }
    return sum;
  }

  // In plain doubles, and in each mesh's own frame.
  bool plainly_loses_along(const Vec3& unit) {
    const double needed = best_.reach + rounding_;
    if (!(sample_gap(unit) > needed)) return false;

    const std::int64_t allowed = std::min(plain_credit_, most_facets_under_a_normal);
    Scan scan = {.credit = allowed};
    const double room = dot(unit, meshes_[1]->position - meshes_[0]->position) - needed;
    const std::array toward = {transposed_times(meshes_[0]->placed.rotation, unit),
                               transposed_times(meshes_[1]->placed.rotation, -unit)};
    scan.ceiling = room - plain_height(1, facets_[1], toward[1]);
    bool is_clear = stays_below(0, boxes_[0], toward[0], scan);
    scan.ceiling = room - scan.highest;
    is_clear = is_clear && stays_below(1, boxes_[1], toward[1], scan);
    plain_credit_ -= allowed - scan.credit;
    return is_clear;
  }

  struct Scan {
    std::int64_t credit;
    double ceiling = 0;
    double highest = -infinity;
  };

  [[nodiscard]] double plain_height(std::size_t side, std::uint32_t facet, const Vec3& up) const {
    const std::span<const Vec3> vertices = meshes_[side]->vertices;
    const auto [a, b, c] = meshes_[side]->facets[facet];
    return reach_along(up, {vertices[a], vertices[b], vertices[c]});
  }

  // False too if the credit runs out.
  bool stays_below(std::size_t side, std::uint32_t box, const Vec3& up, Scan& scan) const {
    if (const std::uint32_t node = tree(side).child(box)) {
      const BoxRange range = tree(side).boxes_in(node);
      for (std::uint32_t inner = range.first; inner < range.last; ++inner) {
        if (!stays_below(side, inner, up, scan)) return false;
      }
      return true;
    }
    const double height = plain_height(side, tree(side).least_facet(box), up);
    scan.highest = std::max(scan.highest, height);
    return height < scan.ceiling && --scan.credit >= 0;
  }

  // The plane of a flat box serves all pairs below this one, which so share what was measured.
  bool adopt_flat(std::uint32_t depth) {
    for (const std::size_t side : {0, 1}) {
      const BoxNode& node = tree(side).nodes[boxes_[side] / node_width];
      const auto is_thin = [&](const Slots<float>& half) {
        return half[boxes_[side] % node_width] < flat_half;
      };
      if (std::ranges::count_if(node.half, is_thin) < (are_curves_ ? 2 : 1)) continue;
      const Corners<3> wide = wide_triangle(side);
      if (!samples_tie_along(facing_normal(wide))) continue;
      along_flat_.aim(raw_normal(wide));
      flat_depth_ = depth;
      return true;
    }
    return false;
  }

  // Three vertices far apart in a box, since one facet's normal is tilted by its rounding.
  [[nodiscard]] Corners<3> wide_triangle(std::size_t side) const {
    Corners<3> wide = samples_[side];
    const std::uint32_t node = tree(side).child(boxes_[side]);
    if (node == 0) return wide;
    const auto maximise = [&](Vec3& chosen, const auto& score) {
      const BoxRange range = tree(side).boxes_in(node);
      for (std::uint32_t inner = range.first; inner < range.last; ++inner) {
        for (const Vec3& corner : meshes_[side]->corners(tree(side).least_facet(inner))) {
          if (score(corner - wide[0]) > score(chosen - wide[0])) chosen = corner;
        }
      }
    };
    maximise(wide[1], [](const Vec3& span) { return max_abs(span); });
    const Vec3 base = edge_scale_ * (wide[1] - wide[0]);
    maximise(wide[2], [&](const Vec3& span) { return max_abs(cross(base, span)); });
    return wide;
  }

  // Where corners or edges tie, the direction is that between the closest points. Changing it
  // throws away what was measured, so it waits until the kernel has cost as much.
  void follow_best() {
    const FacetPair pair = best_.is_found() ? FacetPair{best_.facet_a, best_.facet_b} : facets_;
    kernel_work_ += kernel_cost;
    if (pair == aimed_pair_ || kernel_work_ < 8 * kernel_cost + along_best_.spent()) return;
    const ClosestPoints found = closest(meshes_[0]->corners(pair[0]), meshes_[1]->corners(pair[1]));
    along_best_.aim(found.point_b - found.point_a);
    aimed_pair_ = pair;
    kernel_work_ = 0;
  }

  std::array<const PlacedFacets<3>*, 2> meshes_;
  bool are_curves_;
  const ClosestPair& best_;
  double radii_;
  double rounding_;
  double world_scale_;
  double edge_scale_ = unit_scale(radii_);

  // The pair in question, each box's least facet, and that facet's corners.
  BoxIndices boxes_ = {};
  FacetPair facets_ = {};
  std::array<Corners<3>, 2> samples_;

  HeightBound along_best_;
  FacetPair aimed_pair_ = {max_facets, max_facets};
  std::int64_t kernel_work_ = 0;
  HeightBound along_flat_;
  // Of the pair that chose `along_flat_`.
  std::uint32_t flat_depth_ = no_depth;
  HeightBound along_tilt_;
  std::int64_t plain_credit_ = 0;
};

}  // namespace

void search_ties(const PlacedFacets<3>& a, const PlacedFacets<3>& b, bool are_curves,
                 const ClosestPair& best, const PairVisitor& visit) {
  TieFilter filter(a, b, are_curves, best);
  search_filtered_pairs(
      a.placed, b.placed, best, [&](const OfferedBoxes& offered) { return filter.admits(offered); },
      visit);
}

}  // namespace abut::detail
