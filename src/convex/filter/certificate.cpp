#include "convex/filter/certificate.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "convex/filter/patch.hpp"
#include "convex/gjk.hpp"

namespace abut::detail::floating {
namespace {

/// Each step halves the angle that is left on an arc, so this many exhaust a double.
constexpr int most_matching_steps = 60;

/// Both cores' patches on the contact plane of one direction.
class Facing {
 public:
  Facing(const Pair& pair, const Vec3& normal, double ratio)
      : pair_(pair),
        normal_(normal),
        base_(pair.base, normal, ratio * pair.scale),
        other_(pair.other, pair.other_vector(normal), ratio * pair.scale),
        value_(base_.top() + other_.top() + dot(normal, pair.shift)) {}

  void widen() {
    base_.widen();
    other_.widen();
  }

  /// A point of each patch, as nearly opposite each other as they can be. Unless it is
  /// `thorough`, it gives up on segments that pass each other by.
  [[nodiscard]] Witnesses match(bool thorough) const {
    if (other_.is_point()) {
      const Vec3 point = mirror(0);
      if (const auto near = base_.nearest(value_ * normal_ - point)) return {*near, point};
    } else if (base_.is_point()) {
      const Vec3 point = base_.point(0);
      const auto near = other_.nearest(pair_.other_vector(value_ * normal_ - point - pair_.shift));
      if (near) return {point, pair_.mirror_point(*near)};
    } else if (base_.size() == 2 && other_.size() == 2 && base_.is_straight() &&
               other_.is_straight()) {
      Witnesses points;
      if (match_crossing(points) || !thorough) return points;
    }
    return match_by_steps();
  }

  bool accept(double floor, const Witnesses& points, CoreContact& contact) const {
    const Vec3 sum = points.on_base + points.on_mirror;
    const double allowed = witness_ratio * pair_.scale;
    if (!(squared_norm(sum - value_ * normal_) <= allowed * allowed)) return false;
    if (!(floor > 0)) floor = -norm(sum);
    if (!(value_ - floor <= accuracy_ratio * pair_.scale)) return false;
    contact = {normal_, value_, std::min(floor, value_), points, base_.feature(), other_.feature()};
    return true;
  }

 private:
  [[nodiscard]] Vec3 mirror(std::size_t i) const { return pair_.mirror_point(other_.point(i)); }

  /// How far the points are from facing each other, within the plane.
  [[nodiscard]] Vec3 miss(const Witnesses& points) const {
    const Vec3 sum = points.on_base + points.on_mirror;
    return sum - dot(sum, normal_) * normal_;
  }

  static Witnesses blend(const std::array<Witnesses, 4>& slots, const SimplexNearest& nearest) {
    // Offsets from one slot leave a point that all slots share as it is.
    const Witnesses& first = slots[std::countr_zero(nearest.mask | 0b1000)];
    Witnesses sum = first;
    for (unsigned rest = nearest.mask & (nearest.mask - 1); rest != 0; rest &= rest - 1) {
      const int i = std::countr_zero(rest);
      sum.on_base = sum.on_base + nearest.weights[i] * (slots[i].on_base - first.on_base);
      sum.on_mirror = sum.on_mirror + nearest.weights[i] * (slots[i].on_mirror - first.on_mirror);
    }
    return sum;
  }

  /// Both patches are segments. False unless they cross clearly.
  bool match_crossing(Witnesses& points) const {
    const Witnesses start = {base_.point(0), mirror(0)};
    const Vec3 u = base_.point(1) - start.on_base;
    const Vec3 v = mirror(1) - start.on_mirror;
    const Vec3 sum = start.on_base + start.on_mirror;
    const Vec3 across_u = cross(normal_, u);
    const double area = dot(across_u, v);
    const double s = dot(cross(normal_, v), sum) / area;
    const double t = -dot(across_u, sum) / area;
    points = start;
    if (!(std::abs(s - 0.5) <= 0.5 && std::abs(t - 0.5) <= 0.5)) return false;
    points = {start.on_base + s * u, start.on_mirror + t * v};
    return max_abs(miss(points)) <= pair_.slack();
  }

  /// GJK within the plane.
  [[nodiscard, gnu::noinline]] Witnesses match_by_steps() const {
    std::array<Witnesses, 4> slots = {
        Witnesses{base_.middle(), pair_.mirror_point(other_.middle())}};
    SimplexSlots misses = {miss(slots[0])};
    SimplexNearest nearest = simplex::on_vertex(misses, 0);
    const double enough = pair_.slack() * pair_.slack();
    const auto support = [&](int slot) {
      if (std::popcount(nearest.mask) == 3 || squared_norm(nearest.point) <= enough) return false;
      Vec3 toward = -nearest.point;
      if (std::popcount(nearest.mask) == 2) {
        const Vec3 side = cross(normal_, simplex_edge(misses, nearest.mask));
        toward = dot(side, toward) < 0 ? -side : side;
      }
      slots[slot] = {base_.farthest(toward),
                     pair_.mirror_point(other_.farthest(pair_.other_vector(toward)))};
      misses[slot] = miss(slots[slot]);
      return true;
    };
    gjk<true>(misses, nearest, most_matching_steps, support, [&](const SimplexNearest& next, int) {
      return squared_norm(next.point) < squared_norm(nearest.point);
    });
    return blend(slots, nearest);
  }

  const Pair& pair_;
  Vec3 normal_;
  Patch base_;
  Patch other_;
  double value_;
};

}  // namespace

[[gnu::flatten]] bool certify_with(const Pair& pair, const BestDirection& search,
                                   const Witnesses& points, CoreContact& contact) {
  return Facing(pair, search.normal, contact_ratio).accept(search.floor, points, contact);
}

[[gnu::flatten]] bool certify_quickly(const Pair& pair, const BestDirection& search,
                                      CoreContact& contact) {
  const Facing facing(pair, search.normal, contact_ratio);
  return facing.accept(search.floor, facing.match(false), contact);
}

bool certify(const Pair& pair, const BestDirection& search, CoreContact& contact) {
  if (certify_quickly(pair, search, contact)) return true;
  const Facing narrow(pair, search.normal, contact_ratio);
  if (narrow.accept(search.floor, narrow.match(true), contact)) return true;
  // Directions whose h differs by less than rounding can still differ in their features.
  for (const double ratio : {contact_ratio, witness_ratio / 8}) {
    Facing facing(pair, search.normal, ratio);
    facing.widen();
    if (facing.accept(search.floor, facing.match(true), contact)) return true;
  }
  return false;
}

}  // namespace abut::detail::floating
