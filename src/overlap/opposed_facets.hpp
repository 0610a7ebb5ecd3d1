#pragma once

#include "overlap/depth_field.hpp"

namespace abut::detail {

/// The points that a search looks for: the directions to their nearest facets surround them.
struct SoughtPeaks {
  /// The hull of those directions comes so near to the origin.
  double margin = 0;
  /// Only deeper ones are wanted. It must be zero if the margin stands for more than rounding.
  double harmless = 0;
};

/// True only if no such point has all its nearest facets among these.
bool hold_no_peak(const Skin& skin, std::span<const std::uint32_t> facets,
                  const SoughtPeaks& sought);

/// Ascending: some of `facets`. A sought point that has its nearest facets among those, and within
/// `reach`, has them in this list.
std::vector<std::uint32_t> opposed_facets(const Skin& skin, std::vector<std::uint32_t> facets,
                                          double reach, const SoughtPeaks& sought);

}  // namespace abut::detail
