// Each test here is a lower bound along some direction, and is safe along any. All the rest is
// about guessing good directions cheaply: see docs/mesh-method.md.

#include "tree/tie_search.hpp"

#include <algorithm>

#include "runtime/cancel.hpp"
#include "tree/flat_leaves.hpp"
#include "tree/height_bound.hpp"
#include "tree/hull_bound.hpp"

namespace abut::detail {
namespace {

// A box this thin, in its tree's unit, may hold facets of one plane.
constexpr float flat_half = 0x1p-18F;

// Distances that differ by less than this, relative to the whole pair, tie in single precision.
constexpr double tying_fraction = 0x1p-15;

// Each pair of boxes pays for measuring this many facets, so a guess that never helps slows the
// search only by a fixed factor.
constexpr std::int64_t wide_credit_per_pair = 2;
constexpr std::int64_t taper_credit_per_pair = 32;
constexpr std::int64_t plain_credit_per_pair = 32;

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

struct Candidate : OfferedBoxes {
  // The kernel answers no less for any pair of their facets.
  double bound = 0;
  // Along which hulls were last measured, here or above.
  Vec3 direction;
  // Whether the flat direction was chosen for a pair above this one.
  bool is_flat = false;
};

class TieSearch {
 public:
  TieSearch(const PlacedFacets<3>& a, const PlacedFacets<3>& b, bool are_curves,
            const ClosestPair& best, const PairVisitor& visit)
      : meshes_{&a, &b},
        are_curves_(are_curves),
        best_(best),
        visit_(visit),
        frame_(a.placed, b.placed),
        radii_(a.placed.tree.radius + b.placed.tree.radius),
        rounding_(a.placed.rounding + b.placed.rounding),
        world_scale_(unit_scale(max_abs(merged(world_bounds(a.placed), world_bounds(b.placed))))),
        along_flat_(a, b, world_scale_),
        flat_leaves_(a, b, world_scale_),
        hulls_(a, b, world_scale_) {}

  // Depth first, and the least bound first: the sooner the best pair is found, the more loses to
  // it.
  void search(Candidate pair) {
    if (are_facets(pair)) return visit_(least_facets(pair)[0], least_facets(pair)[1]);
    cancellation_point(opened_++);
    if (pair.is_flat && !are_curves_) {
      const std::array are_leaves = {is_stout_leaf(0, pair), is_stout_leaf(1, pair)};
      if (are_leaves[0] && are_leaves[1]) return search_leaves(pair);
      if (are_leaves[0] || are_leaves[1]) pair.side_to_open = are_leaves[0] ? 1 : 0;
    }
    Slots<OfferedBoxes> offered;
    const std::size_t count =
        open_pair(meshes_[0]->placed, meshes_[1]->placed, frame_, best_.reach, pair, offered);
    Slots<Candidate> kept;
    auto end = kept.begin();
    for (const OfferedBoxes& boxes : std::span(offered).first(count)) {
      Candidate inner = {boxes, pair.bound, pair.direction, pair.is_flat};
      if (!may_win(inner) || !passes_tests(inner)) continue;
      auto place = end++;
      for (; place != kept.begin() && comes_before(inner, place[-1]); --place) *place = place[-1];
      *place = inner;
    }
    for (Candidate& inner : std::span(kept.begin(), end)) {
      if (may_win(inner) && passes_as_flat(inner)) search(inner);
    }
  }

 private:
  [[nodiscard]] const BoxTree& tree(std::size_t side) const { return meshes_[side]->placed.tree; }

  [[nodiscard]] bool are_facets(const Candidate& pair) const {
    return tree(0).child(pair.boxes[0]) == 0 && tree(1).child(pair.boxes[1]) == 0;
  }

  // Whether the box holds facets alone, and is not slender.
  [[nodiscard]] bool is_stout_leaf(std::size_t side, const Candidate& pair) const {
    const std::uint32_t node = tree(side).child(pair.boxes[side]);
    return node != 0 && tree(side).nodes[node].child == Slots<std::uint32_t>{} &&
           !is_slender(side, pair);
  }

  void search_leaves(const Candidate& leaves) {
    const auto visit = [&](const BoxIndices& boxes) {
      Candidate pair = leaves;
      pair.boxes = boxes;
      if (may_win(pair) && passes_tests(pair)) search(pair);
    };
    flat_leaves_.visit_pairs(leaves.boxes, along_flat_.direction(), best_, std::cref(visit));
  }

  [[nodiscard]] FacetPair least_facets(const Candidate& pair) const {
    return {tree(0).least_facet(pair.boxes[0]), tree(1).least_facet(pair.boxes[1])};
  }

  // Pairs without a bound keep the order of single precision.
  [[nodiscard]] bool comes_before(const Candidate& a, const Candidate& b) const {
    if (a.bound != b.bound) return a.bound < b.bound;
    return a.bound > 0 && least_facets(a) < least_facets(b);
  }

  [[nodiscard]] bool may_win(const Candidate& pair) const {
    const auto [a, b] = least_facets(pair);
    return best_.is_beaten_by(pair.bound, a, b) && pair.gap <= frame_.largest_gap(best_.reach);
  }

  void look_at(const Candidate& pair) {
    const FacetPair facets = least_facets(pair);
    for (const std::size_t side : {0, 1}) {
      if (facets[side] != facets_[side]) samples_[side] = meshes_[side]->corners(facets[side]);
    }
    facets_ = facets;
    boxes_ = pair.boxes;
  }

