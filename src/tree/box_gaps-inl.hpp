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

/// A box's outline in its own axes: a rectangle or a facet's triangle, given a thickness.
struct Prisms {
  Floats3 half;
  /// The side at +v.
  Floats top_middle;
  Floats top_half;

  /// The radius of an envelope's disc, in every lane.
  float disc = 0;

  /// The greatest n · x over the prism.
  [[nodiscard]] HWY_INLINE Floats reach(const Floats3& n) const {
    const Floats rise = n.y * half.y;
    const Floats top = hn::MulAdd(n.x, top_middle, hn::MulAdd(hn::Abs(n.x), top_half, rise));
    const Floats flat =
        hn::MulAdd(hn::Abs(n.z), half.z, hn::Max(top, hn::MulSub(hn::Abs(n.x), half.x, rise)));
    return disc > 0 ? hn::MulAdd(all(disc), length_across(n), flat) : flat;
  }

  /// The nearest point of the box and its disc.
  [[nodiscard]] HWY_INLINE Floats3 nearest(const Floats3& point) const {
    const Floats3 on_box = clamped(point, half);
    if (!(disc > 0)) return on_box;
    const Floats3 rest = {point.x - on_box.x, point.y - on_box.y, all(0)};
    return mul_add(all(disc) / hn::Max(length_across(rest), all(disc)), rest, on_box);
  }

  [[nodiscard]] HWY_INLINE Floats size() const { return half.x + half.y + half.z; }

  static HWY_INLINE Floats length_across(const Floats3& a) {
    return hn::Sqrt(hn::MulAdd(a.x, a.x, a.y * a.y));
  }
};

struct Boxes {
  Floats3 centre;
  Frames axes;
  Prisms prism;
};

HWY_INLINE Integers load_words(const Slots<std::uint32_t>& slots, std::size_t first) {
  const hn::RebindToUnsigned<decltype(floats)> words;
  return hn::BitCast(integers, hn::LoadU(words, &slots[first]));
}

HWY_INLINE Prisms load_prisms(const BoxNode& node, std::size_t first, float node_unit) {
  const auto scaled = [&](const Slots<float>& slots)
                          HWY_ATTR { return all(node_unit) * hn::LoadU(floats, &slots[first]); };
  const auto is_facet = hn::RebindMask(floats, load_words(node.child, first) == hn::Zero(integers));
  return {{scaled(node.half[0]), scaled(node.half[1]), scaled(node.half[2])},
          scaled(node.apex),
          hn::IfThenZeroElse(is_facet, scaled(node.half[0]))};
}

HWY_INLINE Boxes load_boxes(const BoxNode& node, std::size_t first, float node_unit) {
  return {all(node_unit) * load(node.centre, first),
          frames_of(load(node.axis_u, first), load(node.axis_v, first)),
          load_prisms(node, first, node_unit)};
}

/// One box's prism in every lane. An envelope is a box, though it has no child.
HWY_INLINE Prisms one_prism(const BoxNode& node, std::size_t slot, float node_unit,
                            bool is_envelope = false, float disc = 0) {
  const auto scaled = [&](const Slots<float>& slots)
                          HWY_ATTR { return all(node_unit * slots[slot]); };
  const auto rectangle =
      static_cast<std::int32_t>(node.child[slot] | static_cast<std::uint32_t>(is_envelope));
  const auto is_facet = hn::RebindMask(floats, all_integers(rectangle) == hn::Zero(integers));
  return {{scaled(node.half[0]), scaled(node.half[1]), scaled(node.half[2])},
          scaled(node.apex),
          hn::IfThenZeroElse(is_facet, scaled(node.half[0])),
          disc};
}

/// One box in every lane, turned and scaled but not yet offset.
HWY_INLINE Boxes turned_box(const BoxNode& node, std::size_t slot, const Transfer& transfer) {
  const Frames turn = {all(transfer.axes[0]), all(transfer.axes[1]), all(transfer.axes[2])};
  return {all(transfer.one_unit) * turn.point_at(all(node.centre, slot)),
          frames_of(turn.point_at(all(node.axis_u, slot)), turn.point_at(all(node.axis_v, slot))),
          one_prism(node, slot, transfer.one_unit, transfer.is_envelope, transfer.disc)};
}

struct Gaps {
  Floats gap;
  /// How much deeper `one` is than the others along the direction of the gap.
  Floats excess_depth;
};

/// The gap along a face's normal, given the other prism's offset along it and the normal in that
/// prism's axes.
HWY_INLINE Floats face_gap(Floats offset, Floats half, const Floats3& normal, const Prisms& other) {
  const Floats flip = hn::AndNot(offset, all(-0.0F));
  return hn::Abs(offset) - half -
         other.reach({hn::Xor(normal.x, flip), hn::Xor(normal.y, flip), hn::Xor(normal.z, flip)});
}

/// Two boxes, each as the other sees it.
struct Views {
  /// The axes of `one` in those of `many`.
  Frames turn;
  Floats3 to_one;
  Floats3 to_many;
};

/// `between` leads from the centres of `many` to that of `one`.
HWY_INLINE Views views_of(const Boxes& one, const Boxes& many, const Floats3& between) {
  return {{many.axes.coordinates_of(one.axes.u), many.axes.coordinates_of(one.axes.v),
           many.axes.coordinates_of(one.axes.w)},
          many.axes.coordinates_of(between),
          -one.axes.coordinates_of(between)};
}

