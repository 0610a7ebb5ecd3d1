#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "math/bounds.hpp"
#include "shape/core.hpp"
#include "slide/ground.hpp"
#include "slide/planes.hpp"

namespace abut::detail::sliding {

/// The lengths that steer a slide. None of them decides whether it ends in overlap.
struct Margins {
  /// Half the diagonal of the shape's box. For a point, a share of its surroundings.
  double size = 0;
  /// More than rounding adds to a gap.
  double noise = 0;
  /// An obstacle blocks a path on which its signed distance falls to this. It is just below zero,
  /// so that touching stops nothing, unless the shape is too thin to sink that far.
  double level = 0;
  /// The gap at which a blocked shape stops.
  double skin = 0;
  /// What stands out from a surface by less than this is a flaw in a seam.
  double lip = 0;

  [[nodiscard]] bool is_thin() const { return level > 0; }
};

/// The shape against one obstacle.
struct Touch {
  /// Its gap at any place is at most the signed distance there, and is that where it was measured.
  Plane plane;
  /// The obstacle's point there.
  Vec3 point;
  std::size_t body = 0;
  /// The point is known to be on no edge.
  bool is_on_face = false;
};

struct Hit : Touch {
  /// The share of the move that takes the shape to the skin. Zero if it is that near already.
  double share = 0;
  /// If the obstacle is only a lip, its top, with the normal of the surface that it stands out
  /// from.
  std::optional<Plane> top;
  /// The shape only clips a corner, and `top` is the side to pass.
  bool is_clipped = false;
};

/// The ground near a shape, gathered as the shape needs it. It refers to its arguments.
class Surroundings {
 public:
  /// It starts with what is near the move, and a step above and below that.
  Surroundings(const Shape& shape, const Rotation& rotation, Ground& ground, const Vec3& up,
               const Vec3& move, double step);

  [[nodiscard]] const Ground& ground() const { return ground_; }
  /// They grow with the size of what has been gathered.
  [[nodiscard]] const Margins& margins() const { return margins_; }
  /// How far the shape reaches from its origin along a unit direction.
  [[nodiscard]] double extent(const Vec3& direction) const;

  /// What first blocks a straight move.
  std::optional<Hit> cast(const Vec3& from, const Vec3& move);
  /// What a push could take the shape through, but for what it starts in. One that is shorter than
  /// the shape is thick takes it through nothing.
  std::optional<Touch> crossing(const Vec3& from, const Vec3& to);

  /// How near an obstacle must be to count, at a place that is to be returned.
  enum class Test {
    /// It overlaps by more than rounding.
    sunk,
    /// Doubles cannot show a gap.
    unclear,
    /// It overlaps by the exact test.
    exact,
  };
  /// An obstacle that is only a lip on a surface with this normal is given with its top.
  std::optional<Touch> deepest(const Vec3& place, Test test, const Vec3& surface = {});

  /// The direction to a point by the shape from the nearest obstacle within `reach`, or zero.
  [[nodiscard]] Vec3 normal_toward(const Vec3& point, double reach) const;

 private:
  /// What is known of the obstacle with the same index.
  struct Known {
    Bounds box;
    /// A facet's or half-space's unit normal. Otherwise zero.
    Vec3 face;
    /// The last that was found. It clears most paths without a new look.
    Plane plane;
  };
  struct Entry {
    std::size_t obstacle;
    double time;
    Touch touch;
  };

  [[nodiscard]] Bounds swept(const Vec3& from, const Vec3& to) const;
  [[nodiscard]] double spare(const Vec3& move) const;
  void gather_for(const Vec3& from, const Vec3& to);
  void gather(const Bounds& region);
  void widen_margins(double scale);

  [[nodiscard]] Plane plane_along(std::size_t obstacle, const Vec3& normal) const;
  const Plane& plane_at(std::size_t obstacle, const Vec3& place);
  [[nodiscard]] Vec3 face_toward(std::size_t obstacle, const Vec3& place) const;
  [[nodiscard]] Plane face_or(std::size_t obstacle, const Plane& other, const Vec3& place) const;
  template <class WillDo>
  std::optional<Touch> glance(std::size_t obstacle, const Vec3& place, const WillDo& will_do) const;
  template <class WillDo>
  std::optional<Touch> measure(std::size_t obstacle, const Vec3& place, const WillDo& will_do);
  std::optional<Touch> touch_within(std::size_t obstacle, const Vec3& place, double reach);

  std::optional<Entry> entry(std::size_t obstacle, const Vec3& from, const Vec3& move,
                             double until);
  std::optional<Entry> first_entry(const Vec3& from, const Vec3& move, bool skips_sunk);
  std::optional<Plane> surface_over(const Entry& entry, const Vec3& place, const Vec3& move);
  std::optional<Plane> clipped_side(std::size_t obstacle, const Hit& hit, const Vec3& place,
                                    const Vec3& move);

  const Shape& shape_;
  const Core& core_;
  Pose pose_;
  Ground& ground_;
  Vec3 up_;
  /// The shape's, at the origin.
  Bounds box_;
  double own_size_;
  Margins margins_;
  double scale_ = 0;
  Bounds region_;
  std::vector<Obstacle> obstacles_;
  std::vector<Known> known_;
};

}  // namespace abut::detail::sliding
