#include "tree/refit.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "tree/tree_frame.hpp"

namespace abut::detail {
namespace {

// A tree has decayed when its groups are this much looser than they were built, on average.
// Searches slow down by about as much.
constexpr double most_decay = 1.5;
// No one group counts as looser than this many times what it was.
constexpr double most_growth = 16;

// The most points of a box among which its anchors are chosen.
constexpr std::uint32_t anchor_samples = 3 * node_width;

Vec3 slot_of(const SlotPoints& points, std::size_t slot) {
  return {points[0][slot], points[1][slot], points[2][slot]};
}

class Planner {
 public:
  Planner(RefitPlan& plan, const BoxTree& tree, std::span<const Vec3> vertices,
          std::span<const Facet> facets)
      : plan_(plan), tree_(tree), vertices_(vertices), facets_(facets), places_(vertices.size()) {}

  void run() {
    plan_.leaves.reserve(facets_.size() / node_width + 1);
    plan_.branches.reserve(tree_.nodes.size() - facets_.size() / node_width + 1);
    plan_.points.reserve(3 * facets_.size() / 2);
    add_node(0);
    plan_.used.reserve(places_.size());
    for (std::uint32_t i = 0; i < places_.size(); ++i) {
      if (places_[i] != 0) plan_.used.push_back({i});
    }
  }

 private:
  [[nodiscard]] std::uint32_t point_count() const {
    return static_cast<std::uint32_t>(plan_.points.size());
  }

  void add_node(std::uint32_t index) {
    const BoxNode& node = tree_.nodes[index];
    const std::size_t count = tree_.boxes_in(index).last - index * node_width;
    const auto children = std::span(node.child).first(count);
    if (std::ranges::count(children, 0U) > 0) add_leaf(index, count);
    if (std::ranges::max(children) == 0) return;
    RefitPlan::Branch branch = {.node = index};
    for (std::size_t slot = 0; slot < count; ++slot) {
      if (children[slot] == 0) continue;
      branch.first_leaf[slot] = static_cast<std::uint32_t>(plan_.leaves.size());
      branch.guides.first[slot] = point_count();
      add_node(children[slot]);
      branch.leaf_count[slot] =
          static_cast<std::uint32_t>(plan_.leaves.size()) - branch.first_leaf[slot];
      branch.guides.last[slot] = point_count();
      anchor(node, slot, branch.guides);
    }
    plan_.branches.push_back(branch);
  }

  void add_leaf(std::uint32_t index, std::size_t count) {
    RefitPlan::Leaf& leaf = plan_.leaves.emplace_back();
    leaf.node = index;
    const std::uint32_t first = point_count();
    for (std::size_t slot = 0; slot < node_width; ++slot) {
      const Facet& facet = facets_[tree_.nodes[index].least_facet[std::min(slot, count - 1)]];
      for (std::size_t i = 0; i < 3; ++i) {
        if (places_[facet[i]] <= first) {
          plan_.points.push_back(facet[i]);
          places_[facet[i]] = point_count();
        }
        leaf.corners[i][slot] = places_[facet[i]] - 1;
      }
    }
    while (point_count() < first + node_width) plan_.points.push_back(plan_.points[first]);
  }

  // The anchors are the ends along the box's first axis, and the point farthest from their line.
  void anchor(const BoxNode& node, std::size_t slot, GroupGuides& guides) const {
    const Vec3 u = slot_of(node.axis_u, slot);
    const std::uint32_t first = guides.first[slot];
    const std::uint32_t stride = (guides.last[slot] - first - 1) / anchor_samples + 1;
    const double scale = 1 / tree_.unit;
    const auto offset = [&](std::uint32_t from, std::uint32_t to) {
      return scale * (vertices_[plan_.points[to]] - vertices_[plan_.points[from]]);
    };
    const auto best_by = [&](const auto& score) {
      std::pair best = {-infinity, first};
      for (std::uint32_t i = first; i < guides.last[slot]; i += stride) {
        const double value = score(i);
        best = {std::max(best.first, value), value > best.first ? i : best.second};
      }
      return best.second;
    };
    const std::uint32_t a = best_by([&](std::uint32_t i) { return -dot(offset(first, i), u); });
    const std::uint32_t b = best_by([&](std::uint32_t i) { return dot(offset(first, i), u); });
    const Vec3 along = offset(a, b);
    const std::uint32_t c =
        best_by([&](std::uint32_t i) { return squared_norm(cross(along, offset(a, i))); });
    guides.anchors[0][slot] = a;
    guides.anchors[1][slot] = b;
    guides.anchors[2][slot] = c;

    const Vec3 aside = offset(a, c);
    const double area = norm(cross(along, aside));
    // A sliver of a triangle gives its own axes.
    const bool is_sound = area > 0x1p-10 * squared_norm(along) + 0x1p-50;
    const Vec3 up = cross(along, aside) / std::sqrt(is_sound ? area : 1);
    const Matrix3 inverse = {cross(aside, up), cross(up, along), cross(along, aside)};
    const Vec3 v = slot_of(node.axis_v, slot);
    set_slot(guides.u, slot, narrowed(is_sound ? inverse * u / area : Vec3{1, 0, 0}));
    set_slot(guides.v, slot, narrowed(is_sound ? inverse * v / area : Vec3{0, 1, 0}));
  }

