// Three-dimensional vectors with one box in each lane. Included once for each Highway target.

#if defined(ABUT_TREE_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ABUT_TREE_LANES_INL
#undef ABUT_TREE_LANES_INL
#else
#define ABUT_TREE_LANES_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <cstddef>

#include "tree/box_tree.hpp"

HWY_BEFORE_NAMESPACE();
namespace abut::detail::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

static_assert(HWY_MAX_BYTES <= 32, "tree/vector_targets.hpp should have disabled this target");

inline constexpr hn::CappedTag<float, node_width> floats;
inline constexpr hn::RebindToSigned<decltype(floats)> integers;
inline constexpr std::size_t lane_count = hn::MaxLanes(floats);

using Floats = hn::Vec<decltype(floats)>;
using Integers = hn::Vec<decltype(integers)>;

struct Floats3 {
  Floats x, y, z;
};

HWY_INLINE Floats all(float value) { return hn::Set(floats, value); }
HWY_INLINE Floats3 all(const std::array<float, 3>& a) { return {all(a[0]), all(a[1]), all(a[2])}; }

HWY_INLINE Integers all_integers(std::int32_t value) { return hn::Set(integers, value); }

HWY_INLINE std::int32_t least_of(const Slots<std::int32_t>& slots) {
  Integers least = hn::LoadU(integers, slots.data());
  for (std::size_t i = lane_count; i < node_width; i += lane_count)
    least = hn::Min(least, hn::LoadU(integers, &slots[i]));
  return hn::GetLane(hn::MinOfLanes(integers, least));
}

/// One slot in every lane.
HWY_INLINE Floats3 all(const std::array<Slots<float>, 3>& a, std::size_t slot) {
  return {all(a[0][slot]), all(a[1][slot]), all(a[2][slot])};
}

HWY_INLINE Floats3 load(const std::array<Slots<float>, 3>& a, std::size_t first) {
  return {hn::LoadU(floats, &a[0][first]), hn::LoadU(floats, &a[1][first]),
          hn::LoadU(floats, &a[2][first])};
}

HWY_INLINE void store(const Floats3& a, std::array<Slots<float>, 3>& to, std::size_t first) {
  hn::StoreU(a.x, floats, &to[0][first]);
  hn::StoreU(a.y, floats, &to[1][first]);
  hn::StoreU(a.z, floats, &to[2][first]);
}

HWY_INLINE Floats3 operator+(const Floats3& a, const Floats3& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
HWY_INLINE Floats3 operator-(const Floats3& a, const Floats3& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
HWY_INLINE Floats3 operator-(const Floats3& a) {
  return {hn::Neg(a.x), hn::Neg(a.y), hn::Neg(a.z)};
}
HWY_INLINE Floats3 operator*(Floats s, const Floats3& a) { return {s * a.x, s * a.y, s * a.z}; }

// A source that defines ABUT_UNFUSED_LANES rounds every product, and so gets the same bits on every
// target. The two variants have different linker names.
#ifdef ABUT_UNFUSED_LANES
inline namespace unfused {
HWY_INLINE Floats mul_add(Floats a, Floats b, Floats c) { return a * b + c; }
HWY_INLINE Floats neg_mul_add(Floats a, Floats b, Floats c) { return c - a * b; }
#else
inline namespace fused {
HWY_INLINE Floats mul_add(Floats a, Floats b, Floats c) { return hn::MulAdd(a, b, c); }
HWY_INLINE Floats neg_mul_add(Floats a, Floats b, Floats c) { return hn::NegMulAdd(a, b, c); }
#endif

/// s a + b
HWY_INLINE Floats3 mul_add(Floats s, const Floats3& a, const Floats3& b) {
  return {mul_add(s, a.x, b.x), mul_add(s, a.y, b.y), mul_add(s, a.z, b.z)};
}

HWY_INLINE Floats dot(const Floats3& a, const Floats3& b) {
  return mul_add(a.z, b.z, mul_add(a.y, b.y, a.x * b.x));
}

HWY_INLINE Floats3 cross(const Floats3& a, const Floats3& b) {
  return {neg_mul_add(a.z, b.y, a.y * b.z), neg_mul_add(a.x, b.z, a.z * b.x),
          neg_mul_add(a.y, b.x, a.x * b.y)};
}

HWY_INLINE Floats3 abs(const Floats3& a) { return {hn::Abs(a.x), hn::Abs(a.y), hn::Abs(a.z)}; }
HWY_INLINE Floats3 min(const Floats3& a, const Floats3& b) {
  return {hn::Min(a.x, b.x), hn::Min(a.y, b.y), hn::Min(a.z, b.z)};
}
HWY_INLINE Floats3 max(const Floats3& a, const Floats3& b) {
  return {hn::Max(a.x, b.x), hn::Max(a.y, b.y), hn::Max(a.z, b.z)};
}

/// The point nearest to `a` in the box of these half sides about the origin.
HWY_INLINE Floats3 clamped(const Floats3& a, const Floats3& half) {
  return max(min(a, half), -half);
}

HWY_INLINE Floats3 select(hn::Mask<decltype(floats)> mask, const Floats3& yes, const Floats3& no) {
  return {hn::IfThenElse(mask, yes.x, no.x), hn::IfThenElse(mask, yes.y, no.y),
          hn::IfThenElse(mask, yes.z, no.z)};
}

HWY_INLINE Integers select(hn::Mask<decltype(floats)> mask, Integers yes, Integers no) {
  return hn::IfThenElse(hn::RebindMask(integers, mask), yes, no);
}

/// Three orthonormal axes.
struct Frames {
  Floats3 u, v, w;

  [[nodiscard]] HWY_INLINE Floats3 coordinates_of(const Floats3& a) const {
    return {dot(u, a), dot(v, a), dot(w, a)};
  }
  [[nodiscard]] HWY_INLINE Floats3 point_at(const Floats3& a) const {
    return mul_add(a.z, w, mul_add(a.y, v, a.x * u));
  }
};

HWY_INLINE Frames frames_of(const Floats3& u, const Floats3& v) { return {u, v, cross(u, v)}; }

}  // namespace (un)fused
}  // namespace abut::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
