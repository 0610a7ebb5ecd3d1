#include "tree/probe_search.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <span>
#include <utility>

#include "tree/vector_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tree/probe_search.cpp"
#include <hwy/foreach_target.h>

#include "tree/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace abut::detail::HWY_NAMESPACE {
namespace {

HWY_INLINE unsigned bits_of(hn::Mask<decltype(floats)> mask) {
  std::array<std::uint8_t, 8> bytes;
  hn::StoreMaskBits(floats, mask, bytes.data());
  return bytes[0];
}

HWY_INLINE hn::Mask<decltype(floats)> used_slots(const BoxNode& node, std::size_t first) {
  return hn::RebindMask(
      floats, hn::LoadU(integers, &node.least_facet[first]) > all_integers(BoxNode::empty));
}

// The square of the distance from (x, y) to a facet in its box's plane. The altitude halves the
// facet, and the nearest point is in the right triangle on the point's side.
HWY_INLINE Floats square_to_facet(Floats x, Floats y, const Floats3& half, Floats apex) {
  const Floats width = half.x - hn::IfThenElse(x > apex, apex, hn::Neg(apex));
  const Floats height = half.y + half.y;
  const Floats out = hn::Abs(x - apex) - width;
  const Floats up = y + half.y;
  const Floats slope = mul_add(width, width, mul_add(height, height, all(0x1p-100F)));
  const Floats share = hn::Clamp(neg_mul_add(out, width, up * height) / slope, all(0), all(1));
  const Floats off_x = mul_add(share, width, out);
  const Floats off_y = neg_mul_add(share, height, up);
  const Floats past = hn::Max(out, all(0));
  const Floats over_base = hn::IfThenZeroElse(mul_add(out, height, up * width) < all(0),
                                              mul_add(off_x, off_x, off_y * off_y));
  return hn::IfThenElse(up < all(0), mul_add(past, past, up * up), over_base);
}

// A facet's box is the facet, up to rounding. So it bounds the distance from above too, and the
// search can finish in single precision before it visits anything.
class PointSearch {
 public:
  // The point is in the tree's frame.
  PointSearch(const PlacedTree& placed, const Vec3& local, const double& reach,
              const FacetVisitor& visit)
      : nodes_(placed.tree.nodes.data()),
        scale_(1 / placed.tree.unit),
        reach_(reach),
        visit_(visit) {
    point_ = narrowed(local);
    padding_ = static_cast<float>(0x1p-20 * (scale_ * placed.tree.radius + norm(local)) +
                                  scale_ * placed.rounding);
    follow_reach();
  }

  void run() {
    descend(nodes_[0]);
    visit_found();
  }

 private:
  static constexpr float nowhere = std::numeric_limits<float>::infinity();

  struct Found {
    float gap;
    std::uint32_t facet;
  };

  void follow_reach() {
    bound_ = std::min(bound_, static_cast<float>(std::min(scale_ * reach_ * (1 + 0x1p-20), 1e30)));
  }

  void descend(const BoxNode& node) {
    Slots<float> gaps;
    unsigned facets = 0;
    unsigned boxes = 0;
    const unsigned nearest = measure(node, gaps, facets, boxes);
    for (; facets != 0; facets &= facets - 1) {
      const unsigned slot = std::countr_zero(facets);
      if (count_ == found_.size()) make_room();
      found_[count_++] = {gaps[slot], static_cast<std::uint32_t>(node.least_facet[slot])};
    }
    for (unsigned slot = nearest; boxes != 0; slot = std::countr_zero(boxes)) {
      if (gaps[slot] <= bound_) descend(nodes_[node.child[slot]]);
      boxes &= ~(1U << slot);
    }
  }

  // Gives each slot a lower bound on its distance, and lowers `bound_` by the facets. It sets a bit
  // for each facet and each other box that is within that, and returns the nearest of those boxes.
  HWY_INLINE unsigned measure(const BoxNode& node, Slots<float>& gaps, unsigned& facets,
                              unsigned& boxes) {
    std::int32_t least = std::numeric_limits<std::int32_t>::max();
    for (std::size_t i = 0; i < node_width; i += lane_count) {
      const Frames axes = frames_of(load(node.axis_u, i), load(node.axis_v, i));
      const Floats3 local = axes.coordinates_of(all(point_) - load(node.centre, i));
      const Floats3 half = load(node.half, i);
      const Floats3 beyond = max(abs(local) - half, all({0, 0, 0}));
      const Floats error = mul_add(all(box_rounding), half.x + half.y + half.z, all(padding_));
      const hn::RebindToUnsigned<decltype(floats)> words;
      const auto is_used = used_slots(node, i);
      const auto is_facet = hn::And(
          is_used, hn::RebindMask(floats, hn::LoadU(words, &node.child[i]) == hn::Zero(words)));
      Floats distance = hn::Sqrt(dot(beyond, beyond));
      if (!hn::AllFalse(floats, is_facet)) {
        const Floats flat =
            square_to_facet(local.x, local.y, half, hn::LoadU(floats, &node.apex[i]));
        distance = hn::IfThenElse(is_facet, hn::Sqrt(mul_add(beyond.z, beyond.z, flat)), distance);
        const Floats most = mul_add(all(2), error + half.z, distance);
        bound_ = std::min(bound_, hn::GetLane(hn::MinOfLanes(
                                      floats, hn::IfThenElse(is_facet, most, all(nowhere)))));
      }
      const Floats gap = distance - error;
      hn::StoreU(gap, floats, &gaps[i]);
      const auto is_near = hn::And(is_used, gap <= all(bound_));
      const auto is_box = hn::AndNot(is_facet, is_near);
      facets |= bits_of(hn::And(is_facet, is_near)) << i;
      boxes |= bits_of(is_box) << i;
      // Floats that are not negative are in the order of their bits. The slot takes the last three.
      const Integers ranks = (hn::BitCast(integers, distance) & all_integers(~7)) |
                             hn::Iota(integers, static_cast<std::int32_t>(i));
      least = std::min(
          least, hn::GetLane(hn::MinOfLanes(integers, select(is_box, ranks, all_integers(least)))));
    }
    return least & 7;
  }

