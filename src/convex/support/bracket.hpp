#pragma once

#include <array>
#include <optional>

#include "abut/gjk.hpp"
#include "convex/simplex_solver.hpp"
#include "math/bounds.hpp"
#include "shape/core.hpp"

namespace abut::detail {

/// A Support with its rotation. Points are along the world's axes, from the set's position.
class PosedSupport {
 public:
  /// With `without_ball`, a shape stands for its core, which may have no curve to chase.
  PosedSupport(const Support& support, const Pose& pose, bool without_ball);
  PosedSupport(const Core& core, const Pose& pose) : pose_(pose), core_(&core) {}

  /// Along a unit direction. Of a half-space it gives the position.
  [[nodiscard]] Vec3 farthest(const Vec3& direction) const;

  [[nodiscard]] const Vec3& position() const { return pose_.position.vec(); }
  /// The radius that `farthest` leaves out.
  [[nodiscard]] double ball() const { return ball_; }
  /// Only for a half-space.
  [[nodiscard]] std::optional<Vec3> outward_normal() const;
  /// Null unless it was made from one.
  [[nodiscard]] const Shape* shape() const;

 private:
  const Support* support_ = nullptr;
  const Pose& pose_;
  const Core* core_ = nullptr;
  double ball_ = 0;
};

/// A point of A - B in the search's units, and the two results of `farthest` that made it.
struct Sample {
  Vec3 point;
  Vec3 a;
  Vec3 b;
};

/// The samples whose hull holds the witnesses.
struct Witness {
  std::array<Sample, 4> samples{};
  SimplexNearest nearest;
};

inline constexpr unsigned most_heap_vertices = 2048;

/// What is known so far of the signed distance. Its unit is a power of two near the pair's scale.
class Bracket {
 public:
  Bracket(const PosedSupport& a, const PosedSupport& b, const GjkOptions& options)
      : a_(a), b_(b), options_(options), offset_(a.position() - b.position()) {}

  /// The point of A - B that is lowest along a non-zero direction. It may raise the lower bound.
  Sample lowest(const Vec3& direction);

  /// Why no more samples should be taken, if there is a reason.
  [[nodiscard]] std::optional<GjkStatus> stop() const;

  /// If a sample was far too large for the unit, takes a new unit and forgets the bounds.
  bool start_again();

  [[nodiscard]] BoundedDistance result(GjkStatus status) const;

  [[nodiscard]] const Vec3& offset() const { return offset_; }
  [[nodiscard]] double lower() const { return lower_; }
  [[nodiscard]] const Vec3& normal() const { return normal_; }
  /// What rounding may cost either bound.
  [[nodiscard]] double noise() const { return 16 * epsilon * size_; }
  [[nodiscard]] double tolerance() const {
    return std::max(options_.tolerance * size_ - 2 * noise(), noise());
  }

  double upper = infinity;
  Witness witness;
  /// Lets the search for a depth have `most_heap_vertices`.
  bool may_allocate = false;

 private:
  const PosedSupport& a_;
  const PosedSupport& b_;
  const GjkOptions& options_;
  Vec3 offset_;
  /// Takes world lengths to the search's. It is set by the first sample that is not all zeros.
  double scale_ = 1;
  double size_ = 0;
  /// In the world's units, the size of a sample that did not fit. The one before stood in for it.
  double outsize_ = 0;
  Sample last_;
  double lower_ = -infinity;
  Vec3 normal_ = {0, 1, 0};
  unsigned iterations_ = 0;
  bool is_valid_ = true;
};

/// For two bounded sets: GJK, and then `search_depth` if the answer is signed and they may overlap.
BoundedDistance narrow_bracket(Bracket& bracket, const Vec3& start, bool is_signed);

/// Goes on from a witness at or near the origin, by growing a polytope inside A - B.
GjkStatus search_depth(Bracket& bracket);

}  // namespace abut::detail