  RefitPlan& plan_;
  const BoxTree& tree_;
  std::span<const Vec3> vertices_;
  std::span<const Facet> facets_;
  // For each vertex, one more than its latest place among the plan's points, or zero.
  std::vector<std::uint32_t> places_;
};

// Mostly each box's area. Its length counts a little, since the facets may be segments.
Slots<float> box_costs(const BoxNode& node) {
  Slots<float> costs;
  for (std::size_t slot = 0; slot < node_width; ++slot) {
    const float x = node.half[0][slot];
    const float y = node.half[1][slot];
    const float z = node.half[2][slot];
    costs[slot] = x * y + y * z + z * x + (x * x + y * y + z * z) / 32;
  }
  return costs;
}

double facet_costs(const BoxNode& node) {
  const Slots<float> costs = box_costs(node);
  float sum = 0;
  for (std::size_t slot = 0; slot < node_width; ++slot) {
    if (node.child[slot] == 0 && node.least_facet[slot] != BoxNode::empty) sum += costs[slot];
  }
  return sum;
}

// The cost of each group's box over that of its facets' boxes, which no rigid motion or change of
// scale alters. `sums` has the cost of the facets before each leaf.
Slots<float> looseness_of(const RefitPlan::Branch& branch, const BoxTree& tree,
                          std::span<const double> sums) {
  // Single precision resolves no smaller box.
  constexpr float least_cost = 0x1p-44F;
  Slots<float> ratios = box_costs(tree.nodes[branch.node]);
  for (std::size_t slot = 0; slot < node_width; ++slot) {
    const std::uint32_t first = branch.first_leaf[slot];
    const auto inner = static_cast<float>(sums[first + branch.leaf_count[slot]] - sums[first]);
    ratios[slot] = (ratios[slot] + least_cost) / (inner + least_cost);
  }
  return ratios;
}

// Each group counts by its leaves, so that each level of the tree counts alike.
bool has_decayed(const RefitPlan& plan, const BoxTree& tree, std::span<const double> sums) {
  double excess = 0;
  for (const RefitPlan::Branch& branch : plan.branches) {
    const Slots<float> looseness = looseness_of(branch, tree, sums);
    for (std::size_t slot = 0; slot < node_width; ++slot) {
      const double growth = looseness[slot] / branch.looseness[slot];
      excess += branch.leaf_count[slot] * (std::min(growth, most_growth) - most_decay);
    }
  }
  return excess > 0;
}

// Gives each leaf's `facet_costs`. Gathering ahead hides the wait for what was stored singly.
void refit_leaves(std::span<const RefitPlan::Leaf> leaves, const PointColumns& points,
                  BoxTree& tree, std::span<double> costs) {
  std::array<SlotTriangles, 16> facets;
  std::array<BoxNode*, facets.size()> nodes;
  for (std::size_t first = 0; first < leaves.size(); first += facets.size()) {
    const std::size_t count = std::min(facets.size(), leaves.size() - first);
    for (std::size_t i = 0; i < count; ++i) {
      gather(leaves[first + i].corners, points, facets[i]);
      nodes[i] = &tree.nodes[leaves[first + i].node];
    }
    fit_facet_boxes(std::span(facets).first(count), nodes);
    for (std::size_t i = 0; i < count; ++i) costs[first + i] = facet_costs(*nodes[i]);
  }
}

}  // namespace

RefitPlan::RefitPlan(const BoxTree& tree, std::span<const Vec3> vertices,
                     std::span<const Facet> facets) {
  Planner(*this, tree, vertices, facets).run();
  std::vector<double> sums(leaves.size() + 1);
  for (std::size_t i = 0; i < leaves.size(); ++i)
    sums[i + 1] = sums[i] + facet_costs(tree.nodes[leaves[i].node]);
  for (Branch& branch : branches) branch.looseness = looseness_of(branch, tree, sums);
}

std::optional<BoxTree> refitted(const BoxTree& before, const RefitPlan& plan,
                                std::span<const Vec3> vertices, Threads threads) {
  constexpr std::size_t leaf_grain = facet_grain / node_width;
  if (plan.leaves.size() <= 4 * leaf_grain) threads = {1};
  BoxTree tree(Envelope{});
  tree.nodes = plan.exchange_spare({});
  tree = before;
  fit_frame(tree, vertices, std::span(plan.used), threads);

  const std::size_t count = plan.points.size();
  std::vector<float> coordinates(3 * count);
  parallel_ranges(count, facet_grain, threads, [&](std::size_t begin, std::size_t end) {
    const IntoTree into_tree(tree);
    for (std::size_t i = begin; i < end; ++i) {
      const auto [x, y, z] = into_tree(vertices[plan.points[i]]);
      coordinates[i] = x;
      coordinates[count + i] = y;
      coordinates[2 * count + i] = z;
    }
  });
  const std::span<const float> columns = coordinates;
  const PointColumns points = {columns.first(count), columns.subspan(count, count),
                               columns.last(count)};

  std::vector<double> sums(plan.leaves.size() + 1);
  parallel_ranges(plan.leaves.size(), leaf_grain, threads, [&](std::size_t begin, std::size_t end) {
    refit_leaves(std::span(plan.leaves).subspan(begin, end - begin), points, tree,
                 std::span(sums).subspan(begin + 1));
  });
  std::partial_sum(sums.begin(), sums.end(), sums.begin());
  parallel_for(plan.branches.size(), node_width, threads, [&](std::size_t i) {
    fit_group_boxes(plan.branches[i].guides, points, tree.nodes[plan.branches[i].node]);
  });
  if (has_decayed(plan, tree, sums)) return std::nullopt;
  return tree;
}

}  // namespace abut::detail
