#include <algorithm>
#include <span>

#include "abut/bounding.hpp"
#include "mesh/mesh_data.hpp"
#include "runtime/strict_floats.hpp"

namespace abut {

using namespace detail;

namespace {

// A world box that holds the placed facets of one box of the tree.
Bounds bounds_round_box(const PlacedTree& placed, std::uint32_t box) {
  const BoxNode& node = placed.tree.nodes[box / node_width];
  const auto in_slot = [slot = box % node_width](const std::array<Slots<float>, 3>& a) {
    return Vec3{a[0][slot], a[1][slot], a[2][slot]};
  };
  const Vec3 u = placed.rotation * in_slot(node.axis_u);
  const Vec3 v = placed.rotation * in_slot(node.axis_v);
  const Vec3 half = in_slot(node.half);
  const Vec3 reach = placed.tree.unit * transposed_times({abs(u), abs(v), abs(cross(u, v))}, half);
  const Vec3 middle = placed.centre + placed.tree.unit * (placed.rotation * in_slot(node.centre));
  const double error = box_rounding * (half.x + half.y + half.z + 1) * placed.tree.unit;
  return grown({middle - reach, middle + reach}, error + placed.rounding);
}

// Takes in the boxes that stick out, the farthest first.
void grow_round_node(const PlacedFacets<3>& mesh, std::uint32_t node, Bounds& found) {
  const BoxTree& tree = mesh.placed.tree;
  const BoxRange boxes = tree.boxes_in(node);
  Slots<Bounds> round;
  for (std::uint32_t box = boxes.first; box < boxes.last; ++box) {
    if (tree.child(box) == 0) found = merged(found, bounds_of(mesh.corners(tree.least_facet(box))));
    round[box % node_width] =
        tree.child(box) == 0 ? empty_bounds : bounds_round_box(mesh.placed, box);
  }
  const auto excess = [&](const Bounds& box) {
    return max_abs(max(max(box.max - found.max, found.min - box.min), {}));
  };
  const std::span open = std::span(round).first(boxes.last - boxes.first);
  for (;;) {
    const auto next = std::ranges::max_element(open, {}, excess);
    if (excess(*next) == 0) return;
    *next = empty_bounds;
    grow_round_node(mesh, tree.child(boxes.first + static_cast<std::uint32_t>(next - open.begin())),
                    found);
  }
}

}  // namespace

Bounds bounds(const Mesh& mesh, const Pose& pose) {
  const StrictFloats strict;
  const PlacedFacets<3> facets = place(mesh, pose);
  Bounds found = bounds_of(facets.corners(0));
  grow_round_node(facets, 0, found);
  return found;
}

}  // namespace abut
