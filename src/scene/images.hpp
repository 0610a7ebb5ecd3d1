#pragma once

#include <span>
#include <tuple>
#include <vector>

#include "scene/near_pairs.hpp"

// The images of bodies in a periodic scene.
namespace abut::detail {

inline Pose shifted(const Pose& pose, const Vec3& shift) {
  return shift == Vec3{} ? pose : Pose{pose.position.vec() + shift, pose.rotation};
}

inline auto order_of(const Vec3& shift) { return std::tuple(shift.x, shift.y, shift.z); }

/// A body, and the image of another or of itself.
struct ImagePair : NearPair {
  Vec3 shift;
};

/// The images that have a part in the cell from 0 to the period, or end within `reach` below it.
/// Any two images within `reach` of each other are two of these, moved by whole periods.
class CellImages {
 public:
  /// Throws InvalidInput as the queries of a periodic Scene do.
  CellImages(std::span<const PlacedEntry> bodies, const Vec3& period, const Vec3& reach);

  /// Only their boxes are moved.
  [[nodiscard]] std::span<const PlacedEntry> placed() const { return placed_; }

  /// What pairs of `placed` stand for, ordered by gap, bodies and shift, and without repeats.
  [[nodiscard]] std::vector<ImagePair> pairs_of_bodies(const std::vector<NearPair>& pairs) const;

 private:
  struct Source {
    std::uint32_t body;
    /// False for a half-space, which is its own image and meets all of another's alike.
    bool repeats;
    /// How many periods it is moved by.
    Vec3 steps;
  };

  Vec3 period_;
  std::vector<PlacedEntry> placed_;
  std::vector<Source> sources_;
};

}  // namespace abut::detail
