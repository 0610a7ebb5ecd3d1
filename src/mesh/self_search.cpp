#include "mesh/self_search.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <memory>
#include <optional>

#include "mesh/positions.hpp"
#include "tree/fold_boxes.hpp"
#include "tree/leaf_filter.hpp"
#include "tree/pair_walk.hpp"
#include "tree/tree_frame.hpp"

namespace abut::detail {
namespace {

// The boxes of facets round one hub all meet there. The directions in which they leave it part
// them.
struct HubFan {
  // The name of a corner that all the facets have.
  std::optional<std::uint32_t> hub;
  // Holds each unit vector from the hub into a facet.
  Bounds directions;
};

// One for each box of the tree, or none if no vertex has enough facets to make that worth while.
std::vector<HubFan> hub_fans(const MeshData& mesh, std::span<const Facet> names) {
  constexpr std::uint32_t least_fan = 64;
  std::vector<std::uint32_t> uses(mesh.vertices.size());
  for (const Facet& facet : names) {
    for (const std::uint32_t name : facet) {
      if (name >= uses.size()) uses.resize(name + std::size_t{1});
      ++uses[name];
    }
  }
  if (std::ranges::max(uses) < least_fan) return {};
  const auto of_facet = [&](std::uint32_t facet) -> HubFan {
    const auto hub =
        std::ranges::max_element(names[facet], {}, [&](std::uint32_t name) { return uses[name]; });
    if (uses[*hub] < least_fan) return {};
    const Triangle triangle = mesh.triangle(facet);
    const auto at = static_cast<std::size_t>(hub - names[facet].begin());
    const Vec3 left = triangle.points[(at + 1) % 3] - triangle.points[at];
    const Vec3 right = triangle.points[(at + 2) % 3] - triangle.points[at];
    if (left == Vec3{} || right == Vec3{}) return {};
    const std::array ends = {normalized(left), normalized(right)};
    // An arc is no further than this from its chord.
    return {*hub, grown(bounds_of(ends), squared_norm(ends[0] - ends[1]) / 4 + 0x1p-40)};
  };
  return fold_boxes(mesh.tree, of_facet, [](const HubFan& a, const HubFan& b) {
    return a.hub == b.hub ? HubFan{a.hub, merged(a.directions, b.directions)} : HubFan{};
  });
}

class SelfSearch {
 public:
  SelfSearch(const MeshData& mesh, const SelfVisitor& visit)
      : mesh_(mesh),
        placed_(mesh.tree, unmoved_.matrix(), {}),
        frame_(placed_, placed_),
        leaves_(std::make_unique_for_overwrite<LeafFacets[]>(mesh.tree.nodes.size())),
        facet_slots_(mesh.tree.nodes.size()),
        visit_(visit) {}

  bool run(std::span<const Facet> names, Threads threads) {
    parallel_for(facet_slots_.size(), facet_grain / node_width, threads,
                 [&](std::size_t node) { read_facets(node, names); });
    fans_ = hub_fans(mesh_, names);
    walk_pairs(OfferedBoxes{}, threads, [&](const auto& pair, auto& due) {
      if (goes_on_) open(pair, due);
    });
    return goes_on_;
  }

 private:
  // Some facets of one node.
  struct Bunch {
    std::size_t node;
    unsigned slots;
  };

  void read_facets(std::size_t index, std::span<const Facet> names) {
    const BoxNode& node = mesh_.tree.nodes[index];
    const IntoTree into_tree(mesh_.tree);
    unsigned slots = 0;
    for (std::size_t slot = 0; slot < node_width; ++slot) {
      if (node.child[slot] == 0 && node.least_facet[slot] != BoxNode::empty) slots |= 1U << slot;
    }
    const bool has_groups = node.child != Slots<std::uint32_t>{};
    facet_slots_[index] = static_cast<std::uint8_t>(has_groups ? 0 : slots);
    for (std::size_t slot = 0; slots != 0 && slot < node_width; ++slot) {
      const std::int32_t facet = std::max(node.least_facet[slot], 0);
      for (std::size_t i = 0; i < 3; ++i) {
        set_slot(leaves_[index].corners[i], slot,
                 into_tree(mesh_.vertices[mesh_.facets[facet][i]]));
        leaves_[index].names[i][slot] = static_cast<std::int32_t>(names[facet][i]);
      }
    }
  }

