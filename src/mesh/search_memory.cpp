#include "mesh/search_memory.hpp"

namespace abut {

using namespace detail;

namespace {

// After a motion of more than this part of the smaller radius, a fresh search is faster.
constexpr double most_warm_motion = 0.001;

}  // namespace

MeshWarmStart::MeshWarmStart() noexcept = default;
MeshWarmStart::MeshWarmStart(const MeshWarmStart& other)
    : memory_(other.memory_ ? std::make_unique<SearchMemory>(*other.memory_) : nullptr) {}
MeshWarmStart::MeshWarmStart(MeshWarmStart&& other) noexcept = default;
MeshWarmStart& MeshWarmStart::operator=(const MeshWarmStart& other) {
  return *this = MeshWarmStart(other);
}
MeshWarmStart& MeshWarmStart::operator=(MeshWarmStart&& other) noexcept = default;
MeshWarmStart::~MeshWarmStart() = default;

SearchMemory& SearchMemory::of(MeshWarmStart& warm) {
  if (!warm.memory_) warm.memory_ = std::make_unique<SearchMemory>();
  return *warm.memory_;
}

// How far any point of one mesh has moved as the other sees it, whichever way round gives less.
double SearchMemory::motion_to(const Placement& now, double radius_a, double radius_b) const {
  double squares = 0;
  for (std::size_t i = 0; i < 3; ++i) squares += squared_norm(now.turn[i] - placement_.turn[i]);
  // The difference of two rotations has two equal singular values and a zero.
  const double swing = std::sqrt(squares / 2);
  const auto shift = [&](std::size_t side) {
    return safe_norm(now.offset[side] - placement_.offset[side]);
  };
  return std::min(shift(0) + swing * radius_b, shift(1) + swing * radius_a) +
         4 * (now.rounding + placement_.rounding);
}

// It ends early if facets meet.
void SearchMemory::resume(const PlacedFacets<3>& a, const PlacedFacets<3>& b, ClosestPair& best) {
  offer_pairs(a, b, false, best, [&](SearchLimit& limit, const PairVisitor& visit) {
    const auto visit_until_met = [&](std::uint32_t i, std::uint32_t j) {
      visit(i, j);
      if (best.reach == 0) limit.reach = -1;
    };
    visit_until_met(best.facet_a, best.facet_b);
    resume_search(a.placed, b.placed, limit, front_, std::cref(visit_until_met));
  });
}

ClosestPair SearchMemory::closest_pair(const Mesh& mesh_a, const PlacedFacets<3>& a,
                                       const Mesh& mesh_b, const PlacedFacets<3>& b) {
  const bool are_known = meshes_[0].lock() == MeshData::owner_of(mesh_a) &&
                         meshes_[1].lock() == MeshData::owner_of(mesh_b);
  // In case the search throws.
  meshes_ = {};

  const Vec3 offset = b.placed.centre - a.placed.centre;
  const Placement now = {
      transposed(a.placed.rotation) * b.placed.rotation,
      {transposed_times(a.placed.rotation, offset), transposed_times(b.placed.rotation, offset)},
      a.placed.rounding + b.placed.rounding};
  const double radius_a = a.placed.tree.radius;
  const double radius_b = b.placed.tree.radius;
  const double motion = are_known ? motion_to(now, radius_a, radius_b) : infinity;

  ClosestPair best = {{infinity}};
  if (are_known) offer_pair(a, closest_.facet_a, b, closest_.facet_b, best);
  const bool resumes = closest_.reach > 0 && best.reach > 0 &&
                       motion <= most_warm_motion * std::min(radius_a, radius_b);
  if (resumes) {
    front_.travelled = (front_.travelled + motion) * (1 + 4 * epsilon);
    resume(a, b, best);
  } else {
    front_.clear();
  }
  // Among facets that meet, only a fresh search knows the tie rule.
  if (!resumes || best.reach == 0) offer_pairs(a, b, SearchOrder::best_first, best);
  meshes_ = {MeshData::owner_of(mesh_a), MeshData::owner_of(mesh_b)};
  placement_ = now;
  closest_ = best;
  return best;
}

}  // namespace abut
