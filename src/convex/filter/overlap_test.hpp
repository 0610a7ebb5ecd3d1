#pragma once

#include "convex/filter/pair.hpp"

namespace abut::detail::floating {

/// The sign of the signed distance less a limit.
enum class Verdict { below = -1, unsure = 0, above = 1 };

/// It answers only with a proof. It gives up early near the limit, and at once for a half-space or
/// for a limit at which the cores themselves overlap.
Verdict test_distance(Placed a, Placed b, double limit);

}  // namespace abut::detail::floating
