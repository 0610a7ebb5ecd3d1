#include "tree/box_fit.hpp"

#include <algorithm>

#include "math/principal_axes.hpp"
#include "tree/vector_targets.hpp"

// A sweep's steps follow the boxes, so they must be the same on every processor.
#define ABUT_UNFUSED_LANES

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tree/box_fit.cpp"
#include <hwy/foreach_target.h>

#include "tree/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace abut::detail::HWY_NAMESPACE {
namespace {

// `fallback` where `a` is too short to be normalised.
HWY_INLINE Floats3 unit_or(const Floats3& a, const Floats3& fallback) {
  const Floats square = dot(a, a);
  const Floats least = all(0x1p-100F);
  return select(square > least, all(1) / hn::Sqrt(hn::Max(square, least)) * a, fallback);
}

HWY_INLINE Floats3 axis_along(const Floats3& along) { return unit_or(along, all({1, 0, 0})); }

// Orthonormal to a few roundings for any `across`: v follows what that adds to the axis u.
HWY_INLINE Frames frames_about(const Floats3& u, const Floats3& across) {
  const Floats3 any = cross(u, select(hn::Abs(u.x) < all(0.7F), all({1, 0, 0}), all({0, 1, 0})));
  // The first product may be all rounding error; the second makes it perpendicular anyway.
  const Floats3 v = cross(unit_or(cross(u, across), any), u);
  return frames_of(u, unit_or(select(dot(v, v) > all(0.25F), v, any), any));
}

HWY_INLINE Frames frames_along(const Floats3& along, const Floats3& across) {
  return frames_about(axis_along(along), across);
}

// The extent of points along some frames' axes, measured from a first point to keep errors local.
class Extents {
 public:
  HWY_INLINE Extents(const Frames& frames, const Floats3& first)
      : frames_(frames), first_(first), low_(all({0, 0, 0})), high_(low_) {}

  HWY_INLINE void add(const Floats3& point) {
    const Floats3 local = frames_.coordinates_of(point - first_);
    low_ = min(low_, local);
    high_ = max(high_, local);
  }

  // Every lane takes in the others, which have the same frame and first point.
  HWY_INLINE void join_lanes() {
    low_ = {hn::MinOfLanes(floats, low_.x), hn::MinOfLanes(floats, low_.y),
            hn::MinOfLanes(floats, low_.z)};
    high_ = {hn::MaxOfLanes(floats, high_.x), hn::MaxOfLanes(floats, high_.y),
             hn::MaxOfLanes(floats, high_.z)};
  }

  HWY_INLINE void store_boxes(BoxNode& node, std::size_t first_slot) const {
    store(first_ + frames_.point_at(all(0.5F) * (low_ + high_)), node.centre, first_slot);
    store(frames_.u, node.axis_u, first_slot);
    store(frames_.v, node.axis_v, first_slot);
    store(all(0.5F) * (high_ - low_), node.half, first_slot);
  }

 private:
  Frames frames_;
  Floats3 first_;
  Floats3 low_;
  Floats3 high_;
};

}  // namespace

