#pragma once

#include <optional>
#include <vector>

#include "abut/plane.hpp"
#include "plane/windings.hpp"

namespace abut::detail {

struct LoopStretch;

/// What is inside a curve: the union of its closed loops, each less its holes.
struct CurveRegion {
  explicit CurveRegion(const Curve& curve);

  /// Examines the curve on first use.
  static const CurveRegion& of(const Curve& curve);

  [[nodiscard]] bool covers(const PlacedCurve& curve, const PlaneProbe& probe) const {
    return fills(loops.windings_at(curve, probe));
  }
  [[nodiscard]] Location locate(const PlacedCurve& curve, const Vec2& point) const;

  LoopIndex loops;
  /// For a hole, the loop that it is in. For any other loop, itself.
  std::vector<std::uint32_t> outer_loops;
  /// The pieces that are not buried, their new ends rounded. Nothing if none is buried.
  std::optional<Curve> boundary;
  /// The segment of which each of its own is a piece, ascending.
  std::vector<std::uint32_t> boundary_segments;

 private:
  [[nodiscard]] bool fills(const Windings& windings) const;
  void find_holes(const Curve& curve, std::span<const LoopStretch> stretches);
  void find_boundary(const Curve& curve, std::span<const LoopStretch> stretches);
};

/// Throws InvalidInput if the lists differ in length.
void require_pose_for_each(std::span<const Curve> curves, std::span<const Pose2> poses);

}  // namespace abut::detail
