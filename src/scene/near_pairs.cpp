#include "scene/near_pairs.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "runtime/cancel.hpp"

namespace abut::detail {
namespace {

const HalfSpace* half_space_of(const PlacedEntry& body) {
  const Shape* shape = body.entry->body.shape();
  return shape ? std::get_if<HalfSpace>(&shape->description()) : nullptr;
}

// A half-space's own box is mostly all of space, so its plane stands in for that.
double gap_between(const PlacedEntry& body, const Bounds& box) {
  const HalfSpace* half_space = half_space_of(body);
  if (!half_space) return safe_norm(gaps(body.box, box));
  const Vec3 up = body.pose->rotation.matrix() * normalized(half_space->normal);
  const Vec3& origin = body.pose->position.vec();
  const double height = dot(up, centre(box) - origin) - dot(abs(up), box.max - centre(box));
  const double gap = height - 0x1p-36 * (max_abs(box) + max_abs(origin)) - 0x1p-1020;
  // It is not a number for a box without end.
  return gap > 0 ? gap : 0;
}

}  // namespace

NearPairs::NearPairs(const SceneData& scene, std::span<const PlacedEntry> bodies)
    : scene_(scene), bodies_(bodies) {
  std::vector<BoundsTree::Item> items;
  for (std::uint32_t i = 0; i < bodies.size(); ++i) {
    if (bodies.size() <= few_bodies || half_space_of(bodies[i])) {
      loose_.push_back(i);
    } else {
      items.push_back({bodies[i].box, i});
    }
  }
  if (items.empty()) return;
  tree_ = BoundsTree(std::move(items));
  const std::vector<GroupBits> groups = bits_by_group();
  bits_.resize(tree_.nodes.size());
  for (std::size_t i = bits_.size(); i-- > 0;) {
    const auto& [box, second, index] = tree_.nodes[i];
    bits_[i] = second == 0 ? groups[bodies[index].entry->group]
                           : GroupBits{bits_[i + 1].own | bits_[second].own,
                                       bits_[i + 1].partners | bits_[second].partners};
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

std::vector<NearPair> NearPairs::nearest() { return search(infinity, !tree_.nodes.empty()); }
std::vector<NearPair> NearPairs::within(double limit) { return search(limit, false); }

std::vector<NearPair> NearPairs::search(double limit, bool narrows) {
  limit_ = limit;
  narrows_ = narrows;
  if (!tree_.nodes.empty()) search_under(0);
  for (auto body = loose_.begin(); body != loose_.end(); ++body) {
    if (!tree_.nodes.empty()) search_beside(*body, 0);
    for (const std::uint32_t other : std::span(loose_.begin(), body)) {
      const bool leads = half_space_of(bodies_[*body]) != nullptr;
      offer(other, *body,
            gap_between(bodies_[leads ? *body : other], bodies_[leads ? other : *body].box));
    }
  }
  std::erase_if(found_, [&](const NearPair& pair) { return pair.gap > limit_; });
  std::ranges::sort(found_, {},
                    [](const NearPair& pair) { return std::tie(pair.gap, pair.bodies); });
  return std::exchange(found_, {});
}

void NearPairs::search_under(std::uint32_t node) {
  const std::uint32_t second = tree_.nodes[node].second_child;
  if (second == 0 || (bits_[node].own & bits_[node].partners) == 0) return;
  search_under(node + 1);
  search_under(second);
  search_between(node + 1, second);
}

void NearPairs::search_between(std::uint32_t a, std::uint32_t b) {
  const auto box = [&](std::uint32_t node) -> const Bounds& { return tree_.nodes[node].box; };
  const Vec3 gap = gaps(box(a), box(b));
  if (squared_norm(gap) > limit_ * limit_ * (1 + 0x1p-40) + 0x1p-1020 ||
      (bits_[a].own & bits_[b].partners) == 0)
    return;
  const auto size = [&](std::uint32_t node) {
    return tree_.nodes[node].is_leaf() ? -1 : max_abs(box(node).max - box(node).min);
  };
  if (size(a) < size(b)) std::swap(a, b);
  if (tree_.nodes[a].is_leaf())
    return offer(tree_.nodes[a].index, tree_.nodes[b].index, safe_norm(gap));
  std::array children = {a + 1, tree_.nodes[a].second_child};
  const auto remoteness = [&](std::uint32_t node) { return squared_norm(gaps(box(node), box(b))); };
  if (narrows_ && remoteness(children[1]) < remoteness(children[0]))
    std::swap(children[0], children[1]);
  for (const std::uint32_t child : children) search_between(child, b);
}

void NearPairs::search_beside(std::uint32_t loose, std::uint32_t node) {
  const auto& [box, second, index] = tree_.nodes[node];
  const double gap = gap_between(bodies_[loose], box);
  if (gap > limit_) return;
  if (second == 0) return offer(loose, index, gap);
  search_beside(loose, node + 1);
  search_beside(loose, second);
}

void NearPairs::offer(std::uint32_t a, std::uint32_t b, double gap) {
  cancellation_point(found_.size());
  if (gap > limit_ || scene_.is_excluded(bodies_[a].id, bodies_[b].id)) return;
  found_.push_back({gap, {std::min(a, b), std::max(a, b)}});
  if (narrows_) limit_ = gap;
}

}  // namespace abut::detail
