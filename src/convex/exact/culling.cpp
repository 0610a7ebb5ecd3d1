#include "convex/exact/culling.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <span>
#include <utility>

#include "convex/exact/descent.hpp"
#include "convex/exact/rough_body.hpp"
#include "math/vec.hpp"

namespace abut::detail::exact {
namespace {

using Rivalry = RoughBody::Rivalry;

/// A region is halved while it holds more than one pair of vertices, or from `usual_depth` on more
/// than `many_pairs`.
constexpr std::size_t many_pairs = 64;
constexpr int usual_depth = 5;
constexpr int max_depth = 12;
/// If the smallest region still holds this many vertices of each body, their pairs cost more than
/// an exact descent. Only polytopes have so many.
constexpr std::size_t crowd = 24;

/// Whether the sum of two blobs in one plane can hold the origin.
bool may_cancel(const Blob& a, const Blob& b) {
  const Vec3 centre = a.centre + b.centre;
  const double reach = a.reach + b.reach;
  if (squared_norm(centre) > reach * reach) return false;
  const auto is_clear_across = [&](const Blob& one, const Blob& other) {
    return norm(cross(centre, one.half)) - norm(cross(other.half, one.half)) >
           (a.radius + b.radius) * (one.reach - one.radius) + rough_padding * reach;
  };
  return !is_clear_across(a, b) && !is_clear_across(b, a);
}

/// Some of a body's vertices: those of an ascending list, or else those that a test admits, or else
/// all. The last two take no memory, however many they are.
struct Selection {
  const Body& body;
  std::span<const Index> listed;
  std::optional<Rivalry> test;

  [[nodiscard]] bool holds(Index vertex) const {
    if (!listed.empty()) return std::ranges::binary_search(listed, vertex);
    return !test || test->admits(vertex);
  }

  template <class Visit>
  void for_each_vertex(const Visit& visit) const {
    const std::size_t count = listed.empty() ? body.skeleton.size() : listed.size();
    for (Index i = 0; i < count; ++i) {
      if (!listed.empty() || holds(i)) visit(listed.empty() ? i : listed[i]);
    }
  }

  /// The ridges and cells that have only these vertices.
  template <class Visit>
  void for_each_site(const Visit& visit) const {
    for_each_vertex([&](Index vertex) {
      for (const Index other : body.skeleton.neighbours(vertex)) {
        if (other < vertex || !holds(other)) continue;
        const Site ridge = {Site::Kind::ridge, vertex, other};
        visit(ridge);
        if (body.has_branches(ridge)) visit(Site{Site::Kind::ridge, vertex, other, 1});
      }
      visit(Site{Site::Kind::cell, vertex});
    });
  }
};

using Selections = std::array<Selection, 2>;

/// All caps, and the faces that start with three of these vertices.
void visit_corners(const Selections& selections, const std::array<Index, 2>& tops,
                   SiteVisitor& visitor) {
  for (std::size_t own = 0; own < 2; ++own) {
    const Selection& chosen = selections[own];
    const Skeleton& skeleton = chosen.body.skeleton;
    const auto visit = [&](const Site& site) { visitor.visit_corner(own, site, tops[1 - own]); };
    if (skeleton.has_disc) visit({.kind = Site::Kind::cap});
    if (skeleton.has_disc && !skeleton.has_apex) visit({.kind = Site::Kind::cap, .branch = 1});
    chosen.for_each_vertex([&](Index vertex) {
      skeleton.for_faces_at(vertex, [&](Index face) {
        const std::span<const Index> corners = skeleton.face(face);
        if (corners[0] == vertex && chosen.holds(corners[1]) && chosen.holds(corners[2])) {
          visit({Site::Kind::face, face});
        }
      });
    });
  }
}

/// Branch and bound over squares on the faces of the cube [-1, 1]³, seen from its centre.
class Culler {
 public:
  Culler(const Pair& pair, double& ceiling, SiteVisitor& visitor)
      : pair_(pair),
        bodies_{RoughBody(pair.bodies[0], -1, pair.unit), RoughBody(pair.bodies[1], 1, pair.unit)},
        offset_(pair.unit * rough_offset(pair.bodies[0].solid, pair.bodies[1].solid)),
        ceiling_(ceiling),
        visitor_(visitor) {}

