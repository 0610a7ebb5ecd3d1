#pragma once

#include "abut/sweep.hpp"

namespace abut::detail::sweep {

/// `found`, the first contact of the surfaces, unless a body gets into an open solid sooner by a
/// hole. That is found by sampling, as the inside of an open mesh is an estimate.
FirstContact through_holes(const Body& a, const Motion& motion_a, const Body& b,
                           const Motion& motion_b, const SweepOptions& options, FirstContact found);

}  // namespace abut::detail::sweep