  // From the cheapest test to the dearest. They raise the pair's bound.
  bool passes_tests(Candidate& pair) {
    if (best_.reach == infinity) return true;
    along_flat_.fund(wide_credit_per_pair);
    hulls_.fund(taper_credit_per_pair);
    plain_credit_ += plain_credit_per_pair;

    if (are_facets(pair)) return pair.is_flat ? !hulls_lose(pair) : !facets_lose(pair);
    if (!pair.ties && !is_slender(0, pair) && !is_slender(1, pair)) return true;
    look_at(pair);
    if (pair.ties && ((pair.is_flat && loses_along_flat(pair)) ||
                      plainly_loses_along(facing_normal(samples_[0])) ||
                      plainly_loses_along(facing_normal(samples_[1]))))
      return false;
    return !((is_sliver(samples_[0]) || is_sliver(samples_[1])) && hulls_lose(pair));
  }

  bool facets_lose(Candidate& pair) {
    look_at(pair);
    for (const Corners<3>& sample : samples_) {
      const Vec3 normal = facing_normal(sample);
      if (sample_gap(normal) > best_.reach + rounding_) return true;
      if (pair.direction == Vec3{}) pair.direction = normal;
    }
    return hulls_lose(pair);
  }

  // The box's half sides, from short to long.
  [[nodiscard]] std::array<float, 3> half_sides(std::size_t side, const Candidate& pair) const {
    const auto& half = tree(side).nodes[pair.boxes[side] / node_width].half;
    const std::size_t slot = pair.boxes[side] % node_width;
    const auto [low, high] = std::minmax(half[0][slot], half[1][slot]);
    const float third = half[2][slot];
    return {std::min(low, third), std::clamp(third, low, high), std::max(high, third)};
  }

  [[nodiscard]] bool is_slender(std::size_t side, const Candidate& pair) const {
    const std::array half = half_sides(side, pair);
    return 4 * half[1] < half[2];
  }

  // The plane of a flat box serves all pairs below this one, which so share what was measured.
  bool passes_as_flat(Candidate& pair) {
    if (pair.is_flat || !pair.ties || are_facets(pair)) return true;
    for (const std::size_t side : {0, 1}) {
      if (half_sides(side, pair)[are_curves_ ? 1 : 0] >= flat_half) continue;
      look_at(pair);
      const Corners<3> wide = wide_triangle(side);
      if (!samples_tie_along(facing_normal(wide))) continue;
      along_flat_.aim(raw_normal(wide));
      pair.is_flat = true;
      return !loses_along_flat(pair);
    }
    return true;
  }

  bool hulls_lose(Candidate& pair) {
    Vec3 guess = pair.is_flat ? along_flat_.direction() : pair.direction;
    if (guess == Vec3{} && !are_facets(pair)) guess = facing_normal(samples_[0]);
    const std::optional<HullGap> gap = hulls_.between(pair.boxes, guess, best_.reach);
    if (!gap) return false;
    pair.direction = gap->direction;
    pair.side_to_open = gap->wider_side;
    return loses_at(gap->bound, pair);
  }

  bool loses_at(double bound, Candidate& pair) const {
    pair.bound = std::max(pair.bound, bound);
    const auto [a, b] = least_facets(pair);
    return !best_.is_beaten_by(bound, a, b);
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

  bool loses_along_flat(Candidate& pair) {
    return samples_tie_along(along_flat_.direction()) &&
           loses_at(along_flat_.between(boxes_), pair);
  }

  // In plain doubles, and in each mesh's own frame.
  bool plainly_loses_along(const Vec3& unit) {
    const double needed = best_.reach + rounding_;
    if (!(sample_gap(unit) > needed)) return false;

    const double room = dot(unit, meshes_[1]->position - meshes_[0]->position) - needed;
    const std::array toward = {transposed_times(meshes_[0]->placed.rotation, unit),
                               transposed_times(meshes_[1]->placed.rotation, -unit)};
    const std::int64_t floor =
        std::max<std::int64_t>(plain_credit_ - most_facets_under_a_normal, 0);
    std::array highest = {-infinity, plain_height(1, facets_[1], toward[1])};
    const auto stays_clear = [&](std::size_t side) {
      return tree(side).all_facets(boxes_[side], [&](std::uint32_t facet) {
        highest[side] = std::max(highest[side], plain_height(side, facet, toward[side]));
        return highest[side] < room - highest[1 - side] && --plain_credit_ >= floor;
      });
    };
    return stays_clear(0) && stays_clear(1);
  }

  [[nodiscard]] double plain_height(std::size_t side, std::uint32_t facet, const Vec3& up) const {
    const std::span<const Vec3> vertices = meshes_[side]->vertices;
    const auto [a, b, c] = meshes_[side]->facets[facet];
    return reach_along(up, {vertices[a], vertices[b], vertices[c]});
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

  std::array<const PlacedFacets<3>*, 2> meshes_;
  bool are_curves_;
  const ClosestPair& best_;
  const PairVisitor& visit_;
  PairFrame frame_;
  double radii_;
  double rounding_;
  double world_scale_;
  double edge_scale_ = unit_scale(radii_);

  // The pair in question, each box's least facet, and that facet's corners.
  BoxIndices boxes_ = {};
  FacetPair facets_ = {max_facets, max_facets};
  std::array<Corners<3>, 2> samples_;

  HeightBound along_flat_;
  FlatLeaves flat_leaves_;
  HullBound hulls_;
  std::int64_t plain_credit_ = 0;
  std::size_t opened_ = 0;
};

}  // namespace

void search_ties(const PlacedFacets<3>& a, const PlacedFacets<3>& b, bool are_curves,
                 const ClosestPair& best, const PairVisitor& visit) {
  TieSearch(a, b, are_curves, best, visit).search({});
}

}  // namespace abut::detail