  void run(const Vec3& hint) {
    Contenders all;
    for (std::size_t i = 0; i < 2; ++i) {
      const std::size_t count = pair_.bodies[i].skeleton.size();
      if (count > Rivalry::most_listed) continue;
      all.lists[i] = std::span(room_[i]).first(count);
      std::iota(all.lists[i].begin(), all.lists[i].end(), Index{0});
    }
    if (const double size = max_abs(hint); size > 0 && std::isfinite(squared_norm(hint))) {
      const Probe near = probe({normalized(hint)}, 0, all);
      if (!all.are_listed()) probe({near.n}, 0, narrowed(all, near, 0));
    }
    constexpr Vec3 x = {1, 0, 0};
    constexpr Vec3 y = {0, 1, 0};
    constexpr Vec3 z = {0, 0, 1};
    search<6>({{{x, y, z}, {-x, y, z}, {y, z, x}, {-y, z, x}, {z, x, y}, {-z, x, y}}}, 0, all);
  }

 private:
  struct Square {
    Vec3 centre;
    Vec3 half_side;
    Vec3 other_half_side;
  };

  /// The vertices of each body that can be the highest somewhere in a region.
  struct Contenders {
    /// Empty while they are too many to list.
    std::array<std::span<Index>, 2> lists;
    /// High ones to climb from.
    std::array<Index, 2> starts{};

    [[nodiscard]] bool are_listed() const { return !lists[0].empty() && !lists[1].empty(); }
    [[nodiscard]] bool are_crowded() const {
      const auto is_few = [](std::span<Index> list) {
        return !list.empty() && list.size() < crowd;
      };
      return std::ranges::none_of(lists, is_few);
    }
  };

  struct Probe {
    Vec3 n;
    std::array<Index, 2> tops;
    double height;
    /// No direction in the square has a smaller h.
    double floor;
  };

  /// Bounds the distance between the unit vectors toward a square's centre and any of its points.
  static double spread_at(int depth) { return 1.4143 / (1 << depth); }

  Probe probe(const Square& square, int depth, const Contenders& among) {
    const Vec3 n = square.centre / norm(square.centre);
    const auto top = [&](std::size_t i) {
      return among.lists[i].empty() ? bodies_[i].climb(n, among.starts[i])
                                    : bodies_[i].top(n, among.lists[i]);
    };
    const RoughBody::Top a = top(0);
    const RoughBody::Top b = top(1);
    const Vec3 point = offset_ + a.point + b.point;
    const double height = dot(n, point);
    // A climb can stop short, which is safe for a floor only.
    if (among.are_listed()) ceiling_ = std::min(ceiling_, height + rough_padding);
    const double spread = spread_at(depth);
    const double loss = spread * (norm(cross(n, point)) + spread / 2 * std::max(height, 0.0));
    return {n, {a.vertex, b.vertex}, height, height - loss - rough_padding};
  }

  template <std::size_t count>
  void search(const std::array<Square, count>& squares, int depth, const Contenders& among) {
    std::array<Probe, count> probes;
    for (std::size_t i = 0; i < count; ++i) probes[i] = probe(squares[i], depth, among);
    // The lowest goes first, to bring the ceiling down.
    const auto lowest = static_cast<std::size_t>(
        std::ranges::min_element(probes, {}, &Probe::height) - probes.begin());
    for (std::size_t step = 0; step < count && !is_done_; ++step) {
      const std::size_t i = (lowest + step) % count;
      if (probes[i].floor <= ceiling_) enter(squares[i], probes[i], depth, among);
    }
  }

  Contenders narrowed(Contenders among, const Probe& at, double spread) {
    among.starts = at.tops;
    for (std::size_t i = 0; i < 2; ++i) {
      const Rivalry rivalry(bodies_[i], at.n, spread, at.tops[i]);
      std::span<Index>& list = among.lists[i];
      if (!list.empty()) {
        const auto admits = [&](Index vertex) { return rivalry.admits(vertex); };
        list = {list.begin(), std::partition(list.begin(), list.end(), admits)};
      } else if (spread * spread * pair_.bodies[i].skeleton.size() < Rivalry::most_listed) {
        // About that many vertices of a round hull are rivals.
        list = rivalry.flood(room_[i]);
      }
    }
    return among;
  }

