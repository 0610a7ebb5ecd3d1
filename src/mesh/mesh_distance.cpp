#include "abut/mesh_distance.hpp"

#include "mesh/mesh_data.hpp"
#include "mesh/search_memory.hpp"
#include "runtime/strict_floats.hpp"

namespace abut {

using namespace detail;

MeshDistance distance(const Mesh& a, const Pose& pose_a, const Mesh& b, const Pose& pose_b,
                      MeshWarmStart& warm) {
  const StrictFloats strict;
  const PlacedFacets first = place(a, pose_a);
  const PlacedFacets second = place(b, pose_b);
  return answer_at(SearchMemory::of(warm).closest_pair(a, first, b, second), first, second);
}

MeshDistance brute_force_distance(const Mesh& a, const Pose& pose_a, const Mesh& b,
                                  const Pose& pose_b, Threads threads) {
  return brute_force_distance(a, pose_a, b, pose_b, threads, {});
}

MeshDistance brute_force_distance(const Mesh& a, const Pose& pose_a, const Mesh& b,
                                  const Pose& pose_b, Threads threads,
                                  const std::function<void(std::size_t)>& progress) {
  const StrictFloats strict;
  const PlacedFacets first = place(a, pose_a);
  const PlacedFacets second = place(b, pose_b);
  return answer_at(closest_of_all_pairs(first, second, threads, progress), first, second);
}

}  // namespace abut
