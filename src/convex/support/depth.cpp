#include <algorithm>
#include <array>
#include <bitset>
#include <cmath>
#include <cstdint>
#include <memory>

#include "convex/support/bracket.hpp"
#include "predicate/orientation.hpp"

namespace abut::detail {

namespace {

__extension__ using Wide = __int128;

struct Facet {
  std::array<std::uint16_t, 3> corners;
  Vec3 normal;
  /// Of its plane above the origin.
  double height;
};

// A polytope inside A - B. Its vertices are rounded to a lattice, where exact predicates keep it
// convex, and normals are accurate on any sliver, without the heap.
template <std::size_t most_vertices>
class InnerPolytope {
 public:
  /// No coordinate is far beyond `reach`.
  explicit InnerPolytope(double reach) : per_unit_(unit_scale(reach) * 0x1p52) {}

  /// False if the four are coplanar.
  bool start(std::array<Sample, 4> seed) {
    for (const Sample& sample : seed) store(sample);
    const int turn = side(lattice_[0], lattice_[1], lattice_[2], lattice_[3]);
    if (turn == 0) return false;
    const std::size_t a = turn > 0 ? 1 : 0;
    const std::size_t b = 1 - a;
    add_facet(a, b, 2);
    add_facet(b, a, 3);
    add_facet(2, b, 3);
    add_facet(a, 2, 3);
    return true;
  }

  /// False if the sample adds nothing.
  bool add(const Sample& sample) {
    const std::size_t apex = store(sample);
    const Vec3& point = lattice_[apex];
    const auto is_seen = [&](const Facet& facet) {
      const auto [a, b, c] = facet.corners;
      // Far more than the rounding of a height, in lattice steps.
      constexpr double clear = 0x1p12;
      if (dot(facet.normal, point) - facet.height * per_unit_ < -clear) return false;
      return side(lattice_[a], lattice_[b], lattice_[c], point) > 0;
    };
    std::array<std::array<std::uint16_t, 3>, 2 * most_vertices> seen;
    std::size_t seen_count = 0;
    for (std::size_t i = facet_count_; i-- > 0;) {
      if (!is_seen(facets_[i])) continue;
      seen[seen_count++] = facets_[i].corners;
      facets_[i] = facets_[--facet_count_];
    }
    // The horizon is the sides of seen facets that no seen facet runs the other way.
    const auto for_each_side = [&](const auto& visit) {
      for (std::size_t i = 0; i < 3 * seen_count; ++i) {
        visit(seen[i / 3][i % 3], seen[i / 3][(i + 1) % 3]);
      }
    };
    for_each_side([&](std::size_t from, std::size_t to) { marked_[from][to] = true; });
    for_each_side([&](std::size_t from, std::size_t to) {
      if (!marked_[to][from]) add_facet(from, to, apex);
    });
    for_each_side([&](std::size_t from, std::size_t to) { marked_[from][to] = false; });
    if (seen_count == 0) --vertex_count_;
    return seen_count > 0;
  }

  [[nodiscard]] bool is_full() const { return vertex_count_ == most_vertices; }

  [[nodiscard]] const Facet& lowest_facet() const {
    return *std::ranges::min_element(facets(), {}, &Facet::height);
  }

  /// The point of the boundary that is nearest to a target.
  [[nodiscard]] Witness nearest_boundary(const Vec3& target) const {
    Witness best;
    double least = infinity;
    for (const Facet& facet : facets()) {
      if (std::abs(dot(facet.normal, target) - facet.height) >= least) continue;
      const Sample& a = samples_[facet.corners[0]];
      const Sample& b = samples_[facet.corners[1]];
      const Sample& c = samples_[facet.corners[2]];
      const SimplexNearest nearest =
          nearest_on_simplex({a.point - target, b.point - target, c.point - target}, 0b111);
      if (norm(nearest.point) >= least) continue;
      least = norm(nearest.point);
      best = {{a, b, c}, nearest};
    }
    return best;
  }

 private:
  [[nodiscard]] std::span<const Facet> facets() const { return {facets_.data(), facet_count_}; }

  std::size_t store(const Sample& sample) {
    // Only a function that is no support function can reach the clamp.
    const auto snap = [&](double x) {
      return std::rint(std::clamp(x * per_unit_, -0x1p55, 0x1p55));
    };
    samples_[vertex_count_] = sample;
    lattice_[vertex_count_] = {snap(sample.point.x), snap(sample.point.y), snap(sample.point.z)};
    return vertex_count_++;
  }

