#pragma once

#include <optional>

#include "abut/geometry.hpp"
#include "abut/predicates.hpp"

namespace abut::detail {

/// An axis along which a triangle is seen to have area, and the way that it turns there.
struct View {
  int axis;
  int winding;
};

/// Nothing for a triangle without area.
std::optional<View> view_of(const Triangle& triangle);

/// Whether the segment lies in the triangle's plane and passes through its inside.
bool cuts_inside(const Segment& segment, const Triangle& triangle, const View& view);

/// `classify` for finite triangles.
TriangleRelation relation_of(const Triangle& a, const Triangle& b);

/// Whether the closed sets share a point. Exact; either may be degenerate.
bool meet(const Segment& a, const Segment& b);
bool meet(const Segment& a, const Triangle& b);
inline bool meet(const Triangle& a, const Triangle& b) {
  return relation_of(a, b) != TriangleRelation::disjoint;
}

}  // namespace abut::detail