  // It has no slots if the box holds groups.
  [[nodiscard]] Bunch bunch_in(std::uint32_t box) const {
    const std::uint32_t child = mesh_.tree.child(box);
    if (child == 0) return {box / node_width, 1U << box % node_width};
    return {child, facet_slots_[child]};
  }

  void open(OfferedBoxes pair, std::vector<OfferedBoxes>& due) {
    const auto [i, j] = pair.boxes;
    if (!fans_.empty() && fans_[i].hub && fans_[i].hub == fans_[j].hub &&
        !overlap(fans_[i].directions, fans_[j].directions))
      return;
    const Bunch a = bunch_in(i);
    const Bunch b = bunch_in(j);
    if (a.slots != 0 && b.slots != 0) return test_facets(a, b, i == j);
    Slots<OfferedBoxes> inner;
    if (i != j) {
      if (a.slots != 0 || b.slots != 0) pair.side_to_open = a.slots != 0 ? 1 : 0;
      const std::size_t count = open_pair(placed_, placed_, frame_, 0, pair, inner);
      due.insert(due.end(), inner.begin(), inner.begin() + count);
      return;
    }
    const BoxRange boxes = mesh_.tree.boxes_in(mesh_.tree.child(i));
    for (std::uint32_t box = boxes.first; box < boxes.last; ++box) {
      const std::size_t count = open_pair(placed_, placed_, frame_, 0, {{box, i}, 1}, inner);
      for (const OfferedBoxes& offered : std::span(inner).first(count)) {
        if (offered.boxes[1] >= box) due.push_back(offered);
      }
    }
  }

  void test_facets(const Bunch& a, const Bunch& b, bool are_same) {
    constexpr SlotPairs ascending = 0x0080'c0e0'f0f8'fcfe;
    SlotPairs pairs = 0;
    for (std::size_t slot = 0; slot < node_width; ++slot)
      pairs |= SlotPairs{(a.slots >> slot & 1) * b.slots} << (node_width * slot);
    pairs = pairs_that_may_cross(leaves_[a.node], leaves_[b.node],
                                 are_same ? pairs & ascending : pairs);
    for (; pairs != 0; pairs &= pairs - 1) {
      const std::size_t bit = std::countr_zero(pairs);
      const auto facet_at = [&](std::size_t node, std::size_t slot) {
        return static_cast<std::uint32_t>(mesh_.tree.nodes[node].least_facet[slot]);
      };
      const std::uint32_t i = facet_at(a.node, bit / node_width);
      const std::uint32_t j = facet_at(b.node, bit % node_width);
      if (!visit_(std::min(i, j), std::max(i, j))) goes_on_ = false;
    }
  }

  const MeshData& mesh_;
  Rotation unmoved_;
  PlacedTree placed_;
  PairFrame frame_;
  // For each node. Only those with a facet are set.
  std::unique_ptr<LeafFacets[]> leaves_;
  // For each node that holds facets alone, a bit for each of them.
  std::vector<std::uint8_t> facet_slots_;
  std::vector<HubFan> fans_;
  const SelfVisitor& visit_;
  std::atomic<bool> goes_on_ = true;
};

}  // namespace

std::vector<Facet> welded_facets(const MeshData& mesh) {
  return renamed(mesh.facets, first_equal_points(mesh.vertices));
}

bool search_self(const MeshData& mesh, std::span<const Facet> names, Threads threads,
                 const SelfVisitor& visit) {
  return SelfSearch(mesh, visit)
      .run(names, mesh.facets.size() <= facet_grain ? Threads{1} : threads);
}

}  // namespace abut::detail
