// Take a linear function that is nowhere negative on one facet. If at each corner of another it is
// negative, or is zero because the corner is shared, then the two meet only between shared corners.

#include "tree/leaf_filter.hpp"

#include <bit>
#include <cmath>

#include "tree/vector_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tree/leaf_filter.cpp"
#include <hwy/foreach_target.h>

#include "tree/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace abut::detail::HWY_NAMESPACE {
namespace {

using Flags = hn::Mask<decltype(floats)>;

HWY_INLINE unsigned bits_of(Flags flags, std::size_t first_slot) {
  std::array<std::uint8_t, 8> bytes;
  hn::StoreMaskBits(floats, flags, bytes.data());
  return static_cast<unsigned>(bytes[0]) << first_slot;
}

// What one facet's tests need to know of each facet of a leaf.
struct LeafMeasures {
  SlotPoints low;
  SlotPoints high;
  SlotPoints normal;
  // The longest side of the box.
  Slots<float> size;

  HWY_INLINE explicit LeafMeasures(const LeafFacets& leaf) {
    for (std::size_t slot = 0; slot < node_width; slot += lane_count) {
      const Floats3 a = load(leaf.corners[0], slot);
      const Floats3 b = load(leaf.corners[1], slot);
      const Floats3 c = load(leaf.corners[2], slot);
      const Floats3 least = min(a, min(b, c));
      const Floats3 most = max(a, max(b, c));
      const Floats3 sides = most - least;
      store(least, low, slot);
      store(most, high, slot);
      store(cross(b - a, c - a), normal, slot);
      hn::StoreU(hn::Max(sides.x, hn::Max(sides.y, sides.z)), floats, &size[slot]);
    }
  }
};

// Rounding keeps the order of coordinates, so the boxes need no pad.
HWY_INLINE SlotPairs boxes_that_meet(const LeafMeasures& a, const LeafMeasures& b) {
  SlotPairs pairs = 0;
  for (std::size_t first = 0; first < node_width; first += lane_count) {
    const Floats3 low = load(b.low, first);
    const Floats3 high = load(b.high, first);
    for (std::size_t slot = 0; slot < node_width; ++slot) {
      const Floats3 gap = max(all(a.low, slot) - high, low - all(a.high, slot));
      const Flags meets = hn::Max(gap.x, hn::Max(gap.y, gap.z)) <= all(0);
      pairs |= SlotPairs{bits_of(meets, first)} << (node_width * slot);
    }
  }
  return pairs;
}

struct Side {
  const LeafFacets& leaf;
  const LeafMeasures& measures;
};

// More than the error of a product of two differences, of corners within `size` of each other.
HWY_INLINE Floats area_error(Floats size) {
  return mul_add(all(0x1p-20F) * size, all(1) + size, all(0x1p-44F));
}

// The slots of `many` that one facet's functions clear, of those whose boxes meet its own. Seen
// along the axis nearest its normal, there is one for each edge, and at each corner the sum of two.
// The last two are the heights over and under its plane.
HWY_INLINE unsigned cleared_by(const Side& one, std::size_t slot, const Side& many) {
  const SlotPoints& normal = one.measures.normal;
  const auto steepness = [&](std::size_t axis) { return std::abs(normal[axis][slot]); };
  std::size_t axis = steepness(1) > steepness(0) ? 1 : 0;
  axis = steepness(2) > steepness(axis) ? 2 : axis;
  const std::size_t turns_back = normal[axis][slot] < 0 ? 1 : 0;
  constexpr std::array<std::uint8_t, 5> cycle = {0, 1, 2, 0, 1};
  const std::size_t x = cycle[axis + 1 + turns_back];
  const std::size_t y = cycle[axis + 2 - turns_back];
  const auto own = [&](std::size_t corner, std::size_t along)
                       HWY_ATTR { return all(one.leaf.corners[corner][along][slot]); };
  const Floats own_size = all(one.measures.size[slot]);
  const Flags has_area = all(steepness(axis)) > area_error(own_size);

  unsigned cleared = 0;
  for (std::size_t first = 0; first < node_width; first += lane_count) {
    const Floats size = own_size + hn::LoadU(floats, &many.measures.size[first]);
    const Floats error = area_error(size);
    // The greatest value of each function at a corner that it need not vanish at.
    const Floats lowest = all(-0x1p100F);
    Floats3 edges = {lowest, lowest, lowest};
    Floats3 corners = edges;
    Floats over = lowest;
    Floats under = lowest;
#pragma GCC unroll 3
    for (std::size_t k = 0; k < 3; ++k) {
      const Floats at_x = hn::LoadU(floats, &many.leaf.corners[k][x][first]);
      const Floats at_y = hn::LoadU(floats, &many.leaf.corners[k][y][first]);
      const auto left_of = [&](std::size_t from, std::size_t to) HWY_ATTR {
        return neg_mul_add(own(to, y) - own(from, y), at_x - own(from, x),
                           (own(to, x) - own(from, x)) * (at_y - own(from, y)));
      };
      const auto is_corner = [&](std::size_t i) HWY_ATTR {
        return hn::RebindMask(floats, hn::LoadU(integers, &many.leaf.names[k][first]) ==
                                          all_integers(one.leaf.names[i][slot]));
      };
      const auto raised = [&](Floats most, Flags is_shared, Floats value) HWY_ATTR {
        return hn::Max(most, hn::IfThenElse(is_shared, lowest, value));
      };
      const Floats3 left = {left_of(1, 2), left_of(2, 0), left_of(0, 1)};
      const Flags is_a = is_corner(0);
      const Flags is_b = is_corner(1);
      const Flags is_c = is_corner(2);
      edges = {raised(edges.x, hn::Or(is_b, is_c), left.x),
               raised(edges.y, hn::Or(is_c, is_a), left.y),
               raised(edges.z, hn::Or(is_a, is_b), left.z)};
      corners = {raised(corners.x, is_a, left.y + left.z), raised(corners.y, is_b, left.z + left.x),
                 raised(corners.z, is_c, left.x + left.y)};
      const Floats height = dot(all(normal, slot),
                                load(many.leaf.corners[k], first) - all(one.leaf.corners[0], slot));
      over = raised(over, hn::Or(is_a, hn::Or(is_b, is_c)), height);
      under = raised(under, hn::Or(is_a, hn::Or(is_b, is_c)), hn::Neg(height));
    }
    const Floats3 best = min(edges, all(0.5F) * corners);
    const Flags is_beside = hn::Min(best.x, hn::Min(best.y, best.z)) < hn::Neg(error);
    // A facet that shares all its corners has no height, and may be a repeat.
    const Flags is_off =
        hn::And(over > lowest, hn::Min(over, under) < all(-4) * error * (size + all(0x1p-20F)));
    cleared |= bits_of(hn::And(has_area, hn::Or(is_beside, is_off)), first);
  }
  return cleared;
}

// `pairs`, less those that the first facet of each clears.
HWY_NOINLINE SlotPairs without_cleared(const Side& a, const Side& b, SlotPairs pairs) {
  for (SlotPairs due = pairs; due != 0;) {
    const std::size_t slot = std::countr_zero(due) / node_width;
    pairs &= ~(SlotPairs{cleared_by(a, slot, b)} << (node_width * slot));
    due &= ~(SlotPairs{0xff} << (node_width * slot));
  }
  return pairs;
}

SlotPairs with_sides_swapped(SlotPairs pairs) {
  SlotPairs swapped = 0;
  for (; pairs != 0; pairs &= pairs - 1) {
    const std::size_t bit = std::countr_zero(pairs);
    swapped |= SlotPairs{1} << (bit % node_width * node_width + bit / node_width);
  }
  return swapped;
}

}  // namespace

SlotPairs filter_leaves(const LeafFacets& a, const LeafFacets& b, SlotPairs pairs) {
  const LeafMeasures of_a(a);
  const LeafMeasures of_b(b);
  pairs = without_cleared({a, of_a}, {b, of_b}, pairs & boxes_that_meet(of_a, of_b));
  if (pairs == 0) return 0;
  return with_sides_swapped(without_cleared({b, of_b}, {a, of_a}, with_sides_swapped(pairs)));
}

}  // namespace abut::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace abut::detail {

HWY_EXPORT(filter_leaves);

SlotPairs pairs_that_may_cross(const LeafFacets& a, const LeafFacets& b, SlotPairs pairs) {
  return HWY_DYNAMIC_DISPATCH(filter_leaves)(a, b, pairs);
}

}  // namespace abut::detail
#endif
