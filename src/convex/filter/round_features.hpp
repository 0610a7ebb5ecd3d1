#pragma once

#include <array>
#include <cmath>

#include "convex/filter/pair.hpp"

// The directions at which a round core is nearest to a point or a line. Throughout, the function to
// minimise is n · anchor + (the round's support function at n), over unit n.
namespace abut::detail::floating {

/// Where the origin lies in the plane through a round's axis, after a slab's length is taken out.
struct Profile {
  /// Across the axis, toward the origin; not unit.
  Vec3 radial;
  double height = 0;
};

inline Profile profile(const Round& round, const Vec3& anchor) {
  const Vec3 q = -(round.centre + anchor);
  const double height = dot(q, round.axis);
  if (!round.is_slab) return {across(q, round.axis), height};
  const Vec3 side = cross(round.axis, round.along);
  const double far = dot(q, round.along);
  const double beyond = far - std::clamp(far, -round.half_length, round.half_length);
  return {beyond * round.along + dot(q, side) * side, height};
}

/// The direction of `radial`; on the axis, where all are as good, a fixed one.
inline Vec3 spoke_of(const Round& round, const Vec3& radial, double length) {
  if (length * length > least_square) return (1 / length) * radial;
  return round.is_slab ? cross(round.axis, round.along) : perpendicular(round.axis);
}

/// The normal of the round's side above a unit spoke.
inline Vec3 side_normal(const Round& round, const Vec3& spoke) {
  return round.has_apex ? round.rise * round.axis + round.spread * spoke : spoke;
}

/// The best of all directions.
Vec3 best_for_point(const Round& round, const Vec3& anchor);

struct Candidate {
  Vec3 normal;
  double value = 0;
};

/// The local minima and kinks along the great circle across a line, at most eight.
class LineCandidates {
 public:
  /// Over the whole circle. `direction` is a unit vector. Those not below `bar` are left out.
  LineCandidates(const Round& round, const Vec3& anchor, const Vec3& direction, double bar);

  /// Only those between two directions less than half a turn apart need be there.
  LineCandidates(const Round& round, const Vec3& anchor, const Vec3& direction, double bar,
                 const Vec3& from, const Vec3& to);

  [[nodiscard]] const Candidate* begin() const { return found_.at; }
  [[nodiscard]] const Candidate* end() const { return found_.at + count_; }

 private:
  void project(const Vec3& anchor, const Vec3& direction);
  void gather();
  void add(double x, double y);
  void add_scaled(double x, double y);
  void add_rim(const Vec2& centre, double side);
  void add_cone();

  const Round& round_;
  double bar_;
  /// Across the line: `x_` is across the axis too, and `y_` leans with it by `sine_`.
  Vec3 x_;
  Vec3 y_;
  double sine_ = 0;
  double cosine_ = 0;
  Vec2 centre_;
  Vec2 half_length_;
  bool whole_ = true;
  std::array<Vec2, 2> ends_;
  Room<Candidate, 8> found_;
  int count_ = 0;
};

/// Offers the normals of the round's flat faces. `rest` gives the partner's support function.
template <class Rest>
void offer_flats(const Round& round, const Rest& rest, BestDirection& search) {
  const auto offer_both = [&](const Vec3& n, double reach) {
    const double middle = dot(n, round.centre);
    search.offer(n, reach + middle + rest(n));
    search.offer(-n, reach - middle + rest(-n));
  };
  offer_both(round.axis, round.half_height);
  if (round.is_slab) offer_both(cross(round.axis, round.along), round.radius);
}

}  // namespace abut::detail::floating