  [[gnu::noinline]] void visit_region(const Probe& at, double spread, const Contenders& among) {
    const auto selection = [&](std::size_t i) {
      std::ranges::sort(among.lists[i]);
      return Selection{pair_.bodies[i], among.lists[i],
                       Rivalry(bodies_[i], at.n, spread, at.tops[i])};
    };
    const Selections selections = {selection(0), selection(1)};
    visit_corners(selections, at.tops, visitor_);
    visit_pairings(at, spread, selections);
  }

  // Then a whole cone of directions ties, and each region on its rim would list the hubs' edges.
  [[nodiscard]] bool hubs_coincide(const Probe& at) const {
    const auto is_hub = [&](std::size_t i) {
      return pair_.bodies[i].skeleton.neighbours(at.tops[i]).size() >= crowd;
    };
    return at.height - at.floor <= 2 * rough_padding && std::abs(at.height) <= rough_padding &&
           is_hub(0) && is_hub(1);
  }

  void enter(const Square& square, const Probe& at, int depth, Contenders among) {
    if (depth > 0) among = narrowed(among, at, spread_at(depth));
    if (hubs_coincide(at) && std::exchange(may_try_hubs_, false)) {
      is_done_ = visit_parting_face(pair_, at.tops, visitor_);
      if (is_done_) return;
    }
    if (depth == max_depth && among.are_crowded() && std::exchange(may_descend_, false)) {
      is_done_ = visit_by_descent(pair_, at.tops, visitor_);
      if (is_done_) return;
    }
    const std::size_t pairs = among.lists[0].size() * among.lists[1].size();
    if (depth == max_depth ||
        (among.are_listed() && pairs <= (depth < usual_depth ? 1 : many_pairs))) {
      return visit_region(at, spread_at(depth), among);
    }
    const Vec3 u = 0.5 * square.half_side;
    const Vec3 v = 0.5 * square.other_half_side;
    const Vec3& c = square.centre;
    search<4>({{{c - u - v, u, v}, {c + u - v, u, v}, {c + u + v, u, v}, {c - u + v, u, v}}},
              depth + 1, among);
  }

  // At an optimum, a point of each site and the offset add up to h n. Seen along n, that is
  // nothing.
  void visit_pairings(const Probe& at, double spread, const Selections& selections) {
    const Vec3 shift = cross(at.n, offset_);
    const double slack = spread * std::max(std::abs(at.floor), std::abs(ceiling_)) + rough_padding;
    std::array<std::pair<Site, Blob>, 64> batch;
    std::size_t count = 0;
    const auto pair_with_batch = [&] {
      selections[0].for_each_site([&](const Site& site) {
        const Blob blob = bodies_[0].seen(site, at.n, spread);
        const Blob moved = {blob.centre + shift, blob.half, blob.radius + slack,
                            blob.reach + slack};
        for (const auto& [other, other_blob] : std::span(batch).first(count)) {
          if (may_cancel(moved, other_blob)) visitor_.visit_pairing({site, other});
        }
      });
      count = 0;
    };
    selections[1].for_each_site([&](const Site& site) {
      if (count == batch.size()) pair_with_batch();
      batch[count++] = {site, bodies_[1].seen(site, at.n, spread)};
    });
    pair_with_batch();
  }

  const Pair& pair_;
  std::array<RoughBody, 2> bodies_;
  Vec3 offset_;
  double& ceiling_;
  SiteVisitor& visitor_;
  bool may_descend_ = true;
  bool may_try_hubs_ = true;
  bool is_done_ = false;
  std::array<std::array<Index, Rivalry::most_listed>, 2> room_;
};

}  // namespace

void visit_promising_sites(const Pair& pair, const Vec3& hint, double& ceiling,
                           SiteVisitor& visitor) {
  Culler(pair, ceiling, visitor).run(hint);
}

void visit_all_sites(const Pair& pair, SiteVisitor& visitor) {
  const Selections all = {Selection{pair.bodies[0]}, Selection{pair.bodies[1]}};
  visit_corners(all, {}, visitor);
  all[0].for_each_site([&](const Site& first) {
    all[1].for_each_site([&](const Site& second) { visitor.visit_pairing({first, second}); });
  });
}

}  // namespace abut::detail::exact
