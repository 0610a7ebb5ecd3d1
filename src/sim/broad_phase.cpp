#include "sim/broad_phase.hpp"

#include <optional>

#include "abut/scene.hpp"
#include "mesh/nearby_facets.hpp"
#include "sim/burial.hpp"
#include "sim/cells.hpp"
#include "sim/contacts.hpp"

namespace abut::detail::dynamics {
namespace {

using Flags = std::vector<std::uint8_t>;

// False only if the balls about the two positions stay clear of each other.
bool balls_can_meet(const WorldData& world, Index a, Index b) {
  const Entry& of_a = world.entries[a];
  const Entry& of_b = world.entries[b];
  if (!of_a.core || !of_b.core) return true;
  const double reach = of_a.core->reach + of_b.core->reach + of_a.contact_distance;
  return squared_norm(gaps(world.movers[a].cell, world.movers[b].cell)) <=
         (1 + 0x1p-40) * reach * reach;
}

bool reaches_half_space(const WorldData& world, Index half_space, const Bounds& range) {
  const Vec3 outward = world.piece(half_space).outward();
  const Vec3& origin = world.movers[half_space].position;
  const double lowest =
      dot(outward, centre(range) - origin) - 0.5 * dot(abs(outward), range.max - range.min);
  return lowest <= 0x1p-44 * (max_abs(range) + max_abs(origin));
}

// In order, the pairs of bodies that can meet from within their cells, if one of those is new.
std::vector<std::array<Index, 2>> pairs_of_bodies(const WorldData& world, const Flags& is_new) {
  std::vector<Index> bounded;
  std::vector<Index> half_spaces;
  std::vector<Bounds> ranges;
  for (Index i = 0; i < world.entries.size(); ++i) {
    const bool is_bounded = !world.entries[i].is_half_space();
    (is_bounded ? bounded : half_spaces).push_back(i);
    if (is_bounded) ranges.push_back(range_of(world, i));
  }
  std::vector<std::array<Index, 2>> found;
  for (const auto& [i, j] : overlapping_pairs(ranges)) {
    const Index a = bounded[i];
    const Index b = bounded[j];
    if (!is_new[a] && !is_new[b]) continue;
    if (balls_can_meet(world, a, b) && can_meet(world, a, b)) found.push_back({a, b});
  }
  const auto sorted = std::ssize(found);
  for (const Index half_space : half_spaces) {
    for (std::size_t i = 0; i < bounded.size(); ++i) {
      const Index a = std::min(bounded[i], half_space);
      const Index b = std::max(bounded[i], half_space);
      if (!is_new[a] && !is_new[b]) continue;
      if (reaches_half_space(world, half_space, ranges[i]) && can_meet(world, a, b)) {
        found.push_back({a, b});
      }
    }
  }
  std::sort(found.begin() + sorted, found.end());
  std::inplace_merge(found.begin(), found.begin() + sorted, found.end());
  return found;
}

// Makes the new list of pairs, in order, and carries over those that the old one has.
class PairMerger {
 public:
  PairMerger(WorldData& world, const Flags& is_new, const Burials& burials)
      : world_(world), is_new_(is_new), burials_(burials) {
    world.scratch.pairs.clear();
    world.scratch.caches.clear();
  }

  void add_bodies(Index a, Index b) {
    skip_to({a, b, 0});
    const std::optional<WholePair> buried = burial_of(a, b);
    const Index mesh = world_.entries[a].core ? b : a;
    const Mesh* facets = world_.entries[mesh].core ? nullptr : world_.entries[mesh].body.mesh();
    if (facets && !world_.entries[a].properties.sensor && !world_.entries[b].properties.sensor) {
      const Bounds range = range_of(world_, mesh == a ? b : a);
      for (const Index facet : facets_meeting(*facets, world_.pose(mesh), range)) {
        if (!buried || heeds_facet(world_, buried->pair, facet)) add(a, b, facet);
      }
    } else if (!buried) {
      add(a, b, no_facet);
    }
    if (buried) keep(*buried);
  }

  void finish() {
    skip_to({no_set, no_set, no_facet});
    std::swap(world_.pairs, world_.scratch.pairs);
    std::swap(world_.caches, world_.scratch.caches);
  }

 private:
  [[nodiscard]] std::optional<WholePair> burial_of(Index a, Index b) const {
    if (world_.buried.empty()) return {};
    if (const auto found = burials_.find({a, b}); found != burials_.end()) return found->second;
    const std::vector<Pair>& old = world_.pairs;
    for (std::size_t i = next_; i < old.size() && old[i].a == a && old[i].b == b; ++i) {
      if (old[i].buried) return WholePair{old[i], world_.caches[i]};
    }
    return {};
  }

  void append(const Pair& pair, const PairCache& cache) {
    world_.scratch.pairs.push_back(pair);
    world_.scratch.caches.push_back(cache);
  }