/// Along each box's thin axis.
HWY_INLINE Floats thin_gaps(const Prisms& one, const Prisms& many, const Views& views) {
  const Frames& turn = views.turn;
  return hn::Max(face_gap(views.to_one.z, many.half.z, {turn.u.z, turn.v.z, turn.w.z}, one),
                 face_gap(views.to_many.z, one.half.z, turn.w, many));
}

/// Along the other four axes of two boxes with these half sides.
HWY_INLINE Floats side_gaps(const Floats3& one, const Floats3& many, const Views& views) {
  const Frames sizes = {abs(views.turn.u), abs(views.turn.v), abs(views.turn.w)};
  const Floats3 on_many = abs(views.to_one) - many - sizes.point_at(one);
  const Floats3 on_one = abs(views.to_many) - one - sizes.coordinates_of(many);
  return hn::Max(hn::Max(on_many.x, on_many.y), hn::Max(on_one.x, on_one.y));
}

/// Across an edge of each. The directions are shorter than 1, which only shrinks a positive gap.
HWY_INLINE Floats edge_gaps(const Floats3& one, const Floats3& many, const Views& views) {
  const auto across = [&](const Floats3& edge, const Floats3& reach_one) HWY_ATTR {
    const Floats3 e = abs(edge);
    const Floats3 reach = {mul_add(many.y, e.z, mul_add(many.z, e.y, reach_one.x)),
                           mul_add(many.z, e.x, mul_add(many.x, e.z, reach_one.y)),
                           mul_add(many.x, e.y, mul_add(many.y, e.x, reach_one.z))};
    const Floats3 gaps = abs(cross(views.to_one, edge)) - reach;
    return hn::Max(gaps.x, hn::Max(gaps.y, gaps.z));
  };
  const auto& [u, v, w] = views.turn;
  return hn::Max(across(u, mul_add(one.y, abs(w), one.z * abs(v))),
                 hn::Max(across(v, mul_add(one.z, abs(u), one.x * abs(w))),
                         across(w, mul_add(one.x, abs(v), one.y * abs(u)))));
}

/// The way from `many` to `one` that alternating projections find, in the axes of `many`.
HWY_INLINE Floats3 near_way(const Prisms& one, const Prisms& many, const Views& views) {
  const auto& [turn, to_one, to_many] = views;
  const Floats3 on_many = to_many + turn.coordinates_of(clamped(to_one, many.half));
  const Floats3 on_one = to_one + turn.point_at(one.nearest(on_many));
  return on_one - clamped(on_one, many.half);
}

/// The best of three directions: `n` from `near_way`, and each box's thin axis.
HWY_INLINE Gaps near_gaps(const Prisms& one, const Prisms& many, const Views& views,
                          const Floats3& n) {
  const Floats inverse = all(1) / hn::Sqrt(dot(n, n) + all(0x1p-100F));
  const Floats reach_many = many.reach(n);
  const Floats reach_one = one.reach(-views.turn.coordinates_of(n));
  return {hn::Max(thin_gaps(one, many, views),
                  (dot(n, views.to_one) - reach_many - reach_one) * inverse),
          (reach_one - reach_many) * inverse};
}

/// The gap along the line from the centres of `many` to the nearest point of `one`, less the
/// frame's baseline. With T between the trees' centres and T + e that line, it uses |T + e| - |T| =
/// (2 T·e + e·e) / (|T + e| + |T|), which cancels nothing.
HWY_INLINE Gaps far_gaps(const Boxes& one, const Boxes& many, const Floats3& between,
                         const Floats3& toward, const PairFrame& frame) {
  const Floats3 to_many =
      -one.axes.coordinates_of(mul_add(all(frame.rough_distance), toward, between));
  const Floats3 on_one = one.axes.point_at(one.prism.nearest(to_many));
  const Floats3 e = between + on_one;
  const Floats3 n = mul_add(all(frame.inverse_distance), e, toward);
  const Floats length = hn::Sqrt(dot(n, n));
  const Floats farther = dot(e, toward + n) / (length + all(1));
  const Floats reach_many = many.prism.reach(many.axes.coordinates_of(n));
  const Floats reach_one = one.prism.reach(-one.axes.coordinates_of(n));
  return {all(frame.lead) + farther - (reach_one + dot(n, on_one) + reach_many) / length,
          reach_one - reach_many};
}

/// Takes off the rounding that scales with the boxes. Then `excess_depth` is positive where `one`
/// should be opened next: the deeper box makes the bound looser, and size counts a little too.
HWY_INLINE Gaps padded(const Gaps& found, const Prisms& one, const Prisms& many) {
  constexpr float size_weight = 0.125F;
  return {hn::NegMulAdd(all(box_rounding), one.size() + many.size(), found.gap),
          hn::MulAdd(all(size_weight), one.size() - many.size(), found.excess_depth)};
}

/// For any pair of trees, near or far. `one` is as `turned_box` gives it.
HWY_INLINE Gaps padded_gaps(const Boxes& one, const Boxes& many, const Transfer& transfer,
                            const PairFrame& frame) {
  const Floats3 between = one.centre - many.centre;
  // GCC for AArch64 cannot inline a default constructor of vectors here.
  Gaps found = {all(0), all(0)};
  if (frame.is_far) {
    found = far_gaps(one, many, between, all(transfer.offset), frame);
  } else {
    const Views views = views_of(one, many, between + all(transfer.offset));
    found = near_gaps(one.prism, many.prism, views, near_way(one.prism, many.prism, views));
  }
  found.gap = found.gap - all(transfer.ball + 2 * box_rounding * (transfer.disc + transfer.ball));
  return padded(found, one.prism, many.prism);
}

}  // namespace abut::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
