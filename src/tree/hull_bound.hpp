#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <unordered_map>

#include "tree/seen_hull.hpp"

namespace abut::detail {

struct HullGap {
  /// The kernel answers no less for any pair of the facets.
  double bound;
  /// Along which it was measured, from `a` to `b`.
  Vec3 direction;
  /// The side that is wider where the two are closest, and so makes the bound looser.
  std::uint32_t wider_side;
};

/// Bounds that are good to the last bit from the hulls of two boxes' contents, a facet itself or a
/// group's taper, along a direction found for that pair: see docs/mesh-method.md.
class HullBound {
 public:
  /// It refers to both. `scale` is a power of two that takes all coordinates below 2.
  HullBound(const PlacedFacets<3>& a, const PlacedFacets<3>& b, double scale)
      : meshes_{&a, &b}, scale_(scale) {}

  /// Allows it to fit tapers around about this many more facets.
  void fund(std::int64_t facets) { credit_ += facets; }

  /// It starts from `guess`, which may be zero, and stops at a bound beyond `reach`. Nothing if a
  /// group has no taper, or there are no funds for it.
  [[nodiscard]] std::optional<HullGap> between(const BoxIndices& boxes, const Vec3& guess,
                                               double reach);

 private:
  struct Seen {
    std::uint32_t box = 0;
    std::uint64_t aim = 0;
    SeenHull hull;
  };

  void aim(const Vec3& direction);
  const SeenHull* hull_of(std::size_t side, std::uint32_t box);
  const Taper* taper_of(std::size_t side, std::uint32_t box);
  bool pay_for(std::size_t side, std::uint32_t box);
  bool cut_to_crossing(std::size_t side, const BoxIndices& boxes, double aside, SeenHull& section);
  double between_sections(const BoxIndices& boxes, const Vec3& direction, double gap, double reach);

  std::array<const PlacedFacets<3>*, 2> meshes_;
  double scale_;
  std::int64_t credit_ = 0;
  // By box.
  std::array<std::unordered_map<std::uint32_t, std::optional<Taper>>, 2> tapers_;
  std::array<std::unordered_map<std::uint32_t, Profile>, 2> profiles_;

  // The frame about the last direction, and the last two nodes' worth of hulls seen in it.
  Vec3 aimed_;
  std::uint64_t aim_count_ = 0;
  Matrix3 frame_;
  DoubleDouble squared_z_;
  std::array<std::array<Seen, 2 * node_width>, 2> seen_;
};

}  // namespace abut::detail
