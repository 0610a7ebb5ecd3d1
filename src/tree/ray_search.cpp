#include "tree/ray_search.hpp"

#include <algorithm>
#include <limits>

#include "tree/vector_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tree/ray_search.cpp"
#include <hwy/foreach_target.h>

#include "tree/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace abut::detail::HWY_NAMESPACE {
namespace {

constexpr float missed = std::numeric_limits<float>::infinity();

class RaySearch {
 public:
  RaySearch(const BoxTree& tree, const LocalRay& ray, const double& length,
            const FacetVisitor& visit)
      : tree_(tree), ray_(ray), length_(length), visit_(visit) {}

  void descend(const BoxNode& node) const {
    Slots<float> entries = entry_distances(node);
    for (;;) {
      const auto slot = std::min_element(entries.begin(), entries.end()) - entries.begin();
      if (entries[slot] == missed || ray_.skipped + entries[slot] * tree_.unit > length_) return;
      entries[slot] = missed;
      if (node.child[slot] != 0) {
        descend(tree_.nodes[node.child[slot]]);
      } else {
        visit_(static_cast<std::uint32_t>(node.least_facet[slot]));
      }
    }
  }

 private:
  [[nodiscard]] HWY_INLINE Slots<float> entry_distances(const BoxNode& node) const {
    Slots<float> entries;
    for (std::size_t i = 0; i < node_width; i += lane_count) {
      const Frames axes = frames_of(load(node.axis_u, i), load(node.axis_v, i));
      const Floats3 ahead = axes.coordinates_of(load(node.centre, i) - all(ray_.start));
      const Floats3 speed = axes.coordinates_of(all(ray_.direction));
      const Floats3 half = load(node.half, i);
      Floats enter = all(0);
      Floats leave = all(missed);
      clip_to_slab(ahead.x, half.x, speed.x, enter, leave);
      clip_to_slab(ahead.y, half.y, speed.y, enter, leave);
      clip_to_slab(ahead.z, half.z, speed.z, enter, leave);
      const auto is_empty =
          hn::RebindMask(floats, hn::LoadU(integers, &node.least_facet[i]) < hn::Zero(integers));
      hn::StoreU(hn::IfThenElse(hn::Or(is_empty, enter > leave), all(missed), enter), floats,
                 &entries[i]);
    }
    return entries;
  }

  HWY_INLINE void clip_to_slab(Floats ahead, Floats half, Floats speed, Floats& enter,
                               Floats& leave) const {
    const Floats pace = all(1) / hn::Max(hn::Abs(speed), all(0x1p-60F));
    const Floats middle = hn::IfThenElse(speed < all(0), hn::Neg(ahead), ahead);
    enter = hn::Max(enter, (middle - half - all(ray_.padding)) * pace);
    leave = hn::Min(leave, (middle + half + all(ray_.padding)) * pace);
  }

  const BoxTree& tree_;
  LocalRay ray_;
  const double& length_;
  const FacetVisitor& visit_;
};

}  // namespace

void search_ray_on_target(const BoxTree& tree, const LocalRay& ray, const double& length,
                          const FacetVisitor& visit) {
  RaySearch(tree, ray, length, visit).descend(tree.nodes[0]);
}

}  // namespace abut::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace abut::detail {

HWY_EXPORT(search_ray_on_target);

void search_ray(const PlacedTree& placed, const Vec3& origin, const Vec3& direction,
                const double& length, const FacetVisitor& visit) {
  const BoxTree& tree = placed.tree;
  const Vec3 offset = origin - placed.centre;
  const double rounding = placed.rounding + 0x1p-46 * max_abs(origin);
  const double skipped = std::max(0.0, -dot(offset, direction) - tree.radius - rounding);
  const Vec3 start = transposed_times(placed.rotation, offset + skipped * direction);
  if (max_abs(start) > 2 * (tree.radius + rounding)) return;

  const auto bounded = [&](double x) { return std::clamp(x / tree.unit, -1e9, 1e9); };
  const LocalRay ray = {skipped, narrowed({bounded(start.x), bounded(start.y), bounded(start.z)}),
                        narrowed(transposed_times(placed.rotation, direction)),
                        static_cast<float>(0x1p-14 + 8 * bounded(rounding))};
  HWY_DYNAMIC_DISPATCH(search_ray_on_target)(tree, ray, length, visit);
}

}  // namespace abut::detail
#endif
