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

// Takes a point in each lane down the tree, so that neighbours share their way. A facet's box is
// the facet, up to rounding. So it bounds the distance from above too, and the search can finish in
// single precision before it visits anything.
class PointSearch {
 public:
  PointSearch(const BoxTree& tree, const LocalPoints& points, std::size_t first,
              const PointVisitor& visit)
      : nodes_(tree.nodes.data()), points_(points), first_(first), visit_(visit) {
    hn::StoreU(hn::LoadU(floats, &points.reaches[first]), floats, bounds_.data());
  }

  void run() {
    descend(nodes_[0]);
    visit_found();
  }

 private:
  using Lanes = std::array<float, lane_count>;

  struct Found {
    Lanes gaps;
    std::uint32_t facet;
  };

  // What each box of a node needs beyond its own numbers.
  struct Extras {
    std::array<Slots<float>, 3> axis_w;
    Slots<float> error;
  };

  [[nodiscard]] HWY_INLINE Floats bounds() const { return hn::LoadU(floats, bounds_.data()); }
  [[nodiscard]] HWY_INLINE unsigned lanes_within(const Lanes& gaps) const {
    return bits_of(hn::LoadU(floats, gaps.data()) <= bounds());
  }

  [[nodiscard]] HWY_INLINE Floats3 in_box(const BoxNode& node, const Extras& extras,
                                          unsigned slot) const {
    const Frames axes = {all(node.axis_u, slot), all(node.axis_v, slot), all(extras.axis_w, slot)};
    return axes.coordinates_of(load(points_.coordinates, first_) - all(node.centre, slot));
  }

  static HWY_INLINE Floats distance_to_box(const Floats3& local, const Floats3& half) {
    const Floats3 beyond = max(abs(local) - half, all({0, 0, 0}));
    return hn::Sqrt(dot(beyond, beyond));
  }

  // All the boxes are tried against a ball that holds what matters to any point, and each that
  // passes against all the points.
  void descend(const BoxNode& node) {
    const Floats radius =
        hn::MaxOfLanes(floats, bounds() + hn::LoadU(floats, &points_.spokes[first_]));
    Extras extras;
    unsigned near = 0;
    Integers least = all_integers(std::numeric_limits<std::int32_t>::max());
    for (std::size_t i = 0; i < node_width; i += lane_count) {
      const Frames axes = frames_of(load(node.axis_u, i), load(node.axis_v, i));
      const Floats3 half = load(node.half, i);
      const Floats distance =
          distance_to_box(axes.coordinates_of(all(points_.hub) - load(node.centre, i)), half);
      const Floats error =
          mul_add(all(box_rounding), half.x + half.y + half.z, all(points_.padding));
      store(axes.w, extras.axis_w, i);
      hn::StoreU(error, floats, &extras.error[i]);
      const auto is_used = used_slots(node, i);
      near |= bits_of(hn::And(is_used, distance - error <= radius)) << i;
      // Floats that are not negative are in the order of their bits. The slot takes the last three.
      const Integers ranks = (hn::BitCast(integers, distance) & all_integers(~7)) |
                             hn::Iota(integers, static_cast<std::int32_t>(i));
      least = select(is_used, hn::Min(least, ranks), least);
    }

    for (unsigned slot = hn::GetLane(hn::MinOfLanes(integers, least)) & 7; near != 0;
         slot = std::countr_zero(near)) {
      near &= ~(1U << slot);
      if (node.child[slot] == 0) {
        add_facet(node, extras, slot);
        continue;
      }
      const Floats distance = distance_to_box(in_box(node, extras, slot), all(node.half, slot));
      if (bits_of(distance - all(extras.error[slot]) <= bounds()) != 0)
        descend(nodes_[node.child[slot]]);
    }
  }

