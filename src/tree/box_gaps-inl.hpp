// Lower bounds on the distance from one box to each box of a node: see docs/mesh-method.md.
// Included once for each Highway target.

#if defined(ABUT_TREE_BOX_GAPS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ABUT_TREE_BOX_GAPS_INL
#undef ABUT_TREE_BOX_GAPS_INL
#else
#define ABUT_TREE_BOX_GAPS_INL
#endif

#include "tree/lanes-inl.hpp"
#include "tree/pair_frame.hpp"

HWY_BEFORE_NAMESPACE();
namespace abut::detail::HWY_NAMESPACE {

struct Boxes {
  Floats3 centre;
  Frames axes;
  Floats3 half;

  [[nodiscard]] HWY_INLINE Floats reach_along(const Floats3& direction) const {
    return dot(abs(axes.coordinates_of(direction)), half);
  }
};

HWY_INLINE Boxes load_boxes(const BoxNode& node, std::size_t first, const Transfer& transfer) {
  const Floats unit = all(transfer.other_unit);
  return {unit * load(node.centre, first),
          frames_of(load(node.axis_u, first), load(node.axis_v, first)),
          unit * load(node.half, first)};
}

/// One box in every lane, turned and scaled but not yet offset.
HWY_INLINE Boxes turned_box(const BoxNode& node, std::size_t slot, const Transfer& transfer) {
  const Frames turn = {all(transfer.axes[0]), all(transfer.axes[1]), all(transfer.axes[2])};
  const Floats unit = all(transfer.one_unit);
  return {unit * turn.point_at(all(node.centre, slot)),
          frames_of(turn.point_at(all(node.axis_u, slot)), turn.point_at(all(node.axis_v, slot))),
          unit * all(node.half, slot)};
}

/// The gap along the direction that one alternating projection finds. `between` leads from the
/// centres of `many` to that of `one`.
HWY_INLINE Floats near_gaps(const Boxes& one, const Boxes& many, const Floats3& between) {
  const Floats3 on_one =
      between - one.axes.point_at(clamped(one.axes.coordinates_of(between), one.half));
  const Floats3 local = many.axes.coordinates_of(on_one);
  const Floats3 beyond = local - clamped(local, many.half);
  const Floats3 direction = many.axes.point_at(beyond);
  const Floats gap =
      dot(direction, between) - dot(abs(beyond), many.half) - one.reach_along(direction);
  return gap / hn::Sqrt(dot(beyond, beyond) + all(0x1p-100F));
}

/// The gap along the line of centres, less the frame's baseline. With T between the trees' centres
/// and e = `between`, it uses |T + e| - |T| = (2 T·e + e·e) / (|T + e| + |T|), which cancels
/// nothing.
HWY_INLINE Floats far_gaps(const Boxes& one, const Boxes& many, const Floats3& between,
                           const Floats3& toward, const PairFrame& frame) {
  const Floats3 direction = mul_add(all(frame.inverse_distance), between, toward);
  const Floats length = hn::Sqrt(dot(direction, direction));
  const Floats farther = dot(between, toward + direction) / (length + all(1));
  return all(frame.lead) + farther -
         (one.reach_along(direction) + many.reach_along(direction)) / length;
}

}  // namespace abut::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