  void add_facet(std::size_t a, std::size_t b, std::size_t c) {
    const auto step = [&](std::size_t to, int axis) -> Wide {
      return static_cast<std::int64_t>(coordinate(lattice_[to], axis)) -
             static_cast<std::int64_t>(coordinate(lattice_[a], axis));
    };
    const auto area = [&](int u, int v) {
      return static_cast<double>(step(b, u) * step(c, v) - step(b, v) * step(c, u));
    };
    const Vec3 normal = normalized({area(1, 2), area(2, 0), area(0, 1)});
    facets_[facet_count_++] = {{static_cast<std::uint16_t>(a), static_cast<std::uint16_t>(b),
                                static_cast<std::uint16_t>(c)},
                               normal,
                               dot(normal, lattice_[a]) / per_unit_};
  }

  double per_unit_;
  std::array<Sample, most_vertices> samples_;
  std::array<Vec3, most_vertices> lattice_;
  std::array<Facet, 2 * most_vertices> facets_;
  std::array<std::bitset<most_vertices>, most_vertices> marked_;
  std::size_t vertex_count_ = 0;
  std::size_t facet_count_ = 0;
};

// Four samples that span A - B widely, and how far it reaches. If it is flat, the directions tried
// include its normal, which closes the bounds.
struct Seed {
  std::array<Sample, 4> samples;
  double reach = 0;
};

std::optional<Seed> find_seed(Bracket& bracket) {
  Seed seed;
  std::array<Sample, 4>& found = seed.samples;
  Matrix3 across = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  found[0] = bracket.witness.samples[std::countr_zero(bracket.witness.nearest.mask)];
  for (std::size_t next = 1; next < 4; ++next) {
    // The rows of `across` from `next - 1` on are perpendicular to the span so far.
    const auto directions = std::span(across).subspan(next - 1);
    Vec3 widest;
    for (std::size_t i = 0; i < 2 * directions.size(); ++i) {
      if (bracket.stop()) return std::nullopt;
      const Sample sample = bracket.lowest((i % 2 == 0 ? 1.0 : -1.0) * directions[i / 2]);
      seed.reach = std::max(seed.reach, max_abs(sample.point));
      Vec3 away;
      for (const Vec3& row : directions)
        away = away + dot(row, sample.point - found[0].point) * row;
      if (squared_norm(away) <= squared_norm(widest)) continue;
      widest = away;
      found[next] = sample;
    }
    if (widest == Vec3{}) return std::nullopt;
    across[next - 1] = normalized(widest);
    if (next == 1) across[1] = perpendicular(across[0]);
    if (next < 3) across[2] = cross(across[0], across[1]);
  }
  return seed;
}

template <class Polytope>
GjkStatus expand(Polytope& polytope, const Seed& seed, Bracket& bracket) {
  if (!polytope.start(seed.samples)) return bracket.stop().value_or(GjkStatus::stalled);
  for (unsigned i = 0; i < 4; ++i) {
    if ((bracket.witness.nearest.mask >> i & 1) != 0) polytope.add(bracket.witness.samples[i]);
  }
  std::optional<GjkStatus> status;
  for (bool grew = true; !status;) {
    const Facet& facet = polytope.lowest_facet();
    // The polytope holds a ball of that radius about the origin, so the depth is no less.
    if (facet.height >= 0) bracket.upper = std::min(bracket.upper, -facet.height);
    status = bracket.stop();
    if (!status && !grew) status = GjkStatus::stalled;
    if (!status && polytope.is_full()) status = GjkStatus::polytope_full;
    if (!status) grew = polytope.add(bracket.lowest(-facet.normal));
  }
  // Where several exits are equally short, the witnesses must belong to the one that is returned.
  if (bracket.upper < 0)
    bracket.witness = polytope.nearest_boundary(bracket.lower() * bracket.normal());
  return *status;
}

}  // namespace

GjkStatus search_depth(Bracket& bracket) {
  const std::optional<Seed> seed = find_seed(bracket);
  if (!seed) return bracket.stop().value_or(GjkStatus::stalled);
  if (bracket.may_allocate) {
    return expand(*std::make_unique<InnerPolytope<most_heap_vertices>>(seed->reach), *seed,
                  bracket);
  }
  InnerPolytope<256> polytope(seed->reach);
  return expand(polytope, *seed, bracket);
}

}  // namespace abut::detail