  // On the way, it carries over the pairs that have no new cell.
  void skip_to(const std::tuple<Index, Index, Index>& key) {
    for (; next_ < world_.pairs.size() && world_.pairs[next_].key() < key; ++next_) {
      const Pair& pair = world_.pairs[next_];
      if (!is_new_[pair.a] && !is_new_[pair.b]) append(pair, world_.caches[next_]);
    }
  }

  void add(Index a, Index b, Index facet) {
    skip_to({a, b, facet});
    if (next_ < world_.pairs.size() && world_.pairs[next_].key() == std::tuple(a, b, facet)) {
      append(world_.pairs[next_], world_.caches[next_]);
    } else {
      keep(make_pair_of(world_, a, b, facet));
    }
  }

  void keep(const WholePair& whole) {
    const Pair& pair = whole.pair;
    append(pair, whole.cache);
    if (!pair.touching) return;
    for (const Index i : {pair.a, pair.b}) {
      world_.movers[i].wake();
      world_.movers[i].has_new_contact = true;
    }
  }

  WorldData& world_;
  const Flags& is_new_;
  const Burials& burials_;
  /// The first old pair that has not been passed.
  std::size_t next_ = 0;
};

void find_clusters(WorldData& world) {
  Clusters& clusters = world.clusters;
  std::vector<Index> moving(world.movers.size());
  for (Index i = 0; i < moving.size(); ++i) moving[i] = world.movers[i].is_fixed() ? no_set : i;
  // The pairs are many and large, so they are read once.
  std::vector<Index> body_of_pair(world.pairs.size(), no_set);
  std::vector<Index> acting;
  clusters.sensing.clear();
  clusters.sets.reset(moving.size());
  for (Index i = 0; i < world.pairs.size(); ++i) {
    const Pair& pair = world.pairs[i];
    if (pair.senses) {
      clusters.sensing.push_back(i);
      continue;
    }
    clusters.sets.join(moving[pair.a], moving[pair.b]);
    body_of_pair[i] = std::min(moving[pair.a], moving[pair.b]);
    if (pair.acts) acting.push_back(i);
  }
  for (const Link& link : world.links) clusters.sets.join(moving[link.a], moving[link.b]);
  clusters.count = clusters.sets.number();

  const auto cluster_of = [&](Index body) {
    return body == no_set ? no_set : clusters.sets.set_of(body);
  };
  clusters.bodies.fill(clusters.count, moving.size(),
                       [&](Index i) { return cluster_of(moving[i]); });
  clusters.pairs.fill(clusters.count, world.pairs.size(),
                      [&](Index i) { return cluster_of(body_of_pair[i]); });
  clusters.acting.assign(clusters.count, {});
  for (const Index i : acting) clusters.acting[cluster_of(body_of_pair[i])].push_back(i);
  clusters.links.fill(clusters.count, world.links.size(), [&](Index i) {
    const Link& link = world.links[i];
    return cluster_of(std::min(moving[link.a], moving[link.b]));
  });
  world.clusters_are_stale = false;
  world.touched_is_stale = true;
}

}  // namespace

bool can_meet(const WorldData& world, Index a, Index b) {
  const sim::Properties& of_a = world.entries[a].properties;
  const sim::Properties& of_b = world.entries[b].properties;
  using enum sim::Motion;
  if (of_a.sensor || of_b.sensor) {
    if (of_a.sensor == of_b.sensor || (of_a.sensor ? of_b : of_a).motion == fixed) return false;
  } else if (of_a.motion == collision_free || of_b.motion == collision_free ||
             (of_a.motion == fixed && of_b.motion == fixed)) {
    return false;
  }
  if (world.excluded.contains({world.entries[a].id, world.entries[b].id})) return false;
  return world.excluded_groups.empty() ||
         !world.excluded_groups.contains(
             {std::min(of_a.group, of_b.group), std::max(of_a.group, of_b.group)});
}

void update_pairs(WorldData& world) {
  if (std::ranges::any_of(world.movers, &Mover::cell_changed)) {
    Flags is_new(world.movers.size());
    std::ranges::transform(world.movers, is_new.begin(), &Mover::cell_changed);
    const std::vector<std::array<Index, 2>> near = pairs_of_bodies(world, is_new);
    const Burials burials = find_burials(world, near);
    for (const auto& [bodies, whole] : burials) world.buried.push_back(world.mover_of(whole.pair));
    PairMerger merger(world, is_new, burials);
    for (const auto& [a, b] : near) merger.add_bodies(a, b);
    merger.finish();
    for (Mover& body : world.movers) body.cell_changed = body.placed = false;
    world.clusters_are_stale = true;
  }
  if (world.clusters_are_stale) find_clusters(world);
}

}  // namespace abut::detail::dynamics
