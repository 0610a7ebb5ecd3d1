#include "tree/box_sweep.hpp"

#include <bit>

#include "runtime/cancel.hpp"
#include "tree/vector_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tree/box_sweep.cpp"
#include <hwy/foreach_target.h>

#include "tree/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace abut::detail::HWY_NAMESPACE {

void sweep_on_target(const BoxRow& row, std::size_t count, std::vector<IndexPair>& pairs) {
  const std::array low = {row.low[0].data(), row.low[1].data(), row.low[2].data()};
  const std::array high = {row.high[0].data(), row.high[1].data(), row.high[2].data()};
  const auto at = [](const float* side) HWY_ATTR { return hn::LoadU(floats, side); };
  for (std::uint32_t i = 0; i < count; ++i) {
    cancellation_point(i);
    for (std::uint32_t j = i + 1;; j += lane_count) {
      auto meets = at(low[0] + j) <= all(high[0][i]);
      meets = hn::And(
          meets, hn::And(at(low[1] + j) <= all(high[1][i]), at(high[1] + j) >= all(low[1][i])));
      meets = hn::And(
          meets, hn::And(at(low[2] + j) <= all(high[2][i]), at(high[2] + j) >= all(low[2][i])));
      std::array<std::uint8_t, 8> bytes = {};
      hn::StoreMaskBits(floats, meets, bytes.data());
      for (unsigned bits = bytes[0]; bits != 0; bits &= bits - 1)
        pairs.push_back({i, j + std::countr_zero(bits)});
      if (low[0][j + lane_count - 1] > high[0][i]) break;
    }
  }
}

}  // namespace abut::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace abut::detail {

HWY_EXPORT(sweep_on_target);

void sweep_row(const BoxRow& row, std::size_t count, std::vector<IndexPair>& pairs) {
  HWY_DYNAMIC_DISPATCH(sweep_on_target)(row, count, pairs);
}

}  // namespace abut::detail
#endif