  HWY_INLINE void add_facet(const BoxNode& node, const Extras& extras, unsigned slot) {
    if (count_ == found_.size()) make_room();
    const Floats3 local = in_box(node, extras, slot);
    const Floats3 half = all(node.half, slot);
    const Floats flat = square_to_facet(local.x, local.y, half, all(node.apex[slot]));
    const Floats distance = hn::Sqrt(mul_add(local.z, local.z, flat));
    const Floats error = all(extras.error[slot]) + half.z;
    hn::StoreU(hn::Min(bounds(), distance + error), floats, bounds_.data());
    Found& found = found_[count_];
    hn::StoreU(distance - error, floats, found.gaps.data());
    found.facet = static_cast<std::uint32_t>(node.least_facet[slot]);
    count_ += lanes_within(found.gaps) != 0 ? 1 : 0;
  }

  HWY_NOINLINE void make_room() {
    const auto is_beaten = [&](const Found& one) HWY_ATTR { return lanes_within(one.gaps) == 0; };
    count_ = std::remove_if(found_.begin(), found_.end(), is_beaten) - found_.begin();
    if (count_ > found_.size() / 2) visit_found();
  }

  void visit_found() {
    for (const Found& one : std::span(found_).first(std::exchange(count_, 0))) {
      if (const unsigned lanes = lanes_within(one.gaps)) visit_(one.facet, lanes << first_);
    }
  }

  const BoxNode* nodes_;
  const LocalPoints& points_;
  std::size_t first_;
  const PointVisitor& visit_;
  // For each point, no facet that is farther matters.
  Lanes bounds_;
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

void search_points_on_target(const BoxTree& tree, const LocalPoints& points,
                             const PointVisitor& visit) {
  for (std::size_t first = 0; first < points.count; first += lane_count)
    PointSearch(tree, points, first, visit).run();
}

void search_region_on_target(const PlacedTree& placed, const Bounds& offsets,
                             const FacetVisitor& visit) {
  RegionSearch(placed, offsets, visit).descend(placed.tree.nodes[0]);
}

}  // namespace abut::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace abut::detail {

HWY_EXPORT(search_points_on_target);
HWY_EXPORT(search_region_on_target);

bool is_in_sight(const PlacedTree& placed, const Vec3& point) {
  return max_abs(point - placed.centre) + placed.rounding < 64 * placed.tree.radius;
}

void search_points(const PlacedTree& placed, std::span<const Vec3> points,
                   std::span<const double> reaches, const PointVisitor& visit) {
  const double scale = 1 / placed.tree.unit;
  LocalPoints local = {.count = points.size()};
  local.reaches.fill(-std::numeric_limits<float>::infinity());
  const auto in_tree = [&](const Vec3& point) {
    return scale * transposed_times(placed.rotation, point - placed.centre);
  };
  const Vec3 hub = in_tree(0.5 * (points.front() + points.back()));
  local.hub = narrowed(hub);
  double farthest = 0;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Vec3 offset = in_tree(points[i]);
    local.spokes[i] = static_cast<float>((1 + 0x1p-20) * norm(offset - hub));
    for (std::size_t axis = 0; axis < 3; ++axis)
      local.coordinates[axis][i] = narrowed(offset)[axis];
    local.reaches[i] = static_cast<float>(std::min(scale * reaches[i] * (1 + 0x1p-20), 1e30));
    farthest = std::max(farthest, squared_norm(offset));
  }
  local.padding = static_cast<float>(0x1p-20 * (scale * placed.tree.radius + std::sqrt(farthest)) +
                                     scale * placed.rounding);
  HWY_DYNAMIC_DISPATCH(search_points_on_target)(placed.tree, local, visit);
}

void search_point(const PlacedTree& placed, const Vec3& point, double reach,
                  const FacetVisitor& visit) {
  search_points(placed, {&point, 1}, {&reach, 1},
                [&](std::uint32_t facet, unsigned /*points*/) { visit(facet); });
}

void search_region(const PlacedTree& placed, const Bounds& region, const FacetVisitor& visit) {
  const double padding = 0x1p-14 * placed.tree.unit + 8 * placed.rounding;
  const Bounds offsets = grown({region.min - placed.centre, region.max - placed.centre}, padding);
  HWY_DYNAMIC_DISPATCH(search_region_on_target)(placed, offsets, visit);
}

}  // namespace abut::detail
#endif
