#include "scene/near_pairs.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "body/envelope.hpp"
#include "runtime/cancel.hpp"

namespace abut::detail {
namespace {

const HalfSpace* half_space_of(const PlacedEntry& body) {
  const Shape* shape = body.entry->body.shape();
  return shape ? std::get_if<HalfSpace>(&shape->description()) : nullptr;
}

// A half-space's own box is mostly all of space, so its plane stands in for that.
double gap_between(const PlacedEntry& body, const Bounds& box) {
  if (!half_space_of(body)) return safe_norm(gaps(body.box, box));
  const Vec3 up = *half_space_normal(body);
  const Vec3& origin = body.pose->position.vec();
  const double height = dot(up, centre(box) - origin) - dot(abs(up), box.max - centre(box));
  const double gap = height - 0x1p-36 * (max_abs(box) + max_abs(origin)) - 0x1p-1020;
  // It is not a number for a box without end.
  return gap > 0 ? gap : 0;
}

}  // namespace

PlacedEntry placed_entry(const SceneData& scene, BodyId id, const Pose& pose) {
  const SceneData::Entry& entry = *scene.entries[id];
  const Bounds box = world_bounds(entry.body, pose);
  const double size = std::min(max_abs(box) + max_abs(pose.position.vec()), 8 * max_coordinate);
  return {id, &entry, &pose, grown(box, 0x1p-36 * size)};
}

std::optional<Vec3> half_space_normal(const PlacedEntry& body) {
  const HalfSpace* half_space = half_space_of(body);
  if (!half_space) return std::nullopt;
  return body.pose->rotation.matrix() * normalized(half_space->normal);
}

NearPairs::NearPairs(const SceneData& scene, std::span<const PlacedEntry> bodies)
    : scene_(scene), bodies_(bodies) {
  std::vector<BoundsTree::Item> items;
  for (std::uint32_t i = 0; i < bodies.size(); ++i) {
    if (bodies.size() <= few_bodies || half_space_of(bodies[i])) {
      loose_.push_back(i);
    } else {
      items.push_back({centre(bodies[i].box), i});
    }
  }
  if (items.empty()) return;
  std::vector<Bounds> boxes(bodies.size());
  std::ranges::transform(bodies, boxes.begin(), &PlacedEntry::box);
  tree_ = BoundsTree(std::move(items), boxes);
  nodes_ = tree_.nodes();
  groups_ = bits_by_group();
  bits_.resize(nodes_.size());
  for (std::size_t i = bits_.size(); i-- > 0;) {
    const auto add = [&](const GroupBits& more) {
      bits_[i] = {bits_[i].own | more.own, bits_[i].partners | more.partners};
    };
    for (const auto& item : tree_.items_of(nodes_[i]))
      add(groups_[bodies[item.index].entry->group]);
    if (nodes_[i].count > 0) continue;
    add(bits_[i + 1]);
    add(bits_[nodes_[i].first]);
  }
}

std::vector<NearPairs::GroupBits> NearPairs::bits_by_group() const {
  constexpr std::size_t shared_bit = 63;
  std::vector<std::size_t> sizes(scene_.groups.size());
  for (const PlacedEntry& body : bodies_) ++sizes[body.entry->group];
  std::vector<std::size_t> ranked(sizes.size());
  std::iota(ranked.begin(), ranked.end(), 0);
  std::ranges::sort(ranked, std::greater(), [&](std::size_t group) { return sizes[group]; });

  std::vector<GroupBits> bits(sizes.size());
  for (std::size_t rank = 0; rank < ranked.size(); ++rank)
    bits[ranked[rank]] = {std::uint64_t{1} << std::min(rank, shared_bit), ~std::uint64_t{0}};
  const auto exclude = [&](std::size_t group, std::size_t partner) {
    if (bits[partner].own >> shared_bit == 0) bits[group].partners &= ~bits[partner].own;
  };
  for (const auto& [a, b] : scene_.excluded_groups) {
    exclude(a, b);
    exclude(b, a);
  }
  return bits;
}

std::vector<NearPair> NearPairs::nearest() { return search(infinity, !nodes_.empty()); }
std::vector<NearPair> NearPairs::within(double limit) { return search(limit, false); }

std::vector<NearPair> NearPairs::search(double limit, bool narrows) {
  limit_ = limit;
  narrows_ = narrows;
  if (!nodes_.empty()) search_under(0);
  for (auto body = loose_.begin(); body != loose_.end(); ++body) {
    if (!nodes_.empty()) search_beside(*body, 0);
    for (const std::uint32_t other : std::span(loose_.begin(), body)) offer(other, *body);
  }
  std::erase_if(found_, [&](const NearPair& pair) { return pair.gap > limit_; });
  std::ranges::sort(found_, {},
                    [](const NearPair& pair) { return std::tie(pair.gap, pair.bodies); });
  return std::exchange(found_, {});
}

void NearPairs::search_under(std::uint32_t node) {
  if ((bits_[node].own & bits_[node].partners) == 0) return;
  if (nodes_[node].count > 0) return search_leaves(nodes_[node], nodes_[node]);
  search_under(node + 1);
  search_under(nodes_[node].first);
  search_between(node + 1, nodes_[node].first);
}

void NearPairs::search_between(std::uint32_t a, std::uint32_t b) {
  if (!is_near(nodes_[a].box, nodes_[b].box) || (bits_[a].own & bits_[b].partners) == 0) return;
  const auto size = [](const BoundsTree::Node& node) {
    return node.count > 0 ? -1 : max_abs(node.box.max - node.box.min);
  };
  if (size(nodes_[a]) < size(nodes_[b])) std::swap(a, b);
  if (nodes_[a].count > 0) return search_leaves(nodes_[a], nodes_[b]);
  std::array halves = {a + 1, nodes_[a].first};
  const auto remoteness = [&](std::uint32_t node) {
    return squared_norm(gaps(nodes_[node].box, nodes_[b].box));
  };
  if (narrows_ && remoteness(halves[1]) < remoteness(halves[0])) std::swap(halves[0], halves[1]);
  for (const std::uint32_t half : halves) search_between(half, b);
}

[[gnu::flatten]] void NearPairs::search_leaves(const BoundsTree::Node& a,
                                               const BoundsTree::Node& b) {
  const std::span others = tree_.items_of(b);
  for (std::size_t done = 0; const BoundsTree::Item& item : tree_.items_of(a)) {
    const PlacedEntry& body = bodies_[item.index];
    const std::size_t count = &a == &b ? done++ : others.size();
    if (!is_near(body.box, b.box)) continue;
    for (const BoundsTree::Item& other : others.first(count)) {
      const PlacedEntry& partner = bodies_[other.index];
      if (is_near(body.box, partner.box) &&
          (groups_[body.entry->group].partners & groups_[partner.entry->group].own) != 0)
        offer(item.index, other.index);
    }
  }
}

// Twice the gaps, without a branch.
bool NearPairs::is_near(const Bounds& a, const Bounds& b) const {
  const Vec3 over = max(a.min - b.max, b.min - a.max);
  return squared_norm(over + abs(over)) <= limit_ * limit_ * (4 + 0x1p-38) + 0x1p-1020;
}

void NearPairs::search_beside(std::uint32_t loose, std::uint32_t node) {
  if (gap_between(bodies_[loose], nodes_[node].box) > limit_) return;
  for (const BoundsTree::Item& item : tree_.items_of(nodes_[node])) offer(loose, item.index);
  if (nodes_[node].count > 0) return;
  search_beside(loose, node + 1);
  search_beside(loose, nodes_[node].first);
}

[[gnu::noinline]] void NearPairs::offer(std::uint32_t a, std::uint32_t b) {
  cancellation_point(found_.size());
  if (half_space_of(bodies_[b])) std::swap(a, b);
  const double gap = gap_between(bodies_[a], bodies_[b].box);
  if (gap > limit_ || scene_.is_excluded(bodies_[a].id, bodies_[b].id)) return;
  found_.push_back({gap, {std::min(a, b), std::max(a, b)}});
  if (narrows_) limit_ = gap;
}

}  // namespace abut::detail
