#pragma once

#include <array>

#include "convex/exact/culling.hpp"

namespace abut::detail::exact {

/// For two polytopes: visits the sites of every direction at which h is least, and few others. It
/// walks there in exact numbers from any vertex of each, so it does not mind how many others
/// doubles cannot tell apart.
///
/// Returns false, with no visit, for a deep overlap that has too many exits of nearly one length.
bool visit_by_descent(const Pair& pair, const std::array<Index, 2>& starts, SiteVisitor& visitor);

/// For a vertex of each of two polytopes. If the two are one point, and the plane of a face there
/// parts the bodies, it visits the first such face, which is the optimum, and returns true.
bool visit_parting_face(const Pair& pair, const std::array<Index, 2>& vertices,
                        SiteVisitor& visitor);

}  // namespace abut::detail::exact
