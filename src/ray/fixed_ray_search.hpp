#pragma once

#include <optional>

#include "abut/fixed_cast.hpp"
#include "body/fixed_pieces.hpp"
#include "math/exact_values.hpp"

namespace abut::detail {

/// Throws InvalidInput, naming the ray, if one has no direction.
void require_fixed_rays(std::span<const fixed::Ray> rays);

/// Finds a ray's first hit on any number of bodies, whatever their order. It refers to them and to
/// their poses. The caller holds StrictFloats.
class FixedRaySearch {
 public:
  /// Throws InvalidInput if the direction is zero.
  FixedRaySearch(const fixed::Ray& ray, std::optional<Fixed64> max_t);

  /// False only if nothing in this world box can be hit first.
  [[nodiscard]] bool may_meet(const Bounds& box) const;

  void add(fixed::BodyRef body, const fixed::Pose& pose, std::size_t id = 0);

  [[nodiscard]] std::optional<fixed::RayHit> hit();

  /// A vector, and a bound on the error of each coordinate.
  struct Rough {
    Vec3 value;
    double error = 0;
  };

 private:
  struct Exact {
    Fraction t;
    /// In the body's frame, of any length and either sign. Empty for the ray's own opposite.
    std::optional<RealVec> normal;
  };

  struct Meeting {
    FixedPiece piece;
    double t = 0;
    double t_error = 0;
    /// In the body's frame. It serves until the exact numbers are needed.
    Rough normal;
    std::optional<Exact> exact;
  };

  void add_mesh(const fixed::Mesh& mesh, const fixed::Pose& pose, std::size_t id);
  std::optional<Meeting> exact_meeting(const FixedPiece& piece);
  std::optional<Exact> meet_shape(const FixedPiece& piece);
  std::optional<Exact> meet_facet(const FixedPiece& piece);
  const Exact& exact_of(Meeting& meeting);
  bool comes_first(Meeting& meeting);
  void offer(Meeting meeting);
  [[nodiscard]] bool round_in_doubles(const Meeting& meeting, fixed::RayHit& hit) const;

  fixed::Ray ray_;
  std::optional<Fixed64> max_t_;
  Vec3 origin_;
  Vec3 direction_;
  double speed_;
  /// No hit with a greater t, or farther from the origin, is wanted.
  double latest_;
  double length_;
  std::optional<Meeting> first_;
  StackReals<std::size_t{64} << 10> numbers_;
};

}  // namespace abut::detail