// Each pass is one long chain of roots and quotients, short enough to overlap with the next leaf's.
void fit_each_facet(std::span<const SlotTriangles> leaves, std::span<BoxNode* const> nodes) {
  const auto for_each_vector = [&](const auto& pass) HWY_ATTR {
    for (std::size_t i = 0; i < leaves.size(); ++i) {
      for (std::size_t slot = 0; slot < node_width; slot += lane_count)
        pass(leaves[i], *nodes[i], slot);
    }
  };
  for_each_vector([](const SlotTriangles& corners, BoxNode& node, std::size_t slot) HWY_ATTR {
    const Floats3 a = load(corners[0], slot);
    const Floats3 b = load(corners[1], slot);
    const Floats3 c = load(corners[2], slot);
    const auto b_beats_c = dot(c - a, c - a) > dot(b - a, b - a);
    const Floats3 longer = select(b_beats_c, c - a, b - a);
    const auto a_is_apex = dot(c - b, c - b) > dot(longer, longer);
    const Floats3 start = select(a_is_apex, b, a);
    const Floats3 base = select(a_is_apex, c - b, longer);
    const Floats3 apex = select(a_is_apex, a, select(b_beats_c, b, c));
    const Floats3 u = axis_along(base);
    store(u, node.axis_u, slot);
    store(apex - start, node.axis_v, slot);
    hn::StoreU(dot(u, apex - start - all(0.5F) * base), floats, &node.apex[slot]);
  });
  for_each_vector([](const SlotTriangles&, BoxNode& node, std::size_t slot) HWY_ATTR {
    store(frames_about(load(node.axis_u, slot), load(node.axis_v, slot)).v, node.axis_v, slot);
  });
  for_each_vector([](const SlotTriangles& corners, BoxNode& node, std::size_t slot) HWY_ATTR {
    Extents extents(frames_of(load(node.axis_u, slot), load(node.axis_v, slot)),
                    load(corners[0], slot));
    extents.add(load(corners[1], slot));
    extents.add(load(corners[2], slot));
    extents.store_boxes(node, slot);
  });
}

// Replaces eight rough pairs of axes by eight boxes around all the facets.
void fit_each_frame(std::span<const FloatTriangle> facets, BoxNode& trials) {
  for (std::size_t slot = 0; slot < node_width; slot += lane_count) {
    Extents extents(frames_along(load(trials.axis_u, slot), load(trials.axis_v, slot)),
                    all(facets[0][0]));
    for (const FloatTriangle& facet : facets) {
      for (const auto& corner : facet) extents.add(all(corner));
    }
    extents.store_boxes(trials, slot);
  }
}

void fit_each_group(const GroupGuides& guides, const PointColumns& points, BoxNode& node) {
  SlotTriangles anchors;
  gather(guides.anchors, points, anchors);
  SlotPoints u;
  SlotPoints v;
  for (std::size_t slot = 0; slot < node_width; slot += lane_count) {
    const Floats3 along = load(anchors[1], slot) - load(anchors[0], slot);
    const Floats3 aside = load(anchors[2], slot) - load(anchors[0], slot);
    const Floats3 normal = cross(along, aside);
    const Floats length = hn::Sqrt(hn::Sqrt(dot(normal, normal) + all(0x1p-100F)));
    const Frames basis = {along, aside, all(1) / length * normal};
    const Frames frames =
        frames_along(basis.point_at(load(guides.u, slot)), basis.point_at(load(guides.v, slot)));
    store(frames.u, u, slot);
    store(frames.v, v, slot);
  }
  for (std::size_t slot = 0; slot < node_width; ++slot) {
    const std::size_t last = guides.last[slot];
    if (guides.first[slot] == last) continue;
    Extents extents(frames_of(all(u, slot), all(v, slot)), all(anchors[0], slot));
    for (std::size_t i = guides.first[slot]; i < last; i += lane_count) {
      const std::size_t at = std::min(i, last - lane_count);
      extents.add({hn::LoadU(floats, &points[0][at]), hn::LoadU(floats, &points[1][at]),
                   hn::LoadU(floats, &points[2][at])});
    }
    extents.join_lanes();
    BoxNode fitted;
    extents.store_boxes(fitted, 0);
    copy_box(fitted, 0, node, slot);
    node.apex[slot] = 0;
  }
}

}  // namespace abut::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace abut::detail {

HWY_EXPORT(fit_each_facet);
HWY_EXPORT(fit_each_frame);
HWY_EXPORT(fit_each_group);