  HWY_NOINLINE void make_room() {
    const auto is_beaten = [&](const Found& one) { return one.gap > bound_; };
    count_ = std::remove_if(found_.begin(), found_.end(), is_beaten) - found_.begin();
    if (count_ > found_.size() / 2) visit_found();
  }

  void visit_found() {
    const std::span all_found = std::span(found_).first(std::exchange(count_, 0));
    if (all_found.empty()) return;
    std::swap(all_found[0], *std::ranges::min_element(all_found, {}, &Found::gap));
    for (const Found& one : all_found) {
      if (one.gap > bound_) continue;
      visit_(one.facet);
      follow_reach();
    }
  }

  const BoxNode* nodes_;
  double scale_;
  const double& reach_;
  const FacetVisitor& visit_;
  std::array<float, 3> point_;
  float padding_;
  // No facet that is farther matters.
  float bound_ = nowhere;
  std::array<Found, 64> found_;
  std::size_t count_ = 0;
};

// The region as three slabs in the tree's frame, where no box reaches 8 along any direction.
class RegionSearch {
 public:
  // The region is given by its offsets from the tree's centre.
  RegionSearch(const PlacedTree& placed, const Bounds& offsets, const FacetVisitor& visit)
      : nodes_(placed.tree.nodes.data()), visit_(visit) {
    for (int axis = 0; axis < 3; ++axis) {
      const auto local = [&](const Vec3& offset) {
        return static_cast<float>(
            std::clamp(coordinate(offset, axis) / placed.tree.unit, -8.0, 8.0));
      };
      slabs_[axis] = {narrowed(placed.rotation[axis]), local(offsets.min), local(offsets.max)};
    }
  }

  void descend(const BoxNode& node) const {
    for (unsigned slots = slots_met(node); slots != 0; slots &= slots - 1) {
      const unsigned slot = std::countr_zero(slots);
      if (node.child[slot] != 0) {
        descend(nodes_[node.child[slot]]);
      } else {
        visit_(static_cast<std::uint32_t>(node.least_facet[slot]));
      }
    }
  }

 private:
  struct Slab {
    std::array<float, 3> normal;
    float low;
    float high;
  };

  [[nodiscard]] HWY_INLINE unsigned slots_met(const BoxNode& node) const {
    unsigned slots = 0;
    for (std::size_t i = 0; i < node_width; i += lane_count) {
      const Frames axes = frames_of(load(node.axis_u, i), load(node.axis_v, i));
      auto meets = used_slots(node, i);
      for (const Slab& slab : slabs_) {
        const Floats middle = dot(load(node.centre, i), all(slab.normal));
        const Floats half = dot(load(node.half, i), abs(axes.coordinates_of(all(slab.normal))));
        meets = hn::And(meets,
                        hn::And(middle + half >= all(slab.low), middle - half <= all(slab.high)));
      }
      slots |= bits_of(meets) << i;
    }
    return slots;
  }

  const BoxNode* nodes_;
  const FacetVisitor& visit_;
  std::array<Slab, 3> slabs_;
};

}  // namespace

void search_point_on_target(const PlacedTree& placed, const Vec3& local, const double& reach,
                            const FacetVisitor& visit) {
  PointSearch(placed, local, reach, visit).run();
}

void search_region_on_target(const PlacedTree& placed, const Bounds& offsets,
                             const FacetVisitor& visit) {
  RegionSearch(placed, offsets, visit).descend(placed.tree.nodes[0]);
}

}  // namespace abut::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace abut::detail {

HWY_EXPORT(search_point_on_target);
HWY_EXPORT(search_region_on_target);

bool is_in_sight(const PlacedTree& placed, const Vec3& point) {
  return max_abs(point - placed.centre) + placed.rounding < 64 * placed.tree.radius;
}

void search_point(const PlacedTree& placed, const Vec3& point, const double& reach,
                  const FacetVisitor& visit) {
  const Vec3 local = transposed_times(placed.rotation, point - placed.centre) / placed.tree.unit;
  HWY_DYNAMIC_DISPATCH(search_point_on_target)(placed, local, reach, visit);
}

void search_region(const PlacedTree& placed, const Bounds& region, const FacetVisitor& visit) {
  const double padding = 0x1p-14 * placed.tree.unit + 8 * placed.rounding;
  const Bounds offsets = grown({region.min - placed.centre, region.max - placed.centre}, padding);
  HWY_DYNAMIC_DISPATCH(search_region_on_target)(placed, offsets, visit);
}

}  // namespace abut::detail
#endif
