#pragma once

#include "abut/geometry.hpp"
#include "abut/predicates.hpp"

namespace abut::detail {

/// `classify` for finite triangles.
TriangleRelation relation_of(const Triangle& a, const Triangle& b);

/// Whether the closed sets share a point. Exact; either may be degenerate.
bool meet(const Segment& a, const Segment& b);
bool meet(const Segment& a, const Triangle& b);
inline bool meet(const Triangle& a, const Triangle& b) {
  return relation_of(a, b) != TriangleRelation::disjoint;
}

}  // namespace abut::detail