namespace {

// A sample of this many facets chooses a box's axes.
constexpr std::size_t sample_size = 64;

// Turns of 15 degrees about the thinnest principal axis, as cosine and sine.
constexpr std::array<Vec2, 6> trial_turns = {
    {{1, 0}, {0.966, 0.259}, {0.866, 0.5}, {0.707, 0.707}, {0.5, 0.866}, {0.259, 0.966}}};

void set_axes(BoxNode& node, std::size_t slot, const Vec3& u, const Vec3& v) {
  for (int axis = 0; axis < 3; ++axis) {
    node.axis_u[axis][slot] = static_cast<float>(coordinate(u, axis));
    node.axis_v[axis][slot] = static_cast<float>(coordinate(v, axis));
  }
}

// Scanned surfaces suit the principal axes; machined ones the mesh's own, or a large facet's.
BoxNode trial_frames(std::span<const FloatTriangle> facets) {
  Scatter scatter(widened(facets[0][0]));
  std::array<Vec3, 2> largest = {};
  double largest_area = -1;
  for (std::size_t i = 0; i < facets.size(); i += (facets.size() + sample_size - 1) / sample_size) {
    const std::array corners = {widened(facets[i][0]), widened(facets[i][1]),
                                widened(facets[i][2])};
    for (const Vec3& corner : corners) scatter.add(corner);
    const std::array edges = {corners[1] - corners[0], corners[2] - corners[0]};
    const double area = squared_norm(cross(edges[0], edges[1]));
    if (area > largest_area) {
      largest_area = area;
      largest = edges;
    }
  }
  const Matrix3 axes = scatter.principal_axes();
  BoxNode trials;
  for (std::size_t slot = 0; slot < trial_turns.size(); ++slot) {
    const auto [cosine, sine] = trial_turns[slot];
    set_axes(trials, slot, cosine * axes[0] + sine * axes[1], cosine * axes[1] - sine * axes[0]);
  }
  // As in every trial, the third axis should be the thin one.
  const Vec3 thin = abs(axes[2]);
  const Vec3 along_x = {1, 0, 0};
  const Vec3 along_y = {0, 1, 0};
  const Vec3 along_z = {0, 0, 1};
  set_axes(trials, 6, thin.x == max_abs(thin) ? along_z : along_x,
           thin.x < thin.y && thin.z < thin.y ? along_z : along_y);
  set_axes(trials, 7, largest[0], largest[1]);
  return trials;
}

}  // namespace

void fit_facet_boxes(std::span<const SlotTriangles> leaves, std::span<BoxNode* const> nodes) {
  HWY_DYNAMIC_DISPATCH(fit_each_facet)(leaves, nodes);
}

void fit_facet_boxes(std::span<const FloatTriangle> facets, BoxNode& node) {
  SlotTriangles corners;
  for (std::size_t slot = 0; slot < node_width; ++slot) {
    const FloatTriangle& facet = facets[std::min(slot, facets.size() - 1)];
    for (std::size_t i = 0; i < 3; ++i) set_slot(corners[i], slot, facet[i]);
  }
  fit_facet_boxes({&corners, 1}, std::array{&node});
}

void fit_group_boxes(const GroupGuides& guides, const PointColumns& points, BoxNode& node) {
  HWY_DYNAMIC_DISPATCH(fit_each_group)(guides, points, node);
}

void fit_group_box(std::span<const FloatTriangle> facets, BoxNode& node, std::size_t slot) {
  BoxNode trials = trial_frames(facets);
  // A search takes any slot of one facet for a triangle, so it needs a facet's own box.
  if (facets.size() == 1) {
    fit_facet_boxes(facets, trials);
    node.apex[slot] = trials.apex[0];
  } else {
    HWY_DYNAMIC_DISPATCH(fit_each_frame)(facets, trials);
  }

  Slots<float> costs;
  for (std::size_t i = 0; i < node_width; ++i) {
    const float x = trials.half[0][i];
    const float y = trials.half[1][i];
    const float z = trials.half[2][i];
    costs[i] = x * y + y * z + z * x;
  }
  copy_box(trials, std::min_element(costs.begin(), costs.end()) - costs.begin(), node, slot);
}

}  // namespace abut::detail
#endif
