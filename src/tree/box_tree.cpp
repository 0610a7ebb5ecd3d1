#include "tree/box_tree.hpp"

#include <algorithm>

#include "math/bounds.hpp"
#include "runtime/parallel.hpp"
#include "tree/box_fit.hpp"
#include "tree/partition.hpp"
#include "tree/tree_frame.hpp"

namespace abut::detail {
namespace {

void fill_node(BoxNode& node, const NodeOutline& outline, std::span<const FloatTriangle> facets) {
  const auto between = [&](std::size_t from, std::size_t to) {
    return facets.subspan(outline.cuts[from], outline.cuts[to] - outline.cuts[from]);
  };
  node.child = outline.child;
  const std::span<const FloatTriangle> all = between(0, outline.count);
  if (all.size() == outline.count) return fit_facet_boxes(all, node);
  for (std::size_t slot = 0; slot < outline.count; ++slot)
    fit_group_box(between(slot, slot + 1), node, slot);
}

void find_least_facets(std::span<BoxNode> nodes, std::span<const NodeOutline> outlines,
                       std::span<const FacetCentre> order) {
  std::vector<std::uint32_t> least(nodes.size(), max_facets);
  for (std::size_t i = nodes.size(); i-- > 0;) {
    const NodeOutline& outline = outlines[i];
    nodes[i].least_facet.fill(BoxNode::empty);
    for (std::size_t slot = 0; slot < outline.count; ++slot) {
      const std::uint32_t child = outline.child[slot];
      const std::uint32_t facet = child != 0 ? least[child] : order[outline.cuts[slot]].facet;
      nodes[i].least_facet[slot] = static_cast<std::int32_t>(facet);
      least[i] = std::min(least[i], facet);
    }
  }
}

}  // namespace

BoxTree::BoxTree(std::span<const Vec3> vertices, std::span<const Facet> facets, Threads threads) {
  if (facets.size() <= facet_grain) threads = {1};
  fit_frame(*this, vertices, facets, threads);
  const IntoTree into_tree(*this);
  const auto float_triangle = [&](std::size_t facet) {
    const auto [a, b, c] = facets[facet];
    return FloatTriangle{into_tree(vertices[a]), into_tree(vertices[b]), into_tree(vertices[c])};
  };
  std::vector<FacetCentre> order(facets.size());
  parallel_for(facets.size(), facet_grain, threads, [&](std::size_t i) {
    const auto [a, b, c] = float_triangle(i);
    order[i] = {{a[0] + b[0] + c[0], a[1] + b[1] + c[1], a[2] + b[2] + c[2]},
                static_cast<std::uint32_t>(i)};
  });
  const std::vector<NodeOutline> outlines = partition_facets(order, threads);

  std::vector<FloatTriangle> sorted(facets.size());
  parallel_for(facets.size(), facet_grain, threads,
               [&](std::size_t i) { sorted[i] = float_triangle(order[i].facet); });
  nodes.resize(outlines.size());
  parallel_for(nodes.size(), 1, threads,
               [&](std::size_t i) { fill_node(nodes[i], outlines[i], sorted); });
  find_least_facets(nodes, outlines, order);
}

BoxTree::BoxTree(const Envelope& shape)
    : centre(shape.centre),
      radius(safe_norm(shape.half + Vec3{shape.disc, shape.disc, 0}) + shape.ball),
      outreach(max_abs(centre) + radius),
      unit(1 / unit_scale(radius)),
      nodes(1),
      envelope(shape) {
  bounds = grown({centre, centre}, radius);
  BoxNode& root = nodes[0];
  for (std::size_t axis = 0; axis < 3; ++axis) {
    root.axis_u[axis][0] = narrowed(shape.axis_u)[axis];
    root.axis_v[axis][0] = narrowed(shape.axis_v)[axis];
    root.half[axis][0] = narrowed(shape.half / unit)[axis];
  }
}

}  // namespace abut::detail
