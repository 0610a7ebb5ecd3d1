#pragma once

#include <functional>
#include <vector>

#include "abut/threads.hpp"
#include "same_bits/digest.hpp"

namespace abut::test {

/// Queries on objects that are already built. Several threads may run one workload at once, and
/// then share those objects.
using Workload = std::vector<std::function<void(Digest&)>>;

Workload mesh_queries(Threads threads);
Workload convex_queries(Threads threads);
Workload fixed_contacts(Threads threads);
Workload fixed_upright(Threads threads);
Workload fixed_worlds(Threads threads);
Workload overlaps(Threads threads);
Workload fields(Threads threads);
Workload sweeps(Threads threads);
Workload plane_and_periods(Threads threads);
Workload deformations(Threads threads);
Workload slides(Threads threads);
Workload robots(Threads threads);
Workload simulations(Threads threads);

}  // namespace abut::test
