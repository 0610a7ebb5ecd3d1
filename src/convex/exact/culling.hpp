#pragma once

#include <array>
#include <cstddef>

#include "convex/exact/pair.hpp"

namespace abut::detail::exact {

/// The same sites may be visited more than once.
class SiteVisitor {
 public:
  /// A cap or face of body `own`. `start` is a vertex of the other body that is about opposite.
  virtual void visit_corner(std::size_t own, const Site& site, Index start) = 0;
  /// A ridge or cell of each body.
  virtual void visit_pairing(const std::array<Site, 2>& sites) = 0;

 protected:
  ~SiteVisitor() = default;
};

/// Visits the sites of every direction at which h is least, and few others.
///
/// `ceiling` is an upper bound on that least h, without the balls and in the pair's `unit`. Both
/// this and the visitor lower it as they go. `hint` may be any vector: a good one starts it low.
/// All bounds are in doubles, padded beyond their rounding, so they only discard.
void visit_promising_sites(const Pair& pair, const Vec3& hint, double& ceiling,
                           SiteVisitor& visitor);

void visit_all_sites(const Pair& pair, SiteVisitor& visitor);

}  // namespace abut::detail::exact
