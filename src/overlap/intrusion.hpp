#pragma once

#include "abut/overlap.hpp"
#include "overlap/overlapping_pair.hpp"

namespace abut::detail {

struct Intrusion {
  double lower = 0;
  /// Up to twice the pair's rounding.
  double upper = 0;
  /// Where `lower` is attained, unless that is zero.
  Vec3 at;
};

/// With a `threshold`, it ends once the intrusion is known to be above that, and otherwise goes on
/// until it is known not to be. At most one body may be a half-space.
Intrusion intrusion_of(const OverlappingPair& pair, const OverlapOptions& options,
                       double threshold = infinity);

/// Whether the common region of two solids, whose intrusion is at most `upper`, may hold a point
/// that is equally near to sides of one of them that face opposite ways, and in a mesh deeper than
/// `negligible`. It is exported for abut::io.
ABUT_API bool reaches_middle_of_wall(const OverlappingPair& pair, double upper,
                                     double negligible = 0);

// `overlap` and `only_grazes`, without looking for the relation again. Exported for abut::io.

ABUT_API Overlap overlap_of(const OverlappingPair& pair, const Separation& apart,
                            const OverlapOptions& options);
ABUT_API bool grazes_within(const OverlappingPair& pair, double tolerance);

}  // namespace abut::detail
