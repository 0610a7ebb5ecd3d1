#pragma once

#include "abut/body.hpp"

namespace abut::detail {

/// Which parts of space two bodies have been seen to fill.
struct Regions {
  bool both = false;
  bool only_a = false;
  bool only_b = false;

  void add(bool in_a, bool in_b) {
    both |= in_a && in_b;
    only_a |= in_a && !in_b;
    only_b |= in_b && !in_a;
  }

  /// Nothing more could change the relation.
  [[nodiscard]] bool is_settled() const { return both && only_a && only_b; }

  [[nodiscard]] BodyRelation relation(bool surfaces_meet) const {
    if (!both) return surfaces_meet ? BodyRelation::touching : BodyRelation::separated;
    if (only_a == only_b) return BodyRelation::overlapping;
    return only_b ? BodyRelation::a_inside_b : BodyRelation::b_inside_a;
  }
};

}  // namespace abut::detail
